#include "engine/net/http.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/markup/base64.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

/// RFC 9110 section 5.6.2.
bool is_token_character(char c) {
    return is_alnum(c) || std::string_view("!#$%&'*+-.^_`|~").contains(c);
}

}  // namespace

bool is_safe_header_value(std::string_view value) {
    return std::ranges::none_of(value, [](char c) { return is_control(c) && c != '\t'; });
}

Result<Header> parse_header(std::string_view line) {
    const auto [name, value] = split_once(line, ':');
    if (!line.contains(':') || name.empty() || !std::ranges::all_of(name, is_token_character)) {
        return bad_input("this is not a header", "write it as \"Name: value\"");
    }
    if (!is_safe_header_value(value)) {
        return bad_input("the header holds a line break or control character", "remove it");
    }
    return Header{std::string(name), std::string(trim(value))};
}

Header basic_authorization(std::string_view credentials) {
    return {"Authorization", "Basic " + encode_base64(credentials)};
}

std::string head_as_sent(const HttpRequest& request, std::string_view cookie_line) {
    std::string head = fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\n{}", request.method,
                                   request.url.target(), request.url.authority(), cookie_line);
    for (const auto& [name, value] : request.headers) {
        const bool is_left_out = (!cookie_line.empty() || request.has_secret_cookies) &&
                                 equals_ignoring_case(name, "Cookie");
        if (is_safe_header_value(value) && !is_left_out) {
            head.append(name).append(": ").append(value).append("\r\n");
        }
    }
    if (request.only_reads()) {
        return head.append("\r\n");
    }
    return head + fmt::format("Content-Length: {}\r\n\r\n{}", request.body.size(), request.body);
}

}  // namespace amble
