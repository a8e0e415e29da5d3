#include "engine/task.hpp"

#include <fmt/core.h>

#include "base/utf8.hpp"
#include "html/media_type.hpp"

namespace amble {

bool Reply::is_success() const {
    return status() >= 200 && status() < 300 && !is_bot_check;
}

bool Reply::is_html() const {
    return media_type.empty() ? html::looks_like_html(content()) : html::is_html_type(media_type);
}

bool Reply::is_truncated() const {
    return (http.cut != Cut::none && http.cut != Cut::unwanted) ||
           (decoded && decoded->end != DecodeEnd::complete);
}

std::string Reply::error() const {
    if (http.error) {
        return http.error->cause;
    }
    if (is_bot_check) {
        return "a bot check";
    }
    const DecodeEnd end = decoded ? decoded->end : DecodeEnd::complete;
    if (end == DecodeEnd::corrupt || (end == DecodeEnd::cut && http.cut == Cut::none)) {
        return "the compressed body is damaged";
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
