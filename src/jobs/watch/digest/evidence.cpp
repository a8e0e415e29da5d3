#include "jobs/watch/digest/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "formats/diff/unified.hpp"

namespace amble {
namespace {

/// Stands first if every changed line has a clue. A clue is written like "m-12:TEXT:ANCHOR".
constexpr std::string_view all_clued = "all";

std::uint64_t from_hex(std::string_view digits) {
    std::uint64_t value = 0;
    for (const char digit : digits) {
        value = value << 4U | static_cast<std::uint64_t>(std::max(hex_value(digit), 0));
    }
    return value;
}

std::optional<Clue> decode_clue(std::string_view word) {
    const auto [line, hashes] = split_once(word, ':');
    const auto [text, anchor] = split_once(hashes, ':');
    const auto number = line.size() > 2 ? parse_unsigned(line.substr(2)) : std::nullopt;
    if (!number || !std::string_view("nfrmbt").contains(line[0])) {
        return std::nullopt;
    }
    return Clue{static_cast<Clue::Kind>(line[0]), line[1] == '+',
                static_cast<std::uint32_t>(*number), from_hex(text), from_hex(anchor)};
}

/// `with_clued` takes the lines whose clue `picks`, and otherwise it takes all the others.
std::string lines_by_clue(const PageChange& change, bool with_clued, bool (*picks)(const Clue&)) {
    std::set<std::pair<bool, std::uint32_t>> picked;
    for (const Clue& clue : Evidence::decode(change.evidence).clues) {
        if (picks(clue)) {
            picked.emplace(clue.is_added, clue.number);
        }
    }
    if (picked.empty()) {
        return with_clued ? "" : change.diff;
    }
    return diff::select_lines(change.diff, !with_clued, [&](const diff::Line& line) {
        const bool is_added = line.kind == diff::LineKind::added;
        return picked.contains({is_added, is_added ? line.new_number : line.old_number}) ==
               with_clued;
    });
}

}  // namespace

Evidence Evidence::decode(std::string_view text) {
    Evidence evidence;
    for (const std::string_view word : split(text, " ")) {
        if (const std::optional<Clue> clue = decode_clue(word)) {
            evidence.clues.push_back(*clue);
        } else {
            evidence.has_content_edit = word != all_clued;
        }
    }
    return evidence;
}

std::string Evidence::encode() const {
    std::string text(has_content_edit ? "" : all_clued);
    for (const Clue& clue : clues) {
        text += fmt::format(" {}{}{}", static_cast<char>(clue.kind), clue.is_added ? '+' : '-',
                            clue.number);
        text += clue.text != 0 || clue.anchor != 0 ? fmt::format(":{:x}", clue.text) : "";
        text += clue.anchor != 0 ? fmt::format(":{:x}", clue.anchor) : "";
    }
    return text;
}

Weight Evidence::weight() const {
    return !has_content_edit && std::ranges::all_of(clues, &Clue::is_minor) ? Weight::minor
                                                                            : Weight::major;
}

bool Evidence::is_repeat() const {
    const auto has = [&](Clue::Kind kind) {
        return std::ranges::count(clues, kind, &Clue::kind) > 0;
    };
    return weight() == Weight::minor && has(Clue::Kind::told) && !has(Clue::Kind::frame);
}

std::string part_of_diff(const PageChange& change, Weight weight) {
    return lines_by_clue(change, weight == Weight::minor,
                         [](const Clue& clue) { return clue.is_minor(); });
}

std::string untold_part_of_diff(const PageChange& change) {
    return lines_by_clue(change, false, [](const Clue& clue) {
        return clue.kind == Clue::Kind::noise || clue.kind == Clue::Kind::told;
    });
}

}  // namespace amble
