#include "jobs/watch/site_watch.hpp"

namespace amble::watch {

SiteWatch::SiteWatch(VisitContext& context, const Source& source)
    : context_(context),
      source_(source),
      rules_(context.settings.sites.of(source.start.url.host())),
      row_(open_source(context.database(), source.name)),
      owner_(context.engine.sites().id_of(source.start.url.host())),
      site_(source.start.url),
      listed_at_(context.engine.loop().now()) {
    context.engine.locate(source.start, [this](const Url& site, const RobotsReading& robots) {
        located(site, robots);
    });
}

bool SiteWatch::is_baseline() const {
    return row_.baseline_visit.value_or(context_.visit) == context_.visit;
}

bool SiteWatch::is_under_way() const {
    if (round_) {
        return round_->is_under_way();
    }
    return listing_ ? !listing_->was_handed_over() : !is_located_;
}

void SiteWatch::located(const Url& site, const RobotsReading& robots) {
    site_ = site;
    is_located_ = true;
    if (robots.failure) {
        problems_.add(ProblemKind::site_down, "", robots.failure->detail);
        is_silent_ =
            !robots.was_answered && (robots.failure->kind == Refusal::Kind::robots_unreachable ||
                                     robots.failure->kind == Refusal::Kind::no_dns_answer);
        return;
    }
    listing_.emplace(context_, source_, row_, rules_, problems_, owner_);
    listing_->start(site, [this] { listed(); });
}

void SiteWatch::listed() {
    listed_at_ = context_.engine.loop().now();
    round_.emplace(context_, source_, row_.id, due_rule(), rules_.filter, listing_.value(), owner_);
}

DueRule SiteWatch::due_rule() const {
    return {context_.visit, is_baseline(),    listed_at_,
            rules_.recheck, context_.renders, listing_ ? listing_->own_lists() : OwnLists()};
}

bool SiteWatch::report_to(Digest& digest) {
    Sites& sites = context_.engine.sites();
    const SiteId site = sites.id_of(site_.host());
    if (context_.engine.has_left(site) && !problems_.has(ProblemKind::site_down)) {
        problems_.add(ProblemKind::site_down, "", sites.row(site).reason);
    }
    const std::uint64_t listed_before = digest.counts.listed;
    sites.edit(site).queued = count_pages(digest.counts);
    if (!round_ && !problems_.has(ProblemKind::site_down) &&
        !problems_.has(ProblemKind::sitemap_broken)) {
        problems_.add(ProblemKind::sitemap_broken, "", "the time ran out first");
    }
    if (const std::string link = round_ ? round_->link_left_out() : ""; !link.empty()) {
        problems_.add(ProblemKind::not_reached, link,
                      "there are too many links to follow; narrow them with --exclude-url");
    }
    problems_.append_to(digest.problems, source_.name, is_silent_);

    const bool has_no_list = problems_.has(ProblemKind::no_sitemap) ||
                             problems_.has(ProblemKind::sitemap_broken) ||
                             problems_.has(ProblemKind::nothing_listed);
    const bool found_nothing = round_ && has_no_list && digest.counts.listed == listed_before;
    return !problems_.has(ProblemKind::site_down) && !found_nothing;
}

/// Returns how many are still due.
std::uint64_t SiteWatch::count_pages(VisitCounts& counts) {
    const DueRule due = due_rule();
    std::uint64_t still_due = 0;
    each_standing(context_.database(), row_.id, [&](const Standing& page) {
        ++counts.listed;
        counts.fetched += page.tried_visit == context_.visit ? 1U : 0U;
        if (page.trouble) {
            add_page_problem(page, *page.trouble);
        } else if (due(page)) {
            ++still_due;
            // If the sitemaps were not read, the site gets one problem instead of one a page.
            if (round_) {
                add_page_problem(page, {ProblemKind::not_reached, "the next run goes on there"});
            }
        } else if (round_ && page.news_visit != context_.visit) {
            ++counts.unchanged;
        }
    });
    return still_due;
}

void SiteWatch::add_page_problem(const Standing& page, const Trouble& trouble) {
    const bool needs_url = problems_.wants_example(trouble.kind);
    problems_.add(trouble.kind, needs_url ? load_watched(context_.database(), page.id).url : "",
                  trouble.detail);
}

}  // namespace amble::watch
