#include <algorithm>
#include <tuple>

#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

/// Indices of findings.
using SameCause = std::vector<std::uint32_t>;

/// `urls` has the finding's own first.
std::string with_count(const Site& site, std::string_view detail, std::span<const UrlId> urls) {
    return fmt::format("{} In all, {} have this fault; {} {}.", detail, counted(urls.size(), "URL"),
                       urls.size() == 2 ? "the other is" : "another is", site.href(urls[1]));
}

void fold(const Site& site, SameCause& group, Results& results, std::vector<bool>& is_folded_away) {
    // In an order that does not depend on that of the crawl.
    std::ranges::sort(group, {}, [&](std::uint32_t index) {
        const UrlId url = results.findings[index].url;
        return std::tuple(url != site.home(), !site.is_indexable_page(url), site.href(url));
    });
    Finding& kept = results.findings[group.front()];
    kept.urls = static_cast<std::uint32_t>(group.size());
    kept.first_folded = static_cast<std::uint32_t>(results.folded_urls.size());
    for (const std::uint32_t index : group) {
        results.folded_urls.push_back(results.findings[index].url);
        is_folded_away[index] = index != group.front();
    }
    kept.detail =
        results.texts.add(with_count(site, results.texts[kept.detail], results.urls_of(kept)));
}

}  // namespace

void fold_findings(const Site& site, const std::vector<Fold>& folds, Results& results) {
    std::map<std::tuple<CheckId, Severity, TextId, Fold>, SameCause> groups;
    for (std::uint32_t index = 0; index < folds.size(); ++index) {
        if (const Finding& each = results.findings[index]; folds[index] != Fold::never) {
            groups[{each.check, each.severity, each.cause, folds[index]}].push_back(index);
        }
    }
    std::vector<bool> is_folded_away(folds.size());
    for (auto& [key, group] : groups) {
        if (group.size() >= (std::get<Fold>(key) == Fold::always ? 2 : fewest_for_a_template)) {
            fold(site, group, results, is_folded_away);
        }
    }
    std::size_t kept = 0;
    for (std::size_t index = 0; index < folds.size(); ++index) {
        if (!is_folded_away[index]) {
            results.findings[kept++] = results.findings[index];
        }
    }
    results.findings.resize(kept);
}

}  // namespace amble::audit
