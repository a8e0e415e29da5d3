#include "jobs/audit/checks/reading/language.hpp"

#include <fmt/format.h>
#include <unicode/uloc.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "jobs/audit/checks/reading/words.hpp"

namespace amble::audit {
namespace {

bool is_among_codes(std::string_view code, const char* const* list) {
    for (; *list != nullptr; ++list) {
        if (equals_ignoring_case(code, *list)) {
            return true;
        }
    }
    return false;
}

bool is_numeric_region(std::string_view part) {
    return part.size() == 3 && std::ranges::all_of(part, is_digit);
}

}  // namespace

bool is_language_tag(std::string_view tag) {
    const std::vector<std::string_view> parts = split(tag, "-");
    if (parts.empty() || tag.contains(' ') ||
        parts.size() != 1 + static_cast<std::size_t>(std::ranges::count(tag, '-'))) {
        return false;
    }
    const std::string language = lowercase(parts.front());
    const bool is_private = is_one_of(language, "x i") && parts.size() > 1;
    const bool has_language =
        (language.size() == 2 || language.size() == 3) && std::ranges::all_of(language, is_alpha);
    return (is_private || has_language) && std::ranges::all_of(parts, [](std::string_view part) {
               return part.size() <= 8 && std::ranges::all_of(part, is_alnum);
           });
}

std::string hreflang_flaw(std::string_view code) {
    if (equals_ignoring_case(code, "x-default")) {
        return {};
    }
    if (!is_language_tag(code)) {
        return "is not of the form en or en-GB";
    }
    const std::vector<std::string_view> parts = split(code, "-");
    // The old codes for Hebrew and Indonesian are still understood.
    if (!is_among_codes(parts[0], uloc_getISOLanguages()) && !is_one_of(parts[0], "iw in")) {
        return fmt::format("has the unknown language {}", in_quotes(parts[0]));
    }
    const std::size_t region = parts.size() > 1 && parts[1].size() == 4 ? 2 : 1;
    if (region < parts.size() && !is_among_codes(parts[region], uloc_getISOCountries()) &&
        !is_numeric_region(parts[region]) && !equals_ignoring_case(parts[region], "xk")) {
        return fmt::format("has the unknown region {}", in_quotes(parts[region]));
    }
    return parts.size() > region + 1 ? "has more than a language, a script and a region" : "";
}

std::string_view why_unsupported(std::string_view code) {
    if (std::ranges::any_of(split(code, "-"), is_numeric_region)) {
        return "has a numeric region, which Google does not support";
    }
    return primary_language(code).size() == 3
               ? "has a language of three letters, which Google does not support"
               : "";
}

std::string primary_language(std::string_view tag) {
    return lowercase(tag.substr(0, tag.find_first_of("-_")));
}

}  // namespace amble::audit
