#include "formats/metadata/values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/dom/line_writer.hpp"
#include "formats/dom/word_set.hpp"
#include "formats/metadata/metadata.hpp"
#include "formats/sitemap/date.hpp"

namespace amble::metadata {

std::string one_line(std::string_view text) {
    constexpr std::size_t longest = 2000;
    dom::LineWriter writer;
    writer.write(text.substr(0, 4 * longest));
    return shortened(std::move(writer).finish(), longest);
}

void Authors::add(std::string_view written) {
    constexpr std::size_t longest_name = 120;
    constexpr std::size_t most_names = 50;
    static const dom::WordSet by("author: autor: by by: door par por von von:");
    static const dom::WordSet labels("all alle alles more view zeige");
    static const dom::WordSet last_of_label("am artikel author autor by on unknown von");
    std::string name = one_line(written);
    // "View all posts by Ann"
    if (labels.has(lowercase(split_once(name, ' ').first))) {
        for (const std::string_view word : {" by ", " von "}) {
            name.erase(0, name.contains(word) ? name.find(word) + word.size() : 0);
        }
    }
    for (const std::string_view verb : {"posted ", "written ", "published "}) {
        name.erase(0, starts_with_ignoring_case(name, verb) ? verb.size() : 0);
    }
    if (const auto [first, rest] = split_once(name, ' '); by.has(lowercase(first))) {
        name = std::string(rest);
    }
    name.erase(name.find_last_not_of(" ,|-") + 1);
    if (name.ends_with(':') || last_of_label.has(lowercase(name.substr(name.rfind(' ') + 1)))) {
        return;
    }
    const bool has_letter = std::ranges::any_of(
        name, [](char c) { return is_alpha(c) || static_cast<unsigned char>(c) >= 0x80; });
    if (has_letter && name.size() <= longest_name && !name.contains("://") &&
        !name.starts_with('/') && names_.size() < most_names &&
        std::ranges::count(names_, name) == 0) {
        names_.push_back(std::move(name));
    }
}

std::string Authors::joined() const {
    return fmt::format("{}", fmt::join(names_, "; "));
}

std::string day_of(std::string_view written) {
    constexpr std::size_t day_size = 10;
    constexpr std::size_t shortest = 8;
    constexpr std::size_t longest = 100;
    written = trim(written);
    if (written.size() < shortest || written.size() > longest) {
        return {};
    }
    // With its time and zone it would be converted to UTC, where it may be another day.
    if (const std::size_t colon = written.find(':'); colon != std::string_view::npos) {
        const std::size_t end = written.find_last_of("T ", colon);
        written =
            end != std::string_view::npos && end >= shortest ? written.substr(0, end) : written;
    }
    // "September 2024" names no day, although it could be read as the 20th, in 24.
    constexpr std::string_view digits = "0123456789";
    if (written.find_last_of(digits) - written.find_first_of(digits) < 4) {
        return {};
    }
    const std::optional<Time> time = sitemap::parse_date(written);
    const std::string day = time ? format_time(*time, "%Y-%m-%d") : "";
    // Systems write their zero for a date that was never set.
    const bool is_real =
        day.size() == day_size && day > "1500" && day < "2200" && day != "1970-01-01";
    return is_real ? day : std::string();
}

}  // namespace amble::metadata
