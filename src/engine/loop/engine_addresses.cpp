// A request's way from its host's name to the gate.

#include <fmt/core.h>

#include <algorithm>

#include "engine/loop/engine.hpp"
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

}  // namespace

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
        queue_at_gate(flight, std::unexpected(LookupFailure{}), false);
        return;
    }
    pause_refills(flight.site);
    const auto go_on = [this, &flight](const Lookup& lookup, bool is_resolver_down = false) {
        resume_refills(flight.site);
        queue_at_gate(flight, lookup, is_resolver_down);
    };
    // A proxy may know names that this machine does not, so no failure here needs a proof.
    if (settings_.sites.of(host).proxy.empty()) {
        resolver_.resolve(host, go_on);
    } else {
        transport_->resolve(host, go_on);
    }
}

void Engine::pause_refills(SiteId site) {
    ++resolving_[site].lookups;
}

void Engine::resume_refills(SiteId site) {
    if (Resolving& state = resolving_.at(site); --state.lookups == 0) {
        if (state.owes_refill) {
            gate_.want(site);
        }
        resolving_.erase(site);
    }
}

/// No address, and no refusal, leaves the name to the proxy.
std::expected<std::optional<IpAddress>, Refusal> Engine::choose_address(
    Flight& flight, const Lookup& lookup) const {
    const std::string_view host = flight.task->request().url.host();
    flight.skipped_addresses.clear();
    flight.other_addresses.clear();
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
    if (lookup->size() == 1 || has_proxy) {
        return *permitted;
    }
    const auto is_untried = [&](const IpAddress& one) {
        return is_permitted(one) && std::ranges::count(flight.dead_addresses, one) == 0;
    };
    const auto has_route = [&](const IpAddress& one) {
        return is_permitted(one) && transport_->has_route(one);
    };
    const auto chosen = std::ranges::find_if(
        *lookup, [&](const IpAddress& one) { return is_untried(one) && has_route(one); });
    if (chosen == lookup->end()) {
        const auto routed = std::ranges::find_if(*lookup, has_route);
        return routed == lookup->end() ? *permitted : *routed;
    }
    flight.skipped_addresses.assign(lookup->begin(), chosen);
    std::copy_if(chosen + 1, lookup->end(), std::back_inserter(flight.other_addresses), is_untried);
    return *chosen;
}

/// Has the host's next requests, and those that wait at the gate, go to another of its addresses.
void Engine::give_up_address(Flight& flight) {
    const std::string_view host = flight.task->request().url.host();
    const IpAddress dead = flight.reply.address.value();
    for (const IpAddress& skipped : flight.skipped_addresses) {
        transport_->demote(host, skipped);
    }
    transport_->demote(host, dead);
    if (flight.other_addresses.empty()) {
        return;
    }
    flight.dead_addresses.push_back(dead);
    std::vector<Ticket> misdirected;
    for (const auto& [ticket, other] : flights_) {
        if (other->site == flight.site && other->reply.address == dead &&
            other->task->request().url.host() == host && gate_.withdraw(flight.site, ticket)) {
            misdirected.push_back(ticket);
        }
    }
    std::ranges::sort(misdirected);
    for (const Ticket ticket : misdirected) {
        flights_.at(ticket)->dead_addresses.push_back(dead);
        find_address(*flights_.at(ticket));
    }
}

void Engine::withdraw(const std::function<bool(SiteId)>& is_leaving) {
    for (const Ticket ticket :
         outages_.release_if([&](const Flight& flight) { return is_leaving(flight.owner()); })) {
        resume_refills(flights_.at(ticket)->site);
        refusals_.emplace_back(ticket, Refusal::handed_over());
    }
    for (const auto& [ticket, flight] : flights_) {
        if (is_leaving(flight->owner()) && gate_.withdraw(flight->site, ticket)) {
            refusals_.emplace_back(ticket, Refusal::handed_over());
        }
    }
}

void Engine::queue_at_gate(Flight& flight, const Lookup& lookup, bool is_resolver_down) {
    // Another site's request may be waiting for this one's robots.txt.
    if (!flight.reads_robots && !coordinator_.may_work(flight.owner())) {
        refusals_.emplace_back(flight.ticket, Refusal::handed_over());
        return;
    }
    const Request& request = flight.task->request();
    auto address = choose_address(flight, lookup);
    if (is_resolver_down ? outages_.hold_for_resolver(flight)
                         : address && *address && outages_.hold_for_route(flight, **address)) {
        pause_refills(flight.site);
        return;
    }
    if (is_resolver_down && outages_.expects_a_resolver()) {
        address.error().kind = Refusal::Kind::resolver_down;
    } else if (!address && address.error().kind == Refusal::Kind::no_such_host) {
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
                  .urgent = request.urgent || flight.earlier_tries > 0 || flight.was_excused,
                  .earlier_tries = flight.earlier_tries});
}

}  // namespace amble
