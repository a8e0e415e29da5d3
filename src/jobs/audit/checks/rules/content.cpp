#include <algorithm>

#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/site/duplicates.hpp"

namespace amble::audit {
namespace {

constexpr Rule h1_missing{
    .id = "h1-missing",
    .severity = Severity::warning,
    .title = "Page has no main heading",
    .when = "No h1 has text, or an image with alt text.",
    .why = "Readers, screen readers and search engines look to the h1 for the page's subject.",
    .fix = "Put the page's headline in an <h1>.",
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (page.seen.h1().empty()) {
                notes.add("{}", page.outline.all("h1").empty()
                                    ? "There is no h1."
                                    : "The h1 has no text, or is not shown.");
            }
        },
};

constexpr Rule h1_multiple{
    .id = "h1-multiple",
    .title = "Page has several main headings",
    .when = "Two or more h1 elements are shown.",
    .why = "It is then unclear which one names the page.",
    .fix = "Keep one <h1>, and make the others <h2>.",
    .weight = slight_harm,
    .fold = Fold::when_common,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            std::vector<std::string_view> texts;
            for (const Heading& heading : page.outline.headings()) {
                if (heading.level == 1 && !page.outline.around(heading.element).is_unseen()) {
                    texts.emplace_back(heading.text);
                }
            }
            if (texts.size() > 1) {
                notes.add("There are {} h1 headings, first {} and then {}.", texts.size(),
                          in_quotes(texts[0]), in_quotes(texts[1]));
            }
        },
};

constexpr Rule h1_duplicate{
    .id = "h1-duplicate",
    .title = "Pages share a main heading",
    .when =
        "Indexable pages have the same first h1. Later pages of a paginated series are left out.",
    .why = "The heading does not say what sets this page apart.",
    .fix = "Use the <h1> for the page's own subject, not for the site's name.",
    .weight = small_harm,
    .fold = Fold::when_common,
    .is_one_per_url = true,
    .subject = Subject::compared_page,
    .on_site = [](const Site& site,
                  SiteNotes& notes) { note_repeats(site, notes, &Snapshot::h1, "h1"); },
};

constexpr Rule heading_long{
    .id = "heading-long",
    .title = "Heading is long",
    .when = "An h1 or h2 has too many characters.",
    .why = "People skim headings, and a long one is hard to take in.",
    .fix = "Shorten it, and move the rest into the text below.",
    .weight = slight_harm,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const Heading& heading : page.outline.headings()) {
                const std::size_t length = count_characters(heading.text);
                if (heading.level <= 2 && length > notes.limit(Limit::heading_max) &&
                    !page.outline.around(heading.element).is_unseen()) {
                    notes.add_about({heading.text, heading.element},
                                    "An h{} has {} characters, over {}: {}.", heading.level, length,
                                    notes.limit(Limit::heading_max), in_quotes(heading.text));
                }
            }
        },
};

constexpr Rule heading_order{
    .id = "heading-order",
    .title = "Heading levels are out of order",
    .when =
        "The content's first heading is not an h1, or one is two or more levels below the one "
        "before.",
    .why = "People who use screen readers find their way by the levels of headings.",
    .fix = "Start with <h1>, go down one level at a time, and set sizes in CSS.",
    .weight = slight_harm,
    .fold = Fold::when_common,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            int previous = 0;
            for (const Heading& heading : page.outline.headings()) {
                // The headings of a menu may come before that of the page.
                const ElementContext around = page.outline.around(heading.element);
                if (around.is_hidden() ||
                    (previous == 0 && heading.level > 1 && around.place != Place::main)) {
                    continue;
                }
                if (heading.level > previous + 1) {
                    const std::string fault =
                        previous == 0
                            ? fmt::format("The first heading is an h{}", heading.level)
                            : fmt::format("An h{} is followed by an h{}", previous, heading.level);
                    notes.add_about({fault, heading.element}, "{}: {}.", fault,
                                    in_quotes(heading.text));
                }
                previous = heading.level;
            }
        },
};

constexpr Rule content_duplicate{
    .id = "content-duplicate",
    .severity = Severity::warning,
    .title = "Pages are exact copies",
    .when = "Indexable pages show the same text and images.",
    .why = "Search engines list one of them, not always the one you want, and links are split.",
    .fix = "Redirect the copies to one address, or have them name it as their canonical.",
    .source = source::canonicals,
    .weight = great_harm,
    .is_one_per_url = true,
    .subject = Subject::compared_page,
    .on_site = note_copies,
};

constexpr Rule content_near_duplicate{
    .id = "content-near-duplicate",
    .severity = Severity::warning,
    .title = "Pages are nearly the same",
    .when = "The main texts of indexable pages share most pairs of words. The share is estimated.",
    .why = "Search engines tend to list only one of several pages that say the same.",
    .fix = "Merge them, name one as the canonical, or give each something of its own.",
    .source = source::canonicals,
    .is_one_per_url = true,
    .subject = Subject::compared_page,
    .on_site = note_near_copies,
};

constexpr Rule content_thin{
    .id = "content-thin",
    .title = "Page has little text",
    .when = "The page shows too few words.",
    .why =
        "Google asks for no number of words, but has little to go on. For a form or a gallery that "
        "is fine.",
    .fix = "Add what a visitor would want to know, or merge the page into another.",
    .weight = small_harm,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (const std::uint32_t words = page.facts.seen().words;
                words < notes.limit(Limit::words_min)) {
                notes.add("{}, under {}.", counted(words, "word"), notes.limit(Limit::words_min));
            }
        },
};

constexpr Rule content_hard_to_read{
    .id = "content-hard-to-read",
    .title = "Text is hard to read",
    .when = "A page in English has at least 100 words of prose, with a low Flesch reading ease.",
    .why = "Long sentences of long words lose most readers, unless they are specialists.",
    .fix = "Split long sentences, and prefer everyday words.",
    .weight = slight_harm,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (!equals_ignoring_case(split_once(page.facts.language, '-').first, "en")) {
                return;
            }
            const auto least = static_cast<double>(notes.limit(Limit::reading_ease_min));
            if (const auto ease = reading_ease(page.main_text);
                ease && std::max(*ease, 0.0) < least) {
                notes.add("The Flesch reading ease is {}, under {}.",
                          static_cast<int>(std::max(*ease, 0.0)), least);
            }
        },
};

}  // namespace

Family content_rules() {
    return {"Headings and content",
            {&h1_missing, &h1_multiple, &h1_duplicate, &heading_long, &heading_order,
             &content_duplicate, &content_near_duplicate, &content_thin, &content_hard_to_read}};
}

}  // namespace amble::audit
