#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "engine/net/fetcher.hpp"

namespace amble::test {

struct Listener final : FetchListener {
    std::atomic<bool> has_leave = true;
    bool wants_body = true;
    std::optional<HttpResponse> response;

    bool may_send() const override { return has_leave; }
    bool on_head(const ResponseHead& /*head*/) override { return wants_body; }
    void on_done(HttpResponse done) override { response = std::move(done); }
};

/// `address` stands in for DNS.
inline HttpRequest get(const std::string& url, const std::string& address = "") {
    const Url parsed = Url::parse(url).value();
    return {.url = parsed,
            .headers = {{"Accept", "*/*"}},
            .address = IpAddress::parse(address.empty() ? parsed.host() : address)};
}

}  // namespace amble::test
