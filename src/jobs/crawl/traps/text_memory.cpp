#include "jobs/crawl/traps/text_memory.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "base/hash.hpp"
#include "base/word_list.hpp"
#include "formats/html/token_stream.hpp"
#include "formats/url/query.hpp"

namespace amble::traps {
namespace {

constexpr std::size_t fewest_bits = 8192;
constexpr std::size_t most_bits = 1 << 22;
/// Languages that put no space between words are read in pieces of about two characters.
constexpr std::size_t longest_foreign_word = 6;
/// So many new numbers make a table of data. Fewer are dates and counters.
constexpr std::size_t numbers_of_a_table = 20;
constexpr std::size_t phrases_of_a_paragraph = 10;
constexpr std::size_t phrases_of_a_page = 60;
/// 4 MB. It is cleared when a sixteenth are set, so that new phrases seldom pass for old ones.
constexpr std::size_t bits_of_a_phrase_memory = 1 << 25;

bool is_shown(const html::TokenStream& tokens, const html::Token& token) {
    return token.kind == html::TokenKind::text && !tokens.in_template() &&
           tokens.text_parent() != html::Tag::script && tokens.text_parent() != html::Tag::style;
}

bool is_foreign(char c) {
    return static_cast<unsigned char>(c) >= 0x80;
}

std::string_view take_word(std::string_view& text) {
    const auto is_in_word = [](char c) { return is_alnum(c) || is_foreign(c) || c == '\0'; };
    std::size_t start = 0;
    while (start < text.size() && !is_in_word(text[start])) {
        ++start;
    }
    std::size_t end = start;
    std::size_t foreign = 0;
    for (; end < text.size() && is_in_word(text[end]) && foreign < longest_foreign_word; ++end) {
        foreign += is_foreign(text[end]) ? 1 : 0;
    }
    const std::string_view word = text.substr(start, end - start);
    text.remove_prefix(end);
    return word;
}

/// Whether it may be a month or weekday. A false positive only drops one word from the page.
bool may_name_a_date(std::string_view word) {
    return word.size() >= 3 && word.front() >= 'A' && word.front() <= 'Z' &&
           is_listed(
               word.substr(0, 3),
               " jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun ");
}

/// As in "09:41:07".
bool has_clock_time(std::string_view word) {
    return std::ranges::count(word, ':') >= 2 && std::ranges::count_if(word, is_digit) >= 5;
}

bool is_boilerplate(html::Tag tag) {
    using enum html::Tag;
    return tag == nav || tag == header || tag == footer || tag == aside;
}

/// A piece of a page's text.
struct ShownText {
    std::string_view text;
    bool is_in_link = false;
    /// In a link, a menu or the like.
    bool is_boilerplate = false;
};

void read_shown(std::string_view page, const std::function<void(const ShownText&)>& on_text,
                const std::function<void(std::string_view source)>& on_picture) {
    bool is_in_link = false;
    int open_boilerplate = 0;
    html::TokenStream tokens(page);
    while (const html::Token* token = tokens.next()) {
        if (is_shown(tokens, *token)) {
            const std::string decoded = token->data.contains('&') ? token->text() : "";
            on_text({decoded.empty() ? token->data : decoded, is_in_link,
                     is_in_link || open_boilerplate > 0});
        } else if (is_boilerplate(token->tag)) {
            open_boilerplate = std::max(
                0, open_boilerplate + (token->kind == html::TokenKind::start_tag ? 1 : -1));
        } else if (token->tag == html::Tag::a) {
            is_in_link = token->kind == html::TokenKind::start_tag;
        } else if (const auto* source =
                       token->tag == html::Tag::img ? token->find("src") : nullptr) {
            on_picture(source->value);
        }
    }
}

struct Features {
    /// Each word with the one before it, so that familiar words can still say something new.
    std::vector<std::uint64_t> content;
    /// The same in links, menus and the like.
    std::vector<std::uint64_t> boilerplate;
    /// Words with a digit, outside links.
    std::vector<std::uint64_t> numbers;
    std::vector<std::uint64_t> pictures;

    void add_text(const ShownText& shown) {
        std::string_view text = shown.text;
        std::uint64_t previous = 0;
        for (auto word = take_word(text); !word.empty(); word = take_word(text)) {
            const bool is_number = std::ranges::any_of(word, is_digit);
            if (is_number && !shown.is_in_link) {
                numbers.push_back(hash64(word));
            } else if (!is_number && !may_name_a_date(word)) {
                const std::uint64_t hash = hash64(word);
                (shown.is_boilerplate ? boilerplate : content)
                    .push_back(hash ^ std::rotl(std::exchange(previous, hash), 1));
            }
        }
    }
};

Features features_of(std::string_view page) {
    Features features;
    read_shown(
        page, [&](const ShownText& shown) { features.add_text(shown); },
        [&](std::string_view source) {
            features.pictures.push_back(hash64(split_once(source, '?').first));
        });
    return features;
}

/// A time, a date or a counter. A short number may be what tells two sites apart: "Branch 12".
bool may_be_a_stamp(std::string_view word) {
    return std::ranges::count_if(word, is_digit) >= (word.contains(':') ? 3 : 4);
}

}  // namespace

std::size_t TextMemory::add(std::span<const std::uint64_t> hashes) {
    const std::size_t before = used_;
    for (const std::uint64_t hash : hashes) {
        auto bit = bits_[hash & (bits_.size() - 1)];
        used_ += bit ? 0 : 1;
        bit = true;
    }
    return used_ - before;
}

Novelty TextMemory::read(std::string_view html) {
    const Features features = features_of(html);
    const std::size_t of_content = features.content.size();
    const std::size_t total = of_content + features.boilerplate.size();
    const std::size_t bits_needed =
        std::clamp(std::bit_ceil((total + features.numbers.size()) * 8), fewest_bits, most_bits);
    const bool starts_afresh = bits_.size() < bits_needed || used_ * 4 > bits_.size();
    if (starts_afresh) {
        bits_.assign(std::max(bits_.size(), bits_needed), false);
        used_ = 0;
    }
    const std::size_t new_content = add(features.content);
    const std::size_t phrases = new_content + add(features.boilerplate);
    const std::size_t numbers = add(features.numbers);
    const std::size_t pictures = add(features.pictures);
    if (starts_afresh) {
        return Novelty::unknown;
    }
    if (new_content >= phrases_of_a_paragraph) {
        return new_content >= phrases_of_a_page ? Novelty::a_page : Novelty::a_paragraph;
    }
    // One word that differs makes two new phrases. A few more are little only beside a long text:
    // a big menu does not make a short page say less.
    const bool says_little =
        (phrases <= 2 && phrases * 3 <= total) || (phrases <= 8 && phrases * 20 <= of_content);
    return says_little && numbers < numbers_of_a_table && pictures == 0 ? Novelty::none
                                                                        : Novelty::some;
}

bool PhraseMemory::add(std::uint64_t hash) {
    auto bit = bits_[hash % bits_of_a_phrase_memory];
    const bool is_new = !bit;
    bit = true;
    used_ += is_new ? 1 : 0;
    return is_new;
}

PhraseMemory::News PhraseMemory::read(std::string_view html, std::string_view site) {
    if (bits_.empty() || used_ * 16 > bits_.size()) {
        bits_.assign(bits_of_a_phrase_memory, false);
        used_ = 0;
    }
    const std::uint64_t salt = hash64(site);
    std::uint64_t previous = 0;
    News news;
    const auto on_text = [&](const ShownText& shown) {
        for (const std::string_view word : split(shown.text, " \t\r\n")) {
            std::string_view rest = has_clock_time(word) ? "" : word;
            for (auto part = take_word(rest); !part.empty(); part = take_word(rest)) {
                const std::uint64_t hash = hash64(part);
                const bool is_new = add(salt ^ hash ^ std::rotl(std::exchange(previous, hash), 1));
                ++news.phrases;
                news.new_phrases += is_new ? 1 : 0;
                news.content += shown.is_boilerplate ? 0 : 1;
                news.new_content += is_new && !shown.is_boilerplate ? 1 : 0;
            }
        }
    };
    read_shown(html, on_text, [&](std::string_view source) {
        news.new_pictures += add(salt ^ hash64(source)) ? 1 : 0;
    });
    return news;
}

std::optional<std::uint64_t> text_fingerprint(std::string_view html,
                                              std::span<const std::string_view> hosts,
                                              Ignoring ignoring) {
    std::string shown;
    html::TokenStream tokens(html);
    while (const html::Token* token = tokens.next()) {
        if (is_shown(tokens, *token)) {
            shown.append(token->data).push_back(' ');
        }
    }
    std::string text;
    for (const std::string_view word : split(shown, " \t\r\n")) {
        const bool varies =
            ignoring == Ignoring::stamps ? may_be_a_stamp(word) : has_clock_time(word);
        if (!varies && std::ranges::none_of(
                           hosts, [&](std::string_view host) { return word.contains(host); })) {
            text += word;
        }
    }
    return text.empty() ? std::nullopt : std::optional(hash64(text));
}

}  // namespace amble::traps
