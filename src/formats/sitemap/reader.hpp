#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/time.hpp"
#include "formats/url/url.hpp"

namespace amble::sitemap {

/// The most that a sitemap may hold once unzipped, by the protocol at sitemaps.org.
constexpr Bytes most_read = mebibytes(50);
/// The longest address, date or title.
constexpr Bytes longest_value = kibibytes(8);
/// The most images, and the most alternates, that one entry keeps.
constexpr std::size_t most_extensions = 1000;
/// How many bad entries a summary describes.
constexpr std::size_t most_problems = 10;

/// The same page in another language.
struct Alternate {
    std::string hreflang;
    Url url;
};

struct News {
    std::string publication;
    std::string language;
    std::string title;
    std::optional<Time> published;
};

struct Entry {
    enum class Kind { page, sitemap };

    Kind kind = Kind::page;
    /// Not yet normalised, and perhaps on any host.
    Url url;
    /// When it last changed, as written. Empty if the file does not say.
    std::string date;
    /// Nothing if `date` is empty or cannot be parsed.
    std::optional<Time> time;
    std::vector<Url> images;
    std::vector<Alternate> alternates;
    std::optional<News> news;
};

enum class Kind { unknown, urlset, index, text, rss, atom };

/// "urlset", "index" and so on.
std::string_view name_of(Kind kind);

/// Why an entry was rejected.
struct Problem {
    std::uint64_t line = 0;
    /// Safe to print.
    std::string reason;
};

struct Summary {
    Kind kind = Kind::unknown;
    /// The unzipped bytes that were read.
    Bytes size;
    std::uint64_t entries = 0;
    std::uint64_t bad_entries = 0;
    /// The first `most_problems` of the bad entries.
    std::vector<Problem> problems;
    /// The file is larger than `most_read`. `error` is then set too.
    bool too_large = false;
    /// Set if the file may list more entries than were delivered. Only if it is unset can one
    /// conclude that a page is not listed. A well-formed empty list is not an error, and nor are a
    /// few entries without a valid URL.
    std::optional<Error> error;
};

using Sink = std::function<void(Entry&&)>;

/// Passes `sink` each entry of an XML sitemap or index, a text list, or an RSS or Atom feed,
/// gzipped or not, including those before and after a syntax error. Relative URLs are resolved
/// against `base`, the file's own URL. Exceptions from `sink` propagate.
Summary read(std::string_view bytes, const std::optional<Url>& base, const Sink& sink);

}  // namespace amble::sitemap
