#pragma once

#include "formats/dom/article/region.hpp"

namespace amble::dom::article {

/// If the headline names terms or a policy, adds what an article could do without and a contract
/// cannot: the dates by the headline, a preamble above it, and short headings before the body.
void add_opening_of_contract(const Survey& survey, Region& region);

}  // namespace amble::dom::article
