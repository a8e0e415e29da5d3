#include "engine/loop/task.hpp"

#include <fmt/core.h>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "engine/net/content_encoding.hpp"
#include "formats/html/media_type.hpp"

namespace amble {
namespace {

/// A 206 that nobody asked for, and that does not hold it all (RFC 9110 section 15.3.7).
bool is_unasked_part(const HttpResponse& http) {
    if (http.head.status() != 206 || lowercase(http.request_head).contains("\r\nrange:")) {
        return false;
    }
    const std::string range = lowercase(http.head.find("Content-Range").value_or(""));
    const auto length = parse_unsigned(split_once(range, '/').second);
    return !length || range != fmt::format("bytes 0-{}/{}", *length - 1, *length);
}

}  // namespace

bool Reply::is_success() const {
    return status() >= 200 && status() < 300 && !is_bot_check;
}

bool Reply::is_html() const {
    return media_type.empty() ? html::looks_like_html(content()) : html::is_html_type(media_type);
}

bool Reply::is_truncated() const {
    return (http.cut != Cut::none && http.cut != Cut::unwanted) ||
           (decoded && decoded->end != DecodeEnd::complete) || is_unasked_part(http);
}

std::string Reply::error() const {
    if (http.error) {
        return http.error->cause;
    }
    if (is_bot_check) {
        return "a bot check";
    }
    if (is_unasked_part(http)) {
        return "the server sent only a part";
    }
    const DecodeEnd end = decoded ? decoded->end : DecodeEnd::complete;
    if (end == DecodeEnd::corrupt || (end == DecodeEnd::cut && http.cut == Cut::none)) {
        const std::string_view coding = coding_that_we_lack(http.head);
        return coding.empty()
                   ? "the compressed body is damaged"
                   : fmt::format("the body is encoded as {}, which was not asked for", coding);
    }
    return {};
}

std::string Reply::outcome_text() const {
    const std::string cause = error();
    return cause.empty() ? fmt::format("status {}", status().value_or(0)) : cause;
}

std::string Refusal::explain(std::string_view url) const {
    return kind == Kind::disallowed ? fmt::format("robots.txt disallows {} ({})", url, detail)
                                    : detail;
}

PageRow Reply::page_row(const Url& url) const {
    return {
        .site = site,
        .url = url.href(),
        .status = status(),
        .error = error(),
        .content_type = to_valid_utf8(media_type),
        .truncated = is_truncated(),
        .fetched_at = started_at,
        .redirect_to = redirect ? redirect->href() : "",
        .bot_check = is_bot_check,
        .unfinished = will_retry,
        .place = place,
    };
}

}  // namespace amble
