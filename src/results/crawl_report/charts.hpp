#pragma once

#include "results/crawl_report/statistics.hpp"

// Charts as markup. They need no script, and their figures are text that can be read aloud.
namespace amble::crawl_report {

/// As base.css names it.
std::string_view tone_class(Tone tone);

/// Empty if the shares count nothing.
std::string bar_chart(std::string_view title, std::string_view caption,
                      const std::vector<Share>& shares);
/// Empty if it has no steps.
std::string timeline_chart(const Timeline& timeline);

/// A lone bar, filled to `part` of `whole`.
std::string bar(Tone tone, std::uint64_t part, std::uint64_t whole);

}  // namespace amble::crawl_report
