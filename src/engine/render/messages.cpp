#include "engine/render/messages.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <span>

#include "base/markup/base64.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::render {
namespace {

using namespace std::string_view_literals;

/// The fetcher has its own. The last two only say that the browser's cache is off.
constexpr std::array unwanted_request_headers = {
    "user-agent"sv,     "from"sv,       "host"sv,          "accept-encoding"sv,
    "content-length"sv, "connection"sv, "cache-control"sv, "pragma"sv,
};

/// These describe a transfer that is over, or would have the browser save the body, ask for a
/// password or make requests of its own.
constexpr std::array unwanted_response_headers = {
    "content-encoding"sv,    "content-length"sv,   "transfer-encoding"sv, "connection"sv,
    "content-disposition"sv, "www-authenticate"sv, "alt-svc"sv,           "nel"sv,
    "speculation-rules"sv,   "critical-ch"sv,      "clear-site-data"sv,
};

bool is_among(std::string_view name, std::span<const std::string_view> names) {
    return std::ranges::any_of(names,
                               [&](auto other) { return equals_ignoring_case(name, other); });
}

bool is_well_formed(const Header& header) {
    const auto is_token_character = [](char c) {
        return is_alnum(c) || "!#$%&'*+-.^_`|~"sv.contains(c);
    };
    return !header.name.empty() && std::ranges::all_of(header.name, is_token_character) &&
           is_safe_header_value(header.value);
}

std::string_view value_of(const std::vector<Header>& headers, std::string_view name) {
    const auto found = std::ranges::find_if(
        headers, [&](const Header& header) { return equals_ignoring_case(header.name, name); });
    return found != headers.end() ? found->value : ""sv;
}

std::vector<Header> read_headers(const Json& object) {
    std::vector<Header> headers;
    for (const auto& item : object.items()) {
        Header header{item.key(), item.value().is_string() ? item.value().get<std::string>() : ""};
        // Client hints would name Chromium, where the User-Agent names us.
        if (is_well_formed(header) && !is_among(header.name, unwanted_request_headers) &&
            !starts_with_ignoring_case(header.name, "sec-ch-")) {
            headers.push_back(std::move(header));
        }
    }
    return headers;
}

/// The protocol's own type is too coarse for these.
ResourceType refined_type(const BrowserRequest& request) {
    const std::string_view accept = value_of(request.headers, "Accept");
    if (value_of(request.headers, "Sec-Purpose").starts_with("prefetch") ||
        value_of(request.headers, "Purpose") == "prefetch") {
        return ResourceType::prefetch;
    }
    if (request.type == ResourceType::frame && request.method != "GET") {
        return ResourceType::form;
    }
    if (request.type == ResourceType::data && accept == "text/event-stream") {
        return ResourceType::stream;
    }
    if (request.type == ResourceType::other && request.method != "GET") {
        return ResourceType::beacon;
    }
    if (request.type == ResourceType::other && accept.starts_with("image/")) {
        return ResourceType::icon;
    }
    return request.type;
}

/// The browser shows a document only under some statuses.
bool is_shown(int status) {
    return (status >= 200 && status <= 203) || (status >= 400 && status <= 599 && status != 407);
}

}  // namespace

ResourceType resource_type_named(std::string_view name) {
    using enum ResourceType;
    constexpr std::array<std::pair<std::string_view, ResourceType>, 15> types = {{
        {"Document", frame},
        {"Stylesheet", stylesheet},
        {"Script", script},
        {"Image", image},
        {"Font", font},
        {"Media", media},
        {"TextTrack", media},
        {"XHR", data},
        {"Fetch", data},
        {"Preflight", data},
        {"EventSource", stream},
        {"Ping", beacon},
        {"CSPViolationReport", beacon},
        {"Prefetch", prefetch},
        {"Manifest", icon},
    }};
    const auto* found = std::ranges::find(types, name, [](const auto& type) { return type.first; });
    return found != types.end() ? found->second : other;
}

std::optional<BrowserRequest> read_request(const Json& paused) {
    const Json& fields = member(paused, "request");
    auto url = Url::parse(text_at(fields, "url"));
    if (!url) {
        return std::nullopt;
    }
    BrowserRequest request{.url = std::move(*url),
                           .method = std::string(text_at(fields, "method")),
                           .headers = read_headers(member(fields, "headers")),
                           .type = resource_type_named(text_at(paused, "resourceType"))};
    for (const Json& entry : member(fields, "postDataEntries")) {
        request.body += decode_base64(text_at(entry, "bytes")).value_or("");
    }
    request.type = refined_type(request);
    return request;
}

Json fulfilment(std::string_view request_id, const BrowserResponse& response) {
    Json headers = Json::array();
    std::string as_bytes;
    for (const Header& header : response.headers) {
        if (is_well_formed(header) && !is_among(header.name, unwanted_response_headers)) {
            headers.push_back({{"name", header.name}, {"value", header.value}});
            as_bytes.append(header.name).append(": ").append(header.value).push_back('\0');
        }
    }
    Json params = {{"requestId", request_id}, {"responseCode", response.status}};
    // Without a phrase, Chromium takes only the statuses that it knows.
    params["responsePhrase"] = response.status == 200 ? "OK" : std::to_string(response.status);
    if (is_valid_utf8(as_bytes)) {
        params["responseHeaders"] = std::move(headers);
    } else {
        params["binaryResponseHeaders"] = encode_base64(as_bytes);
    }
    params["body"] = encode_base64(response.body.substr(0, longest_body.count));
    return params;
}

Json fulfilment(std::string_view request_id, const Document& document) {
    const auto [type, parameters] = split_once(value_of(document.headers, "Content-Type"), ';');
    const bool is_xhtml = equals_ignoring_case(trim(type), "application/xhtml+xml");
    const std::string content_type = fmt::format(
        "{};{}", is_xhtml ? "application/xhtml+xml" : "text/html",
        document.charset.empty() ? std::string(parameters) : "charset=" + document.charset);

    BrowserResponse response{is_shown(document.status) ? document.status : 200, document.headers,
                             document.body};
    std::erase_if(response.headers, [](const Header& header) {
        return equals_ignoring_case(header.name, "Content-Type");
    });
    response.headers.push_back({"Content-Type", content_type});
    return fulfilment(request_id, response);
}

Json rejection(std::string_view request_id) {
    return {{"requestId", request_id}, {"errorReason", "Aborted"}};
}

}  // namespace amble::render
