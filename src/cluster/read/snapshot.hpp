#pragma once

#include "cluster/schema/job.hpp"

namespace amble::cluster {

/// One steady view of a cluster's job, even while its workers run. Methods throw `Failure`.
class Snapshot {
public:
    explicit Snapshot(const pg::Address& address);

    pg::Connection& connection() { return connection_; }
    const JobRow& job() const { return job_; }

private:
    pg::Connection connection_;
    JobRow job_;
};

}  // namespace amble::cluster
