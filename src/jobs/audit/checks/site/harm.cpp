#include <algorithm>

#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

/// From 1 to 5 for a page that is in search or is meant to be, and little for any other URL.
float worth_of(const Site& site, UrlId id) {
    const UrlMetrics& metrics = site.metrics(id);
    const UrlId canonical = site.canonical(id);
    const bool is_lost =
        canonical != id && (site.is_broken(canonical) || !site.exclusion(canonical).empty());
    if (site.is_indexable_page(id) || metrics.in_sitemap || site.model()[id].listed ||
        id == site.start() || is_lost) {
        return 1 + (static_cast<float>(metrics.link_score) / 25);
    }
    return site.model().page(id) ? 0.02F : 0.2F;
}

struct Worths {
    explicit Worths(const Site& site) {
        for (const UrlId id : site.judged()) {
            of_all_pages += site.model().page(id) ? worth_of(site, id) : 0;
            of_sample += site.model().measurements().contains(id) ? worth_of(site, id) : 0;
        }
    }

    float of_all_pages = 0;
    float of_sample = 0;
};

}  // namespace

void weigh_findings(const Site& site, Results& results) {
    const Worths worths(site);
    // A page suffers once from a check, however many of its findings it has.
    std::unordered_map<std::uint64_t, float> shares;
    const auto key_of = [](const Finding& finding, UrlId url) {
        return (std::uint64_t{finding.check.value} << 32U) | url.value;
    };
    for (const Finding& finding : results.findings) {
        for (const UrlId url : results.urls_of(finding)) {
            ++shares[key_of(finding, url)];
        }
    }
    for (Finding& finding : results.findings) {
        const Rule& rule = rule_of(finding.check, results.checks);
        float harm = 0;
        for (const UrlId url : results.urls_of(finding)) {
            harm += rule.weight * worth_of(site, url) / shares[key_of(finding, url)];
        }
        if (rule.subject == Subject::speed || rule.subject == Subject::accessibility) {
            // Each page of the sample stands for others.
            harm *= std::max(worths.of_all_pages / std::max(worths.of_sample, 1.0F), 1.0F);
        } else if (rule.subject == Subject::site ||
                   (rule.weight == total_harm && finding.url == site.start())) {
            harm = std::max(harm, rule.weight * worths.of_all_pages);
        }
        finding.harm += harm;
        if (finding.follows_from) {
            results.findings[*finding.follows_from].harm += harm;
        }
    }
}

}  // namespace amble::audit
