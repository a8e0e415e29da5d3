#include "jobs/watch/page_check.hpp"

#include "jobs/watch/page_round.hpp"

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

}  // namespace

PageCheck::PageCheck(PageRound& round, PageRecorder recorder, const Url& url, Admission admission)
    : PageTask(request_for(recorder.update(), url, round.owner())),
      round_(round),
      context_(round.context()),
      recorder_(std::move(recorder)),
      admission_(admission) {}

void PageCheck::annotate(warc::Notes& notes) const {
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

void PageCheck::redirected(Request& hop) {
    hop = request_for(recorder_.update(), hop.url, round_.owner());
}

void PageCheck::answered(Reply& reply) {
    if (std::exchange(admission_.holds_reservation, false)) {
        // Two pages may have redirected here at the same time.
        const bool has_row =
            find_page(context_.database(), key_of(request().url.href())).has_value();
        has_row ? context_.budget.release(admission_.site) : context_.budget.spend(admission_.site);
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

void PageCheck::refused(const Refusal& refusal) {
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

}  // namespace amble::watch
