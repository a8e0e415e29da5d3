#include "jobs/audit/checks/site/duplicates.hpp"

#include <algorithm>
#include <numeric>

#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/site/series.hpp"

namespace amble::audit {
namespace {

/// Texts that are 90% alike agree in a given band of 4 with a probability of 0.45, so they almost
/// always agree in at least one of the 32 bands.
constexpr std::size_t band_size = 4;
constexpr std::size_t neighbours = 8;

using Group = std::vector<UrlId>;

/// By `UrlId`. Manuals join all their chapters by next and prev, so a page continues another only
/// if the two have the same `field`.
std::vector<bool> find_continuations(const Site& site, std::string Snapshot::* field) {
    std::vector<bool> continues(site.model().size());
    const auto are_alike = [&](UrlId a, UrlId b) {
        return a != b && site.page(a) && site.page(b) &&
               site.page(a)->seen().*field == site.page(b)->seen().*field;
    };
    for (const UrlId id : site.judged()) {
        for (const UrlId next : site.neighbours(id, ReferenceKind::next)) {
            continues[next.value] = continues[next.value] || are_alike(id, next);
        }
        for (const UrlId prev : site.neighbours(id, ReferenceKind::prev)) {
            continues[id.value] = continues[id.value] || are_alike(id, prev);
        }
    }
    return continues;
}

/// Sorted by URL, so that findings do not depend on the order of the crawl. A page that a script
/// redirects is left out, since it would look like a copy of its target.
std::vector<UrlId> indexable_pages(const Site& site) {
    std::vector<UrlId> pages;
    std::ranges::copy_if(site.judged(), std::back_inserter(pages), [&](UrlId id) {
        return site.is_indexable_page(id) && !site.visit(id).first(ReferenceKind::script_redirect);
    });
    std::ranges::sort(pages, {}, [&](UrlId id) { return site.href(id); });
    return pages;
}

/// "https://example.com/b and 3 other pages"
std::string others_in(const Site& site, const Group& group, UrlId id) {
    const std::string_view other = site.href(group[group[0] == id ? 1 : 0]);
    if (group.size() == 2) {
        return std::string(other);
    }
    return fmt::format("{} and {}", other, counted(group.size() - 2, "other page"));
}

/// Pages whose visible text is the same, each group in the order of its URLs.
std::vector<Group> group_copies(const Site& site) {
    std::vector<Group> groups;
    std::unordered_map<std::uint64_t, std::size_t> numbers;
    for (const UrlId id : indexable_pages(site)) {
        const auto [entry, is_new] =
            numbers.try_emplace(site.page(id)->content_hash, groups.size());
        if (is_new) {
            groups.emplace_back();
        }
        groups[entry->second].push_back(id);
    }
    return groups;
}

/// Locality-sensitive hashing: texts are sorted by each band of their sketches in turn, and each is
/// compared only with its nearest neighbours in that order.
class NearCopies {
public:
    struct Text {
        Group pages;
        const Sketch* sketch = nullptr;
        std::uint64_t threshold = 0;
        std::optional<std::size_t> match;
        unsigned percent = 0;
    };

    explicit NearCopies(std::vector<Text> texts) : texts_(std::move(texts)), roots_(texts_.size()) {
        std::iota(roots_.begin(), roots_.end(), 0UZ);
        for (std::size_t start = 0; start < std::tuple_size_v<Sketch>; start += band_size) {
            compare_by_band(start);
        }
    }

    const std::vector<Text>& texts() const { return texts_; }

    /// Union-find: the first text in the cluster that this one belongs to.
    std::size_t root(std::size_t text) {
        while (roots_[text] != text) {
            text = roots_[text] = roots_[roots_[text]];
        }
        return text;
    }

private:
    void compare_by_band(std::size_t start) {
        std::vector<std::pair<std::uint64_t, std::size_t>> order;
        order.reserve(texts_.size());
        for (std::size_t i = 0; i < texts_.size(); ++i) {
            std::uint64_t band = 0;
            for (const std::uint16_t value :
                 std::span(*texts_[i].sketch).subspan(start, band_size)) {
                band = (band << 16U) | value;
            }
            order.emplace_back(band, i);
        }
        std::ranges::sort(order);
        for (std::size_t at = 0; at < order.size(); ++at) {
            const std::size_t end = std::min(order.size(), at + 1 + (neighbours / 2));
            for (std::size_t other = at + 1; other < end && order[other].first == order[at].first;
                 ++other) {
                compare(order[at].second, order[other].second);
            }
        }
    }

    void compare(std::size_t a, std::size_t b) {
        if (texts_[a].match && texts_[b].match && root(a) == root(b)) {
            return;
        }
        const unsigned percent = percent_alike(*texts_[a].sketch, *texts_[b].sketch);
        for (const auto& [one, other] : {std::pair{a, b}, std::pair{b, a}}) {
            Text& text = texts_[one];
            if (percent < text.threshold) {
                continue;
            }
            if (!text.match || percent > text.percent) {
                text.match = other;
                text.percent = percent;
            }
            const std::size_t first = std::min(root(a), root(b));
            roots_[std::max(root(a), root(b))] = first;
        }
    }

    std::vector<Text> texts_;
    std::vector<std::size_t> roots_;
};

}  // namespace

void note_repeats(const Site& site, SiteNotes& notes, std::string Snapshot::* field,
                  std::string_view field_name) {
    const std::vector<bool> continues = find_continuations(site, field);
    std::unordered_map<std::string_view, Group> groups;
    for (const UrlId id : indexable_pages(site)) {
        const std::string& value = site.page(id)->seen().*field;
        if (!value.empty() && !continues[id.value] &&
            !place_in_series(site.model().url(id)).is_numbered) {
            groups[value].push_back(id);
        }
    }
    for (const auto& [value, group] : groups) {
        for (const UrlId id : group.size() > 1 ? std::span(group) : std::span<const UrlId>()) {
            notes.at(id).add_for(value, "The {} {} is also on {}.", field_name, in_quotes(value),
                                 others_in(site, group, id));
        }
    }
}

void note_copies(const Site& site, SiteNotes& notes) {
    for (const Group& group : group_copies(site)) {
        for (const UrlId id : group.size() > 1 ? std::span(group) : std::span<const UrlId>()) {
            notes.at(id).add_for(site.href(group.front()), "The same content is on {}.",
                                 others_in(site, group, id));
        }
    }
}

void note_near_copies(const Site& site, SiteNotes& notes) {
    std::vector<NearCopies::Text> texts;
    for (Group& group : group_copies(site)) {
        const UrlId first = group.front();
        if (const std::optional<Sketch>& sketch = site.page(first)->sketch) {
            texts.push_back(
                {std::move(group), &*sketch, notes.limit(first, Limit::similarity_percent)});
        }
    }
    NearCopies found(std::move(texts));
    const auto first_page = [&](std::size_t text) {
        return site.href(found.texts()[text].pages[0]);
    };
    for (std::size_t i = 0; i < found.texts().size(); ++i) {
        const NearCopies::Text& text = found.texts()[i];
        for (const UrlId id : text.match ? std::span(text.pages) : std::span<const UrlId>()) {
            notes.at(id).add_for(first_page(found.root(i)),
                                 "The main text is about {}% like that of {}.", text.percent,
                                 first_page(*text.match));
        }
    }
}

}  // namespace amble::audit
