#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace amble::audit {

/// The thresholds that checks use, in the order of `all_limits()`.
enum class Limit : std::uint8_t {
    redirect_hops,
    noindex_percent,
    title_max,
    title_min,
    description_max,
    description_min,
    heading_max,
    similarity_percent,
    words_min,
    reading_ease_min,
    links_max,
    depth_max,
    url_max,
    segment_repeats,
    sitemap_urls_max,
    sitemap_size_max,
    alt_max,
    image_size_max,
    certificate_notice,
    first_byte_max,
    html_size_max,
    page_size_max,
    page_requests_max,
    uncompressed_size_max,
    cache_lifetime_min,
    dom_nodes_max,
    dom_depth_max,
    layout_shift_max,
    lcp_max,
    blocking_time_max,
    image_pixels_max,
    rendered_words_percent,
};

struct LimitInfo {
    enum class Unit { count, thousandths, percent, bytes, duration };

    /// As a config file has it, such as "title-max".
    std::string_view name;
    /// The id of the check that uses it.
    std::string_view check;
    Unit unit = Unit::count;
    /// The default. A duration is in microseconds.
    std::uint64_t value = 0;
    std::string_view meaning;

    /// Reads "60", "0.1", "90%", "200kB" or "800ms", as the unit demands.
    Result<std::uint64_t> parse(std::string_view text) const;
    std::string format(std::uint64_t amount) const;
};

std::span<const LimitInfo> all_limits();

}  // namespace amble::audit
