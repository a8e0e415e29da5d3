#include "results/search/snippet.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::search {
namespace {

// In bytes.
constexpr std::size_t snippet_size = 180;
constexpr std::size_t lead_in = 45;
constexpr std::size_t longest_word = 25;
constexpr std::size_t most_matches_weighed = 500;

struct Match {
    /// Of its two marks.
    std::size_t start;
    std::size_t end;
};

std::vector<Match> matches_in(std::string_view marked) {
    std::vector<Match> matches;
    std::size_t start = marked.find(match_mark);
    while (start != std::string_view::npos && matches.size() < most_matches_weighed) {
        const std::size_t end = std::min(marked.find(match_mark, start + 1), marked.size());
        matches.push_back({start, end});
        start = marked.find(match_mark, end + 1);
    }
    return matches;
}

std::size_t best_start(std::string_view marked) {
    const std::vector<Match> matches = matches_in(marked);
    std::size_t best = 0;
    std::size_t most_words = 0;
    for (auto first = matches.begin(); first != matches.end(); ++first) {
        std::set<std::string> words;
        for (auto next = first;
             next != matches.end() && next->start < first->start + snippet_size - lead_in; ++next) {
            words.insert(lowercase(marked.substr(next->start, next->end - next->start)));
        }
        if (words.size() > most_words) {
            most_words = words.size();
            best = first->start;
        }
    }
    return best - std::min(best, lead_in);
}

/// The first place from `at` on where the text may be cut: between words, if one ends soon.
std::size_t cut_near(std::string_view text, std::size_t at) {
    if (at == 0 || at >= text.size()) {
        return std::min(at, text.size());
    }
    if (const std::size_t space = text.substr(at, longest_word).find(' ');
        space != std::string_view::npos) {
        return at + space;
    }
    while (at < text.size() && is_utf8_continuation(text[at])) {
        ++at;
    }
    return at;
}

}  // namespace

std::vector<std::string> snippet_of(std::string_view marked) {
    const std::size_t start = cut_near(marked, best_start(marked));
    const std::size_t end = cut_near(marked, start + snippet_size);
    std::vector<std::string> pieces{start > 0 ? "…" : ""};
    if (std::ranges::count(marked.substr(0, start), match_mark) % 2 == 1) {
        pieces.emplace_back();
    }
    for (const char c : trim(marked.substr(start, end - start))) {
        if (c == match_mark) {
            pieces.emplace_back();
        } else {
            pieces.back() += c;
        }
    }
    if (pieces.size() % 2 == 0) {
        pieces.emplace_back();
    }
    pieces.back() += end < marked.size() ? "…" : "";
    return pieces;
}

}  // namespace amble::search
