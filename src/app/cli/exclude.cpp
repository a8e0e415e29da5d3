#include <fmt/format.h>

#include <algorithm>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cluster/control/exclusions.hpp"
#include "cluster/schema/job.hpp"
#include "cluster/schema/options.hpp"
#include "cluster/schema/schema.hpp"
#include "engine/gate/exclusion_file.hpp"
#include "engine/gate/host_map.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"
#include "results/export/row_writer.hpp"
#include "tools/purge/purge.hpp"

namespace amble::cli {
namespace {

namespace exclude_option {
constexpr Switch home_only{"home-only", "Still allow the home page and robots.txt"};
constexpr TypedOption note{"note", "TEXT", parse_line, "Why, for your own records"};
constexpr Switch purge{"purge", "Also delete what the workspace has stored from it"};
constexpr Switch remove{"remove", "Lift the exclusion"};
constexpr Switch list{"list", "Print host, extent, date and note, with tabs between"};
constexpr Switch json{"json", "With --list: JSON Lines"};
}  // namespace exclude_option

/// Throws if one of `others` was given.
void refuse_beside(const Values& values, const Option& chosen,
                   std::initializer_list<const Option*> others) {
    for (const Option* other : others) {
        if (values.find(*other)) {
            throw Failure(
                bad_input(fmt::format("--{} does not go with --{}", other->name, chosen.name),
                          "see `amble exclude --help`"));
        }
    }
}

std::string_view extent_of(const Exclusion& entry) {
    return entry.home_only ? "home-only" : "all";
}

void print_exclusions_as_json(const std::vector<Exclusion>& entries) {
    const auto writer = json_lines_writer(print);
    writer->begin({"host", "home_only", "since", "note"});
    for (const Exclusion& entry : entries) {
        writer->write({std::string_view(entry.host), entry.home_only,
                       entry.since ? Cell(*entry.since) : Cell(nullptr), text_or_null(entry.note)});
    }
}

/// With hosts, only the entries that bear on them.
Exit list_exclusions(const ExclusionList& list, const std::vector<std::string>& hosts,
                     bool wants_json) {
    std::vector<Exclusion> entries = list.entries();
    std::erase_if(entries, [&](const Exclusion& entry) {
        return !hosts.empty() && std::ranges::none_of(hosts, [&](const std::string& host) {
            return is_within(host, entry.host) || is_within(entry.host, host);
        });
    });
    if (wants_json) {
        print_exclusions_as_json(entries);
        return Exit::done;
    }
    for (const Exclusion& entry : entries) {
        print(fmt::format("{}\t{}\t{}\t{}\n", entry.host, extent_of(entry),
                          entry.since ? format_time(*entry.since, "%Y-%m-%d") : "",
                          printable(entry.note)));
    }
    tell(entries.empty() ? "Nothing is excluded.\n" : "");
    return Exit::done;
}

/// Gives what to tell the user. `command` is how they reach this list.
std::string take_off(ExclusionList& list, const std::vector<std::string>& hosts,
                     std::string_view command) {
    std::string report;
    for (const std::string& host : hosts) {
        const bool was_listed = list.remove(host);
        const Exclusion* wider = list.covering(host);
        if (!was_listed) {
            throw Failure(bad_input(fmt::format("{} is not on the list", host),
                                    wider ? fmt::format("it falls under {}", wider->host)
                                          : fmt::format("`{} --list` shows it", command)));
        }
        report += wider ? fmt::format("{} is off the list, but {}.\n", host, wider->explain())
                        : fmt::format("{} is no longer excluded.\n", host);
    }
    return report;
}

Exit lift_exclusions(const std::vector<std::string>& hosts) {
    std::string report;
    edit_exclusions([&](ExclusionList& list) { report = take_off(list, hosts, "amble exclude"); });
    tell(report + "A running job that has left it goes back there in its next run.\n");
    return Exit::done;
}

Exit lift_in_cluster(pg::Connection connection, const std::vector<std::string>& hosts) {
    ExclusionList list = cluster::load_exclusions(connection);
    const std::string report = take_off(list, hosts, "amble exclude --cluster URL");
    for (const std::string& host : hosts) {
        if (const auto workers = cluster::workers_that_exclude(connection, host);
            !workers.empty()) {
            throw Failure(
                bad_input(fmt::format("{} is on the list of the user who runs {}", host,
                                      fmt::join(workers, ", ")),
                          fmt::format("lift it there, with `amble exclude --remove {}`", host)));
        }
    }
    const cluster::OrdersVersion version = cluster::lift_exclusions(connection, hosts);
    tell(report +
         "If the workers have left it, they go back once all have ended and one starts.\n");
    or_throw(cluster::await_confirmations(connection, version).check());
    return Exit::done;
}

/// An entry that is given again keeps its date, and its note unless there is a new one.
Exclusion renewed(const ExclusionList& list, const std::string& host, const Values& values) {
    const Exclusion* known = list.entry_for(host);
    Exclusion entry = known ? *known : Exclusion{.host = host, .since = wall_time()};
    entry.home_only = values.get(exclude_option::home_only);
    values.read(exclude_option::note, entry.note);
    return entry;
}

std::string confirmation_of(const Exclusion& entry, const ExclusionList& list,
                            std::string_view reach) {
    std::string text = fmt::format("{}, {} from now on.\n", entry.explain(), reach);
    if (const Exclusion* whole = list.covering_wholly(entry.host); whole && entry.home_only) {
        text += fmt::format("Its home page is not fetched either, since {}.\n", whole->explain());
    }
    if (entry.host.starts_with("www.") && !list.covering(entry.host.substr(4))) {
        text += fmt::format("That does not cover {} itself, nor its other subdomains.\n",
                            entry.host.substr(4));
    }
    return text;
}

void purge_and_tell(const Path& folder, const ExclusionList& list) {
    try {
        const purge::Purged purged = purge::purge(folder, list);
        std::ranges::for_each(purged.warnings, tell_warning);
        tell(fmt::format("Deleted from {}: {} and {}. The log of requests stays.\n",
                         printable(folder.string()), counted(purged.pages, "page"),
                         counted(purged.responses, "archived response")));
        for (const std::string& file : purged.reports) {
            tell(fmt::format("Deleted {}, which may have quoted them.\n", printable(file)));
        }
    } catch (const Failure& failure) {
        const bool is_busy = failure.error().cause.contains(" is busy");
        throw Failure(
            cannot_do("the exclusion holds, but the purge failed: " + failure.error().cause,
                      is_busy ? "`amble stop` the job, and give this command again"
                              : failure.error().remedy));
    }
}

/// A cluster's database holds rows of its own, and points into its workers' archives.
void check_can_purge(const Path& folder) {
    if (cluster::job_of(*Workspace::open_to_read(folder))) {
        throw Failure(bad_input(
            fmt::format("{} is a cluster's worker, which cannot be purged", folder.string()),
            "leave --purge out"));
    }
}

Exit add_exclusions(const std::vector<std::string>& hosts, const Values& values) {
    const bool purges = values.get(exclude_option::purge);
    const Path folder = purges ? workspace_folder(values) : Path();
    if (purges) {
        check_can_purge(folder);  // A wrong --dir must change nothing.
    }
    ExclusionList added;
    std::string report;
    edit_exclusions([&](ExclusionList& list) {
        for (const std::string& host : hosts) {
            const Exclusion entry = renewed(list, host, values);
            list.add(entry);
            added.add(entry);
            report += confirmation_of(entry, list, "in every job");
        }
    });
    tell(report);
    if (purges) {
        purge_and_tell(folder, added);
    }
    return Exit::done;
}

Exit add_in_cluster(pg::Connection connection, const std::vector<std::string>& hosts,
                    const Values& values) {
    const ExclusionList before = cluster::load_exclusions(connection);
    ExclusionList added;
    for (const std::string& host : hosts) {
        added.add(renewed(before, host, values));
    }
    const cluster::OrdersVersion version = cluster::add_exclusions(connection, added);
    const ExclusionList after = cluster::load_exclusions(connection);
    for (const Exclusion& entry : added.entries()) {
        tell(confirmation_of(entry, after, "for every worker of the cluster"));
    }
    if (!cluster::load_job(connection)) {
        tell_warning(fmt::format("{} holds no job so far", connection.name()));
    }
    or_throw(cluster::await_confirmations(connection, version).check());
    return Exit::done;
}

/// Exclusions may come before the job does, so that its first request already keeps to them.
pg::Connection open_for_exclusions(const pg::Address& address, bool adds) {
    pg::Connection connection(address);
    if (!adds && cluster::checked_version(connection) == 0) {
        return cluster::open_existing(address);
    }
    cluster::migrate(connection);
    return connection;
}

Exit run_exclude(const Invocation& invocation) {
    using namespace exclude_option;
    const Values values = invocation.values();
    std::vector<std::string> hosts;
    for (const std::string& argument : invocation.arguments) {
        std::string host = or_throw(parse_named_host(argument));
        if (std::ranges::find(hosts, host) == hosts.end()) {
            hosts.push_back(std::move(host));
        }
    }
    const auto address = cluster::read_address(values);
    if (values.get(list)) {
        refuse_beside(values, list,
                      {&home_only, &note, &exclude_option::purge, &exclude_option::remove});
        auto connection =
            address ? std::optional(open_for_exclusions(*address, false)) : std::nullopt;
        return list_exclusions(
            connection ? cluster::load_exclusions(*connection) : or_throw(load_exclusions()), hosts,
            values.get(json));
    }
    if (hosts.empty()) {
        throw Failure(bad_input("there is no host",
                                "name one, as in `amble exclude example.com`, or give --list"));
    }
    if (values.get(exclude_option::remove)) {
        refuse_beside(values, exclude_option::remove, {&home_only, &note, &exclude_option::purge});
        return address ? lift_in_cluster(open_for_exclusions(*address, false), hosts)
                       : lift_exclusions(hosts);
    }
    if (address) {
        refuse_beside(values, cluster::option::cluster, {&exclude_option::purge});
        return add_in_cluster(open_for_exclusions(*address, true), hosts, values);
    }
    return add_exclusions(hosts, values);
}

}  // namespace

Command exclude_command() {
    return {"exclude",
            "HOST...",
            "Stay off a host and its subdomains, in all your running and future jobs",
            R"(  amble exclude example.com --note "the owner asked by mail"
  amble exclude example.com --home-only
  amble exclude example.com --purge --dir corpus.amble
  amble exclude --list
  amble exclude example.com --remove
  amble exclude example.com --cluster postgresql://db.example.org/crawl

The list is exclusions.toml in $XDG_CONFIG_HOME/amble. With --cluster it is the cluster's instead.
All of a cluster's workers obey that, and the list of each worker's user.
)",
            {{"Flags",
              {&exclude_option::home_only, &exclude_option::note, &exclude_option::purge,
               &option::dir, &exclude_option::remove, &exclude_option::list, &exclude_option::json,
               &cluster::option::cluster}}},
            run_exclude};
}

}  // namespace amble::cli
