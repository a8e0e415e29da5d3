#pragma once

#include "base/file.hpp"

namespace amble {

/// Makes a file that only its owner can read, and the folders above it. It never replaces one.
/// Throws `Failure`.
void write_private_file(const Path& file, std::string_view contents);

}  // namespace amble
