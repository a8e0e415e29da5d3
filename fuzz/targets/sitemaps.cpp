// The input is a sitemap, a feed or a list.

#include <fmt/core.h>

#include "base/decompress.hpp"
#include "base/utf8.hpp"
#include "engine/warc/gzip_member.hpp"
#include "formats/sitemap/date.hpp"
#include "formats/sitemap/reader.hpp"
#include "formats/sitemap/repairer.hpp"
#include "formats/sitemap/xml_reader.hpp"
#include "targets/target.hpp"

namespace amble::fuzz {
namespace {

struct Listing {
    std::vector<std::string> entries;
    bool is_whole = false;

    bool operator==(const Listing&) const = default;
};

sitemap::Sink sink_into(Listing& listing) {
    return [&listing](const sitemap::Entry& entry) {
        expect(is_valid_utf8(entry.date) && entry.time == sitemap::parse_date(entry.date));
        expect(!entry.news || is_valid_utf8(entry.news->title));
        listing.entries.push_back(fmt::format("{} {} {} {}", entry.url.href(), entry.date,
                                              entry.images.size(), entry.alternates.size()));
    };
}

Listing read_listing(std::string_view bytes) {
    Listing listing;
    const sitemap::Summary summary = sitemap::read(bytes, home(), sink_into(listing));
    expect(summary.entries == listing.entries.size());
    expect(summary.problems.size() <= sitemap::most_problems);
    for (const sitemap::Problem& problem : summary.problems) {
        expect_printable(problem.reason);
    }
    if (summary.error) {
        expect_printable(summary.error->message());
    }
    listing.is_whole = !summary.error;
    return listing;
}

/// Gives the XML reader pieces of about `size` bytes that end at a character's edge.
Listing read_in_pieces(std::string_view text, std::size_t size) {
    Listing listing;
    const sitemap::Sink sink = sink_into(listing);
    const std::optional<Url> base = home();
    sitemap::Tally tally(sink);
    sitemap::Repairer repairer(tally);
    sitemap::XmlReader reader(base, tally);
    while (!text.empty()) {
        std::size_t end = std::min(size, text.size());
        while (end < text.size() && is_utf8_continuation(text[end])) {
            ++end;
        }
        reader.write(repairer.repair(text.substr(0, end)));
        text.remove_prefix(end);
    }
    reader.write(repairer.finish());
    reader.finish();
    listing.is_whole = !std::move(tally).summary().error;
    return listing;
}

}  // namespace

void fuzz_sitemaps(std::string_view input) {
    const Listing listing = read_listing(input);
    if (!is_gzip(input)) {
        std::string zipped;
        warc::append_gzip_member(zipped, {input});
        expect(read_listing(zipped) == listing);
    }
    const std::string text = to_valid_utf8(input);
    expect(read_in_pieces(text, 1 + (text.size() % 61)) == read_in_pieces(text, text.size()));
}

}  // namespace amble::fuzz
