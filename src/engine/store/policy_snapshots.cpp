#include "engine/store/policy_snapshots.hpp"

#include <fmt/core.h>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "engine/store/stored_terms.hpp"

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

}  // namespace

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

void save_policy_snapshots(sql::Database& database, RunId run, const PerSite<SiteSettings>& sites) {
    const auto save = [&](const std::string& host, const SiteSettings& site) {
        database.run("INSERT INTO promises VALUES (?, ?, ?, ?, ?, ?, ?)", run, host,
                     site.identity.name, site.identity.user_agent, site.identity.contact,
                     policy_text(site.named_policy), policy_text(site.others_policy));
    };
    save("", sites.general);
    for (const auto& [host, site] : sites.by_host) {
        save(host, site);
    }
}

std::optional<PerSite<PolicySnapshot>> load_policy_snapshots(sql::Database& database, RunId run) {
    std::optional<PerSite<PolicySnapshot>> snapshots;
    auto rows = database.query(
        "SELECT host, name, user_agent, contact, named_policy, others_policy FROM promises "
        "WHERE run = ? ORDER BY host",
        run);
    while (rows.next()) {
        std::string host;
        PolicySnapshot snapshot{.named_policy = policy_from(rows.get<std::string_view>(4)),
                                .others_policy = policy_from(rows.get<std::string_view>(5))};
        rows.read(host, snapshot.name, snapshot.user_agent, snapshot.contact);
        if (host.empty()) {
            snapshots = {std::move(snapshot)};
        } else if (snapshots) {
            snapshots->by_host.emplace(std::move(host), std::move(snapshot));
        }
    }
    return snapshots;
}

}  // namespace amble
