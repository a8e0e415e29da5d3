#include "results/verify/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "formats/url/domain.hpp"
#include "results/verify/restriction_checker.hpp"
#include "results/verify/robots_checker.hpp"
#include "results/verify/site_pace_checker.hpp"

namespace amble::verify {
namespace {

/// A response's logged size also includes its headers, and the last chunk that passed the cap.
constexpr Bytes beyond_the_body = kibibytes(512);
/// Far more than the error in a worker's estimate of the database's clock.
constexpr Duration clock_error = 1min;

struct SiteState {
    SitePaceChecker pace;
    bool is_counted = false;
};

/// An origin, as one run knows it.
struct OriginState {
    /// The host's snapshot gives the bot's name for robots.txt, and the site's gives the pace.
    const PolicySnapshot* snapshot = nullptr;
    const PolicySnapshot* site_snapshot = nullptr;
    std::string_view site_name;
    SiteState* site = nullptr;

    RobotsChecker robots;
};

struct RunState {
    LoggedRun logged;
    RestrictionChecker* restrictions = nullptr;
    bool is_counted = false;
    StringMap<std::string> slower_tables;
    StringMap<OriginState> origins;
    MeanGapChecker mean_gap;

    /// When pacing by domain, the slowest `[site]` table of the domain or its subdomains applies.
    void find_slower_subdomains() {
        const auto& snapshots = logged.snapshots;
        if (!snapshots || snapshots->general.named_policy.unit == SiteUnit::host) {
            return;
        }
        for (const auto& [host, snapshot] : snapshots->by_host) {
            const std::string domain = registrable_domain(host);
            if (snapshot.named_policy.gap > snapshots->of(table_of(domain)).named_policy.gap) {
                slower_tables[domain] = host;
            }
        }
    }

    std::string_view table_of(std::string_view site) const {
        const auto slower = slower_tables.find(site);
        return slower == slower_tables.end() ? site : slower->second;
    }

    /// A worker that vanished without leaving may resume at any time, so its run is never over.
    bool is_over_before(const LoggedRun& next) const {
        const auto& worker = logged.worker;
        return !worker || (worker->left_at && *worker->left_at + clock_error < next.started_at);
    }
};

class Replay {
public:
    Replay(RequestLogReader& log_reader, const Terms& terms)
        : terms_(terms),
          log_reader_(log_reader),
          pruned_before_(log_reader.pruned_before()),
          site_count_(log_reader.site_count()),
          findings_{.most_listed = terms.most_listed} {}

    Findings run() {
        log_reader_.replay([this](const LoggedReading& reading) { take(reading); },
                           [this](const LoggedRequest& request) { take(request); });
        for (auto& [id, run] : runs_) {
            run.mean_gap.conclude(findings_);
        }
        return std::move(findings_);
    }

private:
    RestrictionChecker& restrictions_of(const LoggedRun& run) {
        const std::int64_t workspace = run.worker ? run.worker->workspace : 0;
        if (const auto known = restrictions_.find(workspace); known != restrictions_.end()) {
            return known->second;
        }
        std::vector<Restriction> all = log_reader_.restrictions(run);
        for (const Restriction& window : terms_.windows) {
            std::erase_if(all, [&window](const Restriction& old) {
                return old.kind == window.kind && (window.host.empty() || old.host == window.host);
            });
        }
        all.insert(all.end(), terms_.windows.begin(), terms_.windows.end());
        all.insert(all.end(), terms_.restrictions.begin(), terms_.restrictions.end());
        return restrictions_.try_emplace(workspace, all).first->second;
    }

    /// Null if the run recorded no policy.
    RunState* enter(RunId id) {
        const auto known = runs_.find(id);
        RunState& run = known == runs_.end() ? begin(log_reader_.run(id)) : known->second;
        return run.logged.snapshots ? &run : nullptr;
    }

    RunState& begin(LoggedRun logged) {
        for (auto old = runs_.begin(); old != runs_.end();) {
            if (old->second.is_over_before(logged)) {
                old->second.mean_gap.conclude(findings_);
                old = runs_.erase(old);
            } else {
                ++old;
            }
        }
        // The system's clock was set back, so nothing is known of the time between the runs.
        if (!logged.worker && logged.started_at < latest_end_) {
            addresses_.clear();
            for (auto& [name, site] : sites_) {
                site.pace = {};
            }
            latest_end_ = {};
        }
        RunState& run = runs_[logged.id];
        run.restrictions = &restrictions_of(logged);
        run.logged = std::move(logged);
        run.find_slower_subdomains();
        if (run.logged.snapshots && terms_.amend) {
            terms_.amend(*run.logged.snapshots);
        }
        return run;
    }

    OriginState& state_of(RunState& run, std::string_view origin) {
        const auto known = run.origins.find(origin);
        OriginState& state = known == run.origins.end() ? add_origin(run, origin) : known->second;
        state.site->pace.enter(run.logged.id, *state.site_snapshot);
        return state;
    }

    OriginState& add_origin(RunState& run, std::string_view origin) {
        const PerSite<PolicySnapshot>& snapshots = *run.logged.snapshots;
        const std::string_view host = host_in(origin);
        const bool is_by_host = snapshots.general.named_policy.unit == SiteUnit::host;
        auto& [name, site] = *sites_
                                  .try_emplace(is_by_host ? std::string(without_final_dot(host))
                                                          : registrable_domain(host))
                                  .first;
        return run.origins[std::string(origin)] = {&snapshots.of(host),
                                                   &snapshots.of(run.table_of(name)), name, &site};
    }

    bool is_judged(std::string_view host, Time time, std::string_view address = {}) const {
        const std::string& wanted = terms_.host;
        return time >= terms_.since &&
               (wanted.empty() || lies_within(host, wanted) || is_address(address, wanted));
    }

    void take(const LoggedReading& reading) {
        RunState* run = enter(reading.run);
        if (!run) {
            return;
        }
        OriginState& origin = state_of(*run, reading.origin);
        const PolicySnapshot& snapshot = *origin.site_snapshot;
        if (reading.has_failed()) {
            origin.robots.fail(reading);
        } else {
            origin.robots.take(reading, log_reader_.rules_of(reading, origin.snapshot->name,
                                                             whole_name(reading, snapshot)));
            findings_.robots_readings +=
                is_judged(host_in(reading.origin), reading.read_at) ? 1U : 0U;
        }
        if (!reading.has_failed() || snapshot.named_policy.go_on_without_robots) {
            origin.site->pace.set_crawl_delay(reading.origin, origin.robots.crawl_delay());
        }
    }

    /// How the bot's name was matched. If the run's two policies differ, the reading says which.
    static bool whole_name(const LoggedReading& reading, const PolicySnapshot& snapshot) {
        const bool named = snapshot.named_policy.name_match == robots::NameMatch::whole_value;
        const bool others = snapshot.others_policy.name_match == robots::NameMatch::whole_value;
        return named == others ? named : reading.whole_name;
    }

    void take(const LoggedRequest& request) {
        // Requests outside the filter still affect the pace that the others had to keep.
        Findings& findings =
            is_judged(request.host(), request.started_at, request.address) ? findings_ : ignored_;
        if (request.started_at < pruned_before_) {
            ++findings.pruned;
            return;
        }
        if (request.is_late()) {
            findings.add(BreachKind::lease, request.id, std::nullopt, [&] {
                return fmt::format("it began {} after the worker's lease had ended",
                                   exactly(request.started_at - *request.lease_end));
            });
        }
        RunState* run = enter(request.run);
        if (!run) {
            ++findings.without_policy;
            return;
        }
        OriginState& origin = state_of(*run, request.origin());
        const Policy& policy = request.named ? origin.site_snapshot->named_policy
                                             : origin.site_snapshot->others_policy;
        check_pace(request, *run, origin.site->pace, policy, findings);
        run->restrictions->check(request, origin.site_name, origin.site->pace.last_end(), findings);
        run->restrictions->check_hours(request, run->table_of(origin.site_name), findings);
        if (!request.reads_robots()) {
            origin.robots.check(request, policy, findings);
        }
        if (request.purpose == "page" && request.bytes > beyond_the_body &&
            request.bytes - beyond_the_body > policy.max_body) {
            findings.add(BreachKind::body_cap, request.id, std::nullopt, [&] {
                return fmt::format("the cap was {}", format_bytes(policy.max_body));
            });
        }
        latest_end_ = std::max(latest_end_, request.ended_at);
        if (&findings == &findings_) {
            count(request, *run, *origin.site);
        }
    }

    void check_pace(const LoggedRequest& request, RunState& run, SitePaceChecker& site,
                    const Policy& policy, Findings& findings) {
        const std::uint64_t breaches = findings.breach_count();
        const Duration site_gap = site.check(request, policy, findings);
        if (site.last_end() && &findings == &findings_) {
            run.mean_gap.add(request, policy, *site.last_end());
        }
        if (!request.address.empty()) {
            const std::int64_t earned = 1 + (site_count_ / std::max(policy.domains_a_lane, 1));
            const auto most_lanes =
                static_cast<int>(std::min<std::int64_t>(policy.most_lanes, earned));
            // A request that already broke its site's pace is not reported again for its address.
            addresses_[request.address].check(
                request, policy, site_gap, most_lanes,
                findings.breach_count() > breaches ? ignored_ : findings);
        }
    }

    void count(const LoggedRequest& request, RunState& run, SiteState& site) {
        ++findings_.requests;
        findings_.bytes += request.bytes;
        findings_.sites += std::exchange(site.is_counted, true) ? 0U : 1U;
        findings_.runs += std::exchange(run.is_counted, true) ? 0U : 1U;
        findings_.slow_downs += request.was_told_to_slow_down() ? 1U : 0U;
        findings_.first_at = findings_.first_at.value_or(request.started_at);
        findings_.last_at = request.started_at;
    }

    const Terms& terms_;
    RequestLogReader& log_reader_;
    Time pruned_before_;
    std::int64_t site_count_;
    Findings findings_;
    Findings ignored_;

    /// By workspace.
    std::map<std::int64_t, RestrictionChecker> restrictions_;
    /// The runs that may still send requests.
    std::map<RunId, RunState> runs_;
    Time latest_end_;
    StringMap<SiteState> sites_;
    StringMap<AddressPaceChecker> addresses_;
};

}  // namespace

Findings replay(RequestLogReader& log_reader, const Terms& terms) {
    return Replay(log_reader, terms).run();
}

}  // namespace amble::verify
