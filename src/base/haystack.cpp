#include "base/haystack.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <span>

namespace amble {
namespace {

/// Building the index costs about as much as this many scans.
constexpr std::size_t scans_before_indexing = 1024;
/// Scanning this far is quicker than asking the index.
constexpr std::size_t short_scan = 256;

/// memmem is linear, where string_view::find can be quadratic.
std::size_t scan_for(std::string_view piece, std::string_view text, std::size_t from) {
    const void* found = memmem(text.data() + from, text.size() - from, piece.data(), piece.size());
    return found == nullptr
               ? std::string_view::npos
               : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

/// By prefix doubling: suffixes that are ranked by their first n bytes give the ranks for 2n.
std::vector<std::uint32_t> suffixes_in_order(std::string_view text) {
    std::vector<std::uint32_t> places(text.size());
    std::iota(places.begin(), places.end(), 0);
    std::vector<std::uint64_t> keys(text.size());
    std::vector<std::uint64_t> ranks(text.size());
    std::ranges::transform(text, ranks.begin(),
                           [](char c) { return static_cast<unsigned char>(c) + 1U; });
    for (std::size_t width = 1; width < text.size(); width *= 2) {
        for (std::size_t at = 0; at < text.size(); ++at) {
            keys[at] = (ranks[at] << 32U) | (at + width < text.size() ? ranks[at + width] : 0);
        }
        std::ranges::sort(places, {}, [&](std::uint32_t place) { return keys[place]; });
        std::uint64_t rank = 0;
        for (std::size_t i = 0; i < places.size(); ++i) {
            rank += i == 0 || keys[places[i]] != keys[places[i - 1]] ? 1 : 0;
            ranks[places[i]] = rank;
        }
        if (rank == text.size()) {
            break;
        }
    }
    return places;
}

}  // namespace

std::size_t Haystack::find(std::string_view piece, std::size_t from) const {
    if (from > text_.size()) {
        return std::string_view::npos;
    }
    if (text_.size() - from <= short_scan) {
        return scan_for(piece, text_, from);
    }
    if (scanned_ / scans_before_indexing < text_.size()) {
        const std::size_t found = scan_for(piece, text_, from);
        scanned_ += std::min(found, text_.size()) - from;
        return found;
    }
    const std::size_t near = scan_for(piece, text().substr(0, from + piece.size() + 16), from);
    return near != std::string_view::npos ? near : look_up(piece, from);
}

void Haystack::build_index() const {
    levels_.push_back(suffixes_in_order(text_));
    for (std::size_t run = 2; run <= text_.size(); run *= 2) {
        Places level = levels_.back();
        for (std::size_t start = 0; start + run <= level.size(); start += run) {
            const std::span halves = std::span(levels_.back()).subspan(start, run);
            std::ranges::merge(halves.first(run / 2), halves.last(run / 2), &level[start]);
        }
        levels_.push_back(std::move(level));
    }
}

std::size_t Haystack::look_up(std::string_view piece, std::size_t from) const {
    if (levels_.empty()) {
        build_index();
    }
    const Places& suffixes = levels_.front();
    const auto fitting = std::ranges::equal_range(suffixes, piece, {}, [&](std::uint32_t place) {
        return text().substr(place, piece.size());
    });
    // A few aligned runs cover this range, and each is sorted by position in the text.
    std::size_t first = std::string_view::npos;
    auto start = static_cast<std::size_t>(fitting.begin() - suffixes.begin());
    for (const std::size_t end = start + fitting.size(); start < end;) {
        const std::size_t length = std::bit_floor(end - start);
        const int level = std::countr_zero(start | length);
        const auto run = std::span(levels_[static_cast<std::size_t>(level)])
                             .subspan(start, std::size_t{1} << level);
        if (const auto next = std::ranges::lower_bound(run, from); next != run.end()) {
            first = std::min<std::size_t>(first, *next);
        }
        start += run.size();
    }
    return first;
}

}  // namespace amble
