#include "engine/control/saved_status.hpp"

namespace amble::control {

void save_status(Workspace& workspace, const Status& status) {
    // A command such as `recheck` uses another job's workspace, and must not replace its status.
    if (status.job != workspace.job()) {
        return;
    }
    Status saved = status;
    saved.workspace.clear();  // A workspace may be moved, or passed on.
    workspace.set_fact("status", to_json(saved));
}

Status load_status(Workspace& workspace) {
    Status status = status_from_json(workspace.fact<std::string>("status")).value_or(Status());
    if (!status.has_ended()) {
        status.set_inactive(State::stopped, "it was killed, or met an error");
    }
    status.job = workspace.job();
    status.workspace = workspace.folder();
    measure_disk(workspace, status);
    return status;
}

void save_failure(Workspace& workspace, const std::string& why) {
    if (!why.empty()) {
        Status status = load_status(workspace);
        status.failure = why;
        save_status(workspace, status);
        workspace.commit();
    }
}

void measure_disk(Workspace& workspace, Status& status) {
    sql::Database& database = workspace.database();
    status.disk_used =
        workspace.archives().total_size() + (database.value<Bytes>("PRAGMA page_size") *
                                             database.value<std::uint64_t>("PRAGMA page_count"));
    std::error_code unknown;
    const auto space = std::filesystem::space(workspace.folder(), unknown);
    status.disk_free = {unknown ? 0 : space.available};
}

}  // namespace amble::control
