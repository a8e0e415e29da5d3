#pragma once

#include <deque>
#include <set>

#include "engine/gate/simulation.hpp"

namespace amble::test {

/// One user's jobs, each with a real gate and one site, sharing a virtual clock and a pace table.
class SeveralJobs {
public:
    struct Job final : PaceTable {
        Job(SeveralJobs& all, JobNumber own, const Policy& rules);

        std::span<PaceEntry> entries() override { return world.entries_; }
        void lock() override {}
        void unlock() override {}
        JobNumber this_job() const override { return number; }
        bool is_running(JobNumber job) const override {
            return !world.jobs_[job.value - 1].is_dead;
        }

        SeveralJobs& world;
        JobNumber number;
        Policy policy;
        Gate gate;
        SharedPace shared{*this};
        std::deque<Gate::Request> requests;
        /// A dead job does nothing more, as if killed. A frozen one also still seems to be running.
        bool is_dead = false;
        bool is_frozen = false;
    };

    /// Adds a job that wants "/" and then /1, /2 and so on. Its site is number 0.
    Job& add(const std::string& host, int pages, const Policy& policy = {});
    void at(Duration since_dawn, std::function<void()> event);
    /// `Seen::site` is the job's place in the order added.
    History run(const Server& server = [](const Url&) { return Answer(); });

    Time now() const { return now_; }

    ExclusionList exclusions;

private:
    void act(Job& job, const Gate::Decision& decision, const Server& server);
    void send(Job& job, Ticket ticket, const Server& server);
    static void submit(Job& job, const std::string& url, bool reads_robots);
    Time next_moment() const;

    std::deque<Job> jobs_;
    std::vector<PaceEntry> entries_ = std::vector<PaceEntry>(64);
    std::multimap<Time, std::function<void()>> events_;
    Time now_ = dawn;
    History history_;
};

}  // namespace amble::test
