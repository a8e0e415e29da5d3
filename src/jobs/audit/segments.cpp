#include "jobs/audit/segments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/url/percent.hpp"

namespace amble::audit {

Result<Segment> Segment::parse(std::string_view text) {
    const auto [name, expression] = split_once(text, '=');
    if (trim(name).empty() || trim(expression).empty()) {
        return bad_input(fmt::format("{} is not a name and a pattern", in_quotes(text)),
                         "write it like blog=^/blog/");
    }
    Result<Pattern> pattern = Pattern::parse(trim(expression));
    if (!pattern) {
        return std::unexpected(pattern.error());
    }
    return Segment{printable(trim(name)), std::move(*pattern)};
}

std::string_view segment_of(const std::vector<Segment>& segments, std::string_view url) {
    if (segments.empty()) {
        return {};
    }
    const std::string_view target =
        url.substr(std::min(url.find('/', url.find("//") + 2), url.size()));
    // People type "/café", and a URL has "/caf%C3%A9".
    const std::string decoded = percent_decode(target);
    const auto found = std::ranges::find_if(segments, [&](const Segment& each) {
        return each.pattern.is_found_in(url) || each.pattern.is_found_in(target) ||
               each.pattern.is_found_in(decoded);
    });
    return found == segments.end() ? std::string_view() : found->name;
}

}  // namespace amble::audit
