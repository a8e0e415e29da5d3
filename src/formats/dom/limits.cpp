#include "formats/dom/limits.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace amble::dom {

std::unexpected<Error> refusal(std::string_view reason) {
    return bad_input(fmt::format("the page's HTML {}", reason),
                     "selectors and main text need simpler markup, so check it with a validator");
}

std::unexpected<Error> nested_too_deeply() {
    return refusal(fmt::format("is nested more than {} deep", format_count(deepest_nesting)));
}

}  // namespace amble::dom
