// The input is a CSS selector.

#include <fmt/core.h>

#include <algorithm>

#include "formats/dom/selector.hpp"
#include "jobs/audit/checks/extractor.hpp"
#include "targets/target.hpp"

namespace amble::fuzz {
namespace {

const dom::Document& page_to_select_from() {
    static const dom::Document document = or_throw(dom::Document::parse(
        R"(<div id=a class="b c" lang=en-GB><p>one<a href="/x.pdf" rel="me next">two</a><p></p>)"
        R"(<ul><li class=b><li><b></b><i></i><b></b><li data-n=3></ul></div>)"
        R"(<svg viewBox="0 0 1 1"><linearGradient/><a/></svg><div><div><p id=é></div></div>)"));
    return document;
}

}  // namespace

void fuzz_selectors(std::string_view input) {
    const dom::Document& document = page_to_select_from();
    if (const auto extractor = audit::Extractor::parse(input); is_accepted(extractor)) {
        expect(extractor->values_in("<p>one", &document).size() <= audit::Extractor::most_values);
    }
    const auto selector = dom::Selector::parse(input);
    if (!is_accepted(selector)) {
        return;
    }
    // Selecting shares work between elements, and must find what asking each of them finds.
    std::vector<dom::Node> matching;
    std::vector<dom::Node> others;
    for (const dom::Node node : document.nodes()) {
        if (node.is_element()) {
            (selector->matches(node) ? matching : others).push_back(node);
        }
    }
    expect(selector->select(document) == matching);
    // An escape or a comment that is left open would take in the bracket.
    if (!input.contains('\\') && !input.contains("/*")) {
        const auto opposite = dom::Selector::parse(fmt::format(":not({})", input));
        expect(!opposite || opposite->select(document) == others);
    }
}

}  // namespace amble::fuzz
