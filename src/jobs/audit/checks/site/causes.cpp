// Which findings only follow from another, so that one fault takes one place in a list of work.

#include <array>

#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

/// Where the finding at the root stands.
enum class RootAt : std::uint8_t {
    same_url,
    own_end,     ///< Where the URL's redirects end.
    target,      ///< On the URL that is the cause.
    target_end,  ///< Where that one's redirects end.
    start,
};

struct Consequence {
    /// Ids of checks.
    std::string_view followers;
    std::string_view roots;
    RootAt at = RootAt::same_url;
    /// It holds only for a URL in this state.
    std::optional<Indexability> state;
};

constexpr std::string_view failures =
    "fetch-failed status-4xx status-5xx redirect-loop redirect-broken";

/// The first that fits holds.
constexpr auto consequences = std::to_array<Consequence>({
    {"link-internal-broken resource-broken canonical-target-broken hreflang-target-not-200 "
     "pagination-target-broken",
     failures, RootAt::target_end},
    {"link-internal-broken resource-broken", "redirect-broken", RootAt::target},
    {"sitemap-url-not-200 redirect-broken redirect-loop redirect-unexpected", failures,
     RootAt::own_end},
    {"redirect-chain redirect-temporary redirect-unexpected", "redirect-broken redirect-loop"},
    {"link-internal-redirect", "redirect-chain redirect-temporary", RootAt::target},
    {"site-not-indexable", "robots-blocks-search-engine noindex-sitewide canonical-sitewide",
     RootAt::start},
    {"robots-blocks-page sitemap-url-not-indexable", "robots-blocks-search-engine"},
    {"robots-blocks-search-engine robots-blocks-page robots-blocks-resource "
     "sitemap-url-not-indexable",
     "robots-blocks-search-engine", RootAt::start},
    {"noindex sitemap-url-not-indexable", "noindex-sitewide", RootAt::start, Indexability::noindex},
    {"canonical-elsewhere canonical-target-broken canonical-target-blocked "
     "canonical-target-redirects "
     "canonical-target-unlinked sitemap-url-not-indexable pagination-canonical",
     "canonical-sitewide", RootAt::start, Indexability::canonicalised},
    {"canonical-elsewhere",
     "canonical-target-broken canonical-target-blocked canonical-target-redirects canonical-chain "
     "pagination-canonical"},
    {"nofollow-page", "noindex"},
    {"heading-order", "h1-missing"},
    {"canonical-missing", "metadata-outside-head"},
    {"form-insecure", "page-over-http"},
    {"soft-404", "soft-404-catch-all", RootAt::start},
    {"title-duplicate description-duplicate h1-duplicate", "content-duplicate"},
    {"render-only-links render-changes-metadata", "render-only-content"},
    {"title-short title-duplicate description-missing description-duplicate content-thin "
     "content-duplicate "
     "canonical-missing sitemap-omits-page",
     "soft-404"},
});

class Tracer {
public:
    Tracer(const Site& site, const Results& results)
        : site_(&site), results_(&results), of_check_(results.checks.all().size()) {
        std::vector<bool> is_root(of_check_.size());
        for (const Consequence& each : consequences) {
            Known known{&each};
            for (const std::string_view id : split(each.roots, " ")) {
                known.roots.push_back(find_check(id).value());
                is_root[known.roots.back().value] = true;
            }
            for (const std::string_view id : split(each.followers, " ")) {
                of_check_[find_check(id).value().value].push_back(known);
            }
        }
        for (std::uint32_t index = 0; index < results.findings.size(); ++index) {
            if (const Finding& finding = results.findings[index]; is_root[finding.check.value]) {
                for (const UrlId url : results.urls_of(finding)) {
                    roots_.try_emplace({finding.check, url}, index);
                }
            }
        }
    }

    std::optional<std::uint32_t> root_of(std::uint32_t index) {
        const Finding& finding = results_->findings[index];
        for (const Known& known : of_check_[finding.check.value]) {
            const auto state = known.consequence->state;
            if (state && site_->indexability(finding.url) != state) {
                continue;
            }
            const UrlId url = place_of_root(finding, known.consequence->at);
            for (const CheckId check : known.roots) {
                const auto root = find(check, url, known.consequence->at);
                if (root && root != index &&
                    results_->findings[*root].severity >= finding.severity) {
                    return root;
                }
            }
        }
        return std::nullopt;
    }

private:
    struct Known {
        const Consequence* consequence = nullptr;
        std::vector<CheckId> roots;
    };

    /// A finding about the whole site stands on the start URL, or on the page that it leads to.
    std::optional<std::uint32_t> find(CheckId check, UrlId url, RootAt at) const {
        auto found = roots_.find({check, url});
        if (found == roots_.end() && at == RootAt::start) {
            found = roots_.find({check, site_->home()});
        }
        return found == roots_.end() ? std::nullopt : std::optional(found->second);
    }

    UrlId place_of_root(const Finding& finding, RootAt at) {
        switch (at) {
            case RootAt::same_url:
                return finding.url;
            case RootAt::own_end:
                return site_->redirects(finding.url).end;
            case RootAt::target:
                return target_of(finding);
            case RootAt::target_end:
                return site_->redirects(target_of(finding)).end;
            case RootAt::start:
                break;
        }
        return site_->start();
    }

    UrlId target_of(const Finding& finding) {
        const auto [entry, is_new] = targets_.try_emplace(finding.cause);
        if (const auto url = is_new ? Url::parse(results_->texts[finding.cause]) : std::nullopt) {
            entry->second = site_->model().find(*url);
        }
        return entry->second.value_or(finding.url);
    }

    const Site* site_;
    const Results* results_;
    std::vector<std::vector<Known>> of_check_;
    std::map<std::pair<CheckId, UrlId>, std::uint32_t> roots_;
    std::unordered_map<TextId, std::optional<UrlId>> targets_;
};

}  // namespace

void trace_causes(const Site& site, Results& results) {
    Tracer tracer(site, results);
    for (std::uint32_t index = 0; index < results.findings.size(); ++index) {
        std::optional<std::uint32_t>& root = results.findings[index].follows_from;
        // The table leads from each check to graver ones, so a few steps reach the end.
        for (auto next = tracer.root_of(index); next; next = tracer.root_of(*next)) {
            root = next;
        }
    }
}

}  // namespace amble::audit
