#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include "base/bytes.hpp"
#include "base/time.hpp"
#include "formats/document/document.hpp"

namespace amble::document {

constexpr Bytes longest_text = mebibytes(64);
constexpr std::size_t most_blocks = 1'000'000;
/// Of a title or an author, in bytes.
constexpr std::size_t longest_property = 1000;

constexpr Bytes pdf_memory = mebibytes(1024);
constexpr Duration pdf_time = 60s;

constexpr std::size_t most_zip_entries = 10'000;
/// All the parts of a DOCX or ODT file that are read, unpacked.
constexpr Bytes most_unpacked = mebibytes(256);
/// Bounds the size of one tag, the number of distinct names, and nesting.
constexpr Bytes xml_memory = mebibytes(16);

/// How a reader gives up on a file. `read` turns it into a `Problem`.
class Unreadable : public std::runtime_error {
public:
    /// `predicate` completes "the PDF ...".
    Unreadable(Problem::Cause cause, const std::string& predicate)
        : std::runtime_error(predicate), cause_(cause) {}

    Problem::Cause cause() const { return cause_; }

private:
    Problem::Cause cause_;
};

inline Unreadable damaged() {
    return {Problem::Cause::damaged, "is damaged"};
}
inline Unreadable encrypted() {
    return {Problem::Cause::encrypted, "is encrypted"};
}
inline Unreadable too_large(const std::string& detail) {
    return {Problem::Cause::too_large, "is too large to read: " + detail};
}
inline Unreadable too_much_text() {
    return too_large("it has more than " + format_bytes(longest_text) + " of text");
}

}  // namespace amble::document
