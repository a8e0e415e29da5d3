#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/time.hpp"
#include "engine/net/http.hpp"

// What is kept of one response. Text from the site is valid UTF-8 of bounded length, and not
// escaped for any use.
namespace amble::audit {

/// Why a URL was requested.
enum class Purpose : std::uint8_t {
    page,     ///< Read as a page if it turns out to be HTML.
    file,     ///< Something that a page loads or offers. Never read as a page.
    outside,  ///< On another site: only its status counts.
    probe,    ///< Requested on a guess, like robots.txt, a sitemap or a home page variant.
};

enum class ReferenceKind : std::uint8_t {
    link,      ///< `a` and `area`.
    redirect,  ///< The Location of a 3xx.
    refresh,   ///< A meta refresh, or the Refresh header.
    script_redirect,
    canonical,
    hreflang,  ///< Its text is the language code.
    next,
    prev,
    frame,  ///< This and those below are what a browser loads.
    image,  ///< Its text is the `alt`.
    script,
    stylesheet,
    font,
    media,
    icon,  ///< Icons and manifests.
    data,  ///< What a script asked for.
};

std::string_view name_of(ReferenceKind kind);

constexpr bool is_resource(ReferenceKind kind) {
    return kind >= ReferenceKind::frame;
}

/// The part of a page that a link stands in. Whatever is in none of the others is `main`.
enum class Place : std::uint8_t { main, nav, header, footer, aside };

std::string_view name_of(Place place);

struct ReferenceTraits {
    bool nofollow : 1 = false;
    /// Missing from the HTML as it was served.
    bool rendered_only : 1 = false;
    /// A browser may well not load it: one of a `srcset`, or named in a style sheet.
    bool optional : 1 = false;
    /// Metadata names it for others to load, as `og:image` does. The page itself does not load it.
    bool only_named : 1 = false;
    Place place : 3 = Place::main;

    bool operator==(const ReferenceTraits&) const = default;
};

/// What a response says about training AI on it, or listing it in search.
struct UsageSignal {
    enum class Source : std::uint8_t { content_usage, content_signal, tdm_reservation };
    enum class Use : std::uint8_t { training, search };

    Source source = Source::content_usage;
    Use use = Use::training;
    bool allowed = false;
};

/// What can be compared between a page as served and as rendered.
struct Snapshot {
    std::string title;
    std::string description;
    /// The first that has text.
    std::string h1;
    /// The first, as an absolute URL.
    std::string canonical;
    /// By meta tag or header.
    bool noindex = false;
    bool nofollow = false;
    /// In all visible text.
    std::uint32_t words = 0;
    std::uint32_t internal_links = 0;
};

/// A MinHash of a text's pairs of words.
using Sketch = std::array<std::uint16_t, 128>;

/// The hash under which `PageFacts::anchors` stores an id.
std::uint32_t anchor_hash(std::string_view name);

struct PageFacts {
    Snapshot raw;
    std::optional<Snapshot> rendered;
    /// Why no DOM was built, or empty. If set, only title, directives and references are known.
    std::string unread;
    std::string language;
    /// Of all visible text, and of the main text.
    std::uint64_t content_hash = 0;
    std::uint64_t main_text_hash = 0;
    /// Of the title and a short main text, without any echo of the page's own path. Else 0.
    std::uint64_t gist_hash = 0;
    /// As served it shows next to nothing, and leaves its content to scripts.
    bool is_shell = false;
    /// Whether the checks that are only for indexable pages were run on it.
    bool was_judged_as_indexable = false;
    /// Nothing for a text too short to compare.
    std::optional<Sketch> sketch;
    /// Sorted hashes of the ids and names that a fragment can point to.
    std::vector<std::uint32_t> anchors;
    /// The values of each custom extraction.
    std::vector<std::vector<std::string>> extracted;

    /// What the checks judge.
    const Snapshot& seen() const { return rendered ? *rendered : raw; }
};

struct ImageSize {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

/// How one request ended.
struct Answer {
    Purpose purpose = Purpose::page;
    /// 0 if there was no answer, and `error` then says why.
    int status = 0;
    std::optional<FetchError> error;
    /// The evidence that this is a bot check, or empty. A 402 or 429 counts as one.
    std::string bot_check;
    /// As declared, in lower case and without parameters.
    std::string media_type;
    /// The type that the first bytes indicate, or empty. It points to a static string.
    std::string_view sniffed_type;
    std::optional<ImageSize> image;
    /// The body's size as sent (its Content-Length if it was not all read), and once decoded.
    Bytes size;
    Bytes decoded_size;
    bool truncated = false;
    std::optional<Duration> first_byte;
    Time fetched_at;
    std::uint64_t body_hash = 0;
    /// By header or meta tag.
    bool noindex = false;
    bool has_hsts = false;
    /// The request was conditional, but the whole body came back anyway.
    bool validator_ignored = false;
    std::vector<UsageSignal> usage;
    /// For HTML that was requested as a page and came with status 200.
    std::unique_ptr<PageFacts> page;

    bool is_redirect() const {
        return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
    }
};

}  // namespace amble::audit
