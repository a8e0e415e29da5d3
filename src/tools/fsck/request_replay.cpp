#include "tools/fsck/request_replay.hpp"

#include <algorithm>

#include "engine/gate/outcome.hpp"
#include "engine/loop/flight.hpp"

namespace amble::fsck {

void RequestReplay::take(Exchange& exchange) {
    Reply& reply = exchange.reply;
    const Url& url = exchange.url;
    reply.site = engine_.sites().id_of(url.host());
    engine_.sites().edit(reply.site).bytes += reply.http.received;
    const Outcome outcome{.started_at = reply.started_at,
                          .ended_at = reply.ended_at,
                          .status = reply.status(),
                          .retry_after = wait_asked(reply.http.head, reply.ended_at)};
    const std::string address = reply.address ? reply.address->to_string() : "";
    const std::string error = reply.error();
    database_.run(
        "INSERT INTO requests (id, run, site, purpose, method, url, referrer, address, started_at, "
        "ended_at, status, error, retry_after, bytes, archive, offset, size) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        reply.request, exchange.run, reply.site, exchange.purpose, exchange.method, url.href(),
        sql::or_null(exchange.referrer), sql::or_null(address), reply.started_at, reply.ended_at,
        reply.status(), sql::or_null(error), outcome.retry_after, reply.http.received,
        exchange.place.archive, exchange.place.offset, exchange.place.size);
    ++count_;
    if (exchange.purpose == "robots" && url.target() == "/robots.txt" && !reply.redirect &&
        !is_trouble(reply.status())) {
        database_.run(
            "INSERT INTO robots (origin, read_at, request, run, last_sent, name_match) "
            "VALUES (?1, ?2, ?3, ?4, ?3, ?5)",
            url.origin(), reply.ended_at, reply.request, exchange.run,
            engine_.pace(reply.site).policy().name_match);
    }
    // `amble publish` leaves out what these hosts gave.
    if (exchange.notes.number(warc::note::credentials)) {
        database_.run("INSERT OR IGNORE INTO credentialed_hosts VALUES (?)", url.host());
    }
    note_pace(exchange, outcome);
}

void RequestReplay::note_pace(const Exchange& exchange, const Outcome& outcome) {
    const Reply& reply = exchange.reply;
    paces_.resize(engine_.sites().size());
    PaceMemory& memory = paces_[reply.site.value];
    if (exchange.is_noted() && reply.ended_at >= memory.last_end) {
        memory.crawl_delay = Duration(exchange.notes.number(warc::note::crawl_delay).value_or(0));
        memory.back_off = Duration(exchange.notes.number(warc::note::back_off).value_or(0));
    }
    const Policy& policy = engine_.pace(reply.site).policy();
    if (exchange.purpose == "robots" && reply.is_success()) {
        const std::string& token = engine_.settings().sites.of(exchange.url.host()).identity.name;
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
