#include <algorithm>

#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/rules/rule.hpp"

namespace amble::audit {
namespace {

/// The page as rendered, if both versions could be read well enough to compare; else null.
const Snapshot* comparable(const Page& page) {
    return page.facts.rendered && page.raw.outline ? &*page.facts.rendered : nullptr;
}

void note_change(std::string_view what, std::string_view raw, std::string_view rendered,
                 Notes& notes) {
    if (raw == rendered) {
        return;
    }
    if (raw.empty()) {
        notes.add_for(what, "The {} {} exists only after scripts run.", what, in_quotes(rendered));
    } else if (rendered.empty()) {
        notes.add_for(what, "A script removes the {} {}.", what, in_quotes(raw));
    } else {
        notes.add_for(what, "A script changes the {} from {} to {}.", what, in_quotes(raw),
                      in_quotes(rendered));
    }
}

constexpr Rule render_changes_robots{
    .id = "render-changes-robots",
    .severity = Severity::error,
    .title = "A script changes noindex or nofollow",
    .when = "Scripts add or remove noindex or nofollow.",
    .why = "Crawlers get opposite orders, and one that reads noindex never runs the script.",
    .fix = "Put the final robots directives in the HTML as it is served.",
    .unless = nothing_was_rendered,
    .on_page =
        [](const Page& page, Notes& notes) {
            const Snapshot* after = comparable(page);
            for (const auto& [word, flag] : {std::pair{"noindex", &Snapshot::noindex},
                                             std::pair{"nofollow", &Snapshot::nofollow}}) {
                if (after && after->*flag != page.facts.raw.*flag) {
                    notes.add_for(word, "A script {} {}.", after->*flag ? "adds" : "removes", word);
                }
            }
        },
};

constexpr Rule render_changes_canonical{
    .id = "render-changes-canonical",
    .severity = Severity::error,
    .title = "A script sets or changes the canonical",
    .when = "Scripts add, change or remove the canonical.",
    .why = "Search engines see one canonical before rendering and another after, or none.",
    .fix = "Put the final canonical in the HTML as it is served.",
    .unless = nothing_was_rendered,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (const Snapshot* after = comparable(page)) {
                note_change("canonical", page.facts.raw.canonical, after->canonical, notes);
            }
        },
};

constexpr Rule render_changes_metadata{
    .id = "render-changes-metadata",
    .severity = Severity::warning,
    .title = "A script sets or changes the title, description or h1",
    .when = "Scripts add, change or remove the title, the description or the first h1.",
    .why = "Link previews and crawlers that run no scripts see the earlier text.",
    .fix = "Put the final text in the HTML as it is served.",
    .unless = nothing_was_rendered,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (const Snapshot* after = comparable(page)) {
                note_change("title", page.facts.raw.title, after->title, notes);
                note_change("description", page.facts.raw.description, after->description, notes);
                note_change("h1", page.facts.raw.h1, after->h1, notes);
            }
        },
};

constexpr Rule render_only_content{
    .id = "render-only-content",
    .severity = Severity::warning,
    .title = "Most of the text needs scripts",
    .when = "Scripts add most of the words that the page shows.",
    .why = "Crawlers that run no scripts see little, and the others see it later.",
    .fix = "Render the page on the server, or when the site is built.",
    .unless = nothing_was_rendered,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (!comparable(page)) {
                return;
            }
            const std::uint64_t all = page.facts.seen().words;
            const std::uint64_t added = count_added_words(page.seen.text, page.raw.text);
            if (added * 100 > all * notes.limit(Limit::rendered_words_percent)) {
                notes.add("Scripts add {} of its {}.", format_count(added), counted(all, "word"));
            }
        },
};

constexpr Rule render_only_links{
    .id = "render-only-links",
    .severity = Severity::warning,
    .title = "Links exist only after scripts run",
    .when = "Scripts add a link to a URL of the site that the served HTML does not link to.",
    .why = "Crawlers that run no scripts never find the pages behind them.",
    .fix = "Put the links in the HTML as it is served.",
    .unless = nothing_was_rendered,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const Reference& each : page.response.references) {
                if (each.traits.rendered_only && page.response.leads_within_site(each)) {
                    notes.add_for(each.address(), "A script adds the link to {}.", each.address());
                }
            }
        },
};

constexpr Rule render_redirect{
    .id = "render-redirect",
    .severity = Severity::warning,
    .title = "A script redirects the page",
    .when = "A script, or an app's router, sends the browser to another URL while the page loads.",
    .why = "It is slower than a real redirect, and crawlers that run no scripts miss it.",
    .fix = "Redirect on the server with a 301.",
    .unless = nothing_was_rendered,
    .on_response =
        [](const Response& response, Notes& notes) {
            for (const Reference* target : response.all(ReferenceKind::script_redirect)) {
                // A refresh also makes the browser navigate, but it has its own check.
                if (std::ranges::count(response.all(ReferenceKind::refresh), target->url,
                                       &Reference::url) == 0) {
                    notes.add_for(target->address(), "While loading, it sends the browser to {}.",
                                  target->address());
                }
            }
        },
};

constexpr Rule render_script_error{
    .id = "render-script-error",
    .title = "A script reports an error",
    .when = "A script throws an exception that nothing catches, or logs an error.",
    .why = "Part of the page may not show or work.",
    .fix = "Open the page with the browser's console showing, and mend what it reports.",
    .unless = nothing_was_rendered,
    .on_response =
        [](const Response& response, Notes& notes) {
            if (!response.fetched.rendered) {
                return;
            }
            for (std::string_view error : response.fetched.rendered->errors) {
                const std::string_view first_line = take_line(error);
                notes.add_distinct("{}", first_line);
            }
        },
};

constexpr Rule render_overflows_mobile{
    .id = "render-overflows-mobile",
    .severity = Severity::warning,
    .title = "Page is wider than a phone",
    .when = "At a phone's width, the page scrolls sideways.",
    .why = "Visitors must scroll sideways or zoom out to read it.",
    .fix = "Give wide images, tables and code max-width: 100% or a scrolling box of their own.",
    .unless = nothing_was_rendered,
    .on_response =
        [](const Response& response, Notes& notes) {
            const std::optional<Rendered>& rendered = response.fetched.rendered;
            // One pixel is rounding.
            if (rendered && rendered->phone_width > 0 &&
                rendered->content_width > rendered->phone_width + 1) {
                const std::string& widest = rendered->widest_element;
                notes.add_for(widest, "It is {} pixels wide on a screen of {}{}.",
                              rendered->content_width, rendered->phone_width,
                              widest.empty() ? "" : ", because of " + widest);
            }
        },
};

}  // namespace

Family rendering_rules() {
    return {"Rendering",
            {&render_changes_robots, &render_changes_canonical, &render_changes_metadata,
             &render_only_content, &render_only_links, &render_redirect, &render_script_error,
             &render_overflows_mobile}};
}

}  // namespace amble::audit
