// How links are written, wherever they lead.

#include "jobs/audit/checks/reading/hrefs.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/rules/rule.hpp"

namespace amble::audit {
namespace {

constexpr Rule link_malformed{
    .id = "link-malformed",
    .severity = Severity::warning,
    .title = "Link is not a valid address",
    .when = "An href cannot be parsed, or has a slip in its scheme.",
    .why = "It leads nowhere, or somewhere that was not meant.",
    .fix = "Correct the href. Look for typing slips in https:// and for stray spaces.",
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const Reference& each : page.seen.references) {
                if (const std::string_view flaw =
                        each.kind == ReferenceKind::link ? malformation_of(each) : "";
                    !flaw.empty()) {
                    notes.add_about({each.written, each.element}, "The href {} {}.",
                                    in_quotes(each.written), flaw);
                }
            }
        },
};

constexpr Rule link_uncrawlable{
    .id = "link-uncrawlable",
    .severity = Severity::warning,
    .title = "Link that crawlers cannot follow",
    .when =
        "An element navigates by script, or acts as a link without being an anchor with an "
        "address.",
    .why = "Search engines do not click, so they miss whatever only a script leads to.",
    .fix = "Use <a href> with a real address for navigation, and <button> for actions.",
    .source = source::links,
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const dom::Node element : page.outline.elements()) {
                if (const std::string how = uncrawlable_navigation(element); !how.empty()) {
                    notes.add_about({how, element}, "{} {}.", describe(element), how);
                }
            }
        },
};

/// The visible links of the page, as rendered if it was.
std::vector<const Reference*> shown_links(const Page& page) {
    std::vector<const Reference*> links;
    for (const Reference& each : page.seen.references) {
        if (each.kind == ReferenceKind::link && !page.outline.around(each.element).is_hidden()) {
            links.push_back(&each);
        }
    }
    return links;
}

/// Links cannot nest, so a parser leaves the outer of two empty. That is harmless if both have the
/// same target.
bool is_left_by_nesting(const Reference& outer, const Reference& next) {
    const dom::Node inside = outer.element.first_child();
    const dom::Node reopened = outer.element.next_sibling();
    return outer.written == next.written && inside && reopened && inside.is_element() &&
           inside.tag() == reopened.tag() && reopened.contains(next.element);
}

constexpr Rule link_text_empty{
    .id = "link-text-empty",
    .severity = Severity::warning,
    .title = "Link has no text",
    .when = "A link that is shown has no text, aria-label, title or image with alt text.",
    .why =
        "Screen readers can only read out its address, and search engines learn nothing from it.",
    .fix = "Give the link text, an aria-label, or an image with alt text.",
    .source = source::links,
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            const std::vector<const Reference*> links = shown_links(page);
            for (std::size_t i = 0; i < links.size(); ++i) {
                const Reference& each = *links[i];
                if (each.text.empty() &&
                    (i + 1 == links.size() || !is_left_by_nesting(each, *links[i + 1]))) {
                    const std::string_view target =
                        each.url == page.response.url ? each.written : each.address();
                    notes.add_about({target, each.element},
                                    "The link to {} has no text, label or alt.",
                                    target.empty() ? "this page" : in_quotes(target));
                }
            }
        },
};

/// In lower case, without the arrows and dots round it.
std::string bare_phrase(std::string_view text) {
    std::string phrase = lowercase(text);
    for (const std::string_view mark :
         {"…", "→", "›", "»", "«", ".", "!", ">", ":", "[", "]", "(", ")"}) {
        for (auto at = phrase.find(mark); at != std::string::npos; at = phrase.find(mark, at)) {
            phrase.erase(at, mark.size());
        }
    }
    return std::string(trim(phrase));
}

constexpr Rule link_text_generic{
    .id = "link-text-generic",
    .title = "Link text says nothing",
    .when =
        "A link's whole text is a phrase such as \"click here\" or \"read more\". The list can be "
        "replaced.",
    .why =
        "Out of context, as screen readers and search engines meet it, it does not say where it "
        "leads.",
    .fix = "Name the target in the link's text.",
    .source = source::links,
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const Reference* each : shown_links(page)) {
                // In a manual, link text in code font, such as `this`, is the name of its target.
                const dom::Node inner = each->element.first_child();
                const bool is_code = page.outline.around(inner ? inner : each->element).in_code;
                if (each->url && !is_code &&
                    page.response.settings.is_generic_link_text(bare_phrase(each->text))) {
                    notes.add_about({bare_phrase(each->text), each->element},
                                    "The link {} goes to {}.", in_quotes(each->text),
                                    each->address());
                }
            }
        },
};

}  // namespace

Family anchor_rules() {
    return {"Links", {&link_malformed, &link_uncrawlable, &link_text_empty, &link_text_generic}};
}

}  // namespace amble::audit
