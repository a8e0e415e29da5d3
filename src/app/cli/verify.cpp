#include "results/verify/verify.hpp"

#include <limits>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "app/cli/printing.hpp"
#include "base/terminal.hpp"
#include "cluster/read/snapshot.hpp"
#include "cluster/schema/options.hpp"
#include "engine/gate/host_map.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/store/site_keys.hpp"
#include "results/verify/other_policy.hpp"
#include "results/verify/request_log_reader.hpp"

namespace amble::cli {
namespace {

constexpr TypedOption verify_since{"since", "WHEN", parse_past_time,
                                   "Only requests from then on, like 3d or 2026-01-31"};
constexpr Switch verify_all{"all", "List every breach, not the first 10 of each kind"};

OptionGroups verify_options() {
    using namespace option;
    return {{"Flags", {&dir, &cluster::option::cluster, &verify_since, &verify_all, &json}},
            {"Another promise to test the log against",
             {&config, &profile, &name, &delay, &mean_delay, &per_host, &per_address, &site_bytes,
              &max_body, &window}}};
}

std::vector<RequestId> requests_named_in(const verify::Findings& findings) {
    std::vector<RequestId> ids;
    for (const verify::Breaches& breaches : findings.by_kind) {
        for (const verify::Breach& breach : breaches.listed) {
            ids.insert(ids.end(), {breach.request, breach.earlier.value_or(breach.request)});
        }
    }
    return ids;
}

Exit print_findings(const verify::Findings& findings, verify::RequestLogReader& log_reader,
                    bool wants_json) {
    print(wants_json ? to_json(findings, log_reader) : to_text(findings, log_reader));
    if (findings.breach_count() > 0) {
        return Exit::answer_is_no;
    }
    return findings.is_complete() ? Exit::done : Exit::not_done;
}

Exit verify_cluster(const pg::Address& address, const Config& other, verify::Terms terms,
                    bool wants_json) {
    cluster::Snapshot snapshot(address);
    verify::take_other_snapshot(other, find_job_type(snapshot.job().kind)->profiles(other), terms);
    std::optional<SiteKeys> sites;
    if (pg::Connection& connection = snapshot.connection(); !terms.host.empty()) {
        sites = with_all_neighbours(connection, sites_within(connection, terms.host));
    }
    verify::RequestLogReader log_reader(snapshot.connection(), std::move(sites));
    const verify::Findings findings = verify::replay(log_reader, terms);
    log_reader.prefetch(requests_named_in(findings));
    return print_findings(findings, log_reader, wants_json);
}

Exit run_verify(const Invocation& invocation) {
    const Values flags = invocation.values();
    // The user's own file is left out: it says what is promised today, not what was then.
    const Config other = load_config(invocation, verify_options(), UserFile::left_out);
    verify::Terms terms;
    flags.read(verify_since, terms.since);
    if (!invocation.arguments.empty()) {
        terms.host = Value{only_argument(invocation, "a host"), "host"}.parse(parse_named_host);
    }
    if (flags.get(verify_all)) {
        terms.most_listed = std::numeric_limits<std::size_t>::max();
    }
    if (const auto address = cluster::read_address(other.general())) {
        return verify_cluster(*address, other, std::move(terms), flags.get(option::json));
    }
    terms.restrictions = verify::users_exclusions();
    const auto workspace =
        Workspace::open_to_read(to_print_from(workspace_folder(other.general())));
    verify::take_other_snapshot(other, job_type_of(*workspace).profiles(other), terms);

    verify::RequestLogReader log_reader(*workspace);
    return print_findings(verify::replay(log_reader, terms), log_reader, flags.get(option::json));
}

}  // namespace

Command verify_command() {
    return {"verify",
            "[HOST]",
            "Check the request log against what was promised, and print any breach",
            R"(  amble verify
  amble verify example.com --since 7d
  amble verify --delay 5s --window "22:00-06:00 Europe/Berlin"
  amble verify --cluster postgresql://db.example/crawl

Each request is judged by its own run's policy, and by the robots.txt, exclusions and
windows in force when it was sent. Exit status: 1 a breach, 3 some could not be checked.
)",
            verify_options(),
            run_verify};
}

}  // namespace amble::cli
