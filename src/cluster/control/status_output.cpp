#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <span>

#include "base/json_text.hpp"
#include "base/text.hpp"
#include "cluster/control/status.hpp"

namespace amble::cluster {
namespace {

using Json = nlohmann::ordered_json;

/// Machines that come and go leave a workspace each.
constexpr std::size_t most_ended_shown = 20;

Json json_of(const WorkerStatus& worker) {
    const Json status = Json::parse(control::to_json(worker.status));
    Json json{
        {"machine", worker.machine},
        {"workspace", status.at("workspace")},
        {"version", worker.version},
        {"state", worker.state_name()},
        {"lease_seconds_left", worker.lease_left ? Json(to_seconds(*worker.lease_left)) : Json()}};
    for (const char* field :
         {"reason", "pid", "updated_at", "waiting_until", "sites", "pages", "queued", "failed",
          "requests", "open_requests", "bytes", "pages_per_second", "requests_per_second",
          "bytes_per_second", "disk_used_bytes", "disk_free_bytes"}) {
        json[field] = status.at(field);
    }
    return json;
}

std::string rate_of(const control::Status& status) {
    if (status.state != control::State::running) {
        return "-";
    }
    return status.pages_per_second < 0.5 ? fmt::format("{:.1f}/min", status.pages_per_second * 60)
                                         : fmt::format("{:.1f}/s", status.pages_per_second);
}

std::string state_of(const WorkerStatus& worker, const control::Status& job) {
    const std::string& reason = worker.status.reason;
    const bool is_plain =
        worker.contact == Contact::in_touch && worker.status.state == control::State::running;
    if (reason.empty() || reason == job.reason || is_plain) {
        return std::string(worker.state_name());
    }
    return fmt::format("{}: {}", worker.state_name(), printable(reason));
}

std::string table_of_workers(const ClusterStatus& cluster) {
    constexpr std::string_view heading = "Workers";
    constexpr std::string_view row = "  {:<{}}  {:>7}  {:>11}  {:>9}  {:>6}  {}\n";
    const auto running = static_cast<std::size_t>(std::ranges::count_if(
        cluster.workers, [](const WorkerStatus& worker) { return !worker.status.has_ended(); }));
    const auto shown = std::span(cluster.workers)
                           .first(std::min(cluster.workers.size(), running + most_ended_shown));
    std::size_t width = heading.size();
    for (const WorkerStatus& worker : shown) {
        width = std::max(width, worker.name().size());
    }
    std::string text =
        "\n" + fmt::format(row, heading, width, "sites", "pages", "rate", "lease", "state");
    for (const WorkerStatus& worker : shown) {
        text += fmt::format(row, worker.name(), width, format_count(worker.status.sites),
                            format_count(worker.status.pages), rate_of(worker.status),
                            worker.lease_left ? fmt::format("{} s", *worker.lease_left / 1s) : "-",
                            state_of(worker, cluster.job));
    }
    if (const std::size_t more = cluster.workers.size() - shown.size(); more > 0) {
        text += fmt::format("  and {} more that have ended; --json has all\n", format_count(more));
    }
    return text;
}

}  // namespace

std::string to_json(const ClusterStatus& status) {
    Json json = Json::parse(control::to_json(status.job));
    json["workspace"] = nullptr;
    json["cluster"] = status.name;
    json["paused"] = status.is_paused;
    json["workers"] = Json::array();
    for (const WorkerStatus& worker : status.workers) {
        json["workers"].push_back(json_of(worker));
    }
    return ascii_json_text(json);
}

std::string to_text(const ClusterStatus& status) {
    std::string text = control::to_text(status.job, status.name);
    if (!status.workers.empty()) {
        text += table_of_workers(status);
    }
    if (status.is_paused && status.job.has_ended()) {
        text += "\nIt is paused too: a worker that starts waits for `amble resume --cluster`.\n";
    }
    return text;
}

}  // namespace amble::cluster
