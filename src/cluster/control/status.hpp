#pragma once

#include <map>

#include "cluster/pg/connection.hpp"
#include "cluster/schema/ids.hpp"
#include "engine/control/status.hpp"

// How a cluster's job stands. The connection comes from `open_existing`.
namespace amble::cluster {

/// Whether a worker's last report can still be relied on.
enum class Contact {
    in_touch,
    /// Its lease still runs, but it has stopped reporting.
    silent,
    /// Its lease ran out.
    lost,
};

/// A workspace, and the process that last ran in it.
struct WorkerStatus {
    WorkspaceId id;
    std::string machine;
    std::string version;
    Contact contact = Contact::in_touch;
    /// As it last reported, with its folder. `pages` are all that it has added to a crawl, and
    /// `sites` and `queued` are of the sites that it owns.
    control::Status status;
    /// Of those sites, the ones that have work.
    std::uint64_t sites_due = 0;
    /// Nothing unless it has a lease.
    std::optional<Duration> lease_left;

    /// One of `control::state_names`, or "silent" or "lost".
    std::string_view state_name() const;
    /// "machine:folder", fit to print.
    std::string name() const;
};

struct ClusterStatus {
    /// From `Address::name`.
    std::string name;
    /// It has no workspace and no process. What a job on one machine counts for a run is of the
    /// latest epoch.
    control::Status job;
    /// The pause holds for workers that start later too.
    bool is_paused = false;
    /// Those that run come first.
    std::vector<WorkerStatus> workers;
};

/// What takes a pass over all the sites to know.
struct SiteCounts {
    struct Count {
        std::uint64_t sites = 0;
        std::uint64_t due = 0;
        std::uint64_t left = 0;
        std::uint64_t queued = 0;
    };

    Count all;
    std::map<WorkerId, Count> by_owner;
};

/// For one that asks again and again. While workers run, it counts the sites of a big job only so
/// often that this takes a twentieth of the time.
class StatusReader {
public:
    ClusterStatus read(pg::Connection& connection);

private:
    Clock clock_;
    SiteCounts counts_;
    Time recount_at_;
    /// Says which batches and leases `counts_` has seen.
    std::string counts_stamp_;
};

inline ClusterStatus read_status(pg::Connection& connection) {
    return StatusReader().read(connection);
}

/// One line: the fields of a single job's status, and `cluster`, `paused` and `workers`.
std::string to_json(const ClusterStatus& status);
/// For a terminal.
std::string to_text(const ClusterStatus& status);

}  // namespace amble::cluster
