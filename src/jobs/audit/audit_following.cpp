// Which URLs an answer leads to, and which queues of the backlog they go to.

#include "formats/url/suffix.hpp"
#include "jobs/audit/audit.hpp"
#include "jobs/audit/url_rules.hpp"

namespace amble::audit {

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

}  // namespace amble::audit
