#include "jobs/watch/compare/stand_in.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "formats/html/error_page.hpp"
#include "jobs/watch/compare/line_forms.hpp"

namespace amble::watch {
namespace {

/// The most new text that a stand-in has: with no sign but its shape, and with another.
constexpr std::size_t longest_notice = 700;
constexpr std::size_t longest_refusal = 1500;

std::string_view title_in(const PageText& text) {
    return text.lines.empty() ? "" : trim(split_once(text.lines.front().text, ':').second);
}

/// What one version has that the other lacks.
struct OwnPart {
    /// Without the frame.
    std::string text;
    /// Of all its content, and of the part that is its own.
    std::size_t content = 0;
    std::size_t own_content = 0;
    std::size_t frame_lines = 0;
    std::size_t own_frame_lines = 0;
    /// Its first `h1`, or else its first heading.
    const dom::PlacedLine* headline = nullptr;
    bool shares_headline = false;

    OwnPart(const PageText& version, const PageText& other) {
        std::unordered_set<std::string_view> known;
        for (const dom::PlacedLine& line : other.lines) {
            known.insert(line.text);
        }
        for (const std::uint32_t index : version.shown) {
            if (const dom::PlacedLine& line = version.lines[index]; index > 0) {
                add(line, !known.contains(line.text));
            }
        }
        shares_headline = headline != nullptr && known.contains(headline->text);
    }

    void add(const dom::PlacedLine& line, bool is_own) {
        if (line.place == dom::Place::frame) {
            ++frame_lines;
            own_frame_lines += is_own ? 1 : 0;
            return;
        }
        text += is_own ? line.text + "\n" : "";
        if (line.place == dom::Place::content) {
            content += line.text.size();
            own_content += is_own ? line.text.size() : 0;
            if (line.level > 0 && (!headline || (line.level == 1 && headline->level > 1))) {
                headline = &line;
            }
        }
    }
};

/// Whether most of its pairs of words are in `longer` too.
bool is_taken_from(std::string_view shorter, std::string_view longer) {
    const auto pairs_in = [](std::string_view text) {
        const std::vector<std::string_view> words = split(text, " \n\t.,");
        std::unordered_set<std::uint64_t> pairs;
        for (std::size_t i = 1; i < words.size(); ++i) {
            pairs.insert((hash64(words[i - 1]) * 31) + hash64(words[i]));
        }
        return pairs;
    };
    const auto own = pairs_in(shorter);
    const auto known = pairs_in(longer);
    const auto taken = std::ranges::count_if(own, [&](auto pair) { return known.contains(pair); });
    return own.size() > 2 && 2 * static_cast<std::size_t>(taken) > own.size();
}

/// "Kettle | Shop" may become "Kettle | Unavailable | Shop". A title of one part may be just the
/// site's name, so it must stay as it is.
bool keeps_its_name(std::string_view before, std::string_view after) {
    const std::vector<std::string_view> parts = split(before, "|-:");
    return parts.size() > 1
               ? std::ranges::all_of(parts, [&](auto part) { return after.contains(trim(part)); })
               : !before.empty() && before == after;
}

bool is_the_same_page(const PageText& before, const OwnPart& lost, const PageText& after,
                      const OwnPart& fresh) {
    constexpr std::size_t most_lost_percent = 80;
    if (100 * lost.own_content < most_lost_percent * lost.content ||
        is_taken_from(fresh.text, lost.text) || lost.shares_headline) {
        return true;
    }
    // Without a headline, only its title says which page it is.
    return !lost.headline && !fresh.headline && keeps_its_name(title_in(before), title_in(after)) &&
           !html::speaks_of_trouble(fresh.text);
}

}  // namespace

StandIn StandIn::that_reads(const PageText& text) {
    constexpr std::size_t longest_quote = 80;
    const auto own = std::ranges::find_if(text.shown, [&](std::uint32_t index) {
        return index > 0 && text.lines[index].place == dom::Place::content;
    });
    const std::string first(own == text.shown.end() ? title_in(text) : text.lines[*own].text);
    return {.detail = first.empty()
                          ? "it is blank"
                          : fmt::format("it reads \"{}\"", shortened(first, longest_quote)),
            .likeness = hash64(without_references(fmt::format("{} {}", title_in(text), first)))};
}

bool stands_in_for(const PageText& before, const PageText& after) {
    using Form = PageText::Form;
    if (after.form == Form::bytes) {
        return false;
    }
    if (reads_like_an_error(after) && !reads_like_an_error(before)) {
        return true;
    }
    const OwnPart fresh(after, before);
    if (fresh.text.size() > longest_refusal) {
        return false;
    }
    if (before.form != Form::page && after.form == Form::page) {
        return true;
    }
    const OwnPart lost(before, after);
    if (before.form == Form::bytes || is_the_same_page(before, lost, after, fresh)) {
        return false;
    }
    const bool is_much_shorter =
        fresh.text.size() <= longest_notice &&
        lost.text.size() >= std::max<std::size_t>(2 * fresh.text.size(), 100);
    const bool complains =
        html::speaks_of_trouble(fmt::format("{}\n{}", title_in(after), fresh.text));
    if (before.form != Form::page) {
        return is_much_shorter && complains;
    }
    const bool has_lost_frame =
        lost.frame_lines > 0 && lost.own_frame_lines == lost.frame_lines && fresh.frame_lines == 0;
    const bool has_another_name = fresh.headline != nullptr || title_in(before) != title_in(after);
    return is_much_shorter || has_lost_frame ||
           (complains && has_another_name && !html::speaks_of_trouble(lost.text.substr(0, 200)));
}

bool reads_like_an_error(const PageText& text) {
    std::string start;
    for (const std::uint32_t index : text.shown) {
        if (index > 0 && size_of(start) < html::short_page) {
            start.append(start.empty() ? "" : "\n").append(text.lines[index].text);
        }
    }
    return text.form == PageText::Form::page && html::is_error_page(title_in(text), start);
}

std::size_t own_size(const PageText& text) {
    std::size_t size = 0;
    for (const std::uint32_t index : text.shown) {
        const dom::PlacedLine& line = text.lines[index];
        size += index > 0 && line.place != dom::Place::frame ? line.text.size() : 0;
    }
    return size;
}

}  // namespace amble::watch
