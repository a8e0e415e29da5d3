#pragma once

#include <gmock/gmock.h>

#include "cluster/worker/faults/web.hpp"
#include "support/amble.hpp"
#include "support/postgres/postgres.hpp"

namespace amble::test {

using testing::HasSubstr;

/// A worker as if on a machine of its own: it shares no file with another.
struct Machine {
    Amble files;
    /// What its command line begins with.
    Arguments launcher;
    std::unique_ptr<Process> process;
};

/// Real workers on a real database, judged by what the servers saw.
class Fleet : public testing::Test {
protected:
    /// Starts `amble crawl` with `job`, on a new machine or on one that has run before.
    Machine& start(const Arguments& more = {}) { return start(machines.emplace_back(), more); }
    Machine& start(Machine& machine, const Arguments& more = {}) const;
    /// Waits for the worker, which must end so.
    static Finished finish(Machine& machine, int status = 0);
    /// All that still run must end with 0.
    void finish_all();

    /// Starts workers, and lets the web answer once they have all joined.
    void start_together(Web& web, int workers, const Arguments& more = {});
    void wait_for(const std::string& sql_condition) const;
    static void wait_for_pages(const Web& web, std::size_t count);

    /// The database has every page, and each row points to that page's record in some archive.
    void expect_all_kept(const Web& web) const;
    /// By the servers' logs, and by `amble verify`.
    void expect_polite(const Web& web) const;

    Postgres postgres;
    std::string database = postgres.url();
    Arguments job;
    Duration gap = 100ms;
    Duration lease = 3s;
    std::deque<Machine> machines;
};

}  // namespace amble::test
