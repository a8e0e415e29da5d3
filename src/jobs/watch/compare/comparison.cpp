#include "jobs/watch/compare/comparison.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "formats/diff/unified.hpp"
#include "formats/html/error_page.hpp"
#include "jobs/watch/compare/headings.hpp"
#include "jobs/watch/compare/line_forms.hpp"
#include "jobs/watch/compare/link_targets.hpp"
#include "jobs/watch/compare/weighing.hpp"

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

struct ReadBody {
    const Body& body;
    PageText text;
};

void compare_texts(ReadBody& before, ReadBody& after, const Url& url, const PageFilter& filter,
                   Comparison& result) {
    show_new_targets(before.text, after.text, url, filter);
    std::string old_lines = before.text.joined();
    std::string new_lines = after.text.joined();
    if (before.body.truncated || after.body.truncated) {
        end_at_the_same_place(old_lines, new_lines);
    }
    std::vector<diff::Replacement> replacements;
    const auto note = [&](const diff::Replacement& lines) {
        return heading_of(before.text, after.text, replacements.emplace_back(lines));
    };
    result.diff = diff::unified(old_lines, new_lines, {.heading_of = note});
    result.differs = !result.diff.empty();
    if (result.differs) {
        result.evidence = weigh(before.text, after.text, replacements, url);
        result.differs_only_in_references =
            size_of(new_lines) < html::short_page * 4 &&
            without_references(old_lines) == without_references(new_lines);
    }
}

void look_for_stand_in(ReadBody& before, ReadBody& after, const PageFilter& filter,
                       Comparison& result) {
    const bool is_newly_unmatched = after.text.is_unmatched && !before.text.is_unmatched;
    // A page's shape shows only in the whole of it.
    const dom::TextFilter& elements = filter.elements;
    if (elements.main || !elements.only.empty() || !elements.ignore.empty()) {
        for (ReadBody* version : {&before, &after}) {
            if (version->text.form == PageText::Form::page) {
                version->text = text_of(version->body, {});
            }
        }
    }
    result.was_an_error = reads_like_an_error(before.text) && !reads_like_an_error(after.text);
    if (after.body.is_empty_shell() && !before.body.is_empty_shell()) {
        result.stand_in = {ProblemKind::empty_shell, "watch it with --render", hash64("shell")};
    } else if ((trim(after.body.content).empty() && !trim(before.body.content).empty()) ||
               stands_in_for(before.text, after.text)) {
        result.stand_in = StandIn::that_reads(after.text);
    } else if (is_newly_unmatched) {
        result.stand_in = {ProblemKind::unmatched, "it did before", hash64("unmatched")};
    }
}

}  // namespace

Comparison compare(const Body& before, const Body& after, const Url& url,
                   const PageFilter& filter) {
    using Form = PageText::Form;
    ReadBody old_version{before, text_of(before, filter)};
    ReadBody new_version{after, text_of(after, filter)};
    if ((old_version.text.form == Form::json) != (new_version.text.form == Form::json)) {
        old_version.text = text_of(before, filter, JsonAs::plain_text);
        new_version.text = text_of(after, filter, JsonAs::plain_text);
    }
    Comparison result{.is_unmatched = new_version.text.is_unmatched};
    if (old_version.text.form == Form::bytes || new_version.text.form == Form::bytes) {
        result.differs = bytes_differ(before, after);
    } else {
        compare_texts(old_version, new_version, url, filter, result);
    }
    if (result.differs) {
        look_for_stand_in(old_version, new_version, filter, result);
    }
    return result;
}

Comparison compare_with_nothing(const Body& body, const PageFilter& filter) {
    const PageText text = text_of(body, filter);
    std::string lines = text.joined();
    if (size_of(lines) > most_of_a_new_page) {
        lines = shortened(lines, most_of_a_new_page.count) + "\n";
    }
    return {
        .differs = true,
        .diff = diff::unified("", lines),
        .evidence = weigh_new_page(text, static_cast<std::size_t>(std::ranges::count(lines, '\n'))),
        .is_unmatched = text.is_unmatched};
}

}  // namespace amble::watch
