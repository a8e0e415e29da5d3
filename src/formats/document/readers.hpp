#pragma once

#include <string_view>

#include "base/process/limited.hpp"
#include "formats/document/document.hpp"
#include "formats/document/limits.hpp"

// One reader for each format. Each sets the blocks and the properties, and throws `Unreadable`.
namespace amble::document {

constexpr process::Limits pdf_limits{pdf_memory, pdf_time, longest_text};

Contents read_pdf(std::string_view bytes, const process::Limits& limits = pdf_limits);
Contents read_docx(std::string_view bytes);
Contents read_odt(std::string_view bytes);

}  // namespace amble::document
