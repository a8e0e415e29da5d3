#pragma once

#include <map>

#include "cluster/read/snapshot.hpp"
#include "results/verify/findings.hpp"
#include "results/verify/request_log_reader.hpp"

namespace amble::cluster {

/// The requests of all workers, as one log. A run is a worker, and goes by its number.
class ClusterLogReader final : public verify::RequestLogReader {
public:
    /// With `sites`, it has only what was sent to those.
    explicit ClusterLogReader(Snapshot& snapshot, std::optional<std::vector<SiteKey>> sites = {});

    void replay(const ReadingVisitor& on_reading, const RequestVisitor& on_request) override;
    void each_request_with(std::string_view text, const RequestVisitor& visit) override;
    /// Only for those that `fetch_listed` has fetched.
    verify::LoggedRequest request(RequestId id) override;
    std::vector<verify::LoggedReading> readings_of(std::string_view origin) override;
    verify::LoggedRun run(RunId id) override;
    verify::LoggedRun run_at(Time time) override;
    std::vector<Restriction> restrictions(const verify::LoggedRun& run) override;
    std::int64_t site_count() override;
    Time pruned_before() override;

    /// Fetches the requests that the findings name, in one pass over the log.
    void fetch_listed(const verify::Findings& findings);

private:
    struct Worker {
        verify::LoggedRun run;
        WorkerId id;
        Time lease_end;
    };

    std::optional<warc::StoredResponse> response_of(const verify::LoggedReading& reading) override;
    void load_workers();
    void load_policy_snapshots();
    void load_restrictions();
    void load_orders();
    void read_request(const pg::Rows& row, verify::LoggedRequest& request) const;

    pg::Connection& connection_;
    bool is_whole_;
    std::vector<SiteKey> sites_;
    std::map<RunId, Worker> workers_;
    /// By workspace.
    std::map<std::int64_t, std::vector<Restriction>> restrictions_;
    /// The cluster's, from when every worker must have heard of them.
    std::vector<Restriction> orders_;
    std::map<RequestId, verify::LoggedRequest> listed_;
};

}  // namespace amble::cluster
