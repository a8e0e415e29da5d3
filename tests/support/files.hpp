#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/temp_folder.hpp"

namespace amble::test {

class TempDir : public TempFolder {
public:
    /// Writes a file, and any folders above it.
    Path write(const Path& name, std::string_view contents) const;
};

/// A file of this repository, by its path from the root.
Path in_checkout(const Path& name);

/// A path in the public test suites, if AMBLE_CORPUS names their folder (see CONTRIBUTING.md).
std::optional<Path> corpus(const Path& name);

/// Made with zlib, so that amble's own gzip code is checked against another implementation.
std::string gzip(std::string_view data);
/// Every member of a gzip file. Throws unless all of it is well formed.
std::string gunzip(std::string_view data);

}  // namespace amble::test
