#pragma once

#include <string>

namespace amble::test {

/// A PDF of one page. It has no table of its objects, which a reader makes for itself.
inline std::string pdf_saying(const std::string& words) {
    const std::string drawing = "BT /F1 12 Tf 72 720 Td (" + words + ") Tj ET";
    return "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
           "2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n"
           "3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
           "/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n"
           "4 0 obj <</Length " +
           std::to_string(drawing.size()) + ">> stream\n" + drawing +
           "\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF\n";
}

}  // namespace amble::test
