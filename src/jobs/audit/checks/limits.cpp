#include "jobs/audit/checks/limits.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/bytes.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

namespace amble::audit {
namespace {

using enum LimitInfo::Unit;

constexpr std::uint64_t microseconds_in(Duration span) {
    return static_cast<std::uint64_t>(span.count());
}

constexpr auto limits = std::to_array<LimitInfo>({
    {"redirect-hops", "redirect-chain", count, 2, "Hops that make a chain"},
    {"noindex-percent", "noindex-sitewide", percent, 51, "Share of the sitemaps' pages"},
    {"title-max", "title-long", count, 60, "Greatest width, in Latin letters"},
    {"title-min", "title-short", count, 30, "Least width, in Latin letters"},
    {"description-max", "description-long", count, 160, "Greatest width, in Latin letters"},
    {"description-min", "description-short", count, 70, "Least width, in Latin letters"},
    {"heading-max", "heading-long", count, 70, "Most characters"},
    {"similarity-percent", "content-near-duplicate", percent, 90, "Share of word pairs in common"},
    {"words-min", "content-thin", count, 200, "Fewest visible words"},
    {"reading-ease-min", "content-hard-to-read", count, 30, "Lowest Flesch reading ease"},
    {"links-max", "links-too-many", count, 1000, "Most internal links on a page"},
    {"depth-max", "page-deep", count, 4, "Most clicks from the start page"},
    {"url-max", "url-long", count, 115, "Most characters"},
    {"segment-repeats", "url-repeated-segment", count, 3, "Occurrences that count as repeated"},
    {"sitemap-urls-max", "sitemap-too-large", count, 50'000, "Most entries in one file"},
    {"sitemap-size-max", "sitemap-too-large", bytes, mebibytes(50).count, "Largest, unzipped"},
    {"alt-max", "image-alt-long", count, 100, "Most characters"},
    {"image-size-max", "image-heavy", bytes, kilobytes(200).count, "Largest image"},
    {"certificate-notice", "tls-certificate-expiring", duration, microseconds_in(14 * 24h),
     "Least time left"},
    {"first-byte-max", "response-slow", duration, microseconds_in(800ms), "Longest wait"},
    {"html-size-max", "html-large", bytes, megabytes(2).count, "Largest, uncompressed"},
    {"page-size-max", "page-heavy", bytes, kilobytes(2500).count, "Most sent for one page"},
    {"page-requests-max", "page-heavy", count, 75, "Most requests for one page"},
    {"uncompressed-size-max", "text-uncompressed", bytes, 1500, "Largest text sent as it is"},
    {"cache-lifetime-min", "asset-cache-short", duration, microseconds_in(24h),
     "Shortest lifetime"},
    {"dom-nodes-max", "dom-large", count, 1500, "Most elements"},
    {"dom-depth-max", "dom-large", count, 30, "Most levels"},
    {"layout-shift-max", "layout-shift", thousandths, 100, "Greatest shift"},
    {"lcp-max", "lcp-slow", duration, microseconds_in(2500ms), "Longest wait"},
    {"blocking-time-max", "main-thread-blocked", duration, microseconds_in(600ms),
     "Longest in all"},
    {"image-pixels-max", "image-oversized", count, 4, "Most pixels for each one shown"},
    {"rendered-words-percent", "render-only-content", percent, 50,
     "Largest share of words added by scripts"},
});
static_assert(limits.size() == static_cast<std::size_t>(Limit::rendered_words_percent) + 1);

}  // namespace

Result<std::uint64_t> LimitInfo::parse(std::string_view text) const {
    text = trim(text);
    if (unit == bytes) {
        const Result<Bytes> size = parse_bytes(text);
        return size ? Result<std::uint64_t>(size->count) : std::unexpected(size.error());
    }
    if (unit == duration) {
        const Result<Duration> span = parse_duration(text);
        return span ? Result<std::uint64_t>(microseconds_in(*span)) : std::unexpected(span.error());
    }
    if (unit == thousandths) {
        const std::optional<double> number = parse_decimal(text);
        if (!number || *number > 1000) {
            return bad_input(fmt::format("{} is no number up to 1,000", in_quotes(text)),
                             "give one such as 0.25");
        }
        return static_cast<std::uint64_t>(std::llround(*number * 1000));
    }
    const bool has_sign = unit == percent && text.ends_with('%');
    const auto number = parse_unsigned(has_sign ? text.substr(0, text.size() - 1) : text);
    if (unit == percent && (!number || *number > 100)) {
        return bad_input(fmt::format("{} is no percentage", in_quotes(text)),
                         "give a whole number from 0 to 100");
    }
    if (!number) {
        return bad_input(fmt::format("{} is no whole number", in_quotes(text)),
                         fmt::format("give one such as {}", value));
    }
    return *number;
}

std::string LimitInfo::format(std::uint64_t amount) const {
    switch (unit) {
        case bytes:
            return format_bytes({amount});
        case duration:
            return format_duration(Duration(amount));
        case percent:
            return fmt::format("{}%", amount);
        case thousandths:
            return fmt::format("{}", static_cast<double>(amount) / 1000);
        case count:
            break;
    }
    return format_count(amount);
}

std::span<const LimitInfo> all_limits() {
    return limits;
}

}  // namespace amble::audit
