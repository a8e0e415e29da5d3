#pragma once

#include <bitset>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "jobs/audit/checks/model.hpp"

namespace amble::audit {

/// The check's id, the URL and the cause together identify a finding across audits. See also
/// `Check::is_one_per_url`.
struct Finding {
    CheckId check;
    /// With the config applied.
    Severity severity = Severity::notice;
    UrlId url;
    /// In `Results::texts`. The evidence, in a sentence or so. It may quote the site.
    TextId detail;
    /// In `Results::texts`. Groups a check's findings that have one root cause, such as a broken
    /// link in a template. Empty if the check has nothing to group them by.
    TextId cause;
    /// How many URLs it stands for: more than one if it is the site's one finding for a cause. It
    /// then stands on the home page if that is among them. See `Results::urls_of`.
    std::uint32_t urls = 1;
    /// Where they start in `Results::folded_urls`.
    std::uint32_t first_folded = 0;
    /// What it and its consequences cost indexable pages. Sums of it rank issues of one severity.
    float harm = 0;
    /// The index of the finding whose fault this one follows from, as a broken link does from a
    /// 404. That one follows from no other, and is at least as severe.
    std::optional<std::uint32_t> follows_from;
};

struct NotMeasured {
    CheckId check;
    std::string reason;
};

enum class Indexability : std::uint8_t {
    indexable,
    not_fetched,
    disallowed,
    failed,  ///< No answer, or a status that is neither 200 nor a redirect.
    bot_check,
    redirect,
    noindex,
    canonicalised,
};

std::string_view name_of(Indexability indexability);

/// A URL's place in the site: its depth, links and indexability.
struct UrlMetrics {
    static constexpr std::uint32_t unreached = 0xffffffff;

    /// Clicks from the start page. A redirect is no click.
    std::uint32_t depth = unreached;
    /// How many other pages link to it, and how many other internal URLs it links to.
    std::uint32_t inlinks = 0;
    std::uint32_t outlinks = 0;
    Indexability indexability = Indexability::not_fetched;
    /// PageRank over followed internal links, on a logarithmic scale: 100 for the strongest page,
    /// 0 for one that nothing links to.
    std::uint8_t link_score = 0;
    /// On one of the site's hosts, or a file on an asset host.
    bool internal = false;
    bool in_sitemap = false;

    bool indexable() const { return indexability == Indexability::indexable; }
};

/// For each URL, the pages that link to it, each once.
class Inlinks {
public:
    Inlinks() = default;
    explicit Inlinks(const Model& model);

    std::span<const UrlId> operator[](UrlId id) const {
        return std::span(sources_).subspan(starts_[id.value],
                                           starts_[id.value + 1] - starts_[id.value]);
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<UrlId> sources_;
};

/// Where following a URL's redirects leads.
struct RedirectChain {
    /// The URL itself if it does not redirect. For a loop, the member that sorts first.
    UrlId end;
    std::uint16_t hops = 0;
    bool loops = false;
};

/// What a check must have seen of a URL to pass it.
enum class Subject : std::uint8_t {
    response,             ///< A 200 that is no bot check.
    page,                 ///< Its tree, and that as rendered if pages were.
    indexable_page,       ///< The same, of a page that is judged as indexable.
    compared_page,        ///< That, and all the other pages of the site.
    page_beside_made_up,  ///< The page, and what a made-up URL gives.
    timing,               ///< A quick answer, or one to a request that was sent alone.
    address,              ///< An answer below 500, or that nothing refers to it any more.
    listing,              ///< The sitemaps, and the address if they list it.
    robots,               ///< robots.txt, and what refers to the URL if that is closed.
    site,                 ///< The home page.
    speed,                ///< All of its lab figures.
    accessibility,
};

/// By `Subject`.
using Subjects = std::bitset<16>;

/// How the site stands, as a whole.
struct SiteVerdict {
    /// From worst to best. Only `sound` may be shown in green.
    enum class Grade : std::uint8_t { unread, not_indexable, has_errors, has_warnings, sound };

    Grade grade = Grade::unread;
    /// One sentence.
    std::string text;
    /// The percentage of pages without an error, and 0 for the first two grades.
    int score = 0;
};

std::string_view name_of(SiteVerdict::Grade grade);

struct Results {
    /// What each `CheckId` here stands for.
    Catalogue checks;
    SiteVerdict verdict;
    /// Check by check.
    std::deque<Finding> findings;
    std::vector<UrlId> folded_urls;
    TextPool texts;
    std::vector<NotMeasured> not_measured;
    /// By `UrlId`. A page's title, description, h1, canonical and word count, raw and rendered, are
    /// in `Model::page`.
    std::vector<UrlMetrics> url_metrics;
    /// By `UrlId`.
    std::vector<RedirectChain> redirects;
    Inlinks inlinks;
    /// The URLs that were requested as pages.
    std::vector<UrlId> pages;

    /// For `was_rechecked`: what was seen of each URL, and of one that the audit never met.
    std::vector<Subjects> seen;
    Subjects seen_of_unmet;
    Settings settings;
    /// For each check and cause that has a finding: whether one stands for several URLs.
    std::map<std::pair<CheckId, TextId>, bool> is_folded;

    /// All that `finding` stands for, its own URL first.
    std::span<const UrlId> urls_of(const Finding& finding) const {
        return finding.urls > 1 ? std::span(folded_urls).subspan(finding.first_folded, finding.urls)
                                : std::span(&finding.url, 1);
    }
    const UrlMetrics& metrics(UrlId id) const { return url_metrics[id.value]; }
};

/// `settings` should be those that `examine` was given.
Results run_checks(const Model& model, const Settings& settings);

/// What identifies a finding, as an earlier audit stored it.
struct FindingName {
    std::string_view check;
    std::string_view url;
    std::string_view cause;
    std::uint32_t urls = 1;
};

/// Whether the check looked at the URL in this audit, and would have reported this finding if the
/// fault were still there. Only then is a finding that is gone "fixed".
bool was_rechecked(const FindingName& earlier, const Model& model, const Results& results);

/// The pages, at most five, to ask for again one at a time, for `Model::set_time_alone`.
std::vector<UrlId> slow_sample(const Model& model, const Settings& settings);

/// What to keep of each page for the next audit's `Model::set_saved_page`.
std::vector<std::pair<UrlId, SavedPage>> saved_pages_of(const Model& model);

}  // namespace amble::audit
