// The life of one URL in an audit: offered, begun, taken, examined, recorded and settled.

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/url/suffix.hpp"
#include "jobs/audit/audit.hpp"
#include "jobs/audit/page_records.hpp"
#include "jobs/audit/reading.hpp"
#include "jobs/audit/url_rules.hpp"

namespace amble::audit {
namespace {

using Queue = Backlog::Queue;

bool is_dns_failure(const Refusal& refusal) {
    return refusal.kind == Refusal::Kind::no_such_host ||
           refusal.kind == Refusal::Kind::no_dns_answer;
}

std::string outcome_of(const Answer& answer) {
    if (answer.error) {
        return answer.error->cause;
    }
    return answer.bot_check == bot_check_sign ? "a bot check"
                                              : fmt::format("status {}", answer.status);
}

/// A redirect from "/%D1%87" to "/%d1%87" is no move, and no loop.
bool only_respells(const Reply& reply, const Url& url) {
    return reply.redirect && *reply.redirect != url &&
           reply.redirect->normalized() == url.normalized();
}

}  // namespace

/// The audit's part in the page pipeline, for one response.
class Audit::ReadTask final : public PageTask {
public:
    ReadTask(Audit& audit, Reading reading)
        : PageTask({.url = reading.fetched.url}),
          audit_(audit),
          scope_(audit.scope_),
          reading_(std::move(reading)) {}

    bool wants_rendering() const override { return reading_.item.purpose == Purpose::page; }
    void rendered(RenderResult result) override {
        audit_.take_rendering(reading_, std::move(result));
    }
    void examine(const Reply& reply) override {
        reading_.examine(reply.content(), *scope_, audit_.settings_.checks);
    }
    void answered(Reply& /*reply*/) override { audit_.record(reading_); }
    void refused(const Refusal& refusal) override { audit_.take_refusal(reading_.item, refusal); }

private:
    Audit& audit_;
    std::shared_ptr<const SiteScope> scope_;
    Reading reading_;
};

void Audit::offer(const Wanted& wanted, const Route& route) {
    const Url& url = wanted.url;
    if (wanted.purpose == Purpose::page) {
        if (settings_.listed.empty() || (route.hops > 0 && route.depth == 0)) {
            enqueue(url, Queue::pages, route);
        }
        // A page that is not read as one is still a file of the page that frames it.
        if (route.kind == ReferenceKind::frame) {
            enqueue(url, Queue::files, route);
        }
        return;
    }
    if (wanted.purpose == Purpose::probe) {
        if (settings_.external || scope_->has_page_host(url.host())) {
            enqueue(url, Queue::probes, route);
        }
        return;
    }
    // A file that the browser has loaded needs no request, so neither scope nor caps apply to it.
    if (pages_.browser() && is_resource(route.kind) &&
        pages_.cache().has(request_for(url, wanted.purpose, route))) {
        if (const auto item = backlog_.claim(model_.intern(url), wanted.purpose, route)) {
            begin(*item);
        }
    } else if (wanted.purpose == Purpose::file) {
        enqueue(url, Queue::files, route);
    } else if (settings_.external) {
        enqueue(url, Queue::outside, route);
    }
}

void Audit::offer_listed(const Url& url) {
    const bool is_file = has_non_page_suffix(url);
    if (scope_->has_page_host(url.host()) || (is_file && scope_->has_asset_host(url.host()))) {
        enqueue(url, is_file ? Queue::files : Queue::sitemap_pages, {});
    }
}

void Audit::enqueue(const Url& url, Queue queue, const Route& route) {
    const UrlId id = model_.intern(url);
    if (route.referrer && route.hops == 0 && acting_.contains(id)) {
        model_.mark_skipped(url, would_act);
        return;
    }
    if (queue == Queue::pages && route.kind == ReferenceKind::link) {
        backlog_.note_link(id, url);
    }
    if (!backlog_.is_news(id, queue, route)) {
        return;
    }
    const std::string_view reason =
        reason_to_skip(url, Backlog::purpose_of(queue), route, engine_.settings(), settings_);
    if (reason.empty()) {
        backlog_.add(id, url, queue, route);
    } else {
        model_.mark_skipped(url, reason);
    }
}

/// Asks for a URL that the user listed, or that one redirects to, whatever its host.
void Audit::pursue(const Url& url, Route route) {
    for (UrlId id = model_.intern(url); pursued_.emplace(id, route.is_mapped).second;) {
        const Visit* visit = model_.visit(id);
        const std::optional<UrlId> next =
            visit ? visit->first(ReferenceKind::redirect) : std::nullopt;
        if (!next) {
            const Url end = model_.spelling(id);
            const Queue own = route.is_mapped ? Queue::mapped_pages : Queue::pages;
            enqueue(end, scope_->has_page_host(end.host()) ? own : Queue::outside, route);
            return;
        }
        // The audit came this way before, by a link.
        route = route.onward(std::exchange(id, *next), ReferenceKind::redirect);
    }
}

void Audit::begin(AuditItem item) {
    ++items_under_way_;
    pages_under_way_ += item.purpose == Purpose::page ? 1 : 0;
    request(item, false);
}

void Audit::request(AuditItem item, bool is_respelt) {
    const Route& route = backlog_.route(item.url);
    const Url url = model_.spelling(item.url);
    CacheRequest wanted = request_for(url, item.purpose, route);
    // A server may redirect a GET, and not a HEAD.
    wanted.need = pursued_.contains(item.url) ? BodyNeed::content : wanted.need;
    wanted.reuse = item.is_repeat || is_respelt ? Reuse::never : Reuse::always;
    // Every run fetches the start URL: it shows that the site is up, and gives cookies and the
    // certificate.
    wanted.needs_this_run = route.from_start;
    if (item.purpose <= Purpose::file) {
        origins_.insert(wanted.request.url.origin());
    }
    if (item.purpose == Purpose::page) {
        const int depth = route.depth == Route::no_depth ? PageRow::no_depth : route.depth;
        wanted.annotate = [depth](warc::Notes& notes) { notes.add(warc::note::depth, depth); };
        if (!settings_.refresh) {
            wanted.copy = stored_copy_of(engine_.workspace(), wanted.request.url);
        }
    } else if (pages_.cache().has(wanted)) {
        backlog_.refund(item);
    }
    if (route.referrer) {
        wanted.request.referrer = model_.spelling(*route.referrer).href();
    }
    wanted.done = [this, item, url, is_respelt](const DownloadResult& result) {
        if (!result) {
            take_refusal(item, result.error());
        } else if (!is_respelt && only_respells(result->reply, url)) {
            model_.respell(*result->reply.redirect);
            request(item, true);
        } else {
            take_download(item, url, *result);
        }
    };
    pages_.cache().get(std::move(wanted));
}

void Audit::take_download(AuditItem item, const Url& url, const Download& download) {
    pages_.process(std::make_unique<ReadTask>(*this, Reading::of(item, url, download)),
                   download.reply);
}

void Audit::take_refusal(AuditItem item, const Refusal& refusal) {
    const Url url = model_.spelling(item.url);
    if (is_dns_failure(refusal)) {
        take_download(item, url,
                      {{.started_at = engine_.loop().now(),
                        .http = {.error = FetchError{FetchError::Kind::dns, refusal.detail}}}});
        return;
    }
    backlog_.refund(item);
    if (refusal.kind == Refusal::Kind::disallowed) {
        model_.mark_disallowed(url, refusal.detail);
    } else {
        model_.mark_skipped(url, refusal.detail);
    }
    if (refusal.kind == Refusal::Kind::excluded && item.purpose == Purpose::page) {
        tally_.exclusion = refusal.detail;
    }
    const Route& route = backlog_.route(item.url);
    const bool is_barred = refusal.kind == Refusal::Kind::private_address;
    if (route.from_start || (is_barred && barred_hosts_.emplace(url.host()).second)) {
        engine_.log().warn(refusal.explain(url.href()));
    }
    if (item.purpose == Purpose::page && route.depth == 0 && failed_start_.empty()) {
        failed_start_ = refusal.explain(url.href());
        if (refusal.kind == Refusal::Kind::disallowed && !settings_.robots_file) {
            failed_start_ += fmt::format(
                "; allow {} there, or on a staging site give other rules with --robots-file",
                settings_.checks.token());
        }
    }
    if (route.from_start) {
        land(url);
    }
    settle(item);
}

void Audit::take_rendering(Reading& reading, RenderResult result) {
    const Url& url = reading.fetched.url;
    if (!result) {
        note_unrendered(url, is_over_ ? "the audit ended first" : result.error());
        return;
    }
    if (result->has_html()) {
        ++tally_.rendered;
    } else {
        note_unrendered(url, result->ending == render::Ending::hung
                                 ? "its scripts ran past --timeout"
                                 : "its tab crashed");
    }
    reading.take(std::move(*result));
}

void Audit::note_unrendered(const Url& url, std::string_view why) {
    const std::string words = fmt::format("{} was not rendered: {}", url.href(), why);
    pages_.browser_failure() || is_over_ ? engine_.log().info(words) : engine_.log().warn(words);
    if (++tally_.unrendered == 1) {
        tally_.first_unrendered = fmt::format("{} ({})", url.href(), why);
    }
}

void Audit::record(Reading& reading) {
    const AuditItem item = reading.item;
    if (!backlog_.is_superseded(item)) {
        Route route = backlog_.route(item.url);
        route.has_cookie = route.has_cookie || reading.fetched.head.find("Set-Cookie");
        note_answer(reading, route);
        if (tally_.has_read) {
            records_.begin();
        }
        if (item.purpose <= Purpose::file) {
            records_.add(reading, route);
        }
        if (!is_over_) {
            follow(reading, route);
        }
        model_.add(std::move(reading.examined));
        if (!reading.rendered_html.empty() && reading.place) {
            lab_.offer(reading.fetched.url, {*reading.place, reading.fetched.wire_size},
                       seems_indexable(model_, item.url), route.depth);
        }
    }
    settle(item);
}

void Audit::note_answer(const Reading& reading, const Route& route) {
    const Answer& answer = reading.examined.answer;
    if (reading.examined.has_unread_references) {
        engine_.log().warn(fmt::format(
            "{} refers to too many URLs, and only the first {} are checked",
            reading.examined.url.href(), format_count(reading.examined.references.size())));
    }
    tally_.files += answer.purpose == Purpose::file ? 1 : 0;
    tally_.outside_links += answer.purpose == Purpose::outside ? 1 : 0;
    const bool is_unread = is_failure(reading.fetched.head.status()) || !answer.bot_check.empty();
    // Of a URL that the user listed, a redirect or a 404 is the very thing to learn.
    const bool is_listed = model_[reading.item.url].listed && !route.from_start;
    tally_.has_read =
        tally_.has_read ||
        (!is_unread &&
         (is_listed || (answer.purpose == Purpose::page && answer.status / 100 == 2)));
    if (answer.purpose != Purpose::page) {
        return;
    }
    tally_.pages += reading.item.is_repeat ? 0 : 1;
    tally_.not_modified += reading.was_not_modified ? 1 : 0;
    has_answer_ = has_answer_ || (!is_unread && !reading.redirect());
    if (!is_unread && answer.status < 400) {
        return;
    }
    ++tally_.failed_pages;
    const std::string words = fmt::format("{}{} gave: {}", route.from_start ? "the start URL " : "",
                                          reading.examined.url.href(), outcome_of(answer));
    if (route.from_start) {
        engine_.log().warn(words);
    }
    if (route.depth == 0 && failed_start_.empty()) {
        failed_start_ = words;
    }
}

void Audit::follow(const Reading& reading, const Route& route) {
    const Examined& examined = reading.examined;
    if (const Url* target = reading.redirect()) {
        const bool turns_inward =
            is_loopback_host(target->host()) && !is_loopback_host(examined.url.host());
        if (route.from_start && !turns_inward) {
            add_host(target->host());
            engine_.sites().treat_as_named(target->host());
        }
        model_.respell(*target);
        Route hop = route.onward(reading.item.url, ReferenceKind::redirect);
        follow_redirect(reading, *target, hop);
        if (const auto found = pursued_.find(reading.item.url);
            found != pursued_.end() && !turns_inward) {
            hop.is_mapped = found->second;
            pursue(*target, hop);
        }
        return;
    }
    if (route.from_start) {
        land(examined.url);
    }
    if (examined.answer.page && !examined.answer.usage.empty()) {
        look_for_tdmrep();
    }
    // Of a page on another site, only the status counts.
    if (examined.answer.purpose == Purpose::outside) {
        return;
    }
    for (const Url* target : targets_that_act(examined)) {
        acting_.insert(model_.intern(*target));
    }
    for (const Wanted& wanted : wanted_by(examined, *scope_)) {
        offer(wanted, route.onward(reading.item.url, wanted.kind));
    }
}

void Audit::follow_redirect(const Reading& reading, const Url& target, const Route& hop) {
    const UrlId id = model_.intern(target);
    // The redirects lead back to an earlier URL. A cookie set on the way may change its answer.
    if (const auto item =
            hop.has_cookie && has_passed(id, hop) ? backlog_.repeat(id) : std::nullopt) {
        begin(*item);
        return;
    }
    for (const Wanted& wanted : wanted_by(reading.examined, *scope_)) {
        if (wanted.kind == ReferenceKind::redirect) {
            offer(wanted, hop);
        }
    }
    if (hop.from_start && !backlog_.is_waiting_from_start(id)) {
        land(reading.examined.url);
    }
}

bool Audit::has_passed(UrlId id, const Route& route) const {
    const Route* hop = &route;
    for (std::size_t i = 0; i < route.hops && hop->referrer; ++i) {
        if (hop->referrer == id) {
            return true;
        }
        hop = &backlog_.route(*hop->referrer);
    }
    return false;
}

void Audit::settle(const AuditItem& item) {
    backlog_.settle(item);
    --items_under_way_;
    pages_under_way_ -= item.purpose == Purpose::page ? 1 : 0;
    review();
}

}  // namespace amble::audit
