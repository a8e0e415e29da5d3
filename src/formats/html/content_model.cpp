#include "formats/html/content_model.hpp"

namespace amble::html {

bool breaks_out(const Token& token) {
    if (token.tag == Tag::font) {
        return token.find("color") != nullptr || token.find("face") != nullptr ||
               token.find("size") != nullptr;
    }
    return leaves_foreign_content(token.tag);
}

bool is_integration_point(const Token& token, Namespace space) {
    switch (token.tag) {
        case Tag::desc:
        case Tag::foreign_object:
        case Tag::title:
            return space == Namespace::svg;
        case Tag::mi:
        case Tag::mn:
        case Tag::mo:
        case Tag::ms:
        case Tag::mtext:
            return space == Namespace::mathml;
        case Tag::annotation_xml: {
            const std::string type = lowercase(token.attribute("encoding").value_or(""));
            return space == Namespace::mathml &&
                   (type == "text/html" || type == "application/xhtml+xml");
        }
        default:
            return false;
    }
}

bool is_shadow_root(std::string_view mode) {
    return equals_ignoring_case(mode, "open") || equals_ignoring_case(mode, "closed");
}

}  // namespace amble::html
