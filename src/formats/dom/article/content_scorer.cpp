#include "formats/dom/article/content_scorer.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <span>

#include "formats/dom/article/hints.hpp"

namespace amble::dom::article {
namespace {

constexpr std::uint32_t shortest_paragraph = 25;
/// How much of a paragraph's vote goes to its parent, its grandparent and so on.
constexpr std::array<double, 5> vote_shares{1.0, 1.0 / 2, 1.0 / 6, 1.0 / 9, 1.0 / 12};
constexpr std::size_t most_leaders = 5;

/// What an element's tag is worth before any vote.
double head_start(Node element) {
    if (element.is("div") || element.is("article") || element.is("main")) {
        return 5;
    }
    if (element.is("td") || element.is("pre") || element.is("blockquote")) {
        return 3;
    }
    const bool is_list_part = is_list(element) || element.is("li") || element.is("dl") ||
                              element.is("dd") || element.is("dt");
    const bool is_unlikely = is_heading(element.tag()) || element.is("th") || element.is("form");
    return is_list_part || is_unlikely ? -3 : 0;
}

/// The body and the root hold everything, so they say nothing about where the article is.
bool is_inside_body(Node node) {
    return node.depth() > 1;
}

/// An article cut into several parts has several leaders: this is the element round most of them.
Node common_holder(Node winner, std::span<const Node> rivals) {
    constexpr std::ptrdiff_t fewest_rivals = 3;
    for (Node above = winner.parent(); above && is_inside_body(above); above = above.parent()) {
        const auto is_held = [&](Node rival) { return rival != above && above.contains(rival); };
        if (std::ranges::count_if(rivals, is_held) >= fewest_rivals) {
            return above;
        }
    }
    return winner;
}

}  // namespace

ContentScorer::ContentScorer(const Excerpt& page, const Measures& measures, bool trusts_names)
    : page_(page), measures_(measures), trusts_names_(trusts_names), votes_(page.root().size()) {
    for (const Node node : page.root().subtree()) {
        if (node.is_element() && measures[node].length >= shortest_paragraph) {
            collect_votes(node);
        }
    }
}

void ContentScorer::collect_votes(Node element) {
    const bool is_subheading = is_heading(element.tag()) && !element.is("h1");
    if (element.is("p") || element.is("pre") || is_subheading) {
        const Node parent = element.parent();
        vote(measures_[element], parent.is("div") && is_wrapper(parent) ? parent.parent() : parent);
        return;
    }
    if (element.is("td") || element.is("section")) {
        vote(measures_[element], element.parent());
    }
    collect_loose_text(element);
}

/// Text that no `p` holds makes paragraphs too: between blocks, or between pairs of `br`.
void ContentScorer::collect_loose_text(Node holder) {
    const bool holds_prose =
        holder.is("div") || holder.is("article") || holder.is("main") || holder.is("body");
    Measure run;
    bool after_break = false;
    bool has_blank_line = false;
    for (const Node child : holder.children()) {
        const Measure& measure = measures_[child];
        const bool is_blank_line = after_break && child.is("br");
        has_blank_line = has_blank_line || is_blank_line;
        after_break = child.is("br") || (after_break && measure.length == 0);
        if (measure.blocks == 0 && !is_blank_line) {
            run += measure;
            continue;
        }
        if (holds_prose || has_blank_line) {
            vote(run, holder);
        }
        run = {};
    }
    if (holds_prose || has_blank_line) {
        const bool is_paragraph = holder.is("div") && run.length == measures_[holder].length;
        vote(run, is_paragraph ? holder.parent() : holder);
    }
}

void ContentScorer::vote(const Measure& paragraph, Node holder) {
    if (paragraph.length < shortest_paragraph) {
        return;
    }
    // Length and commas are what prose has and labels lack.
    const double worth = 2 + paragraph.commas + std::min(paragraph.length / 100, 3U);
    for (const double share : vote_shares) {
        if (!holder || !holder.parent()) {
            return;
        }
        std::optional<double>& votes = votes_[holder.index()];
        if (!votes) {
            votes = head_start(holder) + (trusts_names_ ? name_weight(holder) : 0);
            candidates_.push_back(holder);
        }
        *votes += worth * share;
        holder = holder.parent();
    }
}

/// Whether one child holds all of its text.
bool ContentScorer::is_wrapper(Node element) const {
    for (const Node child : element.children()) {
        if (measures_[child].length > 0) {
            return measures_[child].length == measures_[element].length;
        }
    }
    return false;
}

double ContentScorer::score(Node element) const {
    return votes_[element.index()].value_or(0) * (1 - measures_[element].link_density());
}

/// The best candidate, then the few that come close to it.
std::vector<Node> ContentScorer::leaders() const {
    std::vector<Node> best(std::min(candidates_.size(), most_leaders));
    std::ranges::partial_sort_copy(candidates_, best, [&](Node a, Node b) {
        return score(a) != score(b) ? score(a) > score(b) : a.index() < b.index();
    });
    while (best.size() > 1 && score(best.back()) < 0.75 * score(best.front())) {
        best.pop_back();
    }
    return best;
}

/// Scores fall on the way up from the article. Where they rise again, more of it has joined.
Node ContentScorer::widened(Node winner) const {
    const double lowest = score(winner) / 3;
    double previous = score(winner);
    for (Node above = winner.parent(); is_inside_body(above); above = above.parent()) {
        if (!votes_[above.index()]) {
            continue;
        }
        if (score(above) < lowest) {
            break;
        }
        if (score(above) > previous) {
            return above;
        }
        previous = score(above);
    }
    return winner;
}

bool ContentScorer::continues(Node winner, Node sibling) const {
    const double enough = std::max(10.0, score(winner) / 5);
    const std::string_view classes = sibling.value_of("class");
    const bool is_alike = !classes.empty() && classes == winner.value_of("class");
    if (votes_[sibling.index()] && score(sibling) + (is_alike ? score(winner) / 5 : 0) >= enough) {
        return true;
    }
    const Measure& measure = measures_[sibling];
    const bool is_paragraph = measure.paragraphs == 1 && measure.blocks <= 2;
    if (!is_paragraph && !sibling.is_text()) {
        return false;
    }
    if (measure.length > 80) {
        return measure.link_density() < 0.25;
    }
    return sibling.is("p") && measure.in_links == 0 && sibling.text().contains('.');
}

std::vector<Node> ContentScorer::article_parts() const {
    const std::vector<Node> best = leaders();
    if (best.empty()) {
        return {};
    }
    if (!is_inside_body(best.front())) {
        return {best.front()};
    }
    const Node winner = widened(common_holder(best.front(), std::span(best).subspan(1)));
    Node outermost = winner;
    while (is_inside_body(outermost.parent()) && is_wrapper(outermost.parent())) {
        outermost = outermost.parent();
    }
    std::vector<Node> parts;
    for (const Node sibling : outermost.parent().children()) {
        if (sibling == outermost || (page_.has(sibling) && continues(outermost, sibling))) {
            parts.push_back(sibling);
        }
    }
    return parts;
}

}  // namespace amble::dom::article
