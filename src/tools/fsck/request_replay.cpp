#include "tools/fsck/request_replay.hpp"

#include <algorithm>

#include "engine/gate/outcome.hpp"
#include "engine/loop/flight.hpp"
#include "engine/store/host_notes.hpp"

namespace amble::fsck {

void RequestReplay::take(Exchange& exchange) {
    Reply& reply = exchange.reply;
    const Url& url = exchange.url;
    reply.site = run_.sites().id_of(url.host());
    run_.sites().edit(reply.site).bytes += reply.http.received;
    const Outcome outcome{.started_at = reply.started_at,
                          .ended_at = reply.ended_at,
                          .status = reply.status(),
                          .retry_after = wait_asked(reply.http.head, reply.ended_at)};
    const std::string address = reply.address ? reply.address->to_string() : "";
    const std::string error = reply.error();
    requests_table.add(database_, {.id = reply.request,
                                   .site = reply.site,
                                   .purpose = exchange.purpose,
                                   .method = exchange.method,
                                   .url = url.href(),
                                   .referrer = exchange.referrer,
                                   .address = address,
                                   .started_at = reply.started_at,
                                   .ended_at = reply.ended_at,
                                   .status = reply.status(),
                                   .error = error,
                                   .retry_after = outcome.retry_after,
                                   .bytes = reply.http.received,
                                   .place = exchange.place,
                                   .run = exchange.run});
    ++count_;
    if (exchange.purpose == "robots" && url.target() == "/robots.txt" && !reply.redirect &&
        !is_trouble(reply.status())) {
        robots_table.add(database_, {.origin = url.origin(),
                                     .read_at = reply.ended_at,
                                     .request = reply.request,
                                     .name_match = run_.sites().policy(reply.site).name_match,
                                     .run = exchange.run,
                                     .last_sent = reply.request});
    }
    // `amble publish` leaves out what these hosts gave.
    if (exchange.notes.number(warc::note::credentials)) {
        note_credentialed_host(database_, url.host());
    }
    note_pace(exchange, outcome);
}

void RequestReplay::note_pace(const Exchange& exchange, const Outcome& outcome) {
    const Reply& reply = exchange.reply;
    paces_.resize(run_.sites().size());
    PaceMemory& memory = paces_[reply.site.value];
    if (exchange.is_noted() && reply.ended_at >= memory.last_end) {
        memory.crawl_delay = Duration(exchange.notes.number(warc::note::crawl_delay).value_or(0));
        memory.back_off = Duration(exchange.notes.number(warc::note::back_off).value_or(0));
    }
    const Policy& policy = run_.sites().policy(reply.site);
    if (exchange.purpose == "robots" && reply.is_success()) {
        const std::string& token = run_.settings().sites.of(exchange.url.host()).identity.name;
        const auto rules = robots::Rules::parse(reply.content(), token, policy.name_match);
        memory.crawl_delay = std::max(memory.crawl_delay, rules.crawl_delay().value_or(0s));
    }
    Pace pace(policy, memory, std::max(memory.last_end, reply.ended_at));
    pace.record(outcome, 0);
    memory = pace.memory();
}

void RequestReplay::save_paces() {
    std::vector<SiteRow> sites = load_sites(database_);
    for (SiteId id; id.value < paces_.size(); ++id.value) {
        SiteRow& site = sites.at(id.value);
        site.pace = paces_[id.value];
        site.gap = std::max({site.gap, site.pace.crawl_delay, site.pace.back_off});
        save_site(database_, id, site);
    }
}

}  // namespace amble::fsck
