#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace amble::traps {

enum class Novelty {
    /// There was nothing to compare it with.
    unknown,
    /// Recent pages had all of its content, apart from dates, counters and a word or two.
    none,
    some,
    /// At least a sentence or two outside its links and menus.
    a_paragraph,
    /// As much as an article has.
    a_page
};

/// A Bloom filter, with one hash, of the word pairs, numbers and images on a site's recent pages.
/// To limit false positives, it is cleared once a quarter of its bits are set.
class TextMemory {
public:
    /// Rates the page's novelty, and adds the page to the filter.
    Novelty read(std::string_view html);

private:
    /// Returns how many were new.
    std::size_t add(std::span<const std::uint64_t> hashes);

    std::vector<bool> bits_;
    std::size_t used_ = 0;
};

/// The word pairs and pictures of all the pages that it was shown, by site. Unlike `TextMemory` it
/// lasts for millions of phrases, and counts numbers as words, apart from clock times.
class PhraseMemory {
public:
    struct News {
        std::size_t phrases = 0;
        std::size_t new_phrases = 0;
        /// Outside links and menus.
        std::size_t content = 0;
        std::size_t new_content = 0;
        std::size_t new_pictures = 0;
    };

    /// Counts what the page has that the site's earlier ones lacked, and remembers it.
    News read(std::string_view html, std::string_view site);

private:
    bool add(std::uint64_t hash);

    /// A Bloom filter with one hash.
    std::vector<bool> bits_;
    std::size_t used_ = 0;
};

/// What may differ between two requests for one page. Stamps are times, dates and counters.
enum class Ignoring { clock_times, stamps };

/// A fingerprint of a page's visible text, which ignores markup and any mention of `hosts`. Nothing
/// for a page without text.
std::optional<std::uint64_t> text_fingerprint(std::string_view html,
                                              std::span<const std::string_view> hosts,
                                              Ignoring ignoring);

}  // namespace amble::traps
