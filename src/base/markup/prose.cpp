#include "base/markup/prose.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace amble {

Prose::Prose(const char* pattern, std::initializer_list<std::string_view> values)
    : spans_{{Style::plain, ""}} {
    const auto* value = values.begin();
    for (const char c : std::string_view(pattern)) {
        if (c == '`' || c == '<' || c == '>') {
            const Style opened = c == '`' ? Style::code : Style::link;
            spans_.push_back({spans_.back().style == Style::plain ? opened : Style::plain, ""});
        } else if (c == '}' && value != values.end()) {
            spans_.back().text += printable(*value++);
        } else if (c != '{') {
            spans_.back().text += c;
        }
    }
}

Prose& Prose::operator+=(const Prose& next) {
    if (!spans_.empty() && !next.spans_.empty()) {
        spans_.push_back({Style::plain, " "});
    }
    spans_.insert(spans_.end(), next.spans_.begin(), next.spans_.end());
    return *this;
}

std::string in_words(Duration duration) {
    const auto whole = [duration](Duration unit, std::string_view name) {
        return counted(static_cast<std::uint64_t>(duration / unit), name);
    };
    if (duration > 24h && duration % 24h == 0s) {
        return whole(24h, "day");
    }
    if (duration >= 1h && duration % 1h == 0s) {
        return whole(1h, "hour");
    }
    if (duration >= 1min && duration % 1min == 0s) {
        return whole(1min, "minute");
    }
    if (duration % 1s == 0s) {
        return whole(1s, "second");
    }
    return duration < 1s && duration % 1ms == 0s ? whole(1ms, "millisecond")
                                                 : fmt::format("{} seconds", to_seconds(duration));
}

}  // namespace amble
