#pragma once

#include <optional>
#include <string>

#include "formats/url/url.hpp"
#include "jobs/watch/compare/page_text.hpp"
#include "jobs/watch/compare/stand_in.hpp"
#include "jobs/watch/digest/evidence.hpp"

namespace amble::watch {

struct Comparison {
    bool differs = false;
    /// Unified. Empty if there is no text to compare.
    std::string diff;
    Evidence evidence;
    bool is_unmatched = false;
    /// Set if the new version may not be the page at all.
    std::optional<StandIn> stand_in;
    /// The reverse: the earlier copy was an error page that came with a 200.
    bool was_an_error = false;
    /// They are short, and differ only in such things as an error's reference number.
    bool differs_only_in_references = false;
};

/// Both go through the same filter, so a change of filter is no difference. `url` is the page's.
Comparison compare(const Body& before, const Body& after, const Url& url, const PageFilter& filter);

/// For a page's first response. The diff adds the start of its text.
Comparison compare_with_nothing(const Body& body, const PageFilter& filter);

}  // namespace amble::watch
