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
            due_.push_back({*why, page.read_at.value_or(Time()), page.id});
        }
    });
    std::ranges::sort(listed_);
    std::ranges::sort(due_, std::greater());
    context_.progress.queued += due_.size();
    fill();
}

void PageRound::fill() {
    if (!context_.engine.coordinator().may_work(owner_)) {
        context_.progress.queued -= std::exchange(due_, {}).size();
    }
    while (open_ < most_open_ && !due_.empty()) {
        PageRecorder recorder(context_.engine.workspace(), filter_, context_.visit,
                              load_watched(context_.database(), due_.back().page));
        due_.pop_back();
        const Url url = Url::parse(recorder.update().page().url).value();
        if (filter_.urls.passes(url.href()) && request(recorder, url)) {
            ++open_;
        } else {
            --context_.progress.queued;
        }
    }
}

std::expected<Admission, PageRound::NotAdmitted> PageRound::admit(PageRecorder& recorder,
                                                                  const Url& url) {
    JobEnvironment& engine = context_.engine;
    const SiteId site = engine.sites().id_of(url.host());
    if (engine.has_left(site) || !engine.coordinator().may_work(owner_)) {
        return std::unexpected(NotAdmitted::ended);
    }
    // The gate would refuse it too, but only after it had taken a place in the page budget.
    const robots::Rules* rules = engine.rules_for(url);
    if (const auto verdict = rules ? rules->check(url) : robots::Verdict(); !verdict.allowed) {
        recorder.update().failed({ProblemKind::disallowed, std::string(verdict.rule)});
        return std::unexpected(NotAdmitted::ended);
    }
    const bool needs_row = !find_page(context_.database(), key_of(url.href()));
    if (needs_row && context_.budget.may_be_given_room()) {
        short_of_room_.emplace_back(std::move(recorder), url);
        return std::unexpected(NotAdmitted::waits_for_room);
    }
    if (needs_row && !context_.budget.has_room(site)) {
        is_at_page_limit_ = true;
        return std::unexpected(NotAdmitted::ended);
    }
    most_open_ = engine.pace(site).policy().at_once;
    if (needs_row) {
        context_.budget.reserve(site);
    }
    return Admission{site, needs_row};
}

bool PageRound::request(PageRecorder& recorder, const Url& url) {
    const auto admission = admit(recorder, url);
    if (admission) {
        context_.pages.fetch(
            std::make_unique<PageCheck>(*this, std::move(recorder), url, *admission));
    }
    return admission || admission.error() == NotAdmitted::waits_for_room;
}

std::optional<Admission> PageRound::follow(PageRecorder& recorder, const Reply& redirect) {
    PageUpdate& update = recorder.update();
    const Url& target = redirect.redirect.value();
    const bool is_listed = target.href() != update.page().url &&
                           std::ranges::binary_search(listed_, key_of(target.href()));
    if (is_listed || !is_on_site_(target) || filter_.urls.excludes(target.href())) {
        update.led_away(target, is_listed);
    } else if (redirect.has_too_many_redirects) {
        update.failed({ProblemKind::failing, redirect.fault()});
    } else if (const auto admission = admit(recorder, target)) {
        return *admission;
    } else if (admission.error() == NotAdmitted::waits_for_room) {
        return std::nullopt;
    }
    page_done();
    return std::nullopt;
}

void PageRound::try_for_room() {
    for (auto& [recorder, url] : std::exchange(short_of_room_, {})) {
        if (!request(recorder, url)) {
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
