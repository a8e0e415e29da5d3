#include "formats/html/refresh.hpp"

#include "base/text.hpp"

namespace amble::html {
namespace {

std::string_view without_quotes(std::string_view text) {
    if (!text.starts_with('"') && !text.starts_with('\'')) {
        return text;
    }
    return split_once(text.substr(1), text.front()).first;
}

}  // namespace

// The HTML Standard's "shared declarative refresh steps".
std::optional<std::string_view> refresh_target(std::string_view content) {
    content = trim(content);
    const std::size_t time_size = content.find_first_not_of("0123456789.");
    if (time_size == 0 || time_size == std::string_view::npos) {
        return std::nullopt;
    }
    std::string_view rest = trim(content.substr(time_size));
    if (rest.starts_with(';') || rest.starts_with(',')) {
        rest = trim(rest.substr(1));
    } else if (!is_space(content[time_size])) {
        return std::nullopt;
    }
    if (starts_with_ignoring_case(rest, "url")) {
        if (const std::string_view after = trim(rest.substr(3)); after.starts_with('=')) {
            rest = trim(after.substr(1));
        }
    }
    rest = without_quotes(rest);
    return rest.empty() ? std::nullopt : std::optional(rest);
}

}  // namespace amble::html
