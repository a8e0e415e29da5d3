#pragma once

#include "results/verify/request_log_reader.hpp"

namespace amble::verify {

class WorkspaceLogReader final : public RequestLogReader {
public:
    explicit WorkspaceLogReader(Workspace& workspace) : workspace_(workspace) {}

    void replay(const ReadingVisitor& on_reading, const RequestVisitor& on_request) override;
    void each_request_with(std::string_view text, const RequestVisitor& visit) override;
    LoggedRequest request(RequestId id) override;
    std::vector<LoggedReading> readings_of(std::string_view origin) override;
    LoggedRun run(RunId id) override;
    LoggedRun run_at(Time time) override;
    std::vector<Restriction> restrictions(const LoggedRun& run) override;
    std::int64_t site_count() override;
    Time pruned_before() override;

private:
    std::optional<warc::StoredResponse> response_of(const LoggedReading& reading) override;

    Workspace& workspace_;
};

}  // namespace amble::verify
