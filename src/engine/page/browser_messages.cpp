#include "engine/page/browser_messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "formats/html/charset.hpp"

namespace amble {
namespace {

using namespace std::string_view_literals;
using render::ResourceType;

/// The browser sends these with any request, so they tell no two apart.
constexpr std::array usual_headers = {
    "accept"sv,  "accept-language"sv,           "cookie"sv, "origin"sv, "priority"sv,
    "referer"sv, "upgrade-insecure-requests"sv,
};

/// A script may get something else from a page's own URL by naming a type or adding a header.
std::string variant_of(const render::BrowserRequest& request) {
    std::string variant;
    for (const Header& header : request.headers) {
        const std::string name = lowercase(header.name);
        const bool names_type = name == "accept" && header.value != accept_anything &&
                                !header.value.starts_with("text/html");
        const bool is_usual =
            name.starts_with("sec-") || std::ranges::count(usual_headers, name) > 0;
        if (request.type == ResourceType::data && (names_type || !is_usual)) {
            variant += fmt::format("\n{}: {}", name, header.value);
        }
    }
    return variant;
}

Request request_from(render::BrowserRequest request) {
    const auto referrer = std::ranges::find_if(request.headers, [](const Header& header) {
        return equals_ignoring_case(header.name, "Referer");
    });
    return {.url = std::move(request.url),
            .purpose = "browser",
            .method = std::move(request.method),
            .accept = std::string(accept_anything),
            .referrer = referrer != request.headers.end() ? referrer->value : "",
            .headers = std::move(request.headers),
            .body = std::move(request.body)};
}

const Login* login_at(const Url& url, const Settings& settings) {
    const Secrets* secrets = settings.secrets_for(url);
    return secrets ? secrets->login.get() : nullptr;
}

/// Without the login's cookies, whose values are masked by now.
std::vector<Header> headers_of(const ResponseHead& head, const Login* login) {
    std::vector<Header> headers;
    for (const auto& [name, value] : head.fields()) {
        if (!login || !equals_ignoring_case(name, "Set-Cookie") ||
            !login->owns(cookie_name(value))) {
            headers.push_back({std::string(name), std::string(value)});
        }
    }
    return headers;
}

/// Those that the page's scripts may read, and for its own host alone. The fetcher sends them all.
Cookies cookies_for_scripts(const Login& login, const Url& url) {
    Cookies cookies;
    for (const Cookie& cookie : login.cookies()) {
        if (!cookie.is_http_only && cookie.is_for(url.host()) && !cookie.has_expired(wall_time())) {
            Cookie& own = cookies.emplace_back(cookie);
            own.domain = url.host();
            own.covers_subdomains = false;
        }
    }
    return cookies;
}

}  // namespace

CacheRequest cache_request_from(render::BrowserRequest request) {
    CacheRequest wanted{.variant = variant_of(request)};
    wanted.request = request_from(std::move(request));
    return wanted;
}

render::Document document_of(const Url& url, const Reply& page, const Settings& settings) {
    const Login* login = login_at(url, settings);
    Cookies cookies = login ? cookies_for_scripts(*login, url) : Cookies();
    std::ranges::copy(page.cookies, std::back_inserter(cookies));
    return {
        .url = url,
        .headers = headers_of(page.http.head, login),
        .body = std::string(page.content()),
        .charset =
            std::string(html::sniff_document(page.content(), page.content_type()).encoding->name),
        .cookies = std::move(cookies),
    };
}

void pass_on(const DownloadResult& result, const Url& url, const Settings& settings,
             render::Reply& reply) {
    if (!result) {
        result.error().kind == Refusal::Kind::no_such_host ? reply.fail() : reply.refuse();
        return;
    }
    const HttpResponse& http = result->reply.http;
    if (result->reply.is_bot_check || (result->truncated && !http.error)) {
        // A challenge must not run, and half a script would fail through no fault of the site's.
        reply.refuse();
    } else if (http.error) {
        reply.fail();
    } else {
        reply.answer({http.head.status().value_or(0),
                      headers_of(http.head, login_at(url, settings)), result->reply.content(),
                      result->wire_size});
    }
}

}  // namespace amble
