#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "jobs/audit/checks/results.hpp"
#include "jobs/audit/checks/rules/rule.hpp"

namespace amble::audit {

/// Where following a URL's redirects leads.
struct Trail {
    /// The URL itself if it does not redirect. Of a loop, the member that sorts first.
    UrlId end;
    std::uint16_t hops = 0;
    bool loops = false;
};

/// How the site's pages refer to a URL, directly or through redirects.
struct Usage {
    /// The user, a sitemap or a reference asked for it: it was not merely tried.
    bool wanted : 1 = false;
    /// From another page.
    bool linked : 1 = false;
    /// By a followed link on an indexable page.
    bool well_linked : 1 = false;
    bool loaded : 1 = false;
};

/// A finished model, with what follows from it as a whole. Building it takes linear time.
class Site {
public:
    /// `model` must outlive this object.
    explicit Site(const Model& model);

    const Model& model() const { return *model_; }
    const Circumstances& circumstances() const { return model_->circumstances(); }
    UrlId start() const { return start_; }
    /// Where the start URL leads.
    UrlId home() const { return trail(start_).end; }
    /// The URLs that `Rule::on_visit` is shown.
    const std::vector<UrlId>& judged() const { return judged_; }

    std::string_view href(UrlId id) const { return model_->href(id); }
    std::string_view text(TextId id) const { return model_->text(id); }
    /// For a URL that was not requested, one with no status and no references.
    const Visit& visit(UrlId id) const;
    const Answer& answer(UrlId id) const { return visit(id).answer; }
    /// Null unless it is a page that has a tree.
    const PageFacts* page(UrlId id) const;
    const Standing& standing(UrlId id) const { return standings_[id.value]; }
    Indexability indexability(UrlId id) const { return standing(id).indexability; }
    bool is_internal(UrlId id) const { return standing(id).internal; }
    bool is_indexable_page(UrlId id) const { return standing(id).indexable() && page(id); }
    const Trail& trail(UrlId id) const { return trails_[id.value]; }
    Usage usage(UrlId id) const { return usages_[id.value]; }
    /// The URL that it names as canonical, or else itself.
    UrlId canonical(UrlId id) const;

    /// Where its `link` elements, headers and anchors say that its series goes on. `direction` is
    /// `next` or `prev`.
    std::vector<UrlId> neighbours(UrlId id, ReferenceKind direction) const;

    /// Whether this very request failed. A bot check did not, and on another site only 404, 410,
    /// 5xx and an unknown host count, since sites refuse robots in many ways.
    bool has_failed(UrlId id) const;
    /// Whether it fails, or its redirects loop or lead to a failure.
    bool is_broken(UrlId id) const { return trail(id).loops || has_failed(trail(id).end); }
    /// Completes "The URL ...": "answers 404", "redirects to https://example.com/".
    std::string outcome(UrlId id) const;
    /// Completes "The URL ..." for one that is noindex, disallowed or canonicalised; else empty.
    std::string exclusion(UrlId id) const;

    std::vector<Standing> take_standings() && { return std::move(standings_); }

private:
    void follow_redirects();
    void follow_redirects_from(UrlId first, std::vector<std::uint8_t>& progress);
    void place_urls();
    Indexability find_indexability(UrlId id) const;
    void mark_usage();
    void mark_targets(UrlId source);
    void pass_usage_along_redirects();
    std::string own_outcome(UrlId id) const;

    const Model* model_;
    UrlId start_;
    std::vector<Trail> trails_;
    std::vector<Standing> standings_;
    std::vector<Usage> usages_;
    std::vector<UrlId> judged_;
};

/// What holds for each URL, worked out once for each set of tunings that occurs.
class Tunings {
public:
    Tunings(const Model& model, const Settings& settings);

    const Tuned& operator[](UrlId id) const { return *by_url_[id.value]; }

private:
    std::unordered_map<std::uint64_t, Tuned> by_matches_;
    std::vector<const Tuned*> by_url_;
};

/// Takes what one check finds anywhere.
class SiteNotes {
public:
    /// `tunings` must outlive this object.
    SiteNotes(const Tunings& tunings, CheckId check) : tunings_(&tunings), check_(check) {}

    std::uint64_t limit(UrlId id, Limit which) const { return (*tunings_)[id][which]; }
    Notes& at(UrlId id) { return notes_.try_emplace(id, (*tunings_)[id], check_).first->second; }

    std::map<UrlId, Notes> take() && { return std::move(notes_); }

private:
    const Tunings* tunings_;
    CheckId check_;
    std::map<UrlId, Notes> notes_;
};

}  // namespace amble::audit
