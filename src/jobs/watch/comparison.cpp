#include "jobs/watch/comparison.hpp"

#include "base/text.hpp"
#include "formats/diff/unified.hpp"

namespace amble::watch {
namespace {

/// A site that adds 100,000 pages should not put all of their text into one message.
constexpr Bytes most_of_a_new_page = kibibytes(16);

bool bytes_differ(const Body& before, const Body& after) {
    if (!before.truncated && !after.truncated) {
        return before.content != after.content;
    }
    const std::size_t shared = std::min(before.content.size(), after.content.size());
    return before.content.substr(0, shared) != after.content.substr(0, shared);
}

}  // namespace

Comparison compare(const Body& before, const Body& after, const PageFilter& filter) {
    PageText old_text = text_of(before, filter);
    PageText new_text = text_of(after, filter);
    Comparison result{
        .is_unmatched = new_text.is_unmatched,
        .became_an_error = (new_text.reads_like_an_error && !old_text.reads_like_an_error) ||
                           (trim(after.content).empty() && !trim(before.content).empty()),
        .was_an_error = old_text.reads_like_an_error && !new_text.reads_like_an_error};
    if (!old_text.is_text || !new_text.is_text) {
        result.differs = bytes_differ(before, after);
        return result;
    }
    if (before.truncated || after.truncated) {
        end_at_the_same_place(old_text.lines, new_text.lines);
    }
    result.diff = diff::unified(old_text.lines, new_text.lines);
    result.differs = !result.diff.empty();
    return result;
}

Comparison compare_with_nothing(const Body& body, const PageFilter& filter) {
    PageText text = text_of(body, filter);
    if (size_of(text.lines) > most_of_a_new_page) {
        text.lines = shortened(text.lines, most_of_a_new_page.count) + "\n";
    }
    return {
        .differs = true, .diff = diff::unified("", text.lines), .is_unmatched = text.is_unmatched};
}

}  // namespace amble::watch
