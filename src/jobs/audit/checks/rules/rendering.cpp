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

/// `about` has the name of what may have changed as its cause.
void note_change(const Notes::About& about, std::string_view raw, std::string_view rendered,
                 Notes& notes) {
    if (raw == rendered) {
        return;
    }
    if (raw.empty()) {
        notes.add_about(about, "The {} {} exists only after scripts run.", about.cause,
                        in_quotes(rendered));
    } else if (rendered.empty()) {
        notes.add_about(about, "A script removes the {} {}.", about.cause, in_quotes(raw));
    } else {
        notes.add_about(about, "A script changes the {} from {} to {}.", about.cause,
                        in_quotes(raw), in_quotes(rendered));
    }
}

/// What style sheets hide is known only once a page is rendered, so it plays no part here.
std::string written_h1_of(const View& view) {
    for (const dom::Node h1 : view.outline->all("h1")) {
        if (std::string text = view.outline->written_text_of(h1); !text.empty()) {
            return text;
        }
    }
    return {};
}

/// On a page that is all script, whatever scripts add has one cause.
FaultTraits traits_of(const Page& page) {
    return {.is_site_wide = page.facts.is_shell};
}

constexpr Rule render_changes_robots{
    .id = "render-changes-robots",
    .severity = Severity::error,
    .title = "A script changes noindex or nofollow",
    .when = "A script lifts a noindex. Adding one, or changing nofollow, is a notice.",
    .why =
        "Google may not run the scripts of a page that is served with noindex, so it stays out of "
        "search.",
    .fix = "Put the final robots directives in the HTML as it is served.",
    .source = source::javascript,
    .weight = great_harm,
    .unless = nothing_was_rendered,
    .on_page =
        [](const Page& page, Notes& notes) {
            const Snapshot* after = comparable(page);
            for (const auto& [word, flag] : {std::pair{"noindex", &Snapshot::noindex},
                                             std::pair{"nofollow", &Snapshot::nofollow}}) {
                if (after && after->*flag != page.facts.raw.*flag) {
                    const bool lifts_noindex = flag == &Snapshot::noindex && !(after->*flag);
                    notes.add_about(
                        {.cause = word,
                         .traits = {lifts_noindex ? Severity::error : Severity::notice}},
                        "A script {} {}.", after->*flag ? "adds" : "removes", word);
                }
            }
        },
};

constexpr Rule render_changes_canonical{
    .id = "render-changes-canonical",
    .severity = Severity::error,
    .title = "A script sets or changes the canonical",
    .when = "A script changes or removes the canonical. Adding one is a notice.",
    .why =
        "Search engines see one canonical before rendering and another after, and may follow "
        "either.",
    .fix = "Put the final canonical in the HTML as it is served.",
    .source = source::javascript,
    .unless = nothing_was_rendered,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (const Snapshot* after = comparable(page)) {
                const std::string& served = page.facts.raw.canonical;
                note_change({.cause = "canonical",
                             .traits = {served.empty() ? Severity::notice : Severity::error}},
                            served, after->canonical, notes);
            }
        },
};

constexpr Rule render_changes_metadata{
    .id = "render-changes-metadata",
    .title = "A script sets or changes the title, description or h1",
    .when = "Scripts add, change or remove the title, the description or the first h1.",
    .why =
        "Google reads the final text, but link previews and crawlers that run no scripts do not.",
    .fix = "Put the final text in the HTML as it is served.",
    .source = source::javascript,
    .unless = nothing_was_rendered,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (const Snapshot* after = comparable(page)) {
                note_change({.cause = "title", .traits = traits_of(page)}, page.facts.raw.title,
                            after->title, notes);
                note_change({.cause = "description", .traits = traits_of(page)},
                            page.facts.raw.description, after->description, notes);
                note_change({.cause = "h1", .traits = traits_of(page)}, written_h1_of(page.raw),
                            written_h1_of(page.seen), notes);
            }
        },
};

constexpr Rule render_only_content{
    .id = "render-only-content",
    .severity = Severity::warning,
    .title = "Most of the text needs scripts",
    .when =
        "Scripts add most of the words that the page shows. The pages that are served empty give "
        "one finding for the site.",
    .why = "Crawlers that run no scripts see little, and the others see it later.",
    .fix = "Render the page on the server, or when the site is built.",
    .source = source::javascript,
    .weight = great_harm,
    .is_one_per_url = true,
    .unless = nothing_was_rendered,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (!comparable(page)) {
                return;
            }
            const std::uint64_t all = page.facts.seen().words;
            const std::uint64_t added = count_added_words(page.seen.text, page.raw.text);
            if (added * 100 > all * notes.limit(Limit::rendered_words_percent)) {
                notes.add_about(
                    {.cause = page.facts.is_shell ? "empty shell" : "", .traits = traits_of(page)},
                    "Scripts add {} of its {}.", format_count(added), counted(all, "word"));
            }
        },
};

constexpr Rule render_only_links{
    .id = "render-only-links",
    .title = "Links exist only after scripts run",
    .when = "Scripts add a link to a URL of the site that the served HTML does not link to.",
    .why =
        "Google follows them, but crawlers that run no scripts never find the pages behind them.",
    .fix = "Put the links in the HTML as it is served.",
    .source = source::javascript,
    .fold = Fold::when_common,
    .unless = nothing_was_rendered,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const Reference& each : page.response.references) {
                if (each.traits.rendered_only && page.response.leads_within_site(each)) {
                    notes.add_about({page.facts.is_shell ? "empty shell" : each.address(),
                                     each.element, traits_of(page)},
                                    "A script adds the link to {}.", each.address());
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
    .source = source::redirects,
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
    .fold = Fold::when_common,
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
    .when = "Loaded at a phone's size, the page scrolls sideways.",
    .why = "Visitors must scroll sideways or zoom out to read it.",
    .fix = "Give wide images, tables and code max-width: 100% or a scrolling box of their own.",
    .weight = great_harm,
    .fold = Fold::when_common,
    .is_one_per_url = true,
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
