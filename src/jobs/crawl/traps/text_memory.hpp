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
    /// Apart from dates, counters and a word or two, recent pages had all that it has.
    none,
    some
};

/// What a site's recent pages said: their pairs of words, numbers and pictures, a bit for each.
/// A bit may be set by chance, so it holds no more than a quarter of what it could.
class TextMemory {
public:
    /// Judges the page, and remembers it.
    Novelty read(std::string_view html);

private:
    /// Returns how many were new.
    std::size_t add(std::span<const std::uint64_t> hashes);

    std::vector<bool> bits_;
    std::size_t used_ = 0;
};

/// What may differ between two requests for one page. Stamps are times, dates and counters.
enum class Ignoring { clock_times, stamps };

/// Equal for pages that show the same text, whatever their markup, and whichever of the hosts
/// they name. Nothing for a page without text.
std::optional<std::uint64_t> text_print(std::string_view html,
                                        std::span<const std::string_view> hosts, Ignoring ignoring);

}  // namespace amble::traps
