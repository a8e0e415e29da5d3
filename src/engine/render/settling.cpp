#include "engine/render/settling.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <string>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace amble::render {

std::string without_long_numbers(std::string_view text) {
    constexpr std::size_t long_number = 10;
    std::string kept;
    while (!text.empty()) {
        const auto digits =
            static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
        const std::string_view piece = text.substr(0, std::max<std::size_t>(digits, 1));
        if (digits < long_number) {
            kept += piece;
        }
        text.remove_prefix(piece.size());
    }
    return kept;
}

WaitKind PollingDetector::classify(const BrowserRequest& request) {
    const Url& url = request.url;
    const std::string path = fmt::format("{} {}{}", request.method, url.authority(), url.path());
    const std::string whole =
        fmt::format("{}?{} {}", path, without_long_numbers(url.query().value_or("")),
                    without_long_numbers(request.body));
    if (++repeats_[hash64(whole)] > most_repeats) {
        return WaitKind::none;
    }
    const bool extends =
        ++paths_[hash64(path)] <= most_extensions_for_path &&
        (request.type != ResourceType::data || ++data_requests_ <= most_extensions_for_data);
    return extends ? WaitKind::extends_deadline : WaitKind::awaited;
}

bool is_inert(const Document& document) {
    // A zero byte suggests UTF-16, in which the other patterns would not match.
    static const RE2 active(
        R"((?i)[<:](script|i?frame|object|embed)|<\?xml-stylesheet|[\s"'/]on[a-z]+\s*=|)"
        R"(=[\s"']*refresh|\x00)",
        RE2::Latin1);
    return !RE2::PartialMatch(document.body, active) &&
           std::ranges::none_of(document.headers, [](const Header& header) {
               return equals_ignoring_case(header.name, "Refresh");
           });
}

void WaitClock::enter(Time now) {
    if (waiting_++ == 0) {
        since_ = now;
    }
}

void WaitClock::leave(Time now) {
    if (--waiting_ == 0) {
        past_ += now - since_;
    }
}

}  // namespace amble::render
