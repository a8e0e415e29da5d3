#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/id.hpp"
#include "engine/net/http.hpp"
#include "engine/warc/records.hpp"
#include "formats/url/url.hpp"

namespace amble {

constexpr std::string_view accept_pages = "text/html,application/xhtml+xml;q=0.9,*/*;q=0.1";
constexpr std::string_view accept_anything = "*/*";
/// In a row, unless a request says otherwise.
constexpr std::size_t most_redirects = 10;

/// What a job wants fetched. The engine adds who we are, and the user's secrets.
struct Request {
    Url url;
    /// For the request log, such as "page" or "sitemap". It must be a literal.
    std::string_view purpose = "page";
    std::string method = "GET";
    std::string accept{accept_pages};
    /// The page that led here.
    std::string referrer;
    std::vector<Header> headers;
    std::string body;
    /// Instead of the policy's caps, on the wire and decoded.
    std::optional<Bytes> max_body;
    std::optional<Bytes> max_decoded;
    /// If the reply is a file and not a page, it gets the policy's `max_download` and more time.
    bool may_be_download = false;
    /// What a 304 would stand for.
    std::optional<warc::Original> stored;
    /// Goes before the site's other requests.
    bool urgent = false;
    /// Goes without the user's secrets.
    bool anonymous = false;
    bool wants_tls_details = false;
    /// The site that it is made for, if that may not be the one that it goes to.
    std::optional<SiteId> owner;

    /// The engine sends the task on to where it is redirected, each hop through the gate. Without
    /// this, the job may put the target in its own queue, as a URL like any other.
    bool follows_redirects = false;
    /// Those that led to `url`, whoever followed them.
    std::size_t redirects = 0;
    std::size_t redirect_limit = most_redirects;
    /// In this run, for a job that puts a further try off until later.
    int earlier_tries = 0;
};

}  // namespace amble
