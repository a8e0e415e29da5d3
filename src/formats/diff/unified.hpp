#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "formats/diff/diff.hpp"

namespace amble::diff {

struct UnifiedOptions {
    std::string_view old_label = "old";
    std::string_view new_label = "new";
    std::size_t context = default_context;
};

/// A diff that `patch` accepts, or nothing if the texts are the same. Lines end at LF. A last line
/// that lacks one differs from the same line with one, so give each text its last line end.
std::string unified(std::string_view old_text, std::string_view new_text,
                    const UnifiedOptions& options = {});

/// Reads the unified diff of one text, and marks the changed words.
Result<Diff> parse_unified(std::string_view text);

}  // namespace amble::diff
