#pragma once

#include <span>

#include "formats/diff/unified.hpp"
#include "formats/url/url.hpp"
#include "jobs/watch/compare/page_text.hpp"
#include "jobs/watch/digest/evidence.hpp"

namespace amble::watch {

/// What one page can tell of the lines that `replacements` change. ranking.hpp adds what other
/// pages and earlier visits tell.
Evidence weigh(const PageText& before, const PageText& after,
               std::span<const diff::Replacement> replacements, const Url& base);

/// For a new page, of whose lines the diff has the first `shown`: all but its content is noise.
Evidence weigh_new_page(const PageText& text, std::size_t shown);

}  // namespace amble::watch
