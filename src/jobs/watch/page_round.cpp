#include "jobs/watch/page_round.hpp"

#include <algorithm>

#include "jobs/watch/page_check.hpp"

namespace amble::watch {

PageRound::PageRound(VisitContext& context, const Source& source, SourceId source_id,
                     const DueRule& due, const PageFilter& filter, IsOnSite is_on_site,
                     SiteId owner)
    : context_(context),
      source_(source),
      filter_(filter),
      is_on_site_(std::move(is_on_site)),
      owner_(owner) {
    each_standing(context.database(), source_id, [&](const Standing& page) {
        listed_.push_back(page.key);
        if (const std::optional<Due> why = due(page)) {
            turns_.push_back({*why, page.read_at.value_or(Time()), page.id});
        }
    });
    std::ranges::sort(listed_);
    std::ranges::sort(turns_, std::greater());
    context_.progress.queued += turns_.size();
    fill();
}

void PageRound::fill() {
    if (!context_.engine.coordinator().may_work(owner_)) {
        context_.progress.queued -= std::exchange(turns_, {}).size();
    }
    while (open_ < most_open_ && !turns_.empty()) {
        PageUpdate update(context_.database(), context_.visit,
                          load_watched(context_.database(), turns_.back().page));
        turns_.pop_back();
        const Url url = Url::parse(update.page().url).value();
        if (filter_.urls.passes(url.href()) && request(update, url)) {
            ++open_;
        } else {
            --context_.progress.queued;
        }
    }
}

bool PageRound::request(PageUpdate& update, const Url& url) {
    Engine& engine = context_.engine;
    const SiteId site = engine.sites().id_of(url.host());
    if (engine.has_left(site) || !engine.coordinator().may_work(owner_)) {
        return false;
    }
    // The gate would refuse it too, but only after it had taken a place in the page budget.
    const robots::Rules* rules = engine.rules_for(url);
    if (const auto verdict = rules ? rules->check(url) : robots::Verdict(); !verdict.allowed) {
        update.failed({ProblemKind::disallowed, std::string(verdict.rule)});
        return false;
    }
    const bool needs_row = !find_page(context_.database(), key_of(url.href()));
    if (needs_row && context_.budget.may_be_given_room()) {
        short_of_room_.emplace_back(std::move(update), url);
        return true;
    }
    if (needs_row && !context_.budget.has_room(site)) {
        is_at_page_limit_ = true;
        return false;
    }
    most_open_ = engine.pace(site).policy().at_once;
    engine.submit(std::make_unique<PageCheck>(*this, std::move(update), url, site, needs_row));
    return true;
}

void PageRound::follow(PageUpdate update, const Url& target) {
    const bool is_listed = target.href() != update.page().url &&
                           std::ranges::binary_search(listed_, key_of(target.href()));
    if (is_listed || !is_on_site_(target) || filter_.urls.excludes(target.href())) {
        update.led_away(target, is_listed);
    } else if (update.redirects() > most_redirects) {
        update.failed({ProblemKind::failing, "too many redirects"});
    } else if (request(update, target)) {
        return;
    }
    page_done();
}

void PageRound::try_for_room() {
    for (auto& [update, url] : std::exchange(short_of_room_, {})) {
        if (!request(update, url)) {
            --open_;
            --context_.progress.queued;
        }
    }
    fill();
}

void PageRound::page_done() {
    --open_;
    --context_.progress.queued;
    ++context_.progress.done;
    fill();
}

}  // namespace amble::watch
