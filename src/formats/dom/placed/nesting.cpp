#include "formats/dom/placed/nesting.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "formats/dom/word_set.hpp"

namespace amble::dom {
namespace {

using LineIndex = std::uint32_t;
constexpr LineIndex no_line = std::numeric_limits<LineIndex>::max();

std::optional<LineIndex> line_or_none(LineIndex line) {
    return line == no_line ? std::nullopt : std::optional(line);
}

/// Two cards of one row may differ in their later classes: "plan", "plan featured".
bool are_of_one_row(Node a, Node b) {
    const auto first_class = [](Node element) {
        return split_once(trim(element.value_of("class")), ' ').first;
    };
    return b && a.tag() == b.tag() && (a.is("li") || first_class(a) == first_class(b));
}

class Nester {
public:
    Nester(Node root, std::span<const Node> starts, std::vector<PlacedLine>& lines)
        : root_(root), starts_(starts), lines_(lines), extents_(root.size()), nests_(root.size()) {}

    void run() {
        find_levels();
        find_extents();
        for (const Node node : root_.subtree()) {
            if (const Node parent = node.parent()) {
                nests_[node.index()] = nest_of(node, nests_[parent.index()]);
            }
        }
        for (LineIndex line = 0; line < lines_.size(); ++line) {
            if (starts_[line]) {
                nest(line);
            }
        }
    }

private:
    /// The lines that start inside a node.
    struct Extent {
        LineIndex first = no_line;
        LineIndex last = 0;
        LineIndex first_heading = no_line;
    };

    /// A card is one of a row of like elements, each with several lines and a title among them.
    struct Nest {
        Node card;
        LineIndex title = no_line;
        LineIndex outer_title = no_line;
        LineIndex lead_in = no_line;
        LineIndex header_row = no_line;
        LineIndex teaser = no_line;
        Position position = Position::flat;
    };

    struct OpenHeading {
        LineIndex line = 0;
        /// It holds until the end of this card, if any.
        Node card;
    };

    void find_levels() {
        std::vector<int> levels(root_.size());
        for (const Node node : root_.subtree()) {
            const int outer = node.parent() ? levels[node.parent().index()] : 0;
            levels[node.index()] = is_heading(node.tag()) ? node.tag()[1] - '0' : outer;
        }
        for (LineIndex line = 0; line < lines_.size(); ++line) {
            lines_[line].level = starts_[line] ? levels[starts_[line].index()] : 0;
        }
    }

    void find_extents() {
        const auto widen = [this](Node node, const Extent& inner) {
            Extent& extent = extents_[node.index()];
            extent = {std::min(extent.first, inner.first), std::max(extent.last, inner.last),
                      std::min(extent.first_heading, inner.first_heading)};
        };
        for (LineIndex line = 0; line < lines_.size(); ++line) {
            if (starts_[line]) {
                widen(starts_[line], {line, line, lines_[line].level > 0 ? line : no_line});
            }
        }
        for (std::uint32_t at = root_.size() - 1; at > 0; --at) {
            widen(root_.at_index(at).parent(), extents_[at]);
        }
    }

    LineIndex title_of(Node element) const {
        static const WordSet no_cards("dl ol p pre table tbody td thead tr ul");
        constexpr std::size_t longest_card_title = 60;
        constexpr LineIndex most_lines_above_title = 4;
        const Extent& extent = extents_[element.index()];
        if (const Node term = element.is("dd") ? element.previous_element() : Node()) {
            return term.is("dt") ? extents_[term.index()].first : no_line;
        }
        if (extent.first == extent.last || no_cards.has(element.tag()) ||
            (!element.is("article") && !element.is("details") &&
             !are_of_one_row(element, element.previous_element()) &&
             !are_of_one_row(element, element.next_element()))) {
            return no_line;
        }
        const bool has_heading = extent.first_heading - extent.first <= most_lines_above_title;
        const LineIndex title = has_heading ? extent.first_heading : extent.first;
        const bool is_short = lines_[title].text.size() <= longest_card_title;
        const bool fits = has_heading || is_short || element.is("details");
        return fits && lines_[title].place != Place::frame ? title : no_line;
    }

    Nest nest_of(Node node, Nest nest) const {
        const LineIndex first = extents_[node.index()].first;
        if (first == no_line || node.is_text()) {
            return nest;
        }
        if (node.is("ul") || node.is("ol") || node.is("table")) {
            nest.lead_in = first - 1;
            nest.header_row = node.is("table") ? first : no_line;
            nest.position = node.is("ol") ? Position::ranked : Position::item;
        }
        if (const LineIndex title = title_of(node); title != no_line && title != nest.title) {
            nest.card = node;
            nest.outer_title = std::exchange(nest.title, title);
            nest.position = std::max(nest.position, Position::item);
            if (lines_[title].level > 0 && is_all_link(lines_[title])) {
                nest.teaser = title;
            }
        }
        return nest;
    }

    static bool is_all_link(const PlacedLine& line) {
        return line.links.size() == 1 && !line.links.front().target.contains('#') &&
               2 * line.links.front().label.size() >= line.text.size();
    }

    void nest(LineIndex index) {
        PlacedLine& line = lines_[index];
        const Nest& nest = nests_[starts_[index].index()];
        while (!open_.empty() &&
               ((open_.back().card && !open_.back().card.contains(starts_[index])) ||
                (line.level > 0 && lines_[open_.back().line].level >= line.level))) {
            open_.pop_back();
        }
        const LineIndex title = nest.title == index ? nest.outer_title : nest.title;
        const bool is_under_heading =
            !open_.empty() && (title == no_line || open_.back().line > title);
        line.parent = line_or_none(is_under_heading ? open_.back().line : title);
        line.lead_in = line_or_none(nest.lead_in);
        line.header_row = line_or_none(nest.header_row == index ? no_line : nest.header_row);
        line.teaser = line_or_none(nest.teaser);
        line.position = std::max(nest.position, line.level > 0 ? Position::item : Position::flat);
        if (line.level > 0 && line.place != Place::frame) {
            // The page's headline often has a wrapper to itself, and still heads what follows.
            open_.push_back({index, line.level == 1 ? Node() : nest.card});
        }
    }

    Node root_;
    std::span<const Node> starts_;
    std::vector<PlacedLine>& lines_;
    std::vector<Extent> extents_;
    std::vector<Nest> nests_;
    std::vector<OpenHeading> open_;
};

}  // namespace

void nest_lines(Node root, std::span<const Node> starts, std::vector<PlacedLine>& lines) {
    Nester(root, starts, lines).run();
}

}  // namespace amble::dom
