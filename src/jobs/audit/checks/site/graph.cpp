#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

constexpr double damping = 0.85;
/// The total error is then under 1%, too little to show in a two-digit score.
constexpr int rank_rounds = 30;

/// Calls `take(source, target)` once for each URL that a page links to, other than itself.
template <class Take>
void for_each_link(const Model& model, Take take) {
    std::vector<std::uint32_t> last_source(model.size(), UrlMetrics::unreached);
    for (const UrlId source : model.ids()) {
        if (!model.visit(source)) {
            continue;
        }
        for (const PackedReference& link : model.visit(source)->of(ReferenceKind::link)) {
            if (link.target != source &&
                std::exchange(last_source[link.target.value], source.value) != source.value) {
                take(source, link.target);
            }
        }
    }
}

struct Node {
    UrlId id;
    /// Indices of other nodes.
    std::vector<std::uint32_t> targets;
};

/// The site's pages, with the followed links between them. A link counts for the page that its
/// redirects and that page's canonical lead to.
std::vector<Node> ranked_graph(const Site& site) {
    std::vector<Node> nodes;
    std::vector<std::uint32_t> numbers(site.model().size(), UrlMetrics::unreached);
    for (const UrlId id : site.judged()) {
        if (site.model().page(id)) {
            numbers[id.value] = static_cast<std::uint32_t>(nodes.size());
            nodes.push_back({id});
        }
    }
    std::vector<std::uint32_t> credited(site.model().size());
    for (const UrlId id : site.model().ids()) {
        const UrlId end = site.redirects(id).end;
        const std::uint32_t canonical = numbers[site.canonical(end).value];
        credited[id.value] = canonical != UrlMetrics::unreached ? canonical : numbers[end.value];
    }
    std::vector<std::uint32_t> targets;
    for (Node& node : nodes) {
        const bool is_followed = !site.model().page(node.id)->seen().nofollow;
        targets.clear();
        for (const PackedReference& link : site.visit(node.id).of(ReferenceKind::link)) {
            const std::uint32_t target = credited[link.target.value];
            if (is_followed && !link.traits.nofollow && target != UrlMetrics::unreached &&
                target != numbers[node.id.value]) {
                targets.push_back(target);
            }
        }
        std::ranges::sort(targets);
        node.targets.assign(targets.begin(), std::ranges::unique(targets).begin());
    }
    return nodes;
}

/// Scaled so that a page without inlinks has rank 1. The rank that dangling pages would spread
/// evenly changes only that scale, so it is left out.
std::vector<double> page_rank(const std::vector<Node>& nodes) {
    std::vector<double> ranks(nodes.size(), 1.0);
    std::vector<double> next;
    for (int round = 0; round < rank_rounds; ++round) {
        next.assign(nodes.size(), 1.0);
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            const auto links = static_cast<double>(std::max(nodes[i].targets.size(), 1UZ));
            const double share = damping * ranks[i] / links;
            for (const std::uint32_t target : nodes[i].targets) {
                next[target] += share;
            }
        }
        std::swap(ranks, next);
    }
    return ranks;
}

}  // namespace

Inlinks::Inlinks(const Model& model) : starts_(model.size() + 1) {
    for_each_link(model, [&](UrlId /*source*/, UrlId target) { ++starts_[target.value + 1]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    sources_.resize(starts_.back());
    std::vector<std::uint32_t> ends = starts_;
    for_each_link(model,
                  [&](UrlId source, UrlId target) { sources_[ends[target.value]++] = source; });
}

// A 0-1 breadth-first search: steps that cost no click go to the front of the queue.
void measure_depths(const Site& site, std::vector<UrlMetrics>& url_metrics) {
    std::deque<UrlId> queue{site.start()};
    url_metrics[site.start().value].depth = 0;
    while (!queue.empty()) {
        const UrlId source = queue.front();
        queue.pop_front();
        for (const PackedReference& reference : site.visit(source).references) {
            const bool is_click = reference.kind == ReferenceKind::link;
            const std::uint32_t depth = url_metrics[source.value].depth + (is_click ? 1 : 0);
            std::uint32_t& known = url_metrics[reference.target.value].depth;
            if (is_navigation(reference.kind) && depth < known) {
                known = depth;
                queue.insert(is_click ? queue.end() : queue.begin(), reference.target);
            }
        }
    }
}

void score_links(const Site& site, std::vector<UrlMetrics>& url_metrics) {
    for_each_link(site.model(), [&](UrlId source, UrlId target) {
        url_metrics[source.value].outlinks += site.is_internal(target) ? 1U : 0U;
    });
    const std::vector<Node> nodes = ranked_graph(site);
    const std::vector<double> ranks = page_rank(nodes);
    const double highest = ranks.empty() ? 1.0 : std::ranges::max(ranks);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (ranks[i] > 1.0) {
            const double score = std::round(100 * std::log(ranks[i]) / std::log(highest));
            url_metrics[nodes[i].id.value].link_score =
                static_cast<std::uint8_t>(std::max(score, 1.0));
        }
    }
}

}  // namespace amble::audit
