#include "jobs/audit/checks/reading/words.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::audit {
namespace {

constexpr std::size_t sketch_size = std::tuple_size_v<Sketch>;

enum class Role : std::uint8_t { space, mark, letter, unspaced_letter, ideograph };

constexpr Role role_of(char32_t c) {
    if (c < 0x80) {
        if (is_alnum(static_cast<char>(c))) {
            return Role::letter;
        }
        return c <= ' ' ? Role::space : Role::mark;
    }
    const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
    if (c == 0xa0 || within(0x2000, 0x200b) || c == 0x3000) {
        return Role::space;
    }
    if (c < 0xc0 || within(0x200c, 0x303f) || within(0xfe00, 0xff0f) || within(0x1f000, 0x1ffff)) {
        return Role::mark;
    }
    if (within(0x0e00, 0x0eff) || within(0x1000, 0x109f) || within(0x1780, 0x17ff)) {
        return Role::unspaced_letter;
    }
    return within(0x3040, 0x9fff) || within(0x20000, 0x3ffff) ? Role::ideograph : Role::letter;
}

constexpr auto ascii_roles = [] {
    std::array<Role, 0x80> roles{};
    for (char32_t c = 0; c < roles.size(); ++c) {
        roles[c] = role_of(c);
    }
    return roles;
}();

/// Calls `take` with a hash of each word, in which punctuation and ASCII case play no part.
template <class Take>
void for_each_word(std::string_view text, Take take) {
    std::uint64_t hash = 0;
    int letters = 0;
    const auto end_word = [&] {
        if (letters > 0) {
            take(hash);
        }
        hash = 0;
        letters = 0;
    };
    while (!text.empty()) {
        char32_t c = static_cast<unsigned char>(text.front());
        Role role = Role::space;
        if (c < 0x80) {
            text.remove_prefix(1);
            role = ascii_roles[c];
            c |= 0x20;  // Lower case for a letter; no change for a digit.
        } else {
            std::string_view rest = text;
            c = take_code_point(rest);
            text = rest;
            role = role_of(c);
        }
        if (role >= Role::letter) {
            hash = (hash + c) * 0x9e3779b97f4a7c15U;
            ++letters;
        }
        if (role == Role::space || role == Role::ideograph ||
            (role == Role::unspaced_letter && letters >= 5)) {
            end_word();
        }
    }
    end_word();
}

constexpr std::uint32_t scramble(std::uint64_t value) {
    value = (value ^ (value >> 32U)) * 0xd6e8feb86659fd93U;
    value = (value ^ (value >> 32U)) * 0xd6e8feb86659fd93U;
    return static_cast<std::uint32_t>(value >> 32U);
}

/// Multiplying by an odd number permutes the hashes, and each does so differently.
constexpr auto multipliers = [] {
    std::array<std::uint32_t, sketch_size> odd{};
    for (std::size_t i = 0; i < odd.size(); ++i) {
        odd[i] = scramble(i + 1) | 1U;
    }
    return odd;
}();

using Minima = std::array<std::uint32_t, sketch_size>;

[[gnu::always_inline]] inline Minima minima_of(const std::vector<std::uint32_t>& hashes) {
    Minima least;
    least.fill(0xffffffff);
    for (const std::uint32_t hash : hashes) {
        for (std::size_t i = 0; i < sketch_size; ++i) {
            least[i] = std::min(least[i], hash * multipliers[i]);
        }
    }
    return least;
}

#ifdef __x86_64__
/// Plain x86-64 has no vector instruction for either the product or the minimum.
[[gnu::target("avx2")]] Minima minima_by_avx2(const std::vector<std::uint32_t>& hashes) {
    return minima_of(hashes);
}
#endif

Minima fastest_minima_of(const std::vector<std::uint32_t>& hashes) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        return minima_by_avx2(hashes);
    }
#endif
    return minima_of(hashes);
}

bool is_vowel(char c) {
    c = to_lower(c);
    return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y';
}

int count_syllables(std::string_view word) {
    int syllables = 0;
    for (std::size_t i = 0; i < word.size(); ++i) {
        syllables += is_vowel(word[i]) && (i == 0 || !is_vowel(word[i - 1])) ? 1 : 0;
    }
    // The e is silent in "make", "makes" and "liked", but not in "table", "boxes" or "wanted".
    const auto is_silent = [word](std::string_view ending, std::string_view unless_after) {
        if (word.size() <= ending.size() || !word.ends_with(ending)) {
            return false;
        }
        const char before = word[word.size() - ending.size() - 1];
        return !is_vowel(before) && !unless_after.contains(before);
    };
    const bool has_silent_e =
        is_silent("e", "l") || is_silent("es", "cghlsxz") || is_silent("ed", "dt");
    return std::max(1, syllables - (has_silent_e ? 1 : 0));
}

struct Prose {
    double words = 0;
    double sentences = 0;
    double syllables = 0;
};

/// Empty unless the line is mostly plain words.
Prose measure_line(std::string_view line) {
    constexpr std::string_view punctuation = ".,;:!?()\"'";
    const std::vector<std::string_view> tokens = split(line, " ");
    Prose prose;
    bool is_in_sentence = false;
    for (const std::string_view token : tokens) {
        std::string_view word = token.substr(0, token.find_last_not_of(punctuation) + 1);
        const bool ends_sentence = token.find_first_of(".!?;:", word.size()) != std::string::npos;
        word.remove_prefix(std::min(word.size(), word.find_first_not_of(punctuation)));
        if (!word.empty() && std::ranges::all_of(word, is_alpha)) {
            ++prose.words;
            prose.syllables += count_syllables(word);
        }
        prose.sentences += ends_sentence ? 1 : 0;
        is_in_sentence = !ends_sentence;
    }
    prose.sentences += is_in_sentence ? 1 : 0;
    // A short line that ends no sentence is a heading or an item of a list.
    const bool is_prose = prose.words >= (is_in_sentence && prose.sentences == 1 ? 25 : 8) &&
                          prose.words >= 0.7 * static_cast<double>(tokens.size());
    return is_prose ? prose : Prose{};
}

}  // namespace

std::size_t count_characters(std::string_view text) {
    return text.size() -
           static_cast<std::size_t>(std::ranges::count_if(text, is_utf8_continuation));
}

std::size_t shown_width_of(std::string_view text) {
    std::size_t width = 0;
    while (!text.empty()) {
        const auto c = static_cast<UChar32>(take_code_point(text));
        const int form = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
        const int category = u_getIntPropertyValue(c, UCHAR_GENERAL_CATEGORY);
        if (category != U_NON_SPACING_MARK && category != U_FORMAT_CHAR) {
            width += form == U_EA_WIDE || form == U_EA_FULLWIDTH ? 2 : 1;
        }
    }
    return width;
}

std::uint32_t count_words(std::string_view text) {
    std::uint32_t words = 0;
    for_each_word(text, [&](std::uint64_t /*hash*/) { ++words; });
    return words;
}

std::uint32_t count_added_words(std::string_view text, std::string_view earlier) {
    std::unordered_map<std::uint64_t, std::int32_t> unmatched;
    for_each_word(earlier, [&](std::uint64_t word) { ++unmatched[word]; });
    std::uint32_t added = 0;
    for_each_word(text, [&](std::uint64_t word) { added += --unmatched[word] < 0 ? 1U : 0U; });
    return added;
}

std::optional<Sketch> sketch_of(std::string_view text) {
    std::vector<std::uint32_t> pairs;
    std::uint64_t previous = 0;
    for_each_word(text, [&](std::uint64_t word) {
        pairs.push_back(scramble(std::rotl(std::exchange(previous, word), 23) ^ word));
    });
    if (pairs.size() < 20) {
        return std::nullopt;
    }
    const Minima least = fastest_minima_of(pairs);
    Sketch sketch{};
    std::ranges::transform(least, sketch.begin(), [](std::uint32_t value) {
        return static_cast<std::uint16_t>(scramble(value));
    });
    return sketch;
}

unsigned percent_alike(const Sketch& a, const Sketch& b) {
    unsigned same = 0;
    for (std::size_t i = 0; i < sketch_size; ++i) {
        same += a[i] == b[i] ? 1U : 0U;
    }
    // same / size estimates the Jaccard index J. The share of either text is 2J / (1 + J).
    return 200 * same / (static_cast<unsigned>(sketch_size) + same);
}

std::optional<double> reading_ease(std::string_view text) {
    Prose all;
    while (!text.empty()) {
        const Prose line = measure_line(take_line(text));
        all = {all.words + line.words, all.sentences + line.sentences,
               all.syllables + line.syllables};
    }
    if (all.words < 100) {
        return std::nullopt;
    }
    return 206.835 - (1.015 * all.words / all.sentences) - (84.6 * all.syllables / all.words);
}

bool has_word(std::string_view attribute, std::string_view word) {
    while (!word.empty() && attribute.size() >= word.size()) {
        const std::string_view first(attribute.begin(), std::ranges::find_if(attribute, is_space));
        if (equals_ignoring_case(first, word)) {
            return true;
        }
        attribute.remove_prefix(std::min(first.size() + 1, attribute.size()));
    }
    return false;
}

}  // namespace amble::audit
