#pragma once

#include <atomic>
#include <deque>
#include <expected>
#include <memory>
#include <unordered_map>

#include "engine/loop/bandwidth.hpp"
#include "engine/loop/cookie_keeper.hpp"
#include "engine/loop/coordinator.hpp"
#include "engine/loop/disk_watch.hpp"
#include "engine/loop/intermediate_fetcher.hpp"
#include "engine/loop/job_environment.hpp"
#include "engine/loop/log.hpp"
#include "engine/loop/outage_watch.hpp"
#include "engine/loop/robots_reader.hpp"
#include "engine/loop/run_control.hpp"
#include "engine/loop/run_totals.hpp"
#include "engine/loop/sites.hpp"
#include "engine/loop/thread_pool.hpp"
#include "engine/loop/transport.hpp"
#include "engine/store/workspace.hpp"

namespace amble {

/// Carries a job's tasks through the gate, and commits what comes of them. It owns the only
/// fetcher, and starts a request nowhere but on the gate's `Send`.
class Engine final : public JobEnvironment {
public:
    /// The arguments must outlive it. A failed write throws `Failure`, here or in `run`.
    /// The job is steered from `channel`, if there is one.
    Engine(const Settings& settings, Coordinator& coordinator, Observer& observer,
           control::ControlChannel* channel = nullptr, const Surroundings& surroundings = {});
    /// With a `LocalCoordinator` of its own.
    Engine(const Settings& settings, Workspace& workspace, Observer& observer,
           control::ControlChannel* channel = nullptr, const Surroundings& surroundings = {});
    ~Engine() override;

    /// Until the job has nothing left, the time is up, or `interrupt` is set. Call it once.
    /// Throws `Offline` if the time, or `--max-wait`, ran out while it waited for the network.
    RunTotals run(Job& job, const std::atomic<bool>& interrupt);

    // For a cluster's worker.

    /// Whether a refill is yet to come, or the gate has a request for the site.
    bool is_wanted(SiteId site) const { return gate_.has_work(site); }
    /// Refuses, as `handed_over`, what waits to be sent for the sake of these sites.
    void withdraw(const std::function<bool(SiteId)>& is_leaving);

    const Settings& settings() const override { return settings_; }
    Workspace& workspace() override { return workspace_; }
    Sites& sites() override { return sites_; }
    Log& log() override { return log_; }

    void want(SiteId site) override { gate_.want(site); }
    void submit(std::unique_ptr<Task> task) override { launch(std::move(task), false); }
    void set_subrequests(SubrequestQueue* queue) override { subrequests_ = queue; }
    const Pace& pace(SiteId site) const override { return gate_.pace(site); }
    bool has_left(SiteId site) const override { return gate_.has_left(site); }
    Duration time_held() const override { return run_control_.time_held(); }
    void locate(const Start& start, Located callback) override;
    void read_robots(const Url& url, RobotsReader::Callback callback) override {
        robots_.read(url.origin(), false, std::move(callback));
    }
    void try_origin(const Url& url, RobotsReader::Callback callback) override {
        robots_.read(url.origin(), true, std::move(callback));
    }
    void replace_robots(std::string host, std::string text) override {
        robots_.replace(std::move(host), std::move(text));
    }
    const robots::Rules* rules_for(const Url& url) const override {
        return gate_.robots_for(url.origin());
    }
    const RobotsReading* robots_reading(const Url& url) const override {
        return robots_.latest(url.origin());
    }

    Coordinator& coordinator() override { return coordinator_; }
    EventLoop& loop() override { return loop_; }
    ThreadPool& thread_pool() override { return thread_pool_; }
    const std::vector<std::string>& login_warnings() const override { return cookies_.warnings(); }
    void commit() override { commit(false); }
    void set_round(std::int64_t round) override { round_ = round; }

private:
    friend class RobotsReader;

    Engine(const Settings& settings, std::unique_ptr<Coordinator> coordinator, Observer& observer,
           control::ControlChannel* channel, const Surroundings& surroundings);

    // The run: engine.cpp.
    bool may_go_on(Time deadline) const;
    void take_news();
    Time lease_end() const;
    bool is_idle() const;
    bool is_rendering() const { return subrequests_ && subrequests_->is_busy(); }
    void commit(bool is_last);
    void act_on_decisions();
    Time room_at() const;
    bool has_room() const { return room_at() <= loop_.now(); }
    Ending early_ending(bool is_interrupted) const;
    bool is_done() const;
    void turn(Time deadline);
    void wind_down();
    void end_run();
    void report_progress();
    std::optional<SiteId> soonest_site() const;
    void act(const Gate::Refill& refill);
    void act(const Gate::ReadRobots& read);
    void act(const Gate::Leave& leave);
    void take_rules(SiteId site, const std::string& origin, robots::Rules rules);
    void try_candidate(std::vector<Url> candidates, Located callback);

    // From a request's name to the gate: engine_addresses.cpp.
    void find_address(Flight& flight);
    void pause_refills(SiteId site);
    void resume_refills(SiteId site);
    std::expected<std::optional<IpAddress>, Refusal> choose_address(Flight& flight,
                                                                    const Lookup& lookup) const;
    void queue_at_gate(Flight& flight, const Lookup& lookup, bool is_resolver_down);
    void give_up_address(Flight& flight);

    // Failures that are not the site's: engine_excuses.cpp.
    void judge(Flight& flight);
    void take_verdict(Ticket ticket, bool is_ours);
    void excuse(Flight& flight);
    void watch_outage();
    Error why_offline() const;

    // The life of one request: engine_flights.cpp.
    void launch(std::unique_ptr<Task> task, bool reads_robots);
    void act(const Gate::Send& send);
    void act(const Gate::Refuse& refuse);
    void begin_notes(Flight& flight, bool has_credentials) const;
    void land(Flight& flight);
    void process(Flight& flight);
    void complete(Flight& flight);
    void go_on(Flight& flight);
    void keep(Flight& flight, const Outcome& outcome);
    Refusal exclusion_of(const Flight& flight) const;
    void deliver_refusal();
    void warn_if_anonymous(const Flight& flight);

    /// A site's requests that are on their way to the gate. It is refilled only after them.
    struct Resolving {
        int lookups = 0;
        bool owes_refill = false;
    };

    const Settings& settings_;
    std::unique_ptr<Coordinator> own_coordinator_;
    Coordinator& coordinator_;
    Workspace& workspace_;
    Observer& observer_;
    EventLoop loop_;
    Time started_at_;
    Log log_;
    RequestLog requests_;
    Gate gate_;
    Sites sites_;
    RunControl run_control_;
    RobotsReader robots_;
    CookieKeeper cookies_;
    Bandwidth bandwidth_;
    /// A robots.txt is small, so how many of those the line carries says nothing of pages.
    CongestionWindow robots_window_;
    CongestionWindow window_;
    DiskWatch disk_;
    Job* job_ = nullptr;
    SubrequestQueue* subrequests_ = nullptr;

    std::unordered_map<Ticket, std::unique_ptr<Flight>> flights_;
    std::unordered_map<SiteId, Resolving> resolving_;
    std::unordered_map<SiteId, std::string> last_words_;
    std::deque<std::pair<Ticket, Refusal>> refusals_;
    Ticket last_ticket_;
    /// The request to a witness: see `OutageWatch::take_witness`.
    std::optional<Ticket> probe_;
    /// Sent, and not yet complete.
    std::size_t open_ = 0;
    RunTotals totals_;
    Time commit_at_;
    Time report_at_;
    std::int64_t rows_committed_ = 0;
    std::int64_t round_ = 0;
    bool has_warned_anonymous_ = false;

    // Last, so that they stop before the flights that they point to are destroyed.
    std::unique_ptr<Transport> transport_;
    CheckedResolver resolver_;
    OutageWatch outages_;
    IntermediateFetcher intermediates_;
    ThreadPool thread_pool_;
};

}  // namespace amble
