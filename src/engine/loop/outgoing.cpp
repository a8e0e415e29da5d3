#include "engine/loop/outgoing.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/version.hpp"
#include "engine/net/content_encoding.hpp"

namespace amble {
namespace {

/// Servers close an idle connection after about this long, and it costs them until then.
constexpr Duration longest_useful_idle = 60s;
/// Longer ones get requests refused.
constexpr std::size_t longest_referrer = 4096;

/// RFC 9110 section 10.1.3 forbids naming a secure page in a request that is not.
bool may_name_referrer(const Request& request) {
    return !request.referrer.empty() && request.referrer.size() <= longest_referrer &&
           (request.url.is_https() || !request.referrer.starts_with("https:"));
}

void remove_named(std::vector<Header>& headers, std::string_view name) {
    std::erase_if(headers,
                  [name](const Header& one) { return equals_ignoring_case(one.name, name); });
}

std::vector<Header> headers_for(const Request& request, const Identity& identity) {
    std::vector<Header> headers;
    headers.reserve(5 + request.headers.size());
    headers.push_back({"User-Agent", identity.user_agent});
    if (!identity.contact.empty()) {
        headers.push_back({"From", identity.contact});
    }
    headers.push_back({"Accept", request.accept});
    headers.push_back({"Accept-Encoding", std::string(accepted_encodings)});
    if (may_name_referrer(request)) {
        headers.push_back({"Referer", request.referrer});
    }
    // A page's script, say, may add headers, but not change who we are or whom we ask.
    for (const Header& header : request.headers) {
        const std::string name = lowercase(header.name);
        if (name != "user-agent" && name != "from" && name != "host") {
            remove_named(headers, name);
            headers.push_back(header);
        }
    }
    if (identity.signer) {
        for (Header& header :
             identity.signer->headers_for(request.method, request.url, wall_time())) {
            remove_named(headers, header.name);
            headers.push_back(std::move(header));
        }
    }
    return headers;
}

}  // namespace

HttpRequest outgoing(const Request& request, const Settings& settings, const Pace& pace) {
    const SiteSettings& site = settings.sites.of(request.url.host());
    HttpRequest http{
        .url = request.url,
        .method = request.method,
        .headers = headers_for(request, site.identity),
        .body = request.body,
        .proxy = site.proxy,
        .ca_file = site.ca_file,
        .timeout = pace.policy().timeout,
        .max_body = request.max_body.value_or(pace.policy().max_body),
        .keep_alive = pace.least_gap() < longest_useful_idle,
        .wants_tls_details = request.wants_tls_details,
    };
    if (const Secrets* secrets = settings.secrets_for(request.url); secrets && !request.anonymous) {
        http.secret_headers = secrets->headers;
        for (const Header& secret : http.secret_headers) {
            remove_named(http.headers, secret.name);
        }
    }
    return http;
}

std::vector<Header> warcinfo_fields(const Identity& identity) {
    std::vector<Header> fields{
        {"software", fmt::format("amble/{}", version())},
        {"format", "WARC File Format 1.1"},
        {"conformsTo",
         "https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/"},
        {"robots", "classic"},
        {"http-header-user-agent", identity.user_agent},
    };
    if (!identity.contact.empty()) {
        fields.push_back({"http-header-from", identity.contact});
    }
    return fields;
}

}  // namespace amble
