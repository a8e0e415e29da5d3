#include "jobs/watch/page_check.hpp"

#include <fmt/format.h>

#include "formats/url/suffix.hpp"

namespace amble::watch {
namespace {

Request request_for(const PageUpdate& update, const Url& url, const PageRound& round) {
    Request request{.url = url,
                    .owner = round.owner(),
                    .follows_redirects = true,
                    .redirects = update.redirects()};
    // What scripts make of a page may change while its source does not.
    const auto& copy = update.page().copy;
    if (copy && (!round.context().renders || has_non_page_suffix(url))) {
        copy->make_conditional(request);
    }
    return request;
}

}  // namespace

PageCheck::PageCheck(PageRound& round, PageRecorder recorder, const Url& url)
    : PageTask(request_for(recorder.update(), url, round)),
      round_(round),
      context_(round.context()),
      recorder_(std::move(recorder)) {}

void PageCheck::annotate(warc::Notes& notes) const {
    const WatchedPage& page = recorder_.update().page();
    const Source& source = round_.source();
    notes.add(warc::note::source, source.name);
    if (request().redirects > 0) {
        notes.add(warc::note::page, page.url);
    }
    notes.add(warc::note::state, sql::to_integer(page.state));
    notes.add_nonzero(origin_note, sql::to_integer(recorder_.update().setting().origin));
    if (page.listed_date) {
        notes.add(warc::note::listed_date, sql::to_integer(*page.listed_date));
    }
    if (!round_.chosen_lists().empty()) {
        notes.add(warc::note::lists, round_.chosen_lists());
    }
    for (const PageFilter::Rule& rule : round_.filter().rules_for(Url::parse(page.url).value())) {
        notes.add(warc::note::filter, rule.name + "=" + rule.value);
    }
}

void PageCheck::redirected(Request& hop) {
    hop = request_for(recorder_.update(), hop.url, round_);
}

std::string_view PageCheck::rendering_fault() const {
    if (!rendering_) {
        return {};
    }
    if (!*rendering_) {
        return rendering_->error();
    }
    return (*rendering_)->has_html() ? "" : "the browser hung or crashed on it";
}

std::string PageCheck::fault_in(const Reply& reply) const {
    if (reply.has_lost_login) {
        return "the login has ended; log in again, and give the new --cookies FILE";
    }
    const std::string_view fault = rendering_fault();
    return fault.empty() ? "" : fmt::format("it was not rendered: {}", fault);
}

void PageCheck::examine(const Reply& reply) {
    const bool awaits_browser =
        context_.renders && !rendering_ && reply.kind() == ReplyKind::page && reply.status() == 200;
    if (!awaits_browser && rendering_fault().empty()) {
        recorder_.read(request().url, reply, rendering_ ? &**rendering_ : nullptr);
    }
}

void PageCheck::answered(Reply& reply) {
    using Step = PageRecorder::Step;
    if (!find_page_id(context_.database(), key_of(request().url.href()))) {
        context_.budget.reserve(reply.site);
        context_.budget.spend(reply.site);
    }
    context_.owners[reply.site] = round_.owner();
    const std::string fault = fault_in(reply);
    reply.will_follow = reply.will_follow && fault.empty();
    const Step step = recorder_.record(request().url, reply, fault);
    if (step == Step::redirected) {
        reply.will_follow = round_.follow(recorder_, reply);
    } else if (step == Step::sent_on) {
        round_.end_at_refresh(recorder_);
    } else if (step != Step::awaits_retry) {
        context_.progress.failed += step == Step::failed ? 1 : 0;
        round_.page_done(recorder_);
    }
}

void PageCheck::refused(const Refusal& refusal) {
    if (refusal.kind == Refusal::Kind::disallowed) {
        recorder_.update().failed({ProblemKind::disallowed, refusal.detail});
    } else if (refusal.kind != Refusal::Kind::site_left &&
               refusal.kind != Refusal::Kind::handed_over) {
        recorder_.update().failed({ProblemKind::failing, refusal.detail});
    }
    round_.page_done(recorder_);
}

}  // namespace amble::watch
