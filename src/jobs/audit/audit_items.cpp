// The life of one URL in an audit: begun, taken, examined, recorded and settled.

#include <fmt/core.h>

#include "base/text.hpp"
#include "jobs/audit/audit.hpp"
#include "jobs/audit/page_records.hpp"
#include "jobs/audit/reading.hpp"
#include "jobs/audit/url_rules.hpp"

namespace amble::audit {
namespace {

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

void Audit::settle(const AuditItem& item) {
    backlog_.settle(item);
    --items_under_way_;
    pages_under_way_ -= item.purpose == Purpose::page ? 1 : 0;
    review();
}

}  // namespace amble::audit
