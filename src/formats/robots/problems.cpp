#include "formats/robots/problems.hpp"

#include <algorithm>
#include <array>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/robots/lines.hpp"
#include "formats/robots/rules.hpp"

namespace amble::robots {
namespace {

/// Fields that amble does not act on, but that are not mistakes.
constexpr auto extensions =
    std::to_array<std::string_view>({"host", "clean-param", "request-rate", "visit-time", "noindex",
                                     "content-signal", "content-usage", "license"});

/// Empty if the line is fine.
std::string_view fault_of(const Line& line, bool in_group) {
    if (line.text.starts_with(utf8_bom)) {  // As when two files were joined.
        return "begins with a byte order mark, which makes crawlers pass over it";
    }
    if (line.field == Field::other) {
        const auto is_its_name = [&](std::string_view name) { return line.is_named(name); };
        return std::ranges::any_of(extensions, is_its_name) ? "" : "is not understood";
    }
    if (line.is_misspelt) {
        return "has a misspelt name or no colon";
    }
    if (line.field == Field::user_agent || line.field == Field::sitemap) {
        return line.value.empty() ? "has no value" : "";
    }
    if (!in_group) {
        return "comes before any User-agent line";
    }
    if (line.field == Field::crawl_delay) {
        return parse_crawl_delay(line.value) ? "" : "gives no number of seconds";
    }
    return line.value.empty() || is_path_pattern(line.value)
               ? ""
               : "matches nothing, since its path does not start with /";
}

}  // namespace

std::vector<Problem> find_problems(std::string_view file) {
    if (const auto text = plain_text_of(file.substr(0, most_read.count)); !text) {
        return {{0, "the file " + text.error().cause}};
    }
    std::vector<Problem> problems;
    if (size_of(file) > most_read) {
        problems.push_back({0, "the file is over 500 KiB, and crawlers ignore the rest"});
    }
    LineReader reader(file);
    bool in_group = false;
    for (auto line = reader.next(); line && problems.size() < most_problems; line = reader.next()) {
        in_group = in_group || line->field == Field::user_agent;
        if (const std::string_view fault = fault_of(*line, in_group); !fault.empty()) {
            problems.push_back({line->number, in_quotes(line->text).append(" ").append(fault)});
        }
    }
    return problems;
}

}  // namespace amble::robots
