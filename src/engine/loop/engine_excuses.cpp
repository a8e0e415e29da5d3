// Tries that fail through no fault of the site's, and the wait for an outage to pass.

#include <fmt/core.h>

#include <algorithm>

#include "engine/loop/engine.hpp"

namespace amble {
namespace {

/// A server that turns every request away unread has failed after all.
constexpr int most_false_starts = 8;
/// A site that has failed this often in a row is not tried at each of its addresses again.
constexpr int failures_of_a_dead_site = 2;
/// A handover costs each site a request for robots.txt, so a worker first waits this long.
constexpr Duration handed_on_after = 2s;
/// Silence may yet prove to be the sites' own.
constexpr Duration handed_on_after_silence = 30s;

bool took_no_connection(const Reply& reply) {
    const auto& error = reply.http.error;
    return error && reply.address && !reply.http.was_connected &&
           error->reason != FetchError::Reason::proxy;
}

bool was_turned_away(const Reply& reply) {
    return reply.http.error && reply.http.error->reason == FetchError::Reason::unprocessed;
}

}  // namespace

void Engine::judge(Flight& flight) {
    const Reply& reply = flight.reply;
    const bool may_start_again = reply.http.error && flight.false_starts < most_false_starts;
    if (may_start_again && was_turned_away(reply)) {
        ++flight.false_starts;
        excuse(flight);
        find_address(flight);
        return;
    }
    if (may_start_again && intermediates_.may_mend(flight)) {
        ++flight.false_starts;
        excuse(flight);
        pause_refills(flight.site);
        intermediates_.await(flight, [this, &flight] {
            resume_refills(flight.site);
            find_address(flight);
        });
        return;
    }
    flight.awaits_verdict = true;
    // A server that takes connections and never answers is not tried first again either.
    if (took_no_connection(reply) || (reply.address && flight.timed_out() && !reply.status())) {
        give_up_address(flight);
    }
    const auto has_route = [this](const IpAddress& one) { return transport_->has_route(one); };
    if (took_no_connection(reply) && std::ranges::any_of(flight.other_addresses, has_route) &&
        pace(flight.site).failures_in_a_row() < failures_of_a_dead_site) {
        take_verdict(flight.ticket, true);
        return;
    }
    outages_.judge(flight,
                   [this, ticket = flight.ticket](bool is_ours) { take_verdict(ticket, is_ours); });
}

void Engine::take_verdict(Ticket ticket, bool is_ours) {
    const auto found = flights_.find(ticket);
    // The end of the run does not wait for a verdict.
    if (found == flights_.end() || !std::exchange(found->second->awaits_verdict, false)) {
        return;
    }
    Flight& flight = *found->second;
    const Reply& reply = flight.reply;
    // What may have reached the site is sent again only if it changes nothing there.
    const std::string& method = flight.task->request().method;
    const bool may_repeat = (method == "GET" || method == "HEAD" || !reply.http.was_connected) &&
                            !(reply.status() && is_failure(reply.status())) &&
                            !wait_asked(reply.http.head, reply.ended_at);
    const bool is_excused =
        may_repeat &&
        (is_ours || (flight.timed_out() && flight.window->was_congested(flight.slot) &&
                     !std::exchange(flight.was_excused_for_congestion, true)));
    if (is_excused) {
        excuse(flight);
        find_address(flight);
    } else {
        process(flight);
    }
}

void Engine::excuse(Flight& flight) {
    --open_;
    flight.is_excused = true;
    flight.was_excused = true;
    flight.lost_a_connection = !was_turned_away(flight.reply);
    const Outcome outcome = flight.outcome();
    gate_.finish(flight.ticket, outcome);
    keep(flight, outcome);
    log_.info(fmt::format("{}: {}; this try does not count", flight.task->request().url.href(),
                          flight.reply.outcome_text()));
}

void Engine::watch_outage() {
    for (const Ticket ticket : outages_.release()) {
        Flight& flight = *flights_.at(ticket);
        flight.dead_addresses.clear();
        resume_refills(flight.site);
        find_address(flight);
    }
    if (const auto witness = outages_.take_witness()) {
        const Ticket before = last_ticket_;
        robots_.refresh(*witness);
        probe_ = last_ticket_ == before ? probe_ : last_ticket_;
    }
    if (probe_ && !outages_.is_cut_off()) {
        const auto unneeded = flights_.find(*std::exchange(probe_, std::nullopt));
        if (unneeded != flights_.end() && gate_.withdraw(unneeded->second->site, unneeded->first)) {
            refusals_.emplace_back(unneeded->first, Refusal::handed_over());
        }
    }
    const std::optional<Outage>& outage = outages_.outage();
    const Duration patience = outages_.is_cut_off() ? handed_on_after_silence : handed_on_after;
    coordinator_.set_offline(outage && loop_.now() - outage->since >= patience);
}

Error Engine::why_offline() const {
    const Outage& outage = outages_.outage().value();
    const bool is_resolver = outage.cause == Outage::Cause::resolver;
    return cannot_do(
               fmt::format("{}, and the run reached {} after waiting for {}", outage.explain(),
                           outages_.has_waited_too_long() ? "--max-wait" : "--max-time",
                           format_duration(loop_.now() - outage.since)),
               fmt::format(
                   "check {}, and run the same command again; nothing was lost",
                   is_resolver ? "the network, /etc/resolv.conf or --dns-server" : "the network"))
        .error();
}

}  // namespace amble
