#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The text of files other than web pages: plain text, PDF, DOCX and ODT. Any thread may call these.
namespace amble::document {

enum class Kind { html, text, pdf, docx, odt, other };

/// What `bytes` are. The content decides, since servers often send the wrong type. `content_type`
/// (the header's value, or empty) only tells HTML from other text, and names the charset.
Kind kind_of(std::string_view bytes, std::string_view content_type);
/// Such as "application/pdf". Empty for `other`.
std::string_view media_type_of(Kind kind);

/// A paragraph, heading, list item or table row, for callers that write Markdown.
struct Block {
    enum class Role { paragraph, heading, list_item, table_row };

    Role role = Role::paragraph;
    /// A heading's level, or how deeply a list item is nested, from 1. For a row, its place in its
    /// table, so 1 starts a new table.
    int level = 0;
    /// A row's cells are parted by tabs, empty ones too, and hold no tab or line end themselves.
    std::string text;

    bool operator==(const Block&) const = default;
};

/// Why a file has no text.
struct Problem {
    enum class Cause { unsupported, damaged, encrypted, scanned, too_large, timed_out, no_reader };

    Cause cause = Cause::unsupported;
    /// For people: "the PDF is encrypted". It includes the remedy, if there is one.
    std::string message;
};

/// All strings are valid UTF-8.
struct Contents {
    Kind kind = Kind::other;
    /// Lines end in LF, except the last.
    std::string text;
    /// The same text with its structure. Empty for plain text, which has none.
    std::vector<Block> blocks;
    /// Empty if the file does not say.
    std::string title;
    std::string author;
    /// When the file was made, in ISO 8601: "2024-05-01", or that with a time.
    std::string date;
    /// If set, `text` and `blocks` are empty.
    std::optional<Problem> problem;
};

/// Never throws for what is in `bytes`. For HTML it sets only `kind`: use `dom::Document`. Reading
/// a PDF starts a process and waits for it.
Contents read(std::string_view bytes, std::string_view content_type);

}  // namespace amble::document
