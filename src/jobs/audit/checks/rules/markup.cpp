#include <algorithm>

#include "base/word_list.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/rules/rule.hpp"

namespace amble::audit {
namespace {

constexpr Rule head_closed_early{
    .id = "head-closed-early",
    .severity = Severity::warning,
    .title = "Something ends the head too early",
    .when = "Text, or an element that belongs in the body, stands in the head.",
    .why = "All that follows counts as part of the body, where search engines ignore metadata.",
    .fix = "Move it into the body. The head takes only title, meta, link, script, style and base.",
    .source = source::valid_head,
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (const std::string& intruder = page.head_order.closed_by; !intruder.empty()) {
                notes.add_for(intruder.substr(0, intruder.rfind(" on line ")), "{} ends the head.",
                              intruder);
            }
        },
};

constexpr Rule metadata_outside_head{
    .id = "metadata-outside-head",
    .severity = Severity::error,
    .title = "Metadata is outside the head",
    .when =
        "The parser puts the title, description, canonical or an hreflang link in the body. A "
        "robots tag there is a notice.",
    .why =
        "Google ignores a canonical or an hreflang link there, and may ignore the rest. It still "
        "obeys a robots tag.",
    .fix = "Move it into the head, before anything that ends the head early.",
    .source = source::valid_head,
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const std::string_view stray : page.head_order.strays) {
                const Severity severity =
                    stray == stray_robots_tag ? Severity::notice : Severity::error;
                notes.add_about({.cause = stray, .traits = {severity}}, "The body holds {}.",
                                stray);
            }
        },
};

constexpr Rule document_structure{
    .id = "document-structure",
    .severity = Severity::warning,
    .title = "Head or body is repeated or out of order",
    .when = "There is a second head or body tag, or the head comes after the body.",
    .why = "Browsers and crawlers each repair the page in their own way.",
    .fix = "Have one head, then one body. Look for a whole page included within another.",
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const std::string_view fault : page.head_order.faults) {
                notes.add_for(fault, "{}.", fault);
            }
        },
};

constexpr Rule id_duplicate{
    .id = "id-duplicate",
    .title = "Elements share an id",
    .when = "Two or more elements have one id, in the document or in one shadow root.",
    .why = "Links, labels and scripts find only the first of them.",
    .fix = "Give each its own id, or use a class.",
    .weight = slight_harm,
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const dom::Node element : page.outline.elements()) {
                const std::string_view id = element.value_of("id");
                if (const std::uint32_t count = page.outline.count_with_id_of(element); count > 1) {
                    notes.add_for(id, "{} elements have the id {}. The first is in {}.", count,
                                  in_quotes(id),
                                  selector_of(element.depth() > 0 ? element.parent() : element));
                }
            }
        },
};

constexpr Rule viewport_missing{
    .id = "viewport-missing",
    .severity = Severity::warning,
    .title = "Page has no viewport tag",
    .when = "There is no viewport meta tag, or an empty one.",
    .why = "Phones show it as a shrunken desktop page.",
    .fix = R"(Add <meta name="viewport" content="width=device-width, initial-scale=1">.)",
    .weight = great_harm,
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (page.seen.meta("viewport").empty()) {
                notes.add("There is no viewport meta tag.");
            }
        },
};

bool has_name(const Outline& outline, dom::Node control) {
    const auto has = [control](std::string_view name) {
        return !trim(control.value_of(name)).empty();
    };
    if (outline.around(control).in_label || outline.has_label_for(control) || has("title") ||
        !outline.aria_name_of(control).empty()) {
        return true;
    }
    if (control.is("button")) {
        return !outline.name_of(control).empty();
    }
    const std::string type = control.is("input") ? lowercase(trim(control.value_of("type"))) : "";
    if (type == "button" || type == "image") {
        return has("value") || has("alt");
    }
    // A browser names a submit button by itself, and falls back on a field's placeholder.
    return is_one_of(type, "hidden submit reset") || has("placeholder");
}

constexpr Rule control_unlabelled{
    .id = "control-unlabelled",
    .severity = Severity::warning,
    .title = "Field or button has no name",
    .when =
        "A field or button that is shown gets no name from a label, its text, ARIA, a title or a "
        "placeholder.",
    .why = "People who use a screen reader or voice control cannot tell what it is for.",
    .fix = "Give a field a <label>, and a button text or an aria-label.",
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const std::string_view tag : {"input", "select", "textarea", "button"}) {
                for (const dom::Node control : page.outline.all(tag)) {
                    if (!page.outline.around(control).is_hidden() &&
                        !has_name(page.outline, control)) {
                        notes.add_about({describe(control), control}, "{} has no label.",
                                        describe(control));
                    }
                }
            }
        },
};

constexpr Rule main_landmark_missing{
    .id = "main-landmark-missing",
    .title = "Main content is not marked",
    .when = "There is no main element, and no element with role=main.",
    .why = "Screen readers and reading modes cannot skip straight to it.",
    .fix = "Put it inside <main>.",
    .weight = slight_harm,
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (std::ranges::none_of(page.outline.elements(), is_main_landmark)) {
                notes.add("There is no main element, and none with role=main.");
            }
        },
};

}  // namespace

Family markup_rules() {
    return {"Markup, mobile and accessibility",
            {&head_closed_early, &metadata_outside_head, &document_structure, &id_duplicate,
             &viewport_missing, &control_unlabelled, &main_landmark_missing}};
}

}  // namespace amble::audit
