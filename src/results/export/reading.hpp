#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/document/document.hpp"
#include "formats/metadata/metadata.hpp"
#include "formats/url/url.hpp"

// All that amble reads in a page or a document, from one parse. Any thread may call this.
namespace amble {

struct ContentSource {
    /// With its Content-Encoding undone.
    std::string_view bytes;
    /// The values of these two headers, or empty.
    std::string_view content_type;
    std::string_view content_language;
    std::optional<Url> url;
    /// The HTML that a browser made of it, which is then read in its place.
    std::optional<std::string_view> rendering;
};

/// Which of `Content`'s costlier members to fill.
struct ContentParts {
    bool text = false;
    bool main_text = false;
    bool template_text = false;
    bool markdown = false;
    bool metadata = false;
};

struct Content {
    document::Kind kind = document::Kind::other;
    /// By its bytes, unless the declared type is a more exact one for them.
    std::string media_type;
    /// Of HTML.
    std::string charset;
    std::string title;
    /// From `<html lang>`, or else Content-Language, as it is written there.
    std::string declared_language;
    metadata::Metadata metadata;

    /// All that a reader sees.
    std::string text;
    /// For a document, all of its text. With `template_text`, the two have each line of `text`
    /// once.
    std::string main_text;
    std::string template_text;
    /// Of the main text.
    std::string markdown;

    /// Why a document has no text.
    std::optional<document::Problem> problem;
    /// Why a page's main text is all of its text. Empty for any but a huge page.
    std::string why_no_tree;

    /// The SHA-256 of `main_text`, in hex. Empty if that is.
    std::string digest() const;
};

Content read_content(const ContentSource& source, ContentParts wanted);

}  // namespace amble
