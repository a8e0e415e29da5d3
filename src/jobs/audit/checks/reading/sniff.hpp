#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobs/audit/checks/facts.hpp"

// What a file is, going by its bytes or its name.
namespace amble::audit {

/// For PNG, GIF, JPEG and WebP.
std::optional<ImageSize> image_size(std::string_view bytes);

/// What follows the last dot of a path's last segment, in lower case.
std::string extension_of(std::string_view path);

/// For a reference whose place does not say what it loads.
ReferenceKind kind_by_extension(std::string_view path);

/// What speaks against the declared type, such as "its bytes are image/png"; else nothing.
/// `is_loaded` says that a page uses it as a resource.
std::string type_mismatch(const Answer& answer, std::string_view path, bool is_loaded);

}  // namespace amble::audit
