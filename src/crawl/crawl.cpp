#include "crawl/crawl.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "crawl/resume.hpp"

namespace amble::crawl {

Crawl::Crawl(Engine& engine, const CrawlSettings& settings)
    : engine_(engine),
      settings_(settings),
      database_(engine.workspace().database()),
      queue_(engine),
      budget_(engine.settings(), engine.sites()),
      fates_(engine) {
    resume(engine, settings, queue_, budget_, fates_);
}

void Crawl::refill(SiteId site) {
    if (may_take(site)) {
        Turn turn{site, queue_.frontier().take(site)};
        turn.is_reserved = !turn.is_asset() && !budget_.is_unfinished(turn.queued.key);
        if (turn.is_reserved) {
            budget_.reserve(site);
        }
        under_way_[site].insert(turn.depth());
        begin(std::move(turn));
        engine_.want(site);
    }
    offer_room();
}

bool Crawl::may_take(SiteId site) {
    Frontier& frontier = queue_.frontier();
    const auto first_kind = frontier.first_kind(site);
    if (!first_kind) {
        return false;
    }
    const bool has_room = budget_.has_room(site);
    // Peeking reads a batch, which is spared where the answer is plain.
    const bool may_need_no_room = first_kind == QueuedAs::asset || budget_.any_is_unfinished();
    const QueuedUrl* next = has_room || may_need_no_room ? frontier.peek(site) : nullptr;
    if (!has_room &&
        !(next && (next->provenance.kind == QueuedAs::asset || budget_.is_unfinished(next->key)))) {
        budget_.turn_away(site);
        return false;
    }
    return next && is_within_depth(site, next->provenance.depth);
}

bool Crawl::is_within_depth(SiteId site, int depth) const {
    const auto limit = engine_.settings().sites.of(engine_.sites().row(site).name).max_depth;
    if (!limit) {
        return true;
    }
    // A slow page two levels up may yet give this one a smaller depth, and its links with it.
    const auto others = under_way_.find(site);
    return depth <= *limit && (others == under_way_.end() || *others->second.begin() > depth - 2);
}

void Crawl::begin(Turn turn) {
    const bool from_start = turn.queued.provenance.from_start;
    if (!turn.queued.url.starts_with("http://") && !turn.queued.url.starts_with("https://")) {
        locate(turn, or_throw(Start::parse(turn.queued.url)));
        return;
    }
    Lead lead = lead_to(Url::parse(turn.queued.url).value(), turn.is_asset());
    // This run's scope may be narrower than that of the run that queued it.
    if (const auto reason = from_start ? std::nullopt : queue_.judge(lead)) {
        ++tally_.skipped[*reason];
        settle(turn, Settled::skipped);
        return;
    }
    const ReadingRules rules{engine_.settings().sites.of(lead.url.host()).identity.name,
                             settings_.with_assets};
    engine_.submit(std::make_unique<PageTask>(*this, std::move(lead.url), std::move(turn), rules));
}

void Crawl::locate(const Turn& turn, const Start& start) {
    engine_.locate(start, [this, own = turn](const Url& url, const RobotsReading& robots) mutable {
        if (robots.failure) {
            refused(own, *robots.failure);
            return;
        }
        queue_.add_landing(url.host());
        if (queue_.frontier().would_gain(key_of(url.href()), 0)) {
            queue_.add(url, {.from_start = true});
        }
        settle(own, Settled::done);
    });
}

void Crawl::answered(Turn& turn, const Url& url, const Reply& reply, const Reading& reading) {
    const Provenance& provenance = turn.queued.provenance;
    if (std::exchange(turn.is_reserved, false)) {
        budget_.spend(turn.site);
    }
    PageRow page = reply.page_row(url);
    page.is_asset = turn.is_asset();
    page.title = reading.title;
    page.depth = turn.depth();
    page.nofollow = reading.nofollow;
    if (reply.redirect && provenance.chain.size() >= most_redirects) {
        page.error = "too many redirects";
    }
    const PageId id = save_page(database_, page);
    budget_.set_unfinished(turn.queued.key, reply.will_retry);
    if (reply.will_retry) {
        return;
    }
    if (!reading.packed_links.empty()) {
        save_links(database_, id, reading.packed_links);
    }
    tally_.add(page, reply);
    fates_.note_page(page, true);
    if (provenance.from_start && !reply.redirect) {
        land_start(url, reply);
    }
    if (reply.redirect && page.error.empty()) {
        follow_redirect(turn, *reply.redirect);
    }
    queue_.add_leads(reading.leads, url.href(), turn.depth());
    settle(turn, Settled::done);
}

void Crawl::land_start(const Url& url, const Reply& reply) {
    queue_.add_landing(url.host());
    if (!reply.is_success()) {
        std::string reason =
            fmt::format("the start URL {} gave: {}", url.href(), reply.outcome_text());
        const Settings& settings = engine_.settings();
        if (is_failure(reply.status()) && !is_trouble(reply.status()) &&
            !settings.secrets.empty() && !settings.secrets_for(url)) {
            reason += fmt::format("; --header and --basic-auth go there only if {} is a start URL",
                                  url.origin());
        }
        engine_.log().warn(reason);
        fates_.note_failed_start(reason);
    }
}

void Crawl::follow_redirect(const Turn& turn, const Url& target) {
    Provenance hop = turn.queued.provenance;
    hop.kind = turn.is_asset() ? QueuedAs::asset : QueuedAs::redirect;
    hop.chain.push_back(turn.queued.key);
    const Lead lead = lead_to(target, turn.is_asset());
    if (std::ranges::find(hop.chain, lead.key) != hop.chain.end()) {
        // Back to where it has been: a cookie set on the way may change the answer.
        mark_unfinished(database_, lead.key);
        budget_.set_unfinished(lead.key, true);
        queue_.add(target, hop);
    } else if (const auto reason =
                   hop.from_start ? queue_.judge_start_hop(lead) : queue_.judge(lead)) {
        queue_.skip(lead, *reason);
    } else if (queue_.frontier().is_taken(lead.key)) {
        if (hop.from_start) {
            queue_.add_landing(target.host());
        }
    } else if (hop.from_start || queue_.frontier().would_gain(lead.key, hop.depth)) {
        queue_.add(target, hop);
    }
}

void Crawl::refused(Turn& turn, const Refusal& refusal) {
    const bool is_disallowed = refusal.kind == Refusal::Kind::disallowed;
    const bool is_private = refusal.kind == Refusal::Kind::private_address;
    const bool from_start = turn.queued.provenance.from_start;
    const std::string reason = refusal.explain(turn.queued.url);
    if (from_start) {
        fates_.note_failed_start(reason);
    }
    if (is_disallowed) {
        from_start ? engine_.log().warn(reason) : engine_.log().info(reason);
    } else {
        fates_.note_obstacle(turn.site, reason);
    }
    if (is_private && !from_start && !tally_.skipped.contains(Skip::private_address)) {
        engine_.log().warn(reason);
    }
    if (is_disallowed || is_private) {
        ++tally_.skipped[is_private ? Skip::private_address : Skip::disallowed];
    }
    settle(turn, is_disallowed || is_private ? Settled::skipped : Settled::stays_queued);
}

void Crawl::settle(Turn& turn, Settled how) {
    // A skipped URL is kept too: the next run may find other rules, or have other flags.
    queue_.frontier().settle(turn.queued, how != Settled::done);
    if (how != Settled::stays_queued) {
        queue_.count_out(turn.site);
    }
    if (std::exchange(turn.is_reserved, false)) {
        budget_.release(turn.site);
    }
    std::multiset<int>& depths = under_way_.at(turn.site);
    depths.erase(depths.find(turn.depth()));
    if (depths.empty()) {
        under_way_.erase(turn.site);
    }
    engine_.want(turn.site);
    offer_room();
}

/// Each site that is offered room offers what it leaves to the next.
void Crawl::offer_room() {
    for (auto site = budget_.next_in_line(); site; site = budget_.next_in_line()) {
        engine_.want(*site);
        // One that is busy will be refilled only later, so the room is offered further.
        if (!under_way_.contains(*site) && !engine_.has_left(*site)) {
            return;
        }
    }
}

void Crawl::count(Progress& progress) const {
    progress.done = budget_.pages();
    progress.queued = std::min(queue_.queued(), budget_.pages_left().value_or(queue_.queued()));
    progress.failed = tally_.failed();
}

Summary Crawl::summary(const RunTotals& totals) const {
    Summary summary{
        .run = totals,
        .tally = tally_,
        .pages = budget_.pages(),
        .queued = queue_.queued(),
        .sites = engine_.sites().size(),
        .workspace = engine_.workspace().folder(),
        .archive_size = engine_.workspace().archives().total_size(),
        .failure = totals.ending == Ending::finished ? fates_.failure() : "",
    };
    for (const SkipName& name : skip_names) {
        summary.tally.skipped[name.reason] +=
            queue_.frontier().skipped(static_cast<int>(name.reason));
    }
    for (SiteId site; site.value < engine_.sites().size(); ++site.value) {
        const SiteRow& row = engine_.sites().row(site);
        if (!row.reason.empty()) {
            summary.left.push_back({row.name, row.reason});
        }
        if (queue_.frontier().waiting(site) > 0 && !engine_.has_left(site) &&
            summary.limit != Limit::pages) {
            summary.limit = budget_.has_room(site) ? Limit::depth : Limit::pages;
        }
    }
    return summary;
}

}  // namespace amble::crawl
