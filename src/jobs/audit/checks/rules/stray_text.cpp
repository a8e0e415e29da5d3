// Text that was never meant to be published.

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "formats/dom/layout.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/rules/rule.hpp"

namespace amble::audit {
namespace {

/// What the page shows outside samples of code, where any text is intentional.
class ShownProse {
public:
    explicit ShownProse(const Outline& outline) {
        for (const dom::Node node : outline.document().nodes()) {
            const ElementContext around = outline.around(node);
            if (node.is_text() && !around.is_unseen() && !around.in_code && !around.in_noscript) {
                starts_.emplace_back(text_.size(), node.parent());
                text_ += node.data();
            } else if (!node.is_text() && dom::layout_of(node) != dom::Layout::flow) {
                text_ += '\n';
            }
        }
    }

    /// The first match of the pattern's group, and the element in which it starts.
    std::optional<std::pair<std::string, dom::Node>> find(const RE2& pattern) const {
        re2::StringPiece match;
        if (!RE2::PartialMatch(text_, pattern, &match)) {
            return std::nullopt;
        }
        const auto at = static_cast<std::size_t>(match.data() - text_.data());
        const auto after = std::ranges::upper_bound(starts_, at, {}, &Start::first);
        return std::pair(collapse_spaces({match.data(), match.size()}), std::prev(after)->second);
    }

private:
    using Start = std::pair<std::size_t, dom::Node>;

    std::string text_;
    std::vector<Start> starts_;
};

/// A quick test, which spares most pages the search by pattern.
bool has_any_of(std::string_view text, std::span<const std::string_view> signs) {
    return std::ranges::any_of(signs,
                               [text](std::string_view sign) { return text.contains(sign); });
}

constexpr Rule content_placeholder{
    .id = "content-placeholder",
    .severity = Severity::warning,
    .title = "Filler text is showing",
    .when = "The page shows \"lorem ipsum\" outside a sample of code.",
    .why = "The page looks unfinished to visitors and to search engines.",
    .fix = "Replace the lorem ipsum with real text, or unpublish the page.",
    .weight = great_harm,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            static const RE2 filler(R"((?i)(lorem\s+ipsum.{0,50}))");
            constexpr auto signs = std::to_array<std::string_view>({"psum", "PSUM"});
            if (const auto found = has_any_of(page.seen.text, signs)
                                       ? ShownProse(page.outline).find(filler)
                                       : std::nullopt) {
                notes.add_about({.element = found->second}, "The page says {}.",
                                in_quotes(found->first));
            }
        },
};

/// Each match of the two patterns below has one of these.
constexpr auto error_signs = std::to_array<std::string_view>(
    {"{{", "${", "{%", "%>", "%%", ".php", "Traceback (", "SQLSTATE", "SQL syntax",
     "Error establishing", "Liquid ", "[object ", "NaN", "Server Error in", "ORA-"});

const RE2& server_error() {
    static const RE2 pattern(
        R"(((?:Warning|Notice|Deprecated|(?:Fatal|Parse) error):\s[^\n]{1,300}?\.php(?: on line |:)\d+)"
        R"(|Traceback \(most recent call last\):\s*File "|SQLSTATE\[\w+\].{0,60})"
        R"(|You have an error in your SQL syntax|Error establishing a database connection)"
        R"(|Liquid (?:syntax )?error\b.{0,60}|Server Error in '/[^']*' Application|ORA-\d{5}:.{0,60})"
        R"(|\[object Object\]|[$€£] ?NaN\b))");
    return pattern;
}

const RE2& unfilled_variable() {
    static const RE2 pattern(
        R"((\{\{\s*\$?[A-Za-z_.][\w.]*(?:\s*\|[^{}\n]{1,40})?\s*\}\}|\$\{[A-Za-z_][\w.]*\})"
        R"(|\{%\s*[a-z]+\b[^%\n]{0,60}%\}|<%=[^%\n]{1,60}%>|%%[a-z_]+%%))");
    return pattern;
}

bool is_faulty_title(const std::string& title) {
    // What a script makes of a missing value, as one part of "undefined | Shop".
    static const RE2 missing_value(R"((?:^|[|·–—-] )(?:undefined|null|NaN)(?: [|·–—-]|$))");
    return RE2::PartialMatch(title, missing_value) || RE2::PartialMatch(title, server_error()) ||
           RE2::PartialMatch(title, unfilled_variable());
}

/// Vue, Angular and their like fill in such variables in the browser.
bool awaits_its_scripts(const Page& page) {
    return !page.facts.rendered &&
           std::ranges::any_of(page.outline.elements(), [](dom::Node element) {
               return std::ranges::any_of(element.attributes(), [](const dom::Attribute& each) {
                   return each.name.starts_with("v-") || each.name.starts_with("ng-");
               });
           });
}

constexpr Rule content_error_text{
    .id = "content-error-text",
    .severity = Severity::warning,
    .title = "An error message or a template's variable is showing",
    .when =
        "The title, or the text outside samples of code, has a server's error message or an "
        "unfilled variable such as {{ name }}.",
    .why =
        "Part of the page is missing or wrong, and an error message tells attackers about the "
        "server.",
    .fix = "Mend the code or the template, and have the server log errors instead of showing them.",
    .weight = great_harm,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (is_faulty_title(page.seen.title) && !awaits_its_scripts(page)) {
                notes.add_for("title", "The title is {}.", in_quotes(page.seen.title));
            }
            if (!has_any_of(page.seen.text, error_signs)) {
                return;
            }
            const ShownProse prose(page.outline);
            if (const auto found = prose.find(server_error())) {
                notes.add_about({"error", found->second}, "The page says {}.",
                                in_quotes(found->first));
            }
            if (const auto found = prose.find(unfilled_variable());
                found && !awaits_its_scripts(page)) {
                notes.add_about({"variable", found->second}, "The page says {}.",
                                in_quotes(found->first));
            }
        },
};

}  // namespace

Family stray_text_rules() {
    return {"Headings and content", {&content_placeholder, &content_error_text}};
}

}  // namespace amble::audit
