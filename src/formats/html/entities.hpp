#pragma once

#include <span>
#include <string>
#include <string_view>

namespace amble::html {

struct Entity {
    /// Without the "&". The old names that may lack their ";" are listed both ways.
    std::string_view name;
    std::string_view text;
};

/// Sorted by name. The build generates the table from Python's `html.entities`.
std::span<const Entity> named_entities();

/// Where text stands, which decides how it is decoded. CR and CRLF become LF everywhere.
enum class TextKind {
    data,       ///< Character references count; NUL stays.
    rcdata,     ///< Character references count; NUL becomes U+FFFD.
    attribute,  ///< As `rcdata`, except that the "&copy" of "?a&copy=1" stays.
    raw,        ///< NUL becomes U+FFFD.
    cdata,      ///< Nothing else changes.
};

/// What `source` stands for: `source` itself if nothing changes, else a view of `scratch`.
std::string_view decode(std::string_view source, TextKind kind, std::string& scratch);
std::string decode(std::string_view source, TextKind kind);

}  // namespace amble::html
