// The lists of a job's sites, pages and changes, a part at a time.

#include <unicode/uchar.h>

#include "app/ui/table_rows.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "engine/gate/exclusion_file.hpp"
#include "jobs/watch/digest/diff_json.hpp"

namespace amble::ui {
namespace {

/// A pattern for text that holds `words`. SQLite's own `lower` and LIKE know only ASCII's cases.
std::string glob_in_any_case(std::string_view words) {
    constexpr std::size_t longest_filter = 2000;
    std::string pattern = "*";
    for (words = words.substr(0, longest_filter); !words.empty();) {
        const auto character = static_cast<UChar32>(take_code_point(words));
        const bool needs_set =
            u_isalpha(character) != 0 || character == '*' || character == '?' || character == '[';
        pattern += needs_set ? "[" : "";
        append_utf8(pattern, static_cast<char32_t>(character));
        if (needs_set) {
            append_utf8(pattern, static_cast<char32_t>(u_tolower(character)));
            append_utf8(pattern, static_cast<char32_t>(u_toupper(character)));
            pattern += ']';
        }
    }
    return pattern + "*";
}

}  // namespace

Json list_sites(const Call& call) {
    // A damaged list is reported by the jobs, and on the page of exclusions.
    const ExclusionList excluded = load_exclusions().value_or(ExclusionList());
    const auto workspace = call.open();
    const std::string filter = lowercase(trim(call.text("filter")));
    return part_of_sites(
        workspace->database().query(
            "SELECT name, reason, pages, queued, bytes, gap, not_before - ? FROM sites "
            "WHERE instr(name, ?) ORDER BY id LIMIT ? OFFSET ?",
            wall_time(), filter, rows_at_once + 1, offset_in(call)),
        excluded);
}

Json list_pages(const Call& call) {
    const auto workspace = call.open();
    const std::string filter = glob_in_any_case(trim(call.text("filter")));
    return part_of_pages(workspace->database().query(
        "SELECT url, title, status, error, fetched_at FROM pages WHERE NOT is_asset "
        "AND (url GLOB ?1 OR title GLOB ?1) "
        "AND (NOT ?2 OR status IS NULL OR status >= 400) ORDER BY id LIMIT ?3 OFFSET ?4",
        filter, call.input.value("failed", false), rows_at_once + 1, offset_in(call)));
}

Json list_changes(const Call& call) {
    const auto workspace = call.open();
    return part_of_changes(workspace->database().query(
        "SELECT id, kind, url, title, moved_to, detected_at, previous_at, diff != '' "
        "FROM changes ORDER BY visit DESC, kind != 'changed', id LIMIT ? OFFSET ?",
        rows_at_once + 1, offset_in(call)));
}

Json show_diff(const Call& call) {
    return Json::parse(diff_as_json(call.open()->database().value<std::string>(
        "SELECT diff FROM changes WHERE id = ?", call.input.value("id", std::int64_t{0}))));
}

}  // namespace amble::ui
