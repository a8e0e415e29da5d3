#pragma once

#include <string>

#include "jobs/watch/page_text.hpp"

// These functions may run on any thread.
namespace amble::watch {

struct Comparison {
    bool differs = false;
    /// Unified. Empty if there is no text to compare.
    std::string diff;
    bool is_unmatched = false;
    /// An error page that came with a 200 has taken the page's place.
    bool became_an_error = false;
    /// The reverse: the earlier copy was such an error page.
    bool was_an_error = false;
};

/// Both go through the same filter, so a change of filter is no difference.
Comparison compare(const Body& before, const Body& after, const PageFilter& filter);

/// For a page's first response. The diff adds the start of its text.
Comparison compare_with_nothing(const Body& body, const PageFilter& filter);

}  // namespace amble::watch
