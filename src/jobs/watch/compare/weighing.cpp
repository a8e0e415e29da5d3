#include "jobs/watch/compare/weighing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "engine/store/page_rows.hpp"
#include "jobs/watch/compare/line_forms.hpp"

namespace amble::watch {
namespace {

using dom::Place;
using dom::PlacedLine;

/// Longer lines are prose, which neither flips nor belongs to a banner.
constexpr std::size_t longest_brief_line = 200;
constexpr std::size_t shortest_prose = 120;

/// A title without the site's name, and that name.
std::pair<std::string_view, std::string_view> split_title(std::string_view title) {
    std::size_t last = 0;
    for (const std::string_view separator : {" | ", " - ", " – ", " — ", " · "}) {
        const std::size_t at = title.rfind(separator);
        last = at == std::string_view::npos ? last : std::max(last, at);
    }
    return last == 0 ? std::pair(title, std::string_view())
                     : std::pair(title.substr(0, last), title.substr(last));
}

/// One version of a page.
class Side {
public:
    Side(const PageText& whole, bool is_newer) : text(whole), is_new(is_newer) {
        for (const std::uint32_t index : text.shown) {
            const PlacedLine& line = text.lines[index];
            const bool is_prose = line.text.size() >= shortest_prose;
            if (index > 0 && line.place == Place::content && (is_prose || line.level == 1)) {
                first_own_ = std::min(first_own_, index);
                last_prose_ = is_prose ? index : last_prose_;
            }
        }
    }

    /// A banner or a menu that no markup gives away stands above or below all of the page's prose.
    bool is_at_an_edge(std::uint32_t index) const {
        const PlacedLine& line = text.lines[index];
        return !line.is_in_main && line.level == 0 && last_prose_ > 0 &&
               (line.position == dom::Position::flat || !line.links.empty()) &&
               (index < first_own_ || index > last_prose_);
    }

    /// The same for a line that has moved, as long as it stands under the same headings.
    std::uint64_t meaning_of(std::uint32_t index) {
        constexpr int most_parents = 4;
        const PlacedLine& line = text.lines[index];
        std::uint64_t meaning = steady(index);
        const auto add = [&](std::uint32_t other) {
            meaning = (meaning * 1'000'003) + steady(other);
        };
        if (line.lead_in > line.parent && text.lines[line.lead_in.value()].place != Place::frame) {
            add(line.lead_in.value());
        }
        auto parent = line.parent;
        for (int step = 0; parent && step < most_parents; ++step) {
            add(*parent);
            parent = text.lines[*parent].parent;
        }
        return meaning;
    }

    std::uint64_t steady(std::uint32_t index) {
        std::uint64_t& hash = steady_[index];
        return hash = hash != 0 ? hash : hash64(steady_form(text.lines[index].text));
    }

    const PageText& text;
    const bool is_new;

private:
    std::vector<std::uint64_t> steady_ = std::vector<std::uint64_t>(text.lines.size());
    std::uint32_t first_own_ = UINT32_MAX;
    std::uint32_t last_prose_ = 0;
};

struct EditedLine {
    Side* side = nullptr;
    /// In `PageText::shown`, and in `PageText::lines`.
    std::uint32_t position = 0;
    std::uint32_t index = 0;
    /// See `Clue::anchor`.
    std::uint64_t above = 0;
    bool is_noise = false;

    const PlacedLine& line() const { return side->text.lines[index]; }
    std::uint64_t steady() const { return side->steady(index); }
    int sign() const { return side->is_new ? 1 : -1; }
};

class Weigher {
public:
    Weigher(const PageText& before, const PageText& after, const Url& base)
        : before_(before, false), after_(after, true), base_(base) {}

    void add(const diff::Replacement& lines) {
        const std::size_t first = edited_.size();
        const bool replaces = lines.old_start < lines.old_end && lines.new_start < lines.new_end;
        const std::uint64_t above = replaces && lines.new_start > 0
                                        ? after_.steady(after_.text.shown[lines.new_start - 1])
                                        : 0;
        for (std::uint32_t at = lines.old_start; at < lines.old_end; ++at) {
            edited_.push_back({&before_, at, before_.text.shown[at], above});
        }
        for (std::uint32_t at = lines.new_start; at < lines.new_end; ++at) {
            edited_.push_back({&after_, at, after_.text.shown[at], above});
        }
        if (replaces) {
            find_respelt_lines(std::span(edited_).subspan(first));
        }
    }

    Evidence finish() && {
        find_moved_lines();
        const bool has_same_json = after_.text.form == PageText::Form::json &&
                                   before_.text.contents == after_.text.contents;
        Evidence evidence{.has_content_edit = false};
        for (EditedLine& edited : edited_) {
            edited.is_noise = edited.is_noise || has_same_json;
            const std::optional<Clue> clue = clue_for(edited);
            evidence.has_content_edit = evidence.has_content_edit || !clue;
            if (clue) {
                evidence.clues.push_back(*clue);
            }
        }
        return evidence;
    }

private:
    /// Those that read as before, line for line, or with their line ends elsewhere.
    static void find_respelt_lines(std::span<EditedLine> run) {
        std::string old_text;
        std::string new_text;
        std::unordered_map<std::uint64_t, int> balance;
        for (const EditedLine& edited : run) {
            (edited.side->is_new ? new_text : old_text) += edited.line().text + " ";
            balance[edited.side->meaning_of(edited.index)] += edited.sign();
        }
        const bool reads_the_same = steady_form(old_text) == steady_form(new_text);
        for (EditedLine& edited : run) {
            edited.is_noise = reads_the_same || balance[edited.side->meaning_of(edited.index)] == 0;
        }
    }

    /// A value without structure round it belongs to whatever label stands before it.
    static bool may_move(const PlacedLine& line) {
        constexpr std::size_t shortest_sentence = 40;
        constexpr std::size_t shortest_name = 8;
        if (line.position != dom::Position::flat) {
            return line.position == dom::Position::item;
        }
        return line.text.size() >= shortest_sentence ||
               (line.text.size() >= shortest_name && std::ranges::none_of(line.text, is_digit) &&
                !is_vital(line.text));
    }

    void find_moved_lines() {
        std::unordered_map<std::uint64_t, int> balance;
        for (const EditedLine& edited : edited_) {
            if (!edited.is_noise && edited.line().place != Place::frame) {
                balance[edited.steady()] += edited.sign();
            }
        }
        if (std::ranges::count(std::views::values(balance), 0) == 0) {
            return;
        }
        balance = balance_of_meanings();
        // Two plans may have swapped their names: the prices then stay in place, and mean another
        // thing.
        std::unordered_map<std::uint64_t, int> unexplained = balance;
        for (const EditedLine& edited : edited_) {
            const std::uint64_t meaning = edited.side->meaning_of(edited.index);
            if (edited.line().place != Place::frame && balance[meaning] != 0) {
                unexplained.erase(meaning);
            }
        }
        if (std::ranges::any_of(std::views::values(unexplained), [](int n) { return n != 0; })) {
            return;
        }
        for (EditedLine& edited : edited_) {
            edited.is_noise = edited.is_noise ||
                              (edited.line().place != Place::frame && may_move(edited.line()) &&
                               balance[edited.side->meaning_of(edited.index)] == 0);
        }
    }

    std::unordered_map<std::uint64_t, int> balance_of_meanings() {
        std::unordered_map<std::uint64_t, int> balance;
        for (Side* side : {&before_, &after_}) {
            for (const std::uint32_t index : side->text.shown) {
                if (side->text.lines[index].place != Place::frame) {
                    balance[side->meaning_of(index)] += side->is_new ? 1 : -1;
                }
            }
        }
        return balance;
    }

    /// The key of the page that the line's card stands for, or 0.
    std::uint64_t teased_by(const EditedLine& edited) const {
        const auto title = edited.line().teaser;
        const auto page = title
                              ? base_.resolve(edited.side->text.lines[*title].links.front().target)
                              : std::nullopt;
        return page && *page != base_ ? key_of(page->href()).value : 0;
    }

    std::optional<Clue> clue_for(const EditedLine& edited) const {
        const PlacedLine& line = edited.line();
        const auto clue = [&](Clue::Kind kind, std::uint64_t text, std::uint64_t anchor = 0) {
            return Clue{kind, edited.side->is_new, edited.position + 1, text, anchor};
        };
        if (edited.is_noise || line.place == Place::frame) {
            return edited.is_noise ? clue(Clue::Kind::noise, 0)
                                   : clue(Clue::Kind::frame, edited.steady());
        }
        if (edited.side->text.form != PageText::Form::page || edited.side->text.is_chosen) {
            return std::nullopt;
        }
        // A link whose query is new at every visit carries a token that we do not know.
        if (const std::string bare = without_queries(line.text);
            bare != line.text && !line.links.empty() && line.place == Place::content) {
            return clue(Clue::Kind::brief, hash64(bare));
        }
        if (const std::uint64_t page = teased_by(edited); page != 0) {
            return clue(Clue::Kind::teaser, edited.steady(), page);
        }
        if (is_vital(line.text) && (line.is_in_main || line.place == Place::content)) {
            return std::nullopt;
        }
        if (edited.index == 0) {
            const bool is_of_the_name = split_title(before_.text.lines.front().text).first ==
                                        split_title(after_.text.lines.front().text).first;
            const std::uint64_t name = hash64(split_title(line.text).second);
            return is_of_the_name ? std::optional(clue(Clue::Kind::margin, name)) : std::nullopt;
        }
        const bool is_brief = line.text.size() <= longest_brief_line;
        if (line.place == Place::margin) {
            return clue(Clue::Kind::margin, edited.steady(),
                        is_vital(line.text) ? 0 : edited.above);
        }
        const bool is_at_an_edge = edited.side->is_at_an_edge(edited.index);
        const auto kind = is_at_an_edge ? Clue::Kind::margin : Clue::Kind::brief;
        return is_brief ? std::optional(clue(kind, edited.steady())) : std::nullopt;
    }

    Side before_;
    Side after_;
    const Url& base_;
    std::vector<EditedLine> edited_;
};

}  // namespace

Evidence weigh(const PageText& before, const PageText& after,
               std::span<const diff::Replacement> replacements, const Url& base) {
    Weigher weigher(before, after, base);
    for (const diff::Replacement& lines : replacements) {
        weigher.add(lines);
    }
    return std::move(weigher).finish();
}

Evidence weigh_new_page(const PageText& text, std::size_t shown) {
    Evidence evidence;
    for (std::uint32_t at = 0; at < std::min(shown, text.shown.size()); ++at) {
        if (const std::uint32_t index = text.shown[at];
            index == 0 || text.lines[index].place != Place::content) {
            evidence.clues.push_back({.is_added = true, .number = at + 1});
        }
    }
    return evidence;
}

}  // namespace amble::watch
