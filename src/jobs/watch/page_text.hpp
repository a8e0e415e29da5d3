#pragma once

#include <string>
#include <string_view>

#include "jobs/watch/page_filter.hpp"

// What two responses of a page are compared by. These functions may run on any thread.
namespace amble::watch {

struct Body {
    /// With its Content-Encoding undone.
    std::string_view content;
    /// The header's value.
    std::string_view content_type;
    bool truncated = false;

    bool is_html() const;
};

struct PageText {
    /// False for a file such as a PDF, which has only its bytes to go by.
    bool is_text = false;
    /// What counts, the title first. Every line ends in LF.
    std::string lines;
    /// `--only` found nothing.
    bool is_unmatched = false;
    /// By its title or first line, it is an error page, though it came with a 200.
    bool reads_like_an_error = false;
};

PageText text_of(const Body& body, const PageFilter& filter);

/// Where one of two texts was cut at the cap, cuts both at the last passage that they share, so
/// that the place of the cut is no difference.
void end_at_the_same_place(std::string& a, std::string& b);

}  // namespace amble::watch
