#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "jobs/audit/checks/results.hpp"
#include "jobs/audit/checks/rules/rule.hpp"
#include "jobs/audit/checks/site/search_engines.hpp"

namespace amble::audit {

/// How the site's pages refer to a URL, directly or through redirects.
struct Usage {
    /// The user, a sitemap or a reference named it, so it was not just a probe.
    bool wanted : 1 = false;
    /// From another page.
    bool linked : 1 = false;
    /// By a followed link on an indexable page.
    bool well_linked : 1 = false;
    bool loaded : 1 = false;
    /// It is wanted as something other than an icon.
    bool needed : 1 = false;
    /// The user named it.
    bool listed : 1 = false;

    bool operator==(const Usage&) const = default;
};

/// A finished model, plus what is derived from it as a whole. Building it takes linear time.
class Site {
public:
    /// `model` must outlive this object.
    explicit Site(const Model& model);

    const Model& model() const { return *model_; }
    const AuditContext& audit_context() const { return model_->audit_context(); }
    UrlId start() const { return start_; }
    /// Where the start URL leads.
    UrlId home() const { return redirects(start_).end; }
    /// The URLs that `Rule::on_visit` is called for.
    const std::vector<UrlId>& judged() const { return judged_; }

    /// Those on other hosts that the user listed, and that were requested.
    const std::vector<UrlId>& listed_elsewhere() const { return listed_elsewhere_; }
    const SearchEngineRules& search_engines() const { return search_engines_; }

    std::string_view href(UrlId id) const { return model_->href(id); }
    std::string_view text(TextId id) const { return model_->text(id); }
    /// Returns an empty visit for a URL that was not requested.
    const Visit& visit(UrlId id) const;
    const Answer& answer(UrlId id) const { return visit(id).answer; }
    /// Null unless it is a page whose DOM was built.
    const PageFacts* page(UrlId id) const;
    const UrlMetrics& metrics(UrlId id) const { return url_metrics_[id.value]; }
    Indexability indexability(UrlId id) const { return metrics(id).indexability; }
    bool is_internal(UrlId id) const { return metrics(id).internal; }
    /// Whether its title and content matter. They do on a staging site too, which robots.txt closes
    /// as a whole.
    bool is_indexable_page(UrlId id) const;
    /// Whether links in its template are judged. On a page that search engines leave out they would
    /// only repeat what other pages say.
    bool speaks_for_template(UrlId id) const { return id == home() || is_indexable_page(id); }
    const RedirectChain& redirects(UrlId id) const { return redirects_[id.value]; }
    Usage usage(UrlId id) const { return usages_[id.value]; }
    /// The URL that it names as canonical, or else itself. A temporary redirect back to it counts
    /// as itself, since search engines take the two for one page.
    UrlId canonical(UrlId id) const;

    /// Where its `link` elements, headers and anchors say that its series goes on. `direction` is
    /// `next` or `prev`.
    std::vector<UrlId> neighbours(UrlId id, ReferenceKind direction) const;

    /// Whether this request itself failed, without following redirects. A bot check is no failure.
    /// On other sites only 404, 410, 5xx and an unknown host count, since sites refuse bots in many
    /// ways, unless a URL that the user listed leads there.
    bool has_failed(UrlId id) const;
    /// Whether it fails, or its redirects loop or lead to a failure.
    bool is_broken(UrlId id) const { return redirects(id).loops || has_failed(redirects(id).end); }
    /// Completes "The URL ...": "answers 404", "redirects to https://example.com/".
    std::string outcome(UrlId id) const;
    /// Completes "The URL ..." for one that is noindex, disallowed or canonicalised; else empty.
    std::string exclusion(UrlId id) const;

    std::vector<UrlMetrics> take_url_metrics() && { return std::move(url_metrics_); }

private:
    void follow_redirects_from(UrlId first, std::vector<std::uint8_t>& progress);
    void place_urls();
    Indexability find_indexability(UrlId id, const Url& url) const;
    Indexability indexability_if_allowed(UrlId id) const;
    void mark_usage();
    void mark_targets(UrlId source);
    void pass_usage_along_redirects();
    std::string own_outcome(UrlId id) const;

    const Model* model_;
    UrlId start_;
    SearchEngineRules search_engines_;
    std::vector<RedirectChain> redirects_;
    std::vector<UrlMetrics> url_metrics_;
    std::vector<Usage> usages_;
    std::vector<UrlId> judged_;
    std::vector<UrlId> listed_elsewhere_;
};

/// The settings in effect for each URL, computed once for each combination of matching patterns.
class SettingsByUrl {
public:
    SettingsByUrl(const Model& model, const Settings& settings);

    const EffectiveSettings& operator[](UrlId id) const { return *by_url_[id.value]; }

private:
    std::unordered_map<std::uint64_t, EffectiveSettings> by_matches_;
    std::vector<const EffectiveSettings*> by_url_;
};

/// Collects one check's findings across the whole site.
class SiteNotes {
public:
    /// `settings` must outlive this object.
    SiteNotes(const SettingsByUrl& settings, CheckId check) : settings_(&settings), check_(check) {}

    std::uint64_t limit(UrlId id, Limit which) const { return (*settings_)[id][which]; }
    Notes& at(UrlId id) { return notes_.try_emplace(id, (*settings_)[id], check_).first->second; }

    std::map<UrlId, Notes> take() && { return std::move(notes_); }

private:
    const SettingsByUrl* settings_;
    CheckId check_;
    std::map<UrlId, Notes> notes_;
};

/// Whether a visitor gets to another page this way.
constexpr bool is_navigation(ReferenceKind kind) {
    return kind <= ReferenceKind::script_redirect || kind == ReferenceKind::frame;
}

/// Fills in `UrlMetrics::depth`.
void measure_depths(const Site& site, std::vector<UrlMetrics>& url_metrics);
/// Fills in `UrlMetrics::outlinks` and `UrlMetrics::link_score`.
void score_links(const Site& site, std::vector<UrlMetrics>& url_metrics);

// The steps that follow the rules, a file each.
/// Makes one of the findings that share a cause, where `folds` says so for each.
void fold_findings(const Site& site, const std::vector<Fold>& folds, Results& results);
/// Fills in `Finding::follows_from`.
void trace_causes(const Site& site, Results& results);
/// Fills in `Finding::harm`.
void weigh_findings(const Site& site, Results& results);
/// Fills in what `was_rechecked` needs.
void note_coverage(const Site& site, const SettingsByUrl& settings, Results& results);
SiteVerdict verdict_on(const Site& site, const Results& results);

/// For a check that is made at run time, that of its maker.
const Rule& rule_of(CheckId id, const Catalogue& checks);

}  // namespace amble::audit
