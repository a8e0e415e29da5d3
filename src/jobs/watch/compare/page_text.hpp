#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/dom/placed/placed_lines.hpp"
#include "jobs/watch/page_filter.hpp"

// What two responses of a page are compared by. This folder's functions may run on any thread.
namespace amble::watch {

struct Body {
    /// With its Content-Encoding undone.
    std::string_view content;
    /// The header's value.
    std::string_view content_type;
    bool truncated = false;
    /// It is what a browser made of the page.
    bool is_rendered = false;

    static Body rendered(std::string_view html, bool is_truncated = false) {
        return {html, "text/html; charset=utf-8", is_truncated, true};
    }

    bool is_html() const;
    bool is_empty_shell() const;
};

struct PageText {
    enum class Form {
        /// A file such as an image, which has only its bytes to go by.
        bytes,
        page,
        json,
        /// Plain text, or that of a PDF or the like.
        other,
    };

    Form form = Form::bytes;
    /// The first is for the title. One that does not count is empty, so that indices hold.
    std::vector<dom::PlacedLine> lines;
    /// The indices of those that are not empty.
    std::vector<std::uint32_t> shown;
    /// The user chose this part of the page.
    bool is_chosen = false;
    /// `--only` found nothing.
    bool is_unmatched = false;
    /// For JSON: a hash that does not depend on the order of its keys.
    std::uint64_t contents = 0;

    /// Every line ends in LF.
    std::string joined() const;
};

enum class JsonAs { members, plain_text };

PageText text_of(const Body& body, const PageFilter& filter, JsonAs json = JsonAs::members);

/// Without what `--ignore-text` matches.
std::string without_ignored(std::string line, const PageFilter& filter);

/// Where one of two texts was cut at the cap, cuts both at the last passage that they share, so
/// that the place of the cut is no difference.
void end_at_the_same_place(std::string& a, std::string& b);

}  // namespace amble::watch
