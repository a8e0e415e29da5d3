#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/time.hpp"

// What the lab tells the checks. Text in it comes from the site, and may be of any length.
namespace amble::audit {

/// An element of a page, for people to find it by.
struct ElementNote {
    /// A CSS selector, such as "main > img.hero". Empty if no element is known.
    std::string selector;
    /// The start of its text, or the URL of its image.
    std::string text;
};

struct LabSpeed {
    /// A script or a style sheet that holds the first paint.
    struct Blocker {
        std::string url;
        Bytes size;
    };

    /// Sizes are in the device's pixels, so on a dense screen they are more than in CSS.
    struct Image {
        std::string url;
        std::string selector;
        std::uint32_t natural_width = 0;
        std::uint32_t natural_height = 0;
        std::uint32_t shown_width = 0;
        std::uint32_t shown_height = 0;
    };

    /// Largest contentful paint. Nothing if nothing was painted.
    std::optional<Duration> lcp;
    ElementNote lcp_element;
    /// That element is an image with loading="lazy".
    bool lcp_is_lazy = false;
    /// Cumulative layout shift, and what moved, the greatest shift first.
    double cls = 0;
    std::vector<ElementNote> shifted;
    /// Total blocking time, and the URL of the script with most of it: the page's own for an inline
    /// script, and empty if it is not known.
    Duration blocking_time{};
    std::string blocking_script;
    std::vector<Blocker> render_blockers;
    /// The `img` elements that are shown, but for vector images.
    std::vector<Image> images;
};

/// One rule of axe-core that a page breaks.
struct Violation {
    /// Such as "color-contrast".
    std::string rule;
    /// "minor", "moderate", "serious" or "critical".
    std::string impact;
    /// axe-core's `help`, `description` and `helpUrl`.
    std::string help;
    std::string description;
    std::string help_url;
    /// How many elements break it, the first of them, and what axe-core says of that one.
    std::uint32_t count = 0;
    ElementNote first;
    std::string message;
};

/// What loading one page again, as a phone, showed.
struct Measurement {
    /// Why a part below is missing, such as "its scripts never yielded", or empty.
    std::string failure;
    std::optional<LabSpeed> speed;
    /// Nothing if axe-core did not run to its end.
    std::optional<std::vector<Violation>> violations;
};

}  // namespace amble::audit
