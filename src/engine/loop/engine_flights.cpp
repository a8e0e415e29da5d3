// The life of one request: the gate, the fetcher, a worker thread, the archive, and its task.

#include <fmt/core.h>

#include <algorithm>

#include "engine/loop/engine.hpp"
#include "engine/loop/explain.hpp"
#include "engine/loop/flight.hpp"
#include "engine/store/host_notes.hpp"

namespace amble {

void Engine::launch(std::unique_ptr<Task> task, bool reads_robots) {
    auto owned = std::make_unique<Flight>();
    Flight& flight = *owned;
    flight.site = sites_.id_of(task->request().url.host());
    run_control_.apply_orders(flight.site);
    flight.chain = cookies_.take_chain(task->request());
    flight.earlier_tries = task->request().earlier_tries;
    flight.lost_a_connection = flight.earlier_tries > 0;
    flight.task = std::move(task);
    flight.ticket = {++last_ticket_.value};
    flight.reads_robots = reads_robots;
    flight.gate = &gate_;
    flight.window = reads_robots ? &robots_window_ : &window_;
    flight.coordinator = &coordinator_;
    flight.landed = [this, &flight] { land(flight); };
    flights_.emplace(flight.ticket, std::move(owned));
    outages_.note_launch(flight);
    find_address(flight);
}

void Engine::act(const Gate::Send& send) {
    Flight& flight = *flights_.at(send.ticket);
    HttpRequest http = outgoing(flight.task->request(), settings_, pace(flight.site));
    http.address = flight.reply.address;
    http.needs_new_connection = flight.lost_a_connection;
    // A guess at an origin, and a request that changes something, get no second try.
    if (send.patience && http.only_reads() &&
        !(flight.reads_robots && robots_.is_guess(http.url.origin()))) {
        http.head_timeout = send.patience;
    }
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
    flight.slot = flight.window->open(http.timeout, flight.reply.started_at);
    flight.is_excused = false;
    outages_.note_sent();
    ++open_;
    warn_if_anonymous(flight);
    flight.task->sent();
    begin_notes(flight, http.has_secret_cookies ||
                            std::ranges::any_of(http.secret_headers, may_be_a_credential));
    transport_->start(std::move(http), flight);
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
    flight.window->close(flight.slot, flight.sample(), flight.reply.ended_at);
    cookies_.take_cookies(flight.task->request(), flight.chain, flight.reply);
    // A process that wakes from a freeze finds replies waiting, for sites that may be another's.
    if (coordinator_.lease_left() == 0s && !flight.was_stopped()) {
        flight.reply.http.error = {FetchError::Kind::stopped, "the worker's lease had run out"};
    }
    if (flight.was_stopped()) {
        complete(flight);
    } else {
        judge(flight);
    }
}

void Engine::process(Flight& flight) {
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
