#pragma once

#include "cluster/read/snapshot.hpp"
#include "results/verify/findings.hpp"
#include "results/verify/request_log_reader.hpp"

namespace amble::cluster {

class ClusterLogReader : public verify::RequestLogReader {
public:
    /// With `sites`, it has only what was sent to those.
    ClusterLogReader(Snapshot& snapshot, std::optional<SiteKeys> sites)
        : RequestLogReader(snapshot.connection(), std::move(sites)) {}

    /// Fetches the requests that the findings name, in one pass over the log.
    void fetch_listed(const verify::Findings& findings) {
        std::vector<RequestId> ids;
        for (const verify::Breaches& breaches : findings.by_pledge) {
            for (const verify::Breach& breach : breaches.listed) {
                ids.insert(ids.end(), {breach.request, breach.earlier.value_or(breach.request)});
            }
        }
        prefetch(ids);
    }
};

}  // namespace amble::cluster
