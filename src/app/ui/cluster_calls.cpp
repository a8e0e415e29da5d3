// A cluster's job: its head, its orders and its exclusions.

#include <fmt/format.h>

#include "app/ui/calls.hpp"
#include "cluster/control/exclusions.hpp"
#include "engine/gate/host_map.hpp"

namespace amble::ui {
namespace {

/// Beyond this, what takes a pass over the whole job is left to the terminal.
constexpr std::uint64_t most_pages_for_a_pass = 500'000;

bool is_large(const cluster::ClusterStatus& status) {
    return status.job.pages > most_pages_for_a_pass;
}

Json shared_activity(pg::Connection& connection, const control::Status& job) {
    Time since = job.started_at;
    if (const auto requests = static_cast<std::int64_t>(job.requests); requests > most_charted) {
        since = job.updated_at - ((job.updated_at - since) / requests * most_charted);
    }
    const bool is_live = !job.has_ended() && job.state != control::State::waiting;
    return activity_of(connection, since, is_live ? std::optional(job.updated_at) : std::nullopt);
}

}  // namespace

Json describe_cluster(const Call& call) {
    ClusterLink& link = *call.context.cluster;
    const cluster::ClusterStatus status = link.status();
    Json job = link.ask_sparingly("starts", [](pg::Connection& connection) {
        return starts_in(connection, connection.name());
    });
    job.update(
        {{"name", call.text("job")},
         {"status", Json::parse(to_json(status))},
         {"title", ""},
         {"failure", ""},
         {"visit", link.ask_sparingly("visit", visit_in)},
         {"findings", nullptr},
         {"report", ""},
         {"downloads", is_large(status) ? Json::array() : downloads_for(call, status.job.job)}});
    if (call.input.value("overview", false)) {
        job["activity"] = link.ask_sparingly("activity", [&](pg::Connection& connection) {
            return shared_activity(connection, status.job);
        });
        job["gravest"] = Json::array();
        job["output"] = "";
    }
    return job;
}

Json steer_cluster(const Call& call) {
    const control::Order order = order_in(call);
    call.context.cluster->ask([&](pg::Connection& connection) {
        or_throw(cluster::give_order(connection, order).confirmations.check());
        return nullptr;
    });
    return {{"state", name_of(call.context.cluster->status().job.state)}};
}

Json list_shared_exclusions(const Call& call) {
    return call.context.cluster->ask([](pg::Connection& connection) {
        return exclusions_as_json(cluster::load_exclusions(connection));
    });
}

Json add_shared_exclusion(const Call& call) {
    return call.context.cluster->ask([&](pg::Connection& connection) -> Json {
        const Exclusion entry = exclusion_in(call, cluster::load_exclusions(connection));
        ExclusionList added;
        added.add(entry);
        const cluster::OrdersVersion version = cluster::add_exclusions(connection, added);
        or_throw(cluster::await_confirmations(connection, version).check());
        return {{"host", entry.host}};
    });
}

Json lift_shared_exclusion(const Call& call) {
    const std::string host = or_throw(parse_named_host(call.text("host")));
    return call.context.cluster->ask([&](pg::Connection& connection) -> Json {
        cluster::lift_exclusions(connection, std::span(&host, 1));
        if (const auto keepers = cluster::workers_that_exclude(connection, host);
            !keepers.empty()) {
            throw Failure(cannot_do(
                fmt::format("{} is still on the own list of {}", host, fmt::join(keepers, ", ")),
                "lift it there with `amble exclude --remove`"));
        }
        return {{"host", host}};
    });
}

Json verify_cluster(const Call& call) {
    return is_large(call.context.cluster->status()) ? Json() : verify_conduct(call);
}

}  // namespace amble::ui
