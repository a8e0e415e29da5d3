#include "formats/dom/text.hpp"

namespace amble::dom {

std::string text_without_tree(std::string_view utf8) {
    std::string text;
    while (!utf8.empty()) {
        const std::string part = visible_text(Document::parse_part(utf8));
        text.append(text.empty() || part.empty() ? "" : "\n").append(part);
    }
    return text;
}

}  // namespace amble::dom
