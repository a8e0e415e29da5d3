// The commands that steer a running job.

#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cluster/control/orders.hpp"
#include "cluster/control/status.hpp"
#include "cluster/schema/options.hpp"
#include "cluster/schema/schema.hpp"
#include "engine/control/client.hpp"
#include "engine/gate/host_map.hpp"
#include "engine/settings/common_options.hpp"
#include "jobs/job_status.hpp"

namespace amble::cli {
namespace {

using Verb = control::Order::Verb;

constexpr Switch status_as_json{"json", "Print the job's status on stdout as JSON"};

OptionGroups steering_options() {
    return {{"Flags", {&option::dir, &cluster::option::cluster, &status_as_json}}};
}

Path steered_folder(const Invocation& invocation) {
    try {
        return workspace_folder(invocation.values());
    } catch (const Failure& failure) {
        const bool is_none_here = failure.error().cause.starts_with("there is no workspace");
        throw Failure(is_none_here ? failure.error().at("no job is running here")
                                   : failure.error());
    }
}

void warn_of_unknown(std::string_view host) {
    tell_warning(fmt::format("the job has not met {} so far; check the spelling", host));
}

control::Answer give_order(const Invocation& invocation, const control::Order& order) {
    const bool wants_json = invocation.values().get(status_as_json);
    control::Answer answer = or_throw(control::steer(steered_folder(invocation), order));
    if (wants_json) {
        print(to_json(answer.status) + "\n");
    }
    if (answer.is_unknown_host) {
        warn_of_unknown(answer.host);
    }
    return answer;
}

/// Nothing without `--cluster`. Throws `Failure` if a worker does not confirm the order.
std::optional<cluster::Receipt> order_cluster(const Invocation& invocation,
                                              const control::Order& order) {
    const bool wants_json = invocation.values().get(status_as_json);
    const auto address = cluster::read_address(invocation.values());
    if (!address) {
        return std::nullopt;
    }
    pg::Connection connection = cluster::open_existing(*address);
    cluster::Receipt receipt = cluster::give_order(connection, order);
    if (wants_json) {
        print(to_json(cluster::read_status(connection)) + "\n");
    }
    if (receipt.is_unknown_host) {
        warn_of_unknown(receipt.host);
    }
    or_throw(receipt.confirmations.check());
    return receipt;
}

std::string workers_in(const cluster::Receipt& receipt) {
    const std::size_t count = receipt.confirmations.workers;
    return count == 0 ? "no worker is running" : counted(count, "worker");
}

Exit run_status(const Invocation& invocation) {
    expect_no_arguments(invocation);
    const bool wants_json = invocation.values().get(status_as_json);
    if (const auto address = cluster::read_address(invocation.values())) {
        pg::Connection connection = cluster::open_existing(*address);
        const cluster::ClusterStatus status = cluster::read_status(connection);
        print(wants_json ? to_json(status) + "\n" : to_text(status));
        return Exit::done;
    }
    const control::Status status = read_job_status(steered_folder(invocation)).status;
    print(wants_json ? to_json(status) + "\n" : to_text(status));
    if (status.has_ended() && !wants_json) {
        print("\nNo job is running there now.\n");
    }
    return Exit::done;
}

Exit run_pause(const Invocation& invocation) {
    expect_no_arguments(invocation);
    if (const auto receipt = order_cluster(invocation, {Verb::pause})) {
        tell(
            fmt::format("The cluster is paused ({}). Until `amble resume --cluster` no worker "
                        "starts a request, nor does one that joins.\n",
                        workers_in(*receipt)));
        return Exit::done;
    }
    const control::Status status = give_order(invocation, {Verb::pause}).status;
    tell(
        fmt::format("The {} is paused, and starts no request until `amble resume`.\n", status.job));
    return Exit::done;
}

Exit run_resume(const Invocation& invocation) {
    expect_no_arguments(invocation);
    if (const auto receipt = order_cluster(invocation, {Verb::resume})) {
        tell(fmt::format("The cluster is no longer paused ({}).\n", workers_in(*receipt)));
        for (const std::string& worker : receipt->confirmations.paused) {
            tell(fmt::format("{} is paused by itself; `amble resume --dir` there ends that.\n",
                             worker));
        }
        return Exit::done;
    }
    const control::Status status = give_order(invocation, {Verb::resume}).status;
    if (status.state == control::State::paused) {
        throw Failure(cannot_do("this worker stays paused: " + status.reason,
                                "a cluster goes on with `amble resume --cluster`"));
    }
    tell(status.state == control::State::waiting
             ? fmt::format("The {} is not paused, but {}.\n", status.job, printable(status.reason))
             : fmt::format("The {} goes on.\n", status.job));
    return Exit::done;
}

Exit run_stop(const Invocation& invocation) {
    expect_no_arguments(invocation);
    if (const auto receipt = order_cluster(invocation, {Verb::stop})) {
        const std::vector<std::string>& ending = receipt->confirmations.ending;
        tell(ending.empty()
                 ? "The workers have stopped. Any that is started goes on with the job.\n"
                 : fmt::format("The workers send nothing more. Still saving their work: {}\n",
                               fmt::join(ending, ", ")));
        return Exit::done;
    }
    const control::Status status = give_order(invocation, {Verb::stop}).status;
    tell(status.has_ended()
             ? fmt::format("The {} has stopped. The command that started it goes on with it.\n",
                           status.job)
             : fmt::format("The {} sends nothing more, and is still saving its work.\n",
                           status.job));
    return Exit::done;
}

Exit run_skip(const Invocation& invocation) {
    const std::string host = or_throw(parse_named_host(only_argument(invocation, "a host")));
    if (const auto receipt = order_cluster(invocation, {Verb::skip, host})) {
        tell(
            fmt::format("The cluster skips {} until all its workers have ended. To stay off it "
                        "for good: amble exclude {} --cluster URL\n",
                        receipt->host, for_shell(host)));
        return Exit::done;
    }
    const control::Answer answer = give_order(invocation, {Verb::skip, host});
    tell(fmt::format(
        "The {0} skips {1} until it is started again. To stay off it for good: amble exclude {2}\n",
        answer.status.job, answer.host, for_shell(host)));
    return Exit::done;
}

Exit run_slow(const Invocation& invocation) {
    expect_arguments(invocation, 2, "a host and a gap such as 30s");
    const std::string host = or_throw(parse_named_host(invocation.arguments.front()));
    const std::string& given = invocation.arguments.back();
    const Duration gap = equals_ignoring_case(given, "none") ? 0s : or_throw(parse_duration(given));
    const control::Order order{Verb::slow, host, gap};
    std::string site;
    if (const auto receipt = order_cluster(invocation, order)) {
        site = receipt->host;
    } else {
        const control::Answer answer = give_order(invocation, order);
        site = answer.host;
        if (gap == 0s && answer.status.slowed.contains(site)) {
            throw Failure(cannot_do(fmt::format("{} stays slowed, for the whole cluster", site),
                                    "lift that with --cluster"));
        }
    }
    tell(gap == 0s ? fmt::format("{} has its usual pace again.\n", site)
                   : fmt::format("{} gets one request at a time, at least {} apart, in later runs "
                                 "too.\n",
                                 site, format_duration(gap)));
    return Exit::done;
}

}  // namespace

Command status_command() {
    return {"status",
            "",
            "Show what a job is doing, or how it ended",
            R"(  amble status
  amble status --dir example.com.crawl.amble --json | jq .state
  amble status --cluster postgresql://db.example.org/crawl

The state is running, paused, waiting, stopped or done. A cluster's worker may also be silent
(it has stopped reporting) or lost (its lease ran out).
)",
            steering_options(),
            run_status};
}

Command pause_command() {
    return {"pause",
            "",
            "Make a running job send nothing until it is resumed",
            R"(  amble pause
  amble pause --dir example.com.crawl.amble
  amble pause --cluster postgresql://db.example.org/crawl

Requests that are open end by themselves. --max-time goes on counting.
A cluster's pause also holds for workers that start later. --dir pauses one worker alone.
)",
            steering_options(),
            run_pause};
}

Command resume_command() {
    return {"resume",
            "",
            "Let a paused job go on",
            R"(  amble resume
  amble resume --dir example.com.crawl.amble
  amble resume --cluster postgresql://db.example.org/crawl

For a job with --attended, it is also the sign that you are still there.
)",
            steering_options(),
            run_resume};
}

Command stop_command() {
    return {"stop",
            "",
            "End a running job, with its work saved",
            R"(  amble stop
  amble stop --dir example.com.crawl.amble && amble crawl example.com --delay 5s
  amble stop --cluster postgresql://db.example.org/crawl

It returns once the job has ended. The job exits 0.
In a cluster it ends the workers that are running; one that starts later goes on.
)",
            steering_options(),
            run_stop};
}

Command skip_command() {
    return {"skip",
            "HOST",
            "Make a running job leave a host and its subdomains",
            R"(  amble skip slow.example.com
  amble skip slow.example.com --cluster postgresql://db.example.org/crawl

The host's pages stay queued for the next run. `amble exclude` holds for good, and for every job.
)",
            steering_options(),
            run_skip};
}

Command slow_command() {
    return {"slow",
            "HOST D",
            "Give a host and its subdomains a longer gap in a running job",
            R"(  amble slow example.com 30s
  amble slow example.com none
  amble slow example.com 30s --cluster postgresql://db.example.org/crawl

It holds for later runs in the workspace or the cluster too, until `none` lifts it. It never
shortens a gap.
)",
            steering_options(),
            run_slow};
}

}  // namespace amble::cli
