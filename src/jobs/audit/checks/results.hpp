#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "jobs/audit/checks/model.hpp"

namespace amble::audit {

/// The check's id, the URL and the cause together identify a finding across audits.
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

struct Results {
    /// Check by check. One check gives a URL at most 100 errors, or 20 lesser findings, and the
    /// last of them then says how many more there are.
    std::deque<Finding> findings;
    TextPool texts;
    std::vector<NotMeasured> not_measured;
    /// By `UrlId`. A page's title, description, h1, canonical and word count, raw and rendered, are
    /// in `Model::page`.
    std::vector<UrlMetrics> url_metrics;
    Inlinks inlinks;
    /// The URLs that were requested as pages.
    std::vector<UrlId> pages;

    const UrlMetrics& metrics(UrlId id) const { return url_metrics[id.value]; }
};

/// `settings` should be those that `examine` was given.
Results run_checks(const Model& model, const Settings& settings);

/// What to keep of each page for the next audit's `Model::set_saved_page`.
std::vector<std::pair<UrlId, SavedPage>> saved_pages_of(const Model& model);

}  // namespace amble::audit
