#include "jobs/watch/page_round.hpp"

#include <algorithm>

#include "engine/page/page_task.hpp"

namespace amble::watch {
namespace {

Request request_for(const PageUpdate& update, const Url& url, SiteId owner) {
    Request request{
        .url = url, .owner = owner, .follows_redirects = true, .redirects = update.redirects()};
    if (const auto& copy = update.page().copy) {
        copy->make_conditional(request);
    }
    return request;
}

/// Fetches a watched page, wherever on its site it redirects.
class PageCheck final : public PageTask {
public:
    PageCheck(PageRound& round, PageRecorder recorder, const Url& url, Admission admission)
        : PageTask(request_for(recorder.update(), url, round.owner())),
          round_(round),
          context_(round.context()),
          recorder_(std::move(recorder)),
          admission_(admission) {}

    void annotate(warc::Notes& notes) const override {
        const WatchedPage& page = recorder_.update().page();
        const Source& source = round_.source();
        notes.add(warc::note::source, source.name);
        if (request().redirects > 0) {
            notes.add(warc::note::page, page.url);
        }
        notes.add(warc::note::state, sql::to_integer(page.state));
        if (page.listed_date) {
            notes.add(warc::note::listed_date, sql::to_integer(*page.listed_date));
        }
        if (const std::string lists = source.chosen_lists(); !lists.empty()) {
            notes.add(warc::note::lists, lists);
        }
        for (const PageFilter::Rule& rule : round_.filter().rules) {
            notes.add(warc::note::filter, rule.name + "=" + rule.value);
        }
    }

    void examine(const Reply& reply) override { recorder_.read(request().url, reply); }

    void redirected(Request& hop) override {
        hop = request_for(recorder_.update(), hop.url, round_.owner());
    }

    void answered(Reply& reply) override {
        if (std::exchange(admission_.holds_reservation, false)) {
            // Two pages may have redirected here at the same time.
            const bool has_row =
                find_page(context_.database(), key_of(request().url.href())).has_value();
            has_row ? context_.budget.release(admission_.site)
                    : context_.budget.spend(admission_.site);
        }
        context_.owners[admission_.site] = round_.owner();

        const PageRecorder::Step step = recorder_.record(request().url, reply);
        if (step == PageRecorder::Step::redirected) {
            const std::optional<Admission> next = round_.follow(recorder_, reply);
            reply.will_follow = next.has_value();
            admission_ = next.value_or(Admission());
        } else if (step != PageRecorder::Step::awaits_retry) {
            context_.progress.failed += step == PageRecorder::Step::failed ? 1 : 0;
            round_.page_done();
        }
    }

    void refused(const Refusal& refusal) override {
        if (std::exchange(admission_.holds_reservation, false)) {
            context_.budget.release(admission_.site);
        }
        if (refusal.kind == Refusal::Kind::disallowed) {
            recorder_.update().failed({ProblemKind::disallowed, refusal.detail});
        } else if (refusal.kind != Refusal::Kind::site_left &&
                   refusal.kind != Refusal::Kind::handed_over) {
            recorder_.update().failed({ProblemKind::failing, refusal.detail});
        }
        round_.page_done();
    }

private:
    PageRound& round_;
    VisitContext& context_;
    PageRecorder recorder_;
    Admission admission_;
};

}  // namespace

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
