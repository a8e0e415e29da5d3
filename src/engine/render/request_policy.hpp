#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/render/request.hpp"

namespace amble::render {

/// Which of a page's requests are passed on to the fetcher.
struct RequestPolicy {
    /// Hosts that count as the site's own, besides the page's: the start hosts and `--asset-host`.
    std::vector<std::string> own_hosts;
    /// Whether `--allow-request` matches a URL, which is then never blocked. May be empty.
    std::function<bool(const Url&)> is_allowed;
};

bool is_same_site(const RequestPolicy& policy, const Url& page, const Url& url);

/// Why `request` is not to be sent, or nothing if it is.
std::optional<RequestOutcome> reason_to_block(const RequestPolicy& policy,
                                              const BrowserRequest& request);

}  // namespace amble::render
