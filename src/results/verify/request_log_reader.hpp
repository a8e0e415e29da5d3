#pragma once

#include <memory>
#include <unordered_map>

#include "engine/store/log_reader.hpp"
#include "results/verify/robots_file.hpp"

namespace amble::verify {

using amble::host_in;
using amble::LoggedReading;
using amble::LoggedRequest;
using amble::LoggedRun;

/// A job's log, with what its readings of robots.txt said.
class RequestLogReader : public LogReader {
public:
    using LogReader::LogReader;
    explicit RequestLogReader(Workspace& workspace)
        : LogReader(workspace.database()), archives_(&workspace.archives()) {}

    /// What a reading that did not fail says to `token`. Null if the file is no longer archived.
    std::shared_ptr<const RobotsFile> rules_of(const LoggedReading& reading, std::string_view token,
                                               bool whole_name);

private:
    std::optional<std::string> text_of(const LoggedReading& reading);

    /// Null for a cluster.
    Archives* archives_ = nullptr;
    /// Many sites have the same file, and most days a site has yesterday's.
    std::unordered_map<std::uint64_t, std::weak_ptr<const RobotsFile>> parsed_;
};

}  // namespace amble::verify
