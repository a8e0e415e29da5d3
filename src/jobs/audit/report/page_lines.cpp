#include "jobs/audit/report/page_lines.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/dom/text.hpp"

namespace amble::audit {
namespace {

constexpr std::size_t longest_value = 200;

std::string start_tag(dom::Node element) {
    std::string tag = fmt::format("<{}", element.tag());
    for (const dom::Attribute& attribute : element.attributes()) {
        tag += fmt::format(R"( {}="{}")", attribute.name,
                           shortened(collapse_spaces(attribute.value), longest_value));
    }
    return tag + ">";
}

std::string markup_of(const dom::Document& document) {
    std::string lines;
    for (const dom::Node node : document.nodes()) {
        const std::string line = node.is_text()
                                     ? shortened(collapse_spaces(node.data()), longest_value)
                                     : start_tag(node);
        if (!line.empty()) {
            lines += line + "\n";
        }
    }
    return lines;
}

}  // namespace

PageLines lines_of(std::string_view html) {
    const Result<dom::Document> document = dom::Document::parse(html);
    PageLines lines{document ? dom::visible_text(*document) : dom::text_without_tree(html),
                    document ? markup_of(*document) : ""};
    if (!lines.text.empty()) {
        lines.text += '\n';
    }
    return lines;
}

}  // namespace amble::audit
