#include "verify/verify.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "url/domain.hpp"
#include "verify/orders.hpp"
#include "verify/rules_in_force.hpp"
#include "verify/shared_pace.hpp"
#include "verify/site_record.hpp"

namespace amble::verify {
namespace {

/// What is logged of a response also counts its headers, and the last piece that passed the cap.
constexpr Bytes beyond_the_body = kibibytes(512);

struct SiteState {
    SiteRecord record;
    bool is_counted = false;
};

/// An origin in the run that is being replayed.
struct OriginState {
    /// The host's gives the name that robots.txt is read for, and the site's gives the pace.
    const Promise* promise = nullptr;
    const Promise* site_promise = nullptr;
    std::string_view site_name;
    SiteState* site = nullptr;

    RulesInForce robots;
};

class Replay {
public:
    Replay(Workspace& workspace, const Terms& terms)
        : terms_(terms),
          logbook_(workspace),
          orders_(all_restraints(workspace, terms)),
          pruned_before_(workspace.fact<Time>("pruned_before")),
          site_count_(workspace.database().value<std::int64_t>("SELECT count(*) FROM sites")),
          findings_{.most_listed = terms.most_listed} {}

    Findings run() {
        logbook_.replay([this](const LoggedReading& reading) { take(reading); },
                        [this](const LoggedRequest& request) { take(request); });
        mean_gap_.conclude(findings_);
        return std::move(findings_);
    }

private:
    static std::vector<Restraint> all_restraints(Workspace& workspace, const Terms& terms) {
        std::vector<Restraint> all = load_restraints(workspace.database());
        for (const Restraint& window : terms.windows) {
            std::erase_if(all, [&window](const Restraint& old) {
                return old.kind == window.kind && (window.host.empty() || old.host == window.host);
            });
        }
        all.insert(all.end(), terms.windows.begin(), terms.windows.end());
        all.insert(all.end(), terms.restraints.begin(), terms.restraints.end());
        return all;
    }

    /// False if the run recorded no promise.
    bool enter(RunId id) {
        if (run_.id == id) {
            return run_.promises.has_value();
        }
        mean_gap_.conclude(findings_);
        origins_.clear();
        run_ = logbook_.run(id);
        is_run_counted_ = false;
        find_slower_subdomains();
        if (run_.promises && terms_.amend) {
            terms_.amend(*run_.promises);
        }
        // The system's clock was set back, so nothing is known of the time between the runs.
        if (run_.started_at < latest_end_) {
            addresses_.clear();
            for (auto& [name, site] : sites_) {
                site.record = {};
            }
            latest_end_ = {};
        }
        return run_.promises.has_value();
    }

    /// A domain that is one site goes by the slowest table that it or a subdomain has.
    void find_slower_subdomains() {
        slower_tables_.clear();
        if (!run_.promises || run_.promises->general.named_policy.unit == SiteUnit::host) {
            return;
        }
        for (const auto& [host, promise] : run_.promises->by_host) {
            const std::string domain = registrable_domain(host);
            if (promise.named_policy.gap > run_.promises->of(table_of(domain)).named_policy.gap) {
                slower_tables_[domain] = host;
            }
        }
    }

    std::string_view table_of(std::string_view site) const {
        const auto slower = slower_tables_.find(site);
        return slower == slower_tables_.end() ? site : slower->second;
    }

    OriginState& state_of(std::string_view origin) {
        if (const auto known = origins_.find(origin); known != origins_.end()) {
            return known->second;
        }
        const PerSite<Promise>& promises = *run_.promises;
        const std::string_view host = host_in(origin);
        const bool is_by_host = promises.general.named_policy.unit == SiteUnit::host;
        auto& [name, site] = *sites_
                                  .try_emplace(is_by_host ? std::string(without_final_dot(host))
                                                          : registrable_domain(host))
                                  .first;
        const Promise& site_promise = promises.of(table_of(name));
        site.record.enter(run_.id, site_promise);
        return origins_[std::string(origin)] = {&promises.of(host), &site_promise, name, &site};
    }

    bool is_judged(std::string_view host, Time time, std::string_view address = {}) const {
        const std::string& wanted = terms_.host;
        return time >= terms_.since &&
               (wanted.empty() || lies_within(host, wanted) || is_address(address, wanted));
    }

    void take(const LoggedReading& reading) {
        if (!enter(reading.run)) {
            return;
        }
        OriginState& origin = state_of(reading.origin);
        const Promise& promise = *origin.site_promise;
        if (reading.has_failed()) {
            origin.robots.fail(reading);
        } else {
            origin.robots.take(reading, logbook_.rules_of(reading, origin.promise->name,
                                                          whole_name(reading, promise)));
            findings_.robots_readings +=
                is_judged(host_in(reading.origin), reading.read_at) ? 1U : 0U;
        }
        if (!reading.has_failed() || promise.named_policy.go_on_without_robots) {
            origin.site->record.set_crawl_delay(reading.origin, origin.robots.crawl_delay());
        }
    }

    /// The reading says how the job matched its name, which counts if that was one of its promises.
    static bool whole_name(const LoggedReading& reading, const Promise& promise) {
        const bool named = promise.named_policy.name_match == robots::NameMatch::whole_value;
        const bool others = promise.others_policy.name_match == robots::NameMatch::whole_value;
        return named == others ? named : reading.whole_name;
    }

    void take(const LoggedRequest& request) {
        // What is not judged still sets the pace for what is.
        Findings& findings =
            is_judged(request.host(), request.started_at, request.address) ? findings_ : ignored_;
        if (request.started_at < pruned_before_) {
            ++findings.pruned;
            return;
        }
        if (!enter(request.run)) {
            ++findings.without_policy;
            return;
        }
        OriginState& origin = state_of(request.origin());
        const Policy& policy =
            request.named ? origin.site_promise->named_policy : origin.site_promise->others_policy;
        check_pace(request, origin.site->record, policy, findings);
        orders_.check(request, origin.site_name, origin.site->record.last_end(), findings);
        orders_.check_hours(request, table_of(origin.site_name), findings);
        if (!request.reads_robots()) {
            origin.robots.check(request, policy, findings);
        }
        if (request.purpose == "page" && request.bytes > beyond_the_body &&
            request.bytes - beyond_the_body > policy.max_body) {
            findings.add(Pledge::body_cap, request.id, std::nullopt, [&] {
                return fmt::format("the cap was {}", format_bytes(policy.max_body));
            });
        }
        latest_end_ = std::max(latest_end_, request.ended_at);
        if (&findings == &findings_) {
            count(request, *origin.site);
        }
    }

    void check_pace(const LoggedRequest& request, SiteRecord& site, const Policy& policy,
                    Findings& findings) {
        const std::uint64_t breaches = findings.breach_count();
        const Duration site_gap = site.check(request, policy, findings);
        if (site.last_end() && &findings == &findings_) {
            mean_gap_.add(request, policy, *site.last_end());
        }
        if (!request.address.empty()) {
            const std::int64_t earned = 1 + (site_count_ / std::max(policy.domains_a_lane, 1));
            const auto most_lanes =
                static_cast<int>(std::min<std::int64_t>(policy.most_lanes, earned));
            // One that was too soon for its site need not be listed for its address too.
            addresses_[request.address].check(
                request, policy, site_gap, most_lanes,
                findings.breach_count() > breaches ? ignored_ : findings);
        }
    }

    void count(const LoggedRequest& request, SiteState& site) {
        ++findings_.requests;
        findings_.bytes += request.bytes;
        findings_.sites += std::exchange(site.is_counted, true) ? 0U : 1U;
        findings_.runs += std::exchange(is_run_counted_, true) ? 0U : 1U;
        findings_.slow_downs += request.was_told_to_slow_down() ? 1U : 0U;
        findings_.first_at = findings_.first_at.value_or(request.started_at);
        findings_.last_at = request.started_at;
    }

    const Terms& terms_;
    Logbook logbook_;
    Orders orders_;
    Time pruned_before_;
    std::int64_t site_count_;
    Findings findings_;
    Findings ignored_;

    LoggedRun run_{.id = {-1}};
    bool is_run_counted_ = false;
    StringMap<std::string> slower_tables_;
    Time latest_end_;
    StringMap<SiteState> sites_;
    StringMap<OriginState> origins_;
    StringMap<AddressRecord> addresses_;
    MeanGap mean_gap_;
};

}  // namespace

Findings replay(Workspace& workspace, const Terms& terms) {
    return Replay(workspace, terms).run();
}

}  // namespace amble::verify
