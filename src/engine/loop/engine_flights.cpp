// The life of one request: its address, the gate, the fetcher, a worker thread, the archive, and
// its task.

#include <fmt/core.h>

#include <algorithm>

#include "engine/loop/engine.hpp"
#include "engine/loop/explain.hpp"
#include "engine/loop/flight.hpp"
#include "engine/store/host_notes.hpp"

namespace amble {
namespace {

AddressKey key_for(const std::optional<IpAddress>& address, std::string_view host) {
    if (!address) {
        return {hash64(host)};
    }
    return {hash64({reinterpret_cast<const char*>(address->bytes.data()), address->bytes.size()})};
}

Refusal blocklisted(std::string_view what) {
    return {Refusal::Kind::blocklisted, fmt::format("{} is on the --blocklist", what)};
}

Refusal handed_over() {
    return {Refusal::Kind::handed_over, "its site has gone to another worker"};
}

bool took_no_connection(const Reply& reply) {
    const auto& error = reply.http.error;
    return error && !reply.status() &&
           (error->kind == FetchError::Kind::connect || error->kind == FetchError::Kind::timeout);
}

}  // namespace

void Engine::launch(std::unique_ptr<Task> task, bool reads_robots) {
    auto owned = std::make_unique<Flight>();
    Flight& flight = *owned;
    flight.site = sites_.id_of(task->request().url.host());
    run_control_.apply_orders(flight.site);
    flight.chain = cookies_.take_chain(task->request());
    flight.task = std::move(task);
    flight.ticket = {++last_ticket_.value};
    flight.reads_robots = reads_robots;
    flight.gate = &gate_;
    flight.coordinator = &coordinator_;
    flight.landed = [this, &flight] { land(flight); };
    flights_.emplace(flight.ticket, std::move(owned));
    find_address(flight);
}

void Engine::find_address(Flight& flight) {
    const std::string_view host = flight.task->request().url.host();
    // Not even its name is looked up.
    if (gate_.excludes(flight.site, flight.task->request().url, flight.reads_robots)) {
        refusals_.emplace_back(flight.ticket, exclusion_of(flight));
        return;
    }
    if (const Url& url = flight.task->request().url; settings_.blocklist.covers(url)) {
        refusals_.emplace_back(flight.ticket, blocklisted(url.href()));
        return;
    }
    // The point of socks5h is that no name is looked up here.
    if (settings_.sites.of(host).proxy.starts_with("socks5h:") && !IpAddress::parse(host) &&
        !is_localhost(host)) {
        queue_at_gate(flight, std::unexpected(LookupFailure{}));
        return;
    }
    ++resolving_[flight.site].lookups;
    resolver_.resolve(host, [this, &flight](const Lookup& lookup) {
        if (Resolving& site = resolving_.at(flight.site); --site.lookups == 0) {
            if (site.owes_refill) {
                gate_.want(flight.site);
            }
            resolving_.erase(flight.site);
        }
        queue_at_gate(flight, lookup);
    });
}

/// No address, and no refusal, leaves the name to the proxy.
std::expected<std::optional<IpAddress>, Refusal> Engine::choose_address(
    std::string_view host, const Lookup& lookup) const {
    const bool has_proxy = !settings_.sites.of(host).proxy.empty();
    if (!lookup && has_proxy) {
        return std::nullopt;
    }
    if (!lookup) {
        const LookupFailure& failure = lookup.error();
        return std::unexpected(Refusal{
            failure.no_such_host ? Refusal::Kind::no_such_host : Refusal::Kind::no_dns_answer,
            fmt::format("{}: {}", host, failure.cause)});
    }
    for (const IpAddress& one : *lookup) {
        if (settings_.blocklist.covers(one)) {
            return std::unexpected(blocklisted(fmt::format("{}, at {},", host, one.to_string())));
        }
    }
    // All must pass: a proxy picks among them for itself.
    const auto is_permitted = [&](const IpAddress& one) {
        return settings_.guard.permits(host, one);
    };
    const auto barred = std::ranges::find_if_not(*lookup, is_permitted);
    const auto permitted = std::ranges::find_if(*lookup, is_permitted);
    if (permitted == lookup->end() || (has_proxy && barred != lookup->end())) {
        return std::unexpected(Refusal{
            Refusal::Kind::private_address,
            fmt::format(
                "{0} is refused, since {1} is not a public address; allow it with --allow-net {1}",
                host, barred->to_string())});
    }
    return *permitted;
}

void Engine::withdraw(const std::function<bool(SiteId)>& is_leaving) {
    for (const auto& [ticket, flight] : flights_) {
        if (is_leaving(flight->owner()) && gate_.withdraw(flight->site, ticket)) {
            refusals_.emplace_back(ticket, handed_over());
        }
    }
}

void Engine::queue_at_gate(Flight& flight, const Lookup& lookup) {
    // Another site's request may be waiting for this one's robots.txt.
    if (!flight.reads_robots && !coordinator_.may_work(flight.owner())) {
        refusals_.emplace_back(flight.ticket, handed_over());
        return;
    }
    const Request& request = flight.task->request();
    auto address = choose_address(request.url.host(), lookup);
    if (!address && address.error().kind == Refusal::Kind::no_such_host) {
        note_host_missing(workspace_.database(), request.url.host(), loop_.now());
    } else if (lookup && flight.reads_robots) {
        note_host_found(workspace_.database(), request.url.host());
    }
    if (!address) {
        refusals_.emplace_back(flight.ticket, std::move(address.error()));
        return;
    }
    flight.reply = {.site = flight.site, .address = *address};
    const AddressKey address_key = key_for(*address, request.url.host());
    coordinator_.note_address(flight.site, address_key);
    gate_.submit({.ticket = flight.ticket,
                  .site = flight.site,
                  .url = request.url,
                  .address = address_key,
                  .reads_robots = flight.reads_robots,
                  .urgent = request.urgent || flight.earlier_tries > 0,
                  .earlier_tries = flight.earlier_tries});
}

void Engine::act(const Gate::Send& send) {
    Flight& flight = *flights_.at(send.ticket);
    HttpRequest http = outgoing(flight.task->request(), settings_, pace(flight.site));
    http.address = flight.reply.address;
    http.needs_new_connection = flight.lost_a_connection;
    if (flight.ignores_length) {
        http.ignores_length = true;
        http.keep_alive = false;
        http.headers.push_back({"Connection", "close"});
    }
    cookies_.add_cookies(flight.task->request(), flight.chain, http);
    flight.reply.request = requests_.next_id();
    flight.reply.started_at = loop_.now();
    flight.site_was_named = sites_.is_named(flight.site);
    flight.lanes = send.lanes;
    flight.estimate = bandwidth_.start(flight.reply.started_at);
    ++open_;
    warn_if_anonymous(flight);
    flight.task->sent();
    begin_notes(flight, http.has_secret_cookies ||
                            std::ranges::any_of(http.secret_headers, may_be_a_credential));
    fetcher_.start(std::move(http), flight);
}

void Engine::begin_notes(Flight& flight, bool has_credentials) const {
    namespace note = warc::note;
    warc::Notes& notes = flight.notes = {};
    const PaceMemory memory = pace(flight.site).memory();
    notes.add(note::id, flight.reply.request.value);
    notes.add(note::run, requests_.run().value);
    notes.add_nonzero(note::round, round_);
    notes.add(note::commits, workspace_.commits());
    notes.add(note::purpose, flight.task->request().purpose);
    notes.add_nonzero(note::earlier_tries, flight.earlier_tries);
    notes.add_nonzero(note::credentials, has_credentials ? 1 : 0);
    notes.add_nonzero(note::crawl_delay, memory.crawl_delay.count());
    notes.add_nonzero(note::back_off, memory.back_off.count());
    flight.task->annotate(notes);
}

void Engine::warn_if_anonymous(const Flight& flight) {
    const std::string_view host = flight.task->request().url.host();
    const auto& address = flight.reply.address;
    if (!has_warned_anonymous_ && settings_.sites.of(host).identity.contact.empty() &&
        (!address || is_public(*address))) {
        has_warned_anonymous_ = true;
        log_.warn(fmt::format(
            "the owner of {} has no way to reach you; give an address with --contact", host));
    }
}

void Engine::act(const Gate::Refuse& refuse) {
    const Flight& flight = *flights_.at(refuse.ticket);
    Refusal refusal{Refusal::Kind::disallowed, refuse.rule};
    if (refuse.why == Gate::Refusal::excluded) {
        refusal = exclusion_of(flight);
    } else if (refuse.why == Gate::Refusal::site_left) {
        refusal = {Refusal::Kind::site_left,
                   fmt::format("{} was left for this run", sites_.row(flight.site).name)};
    } else if (refuse.why == Gate::Refusal::robots_unreachable) {
        refusal = robots_reading(flight.task->request().url)->failure.value();
    }
    refusals_.emplace_back(refuse.ticket, std::move(refusal));
}

Refusal Engine::exclusion_of(const Flight& flight) const {
    const Exclusion* exclusion =
        run_control_.exclusions().covering(flight.task->request().url.host());
    // It may have been lifted since the gate decided.
    return {has_left(flight.site) ? Refusal::Kind::site_left : Refusal::Kind::excluded,
            exclusion ? exclusion->explain() : "it was excluded"};
}

void Engine::deliver_refusal() {
    const auto [ticket, refusal] = std::move(refusals_.front());
    refusals_.pop_front();
    const std::unique_ptr<Flight> flight = std::move(flights_.extract(ticket).mapped());
    flight->task->refused(refusal);
}

void Engine::land(Flight& flight) {
    flight.reply.ended_at = loop_.now();
    bandwidth_.finish(flight.estimate, flight.reply.http.received, flight.reply.ended_at);
    cookies_.take_cookies(flight.task->request(), flight.chain, flight.reply);
    // A process that wakes from a freeze finds replies waiting, for sites that may be another's.
    if (coordinator_.lease_left() == 0s && !flight.was_stopped()) {
        flight.reply.http.error = {FetchError::Kind::stopped, "the worker's lease had run out"};
    }
    if (flight.was_stopped()) {
        complete(flight);
        return;
    }
    thread_pool_.add(
        {.run = [&flight, policy = &pace(flight.site).policy()] { flight.process(*policy); },
         .then = [this, &flight] { complete(flight); },
         .size = size_of(flight.reply.http.body)});
}

void Engine::complete(Flight& flight) {
    --open_;
    Reply& reply = flight.reply;
    const Url& url = flight.task->request().url;
    const Outcome outcome = flight.outcome();
    flight.ignores_length = flight.ignores_length || flight.may_have_lost_its_end();
    const bool had_left = has_left(flight.site);
    reply.will_retry = gate_.finish(flight.ticket, outcome);
    reply.will_follow = flight.task->request().follows_redirects && reply.redirect &&
                        !reply.will_retry && !reply.has_too_many_redirects;
    cookies_.conclude(flight.task->request(), flight.chain, reply);
    keep(flight, outcome);
    if (!had_left && has_left(flight.site)) {
        last_words_[flight.site] = last_words_of(url, reply);
    }
    if (is_failure(outcome.status) || !reply.error().empty()) {
        log_.info(fmt::format("{}: {}", url.href(), reply.outcome_text()));
    }
    if (reply.address && took_no_connection(reply)) {
        resolver_.demote(url.host(), *reply.address);
    }
    if (flight.was_stopped()) {
        flights_.erase(Ticket(flight.ticket));
        return;
    }
    flight.task->answered(reply);
    go_on(flight);
}

/// To another try, to the next hop of a redirect, or to the end.
void Engine::go_on(Flight& flight) {
    Reply& reply = flight.reply;
    if (reply.will_retry) {
        ++flight.earlier_tries;
        flight.lost_a_connection = !reply.status();
        find_address(flight);
        return;
    }
    const std::unique_ptr<Flight> ended = std::move(flights_.extract(flight.ticket).mapped());
    if (reply.will_follow) {
        ended->task->move_on_to(std::move(*reply.redirect));
        launch(std::move(ended->task), ended->reads_robots);
    }
}

void Engine::keep(Flight& flight, const Outcome& outcome) {
    const warc::CaptureRecords records = flight.take_records();
    std::optional<ArchivePlace> place;
    if (!records.members.empty()) {
        if (workspace_.archives().needs_new_file()) {
            sites_.save();
            workspace_.begin_new_archive(loop_.now());
        }
        place = workspace_.archives().append(records.members);
        place->size = records.response_size;
    }
    if (flight.reply.status() && !flight.reply.is_withheld) {
        flight.reply.place = place;
    }
    flight.log_to(requests_, outcome, place);
    run_control_.note(flight.task->request().url.host(), flight.reply, flight.reads_robots);
    sites_.edit(flight.site).bytes += outcome.bytes;
    ++totals_.requests;
    totals_.received += outcome.bytes;
    const bool is_disk_tight =
        disk_.grow(size_of(records.members), size_of(flight.reply.content()));
    // A wait must hold after a crash too.
    if (is_overload(outcome.status) || outcome.retry_after || is_disk_tight) {
        commit_at_ = Time::min();
    }
}

}  // namespace amble
