#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/site/duplicates.hpp"

namespace amble::audit {
namespace {

/// "61 characters", or "35 characters, as wide as 70 letters".
std::string length_of(std::string_view text) {
    const std::string length = counted(count_characters(text), "character");
    const std::size_t width = shown_width_of(text);
    return width == count_characters(text)
               ? length
               : fmt::format("{}, as wide as {}", length, counted(width, "letter"));
}

void note_if_long(std::string_view text, Limit limit, Notes& notes) {
    if (shown_width_of(text) > notes.limit(limit)) {
        notes.add("{}, over {}: {}", length_of(text), notes.limit(limit), in_quotes(text));
    }
}

void note_if_short(std::string_view text, Limit limit, Notes& notes) {
    if (!text.empty() && shown_width_of(text) < notes.limit(limit)) {
        notes.add("{}, under {}: {}", length_of(text), notes.limit(limit), in_quotes(text));
    }
}

constexpr Rule title_missing{
    .id = "title-missing",
    .severity = Severity::error,
    .title = "Page has no title",
    .when = "There is no title element, or it is blank.",
    .why = "The title is the headline of a search result, and names the browser's tab.",
    .fix = "Add a <title> to the head that says what the page is about.",
    .source = source::titles,
    .weight = great_harm,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (page.seen.title.empty()) {
                notes.add("{}", page.outline.all("title").empty() ? "There is no title element."
                                                                  : "The title element is empty.");
            }
        },
};

constexpr Rule title_multiple{
    .id = "title-multiple",
    .severity = Severity::warning,
    .title = "Page has several titles",
    .when = "There are two or more title elements, those in SVG aside.",
    .why = "Browsers use the first, and search engines may use any.",
    .fix = "Keep one <title>, in the head.",
    .source = source::titles,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (const std::vector<dom::Node>& titles = page.outline.all("title");
                titles.size() > 1) {
                notes.add("There are {} titles, first {} and then {}.", titles.size(),
                          in_quotes(page.seen.title), in_quotes(collapse_spaces(titles[1].text())));
            }
        },
};

constexpr Rule title_duplicate{
    .id = "title-duplicate",
    .severity = Severity::warning,
    .title = "Pages share a title",
    .when = "Indexable pages have the same title. Later pages of a paginated series are left out.",
    .why =
        "People cannot tell the pages apart in search results, and they compete with each other.",
    .fix = "Give each page its own title, or make copies name one canonical.",
    .source = source::titles,
    .weight = great_harm,
    .is_one_per_url = true,
    .subject = Subject::compared_page,
    .on_site = [](const Site& site,
                  SiteNotes& notes) { note_repeats(site, notes, &Snapshot::title, "title"); },
};

constexpr Rule title_long{
    .id = "title-long",
    .title = "Title is long",
    .when = "The title is too wide. A Chinese, Japanese or Korean character counts as two letters.",
    .why = "Search results cut it short.",
    .fix = "Shorten it, or put the words that matter first.",
    .source = source::titles,
    .only_indexable = true,
    .on_page = [](const Page& page,
                  Notes& notes) { note_if_long(page.seen.title, Limit::title_max, notes); },
};

constexpr Rule title_short{
    .id = "title-short",
    .title = "Title is short",
    .when = "The title is too narrow, counted in the same way.",
    .why = "It gives people little reason to choose this result.",
    .fix = "Say more of what the page offers.",
    .source = source::titles,
    .only_indexable = true,
    .on_page = [](const Page& page,
                  Notes& notes) { note_if_short(page.seen.title, Limit::title_min, notes); },
};

constexpr Rule description_missing{
    .id = "description-missing",
    .severity = Severity::warning,
    .title = "Page has no description",
    .when = "There is no meta description, or it is blank.",
    .why = "Search engines then choose the text under the headline by themselves.",
    .fix = "Add <meta name=\"description\"> with a sentence or two that sum up the page.",
    .source = source::snippets,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (page.seen.meta("description").empty()) {
                notes.add("{}", page.seen.metas_named("description").empty()
                                    ? "There is no meta description."
                                    : "The meta description is empty.");
            }
        },
};

constexpr Rule description_multiple{
    .id = "description-multiple",
    .severity = Severity::warning,
    .title = "Page has several descriptions",
    .when = "There are two or more meta descriptions.",
    .why = "Search engines may pick either, or run them together.",
    .fix = "Keep one. A theme and a plug-in often each add their own.",
    .source = source::snippets,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (const auto all = page.seen.metas_named("description"); all.size() > 1) {
                notes.add("There are {} descriptions, first {} and then {}.", all.size(),
                          in_quotes(all[0]), in_quotes(all[1]));
            }
        },
};

constexpr Rule description_duplicate{
    .id = "description-duplicate",
    .title = "Pages share a description",
    .when =
        "Indexable pages have the same description. Later pages of a paginated series are left "
        "out.",
    .why = "A description that fits many pages says little of each, and search engines replace it.",
    .fix = "Write one for each page that matters.",
    .source = source::snippets,
    .fold = Fold::when_common,
    .is_one_per_url = true,
    .subject = Subject::compared_page,
    .on_site =
        [](const Site& site, SiteNotes& notes) {
            note_repeats(site, notes, &Snapshot::description, "description");
        },
};

constexpr Rule description_long{
    .id = "description-long",
    .title = "Description is long",
    .when =
        "The description is too wide. A Chinese, Japanese or Korean character counts as two "
        "letters.",
    .why = "Search results cut it short.",
    .fix = "Shorten it, or put the point first.",
    .source = source::snippets,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            note_if_long(page.seen.meta("description"), Limit::description_max, notes);
        },
};

constexpr Rule description_short{
    .id = "description-short",
    .title = "Description is short",
    .when = "The description is too narrow, counted in the same way.",
    .why = "It leaves room unused in the search result, and is often replaced.",
    .fix = "Write one or two full sentences.",
    .source = source::snippets,
    .weight = small_harm,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            note_if_short(page.seen.meta("description"), Limit::description_min, notes);
        },
};

}  // namespace

Family title_rules() {
    return {"Titles and descriptions",
            {&title_missing, &title_multiple, &title_duplicate, &title_long, &title_short,
             &description_missing, &description_multiple, &description_duplicate, &description_long,
             &description_short}};
}

}  // namespace amble::audit
