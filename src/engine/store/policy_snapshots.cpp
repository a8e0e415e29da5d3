#include "engine/store/policy_snapshots.hpp"

#include <fmt/core.h>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

/// Workspaces store these names.
template <class Visit>
void each_term(Policy& policy, Visit visit) {
    visit("unit", policy.unit);
    visit("gap", policy.gap);
    visit("mean_gap", policy.mean_gap);
    visit("at_once", policy.at_once);
    visit("bytes_an_hour", policy.bytes_an_hour);
    visit("address_gap", policy.address_gap);
    visit("domains_a_lane", policy.domains_a_lane);
    visit("most_lanes", policy.most_lanes);
    visit("name_match", policy.name_match);
    visit("crawl_delay_cap", policy.crawl_delay_cap);
    visit("robots_lifetime", policy.robots_lifetime);
    visit("robots_tries", policy.robots_tries);
    visit("go_on_without_robots", policy.go_on_without_robots);
    visit("back_off_least", policy.back_off.least);
    visit("back_off_most", policy.back_off.most);
    visit("recover_after", policy.back_off.recover_after);
    visit("retry_after_cap", policy.back_off.retry_after_cap);
    visit("overload_tries", policy.back_off.tries);
    visit("tries_after_failure", policy.tries_after_failure);
    visit("leave_after_failures", policy.leave_after_failures);
    visit("leave_after_bot_checks", policy.leave_after_bot_checks);
    visit("max_wait", policy.max_wait);
    visit("timeout", policy.timeout);
    visit("max_body", policy.max_body);
    visit("max_download", policy.max_download);
}

template <sql::Integer T>
std::string term_text(T term) {
    return std::to_string(static_cast<std::uint64_t>(sql::to_integer(term)));
}

template <class T>
std::string term_text(const std::optional<T>& term) {
    return term ? term_text(*term) : "none";
}

template <sql::Integer T>
void read_term(std::string_view text, T& term) {
    const auto number = parse_unsigned(text);
    if (!number) {
        throw Failure(cannot_do("the workspace's record of a run's policy is damaged",
                                "restore it from a backup"));
    }
    term = sql::from_integer<T>(static_cast<std::int64_t>(*number));
}

template <class T>
void read_term(std::string_view text, std::optional<T>& term) {
    text == "none" ? term.reset() : read_term(text, term.emplace());
}

std::string policy_text(Policy policy) {
    std::string text;
    each_term(policy, [&](std::string_view name, const auto& term) {
        text += fmt::format("{}={}\n", name, term_text(term));
    });
    return text;
}

Policy policy_from(std::string_view text) {
    Policy policy;
    for (const std::string_view line : split(text, "\n")) {
        each_term(policy, [pair = split_once(line, '=')](std::string_view name, auto& term) {
            if (name == pair.first) {
                read_term(pair.second, term);
            }
        });
    }
    return policy;
}

}  // namespace

const sql::Table<PolicyRow> policies_table("promises", [](sql::Columns& column, PolicyRow& row) {
    PolicySnapshot& snapshot = row.snapshot;
    column("host", row.host);
    column("name", snapshot.name);
    column("user_agent", snapshot.user_agent);
    column("contact", snapshot.contact);
    column.encoded<std::string_view>("named_policy", snapshot.named_policy, policy_text,
                                     policy_from);
    column.encoded<std::string_view>("others_policy", snapshot.others_policy, policy_text,
                                     policy_from);
});

void save_policy_snapshots(sql::Database& database, RunId run, const PerSite<SiteSettings>& sites) {
    const auto save = [&](const std::string& host, const SiteSettings& site) {
        const auto& bot = site.identity;
        policies_table.write(
            database, "INSERT INTO promises (run, {columns}) VALUES ($1, {values})",
            {host, {bot.name, bot.user_agent, bot.contact, site.named_policy, site.others_policy}},
            run);
    };
    save("", sites.general);
    for (const auto& [host, site] : sites.by_host) {
        save(host, site);
    }
}

std::optional<PerSite<PolicySnapshot>> load_policy_snapshots(sql::Connection& database, RunId run) {
    std::optional<PerSite<PolicySnapshot>> snapshots;
    const auto take = [&](const PolicyRow& row) {
        if (row.host.empty()) {
            snapshots = {row.snapshot};
        } else if (snapshots) {
            snapshots->by_host.emplace(row.host, row.snapshot);
        }
    };
    policies_table.each(database,
                        {"SELECT {columns} FROM promises WHERE run = $1 ORDER BY host",
                         "SELECT {columns} FROM amble.promises JOIN amble.workers ON id = worker "
                         "WHERE number = $1 ORDER BY host != ''"},
                        take, run);
    return snapshots;
}

std::vector<std::string> load_bot_names(sql::Database& database) {
    return database.list<std::string>("SELECT DISTINCT name FROM promises");
}

}  // namespace amble
