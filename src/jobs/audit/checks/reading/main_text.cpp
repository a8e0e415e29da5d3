#include "jobs/audit/checks/reading/main_text.hpp"

#include "formats/dom/text.hpp"

namespace amble::audit {

std::string main_text_of(const Outline& outline) {
    return dom::main_text(outline.document());
}

}  // namespace amble::audit
