#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "engine/loop/engine.hpp"
#include "engine/loop/simulation/simulated_network.hpp"
#include "engine/loop/simulation/virtual_clock.hpp"
#include "support/files.hpp"

namespace amble::test {

/// The real engine, store and archives, with a job that wants a list of pages.
class SimulatedRun final : Job, Observer {
public:
    using Flags = std::map<std::string, std::string>;

    SimulatedRun();

    /// "s7.test", at an address of its own unless it is given others.
    std::string add_site(int pages, std::vector<IpAddress> addresses = {});
    static IpAddress address(int number);
    void at(Duration time, std::function<void()> event) {
        internet.events.emplace(time, std::move(event));
    }
    /// Adds a request that is not for one of the job's own sites.
    void embed(const std::string& url);

    /// Pages that an earlier run left undone are asked for again. Throws as `Engine::run` does.
    RunTotals run(const Flags& flags = {});

    Workspace& workspace() { return *workspace_; }
    /// How many pages ended so: "status 200", an error, or a refusal.
    std::map<std::string, int> results() const;
    bool was_waiting_for(std::string_view words) const;

    Internet internet;
    std::vector<std::string> warnings;

private:
    class Fetch;

    void refill(SiteId site) override;
    void count(Progress& /*progress*/) const override {}
    void progress(const Progress& progress) override { waits_.insert(progress.waiting_for); }
    void warn(std::string_view message) override { warnings.emplace_back(message); }

    VirtualClock clock_;
    TempDir folder_;
    std::unique_ptr<Workspace> workspace_ = Workspace::open_for_job(folder_.path() / "w", "crawl");
    Engine* engine_ = nullptr;
    std::vector<Start> starts_;
    std::vector<Request> requests_;
    std::map<SiteId, std::deque<Request>> queues_;
    /// By URL.
    std::map<std::string, std::string> results_;
    std::set<std::string> waits_;
};

}  // namespace amble::test
