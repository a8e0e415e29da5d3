#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "dom/document.hpp"
#include "dom/selector.hpp"

namespace amble::dom {

inline Document page(std::string_view html) {
    return or_throw(Document::parse(html));
}

inline Selector css_selector(std::string_view text) {
    return or_throw(Selector::parse(text));
}

inline std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) {
        all += text;
    }
    return all;
}

}  // namespace amble::dom
