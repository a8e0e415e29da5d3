#include <algorithm>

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
        "The parser puts the title, description, canonical, robots tag or an hreflang link in the "
        "body.",
    .why = "Search engines may ignore it there.",
    .fix = "Move it into the head, before anything that ends the head early.",
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const std::string_view stray : page.head_order.strays) {
                notes.add_for(stray, "The body holds {}.", stray);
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
    .when = "Two or more elements of a page have one id.",
    .why = "Links, labels and scripts find only the first of them.",
    .fix = "Give each its own id, or use a class.",
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const dom::Node element : page.outline.elements()) {
                const std::string_view id = element.value_of("id");
                if (const std::uint32_t count = id.empty() ? 0 : page.outline.count_id(id);
                    count > 1) {
                    notes.add_for(id, "{} elements have the id {}.", count, in_quotes(id));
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
    .on_page =
        [](const Page& page, Notes& notes) {
            if (page.seen.meta("viewport").empty()) {
                notes.add("There is no viewport meta tag.");
            }
        },
};

/// `labelled` has the ids that a `label` is for.
bool has_name(const Outline& outline, dom::Node control,
              const std::unordered_set<std::string_view>& labelled) {
    const auto has = [control](std::string_view name) {
        return !trim(control.value_of(name)).empty();
    };
    if (outline.around(control).in_label || labelled.contains(control.value_of("id")) ||
        has("title") || !outline.aria_name_of(control).empty()) {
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
    .on_page =
        [](const Page& page, Notes& notes) {
            std::unordered_set<std::string_view> labelled;
            for (const dom::Node label : page.outline.all("label")) {
                labelled.insert(label.value_of("for"));
            }
            labelled.erase("");
            for (const std::string_view tag : {"input", "select", "textarea", "button"}) {
                for (const dom::Node control : page.outline.all(tag)) {
                    if (!page.outline.around(control).hidden &&
                        !has_name(page.outline, control, labelled)) {
                        notes.add_for(describe(control), "{} has no label.", describe(control));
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
