#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "formats/dom/document.hpp"
#include "formats/dom/selector.hpp"
#include "support/repeated.hpp"

namespace amble::dom {

inline Document page(std::string_view html) {
    return or_throw(Document::parse(html));
}

inline Selector css_selector(std::string_view text) {
    return or_throw(Selector::parse(text));
}

}  // namespace amble::dom
