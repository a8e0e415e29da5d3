// The list of jobs, and the head of each one's view.

#include <fcntl.h>

#include "app/ui/calls.hpp"
#include "app/ui/files.hpp"
#include "app/ui/form.hpp"
#include "engine/control/client.hpp"
#include "engine/store/start_rows.hpp"
#include "jobs/watch/digest/history.hpp"

namespace amble::ui {
namespace {

constexpr Bytes end_of_output = kibibytes(8);

Json counts_from(sql::Query rows) {
    Json counts = Json::object();
    while (rows.next()) {
        counts[rows.get<std::string>(0)] = rows.get<std::uint64_t>(1);
    }
    return counts;
}

/// Of the latest visit that got as far as a digest.
Json visit_in(sql::Database& database) {
    sql::Query visit = database.query(
        "SELECT id, baseline FROM visits WHERE ended_at IS NOT NULL ORDER BY id DESC LIMIT 1");
    if (!visit.next()) {
        return nullptr;
    }
    const auto id = visit.get<std::int64_t>(0);
    return {
        {"number", id},
        {"baseline", visit.get<bool>(1)},
        {"problems", database.value<int>("SELECT count(*) FROM problems WHERE visit = ?", id)},
        {"changes", counts_from(database.query(
                        "SELECT kind, count(*) FROM changes WHERE visit = ? GROUP BY kind", id))}};
}

Json findings_in(sql::Database& database) {
    if (database.value<int>("SELECT count(*) FROM checks") == 0) {
        return nullptr;
    }
    return counts_from(
        database.query("SELECT severity, count(*) FROM findings WHERE state IN ('new', 'known') "
                       "GROUP BY severity"));
}

Json gravest_findings_in(sql::Database& database) {
    sql::Query rows = database.query(
        "SELECT title, fix, severity, count(DISTINCT url) FROM findings "
        "JOIN checks ON name = check_name WHERE state IN ('new', 'known') "
        "GROUP BY check_name, severity ORDER BY min(id) LIMIT 5");
    Json gravest = Json::array();
    while (rows.next()) {
        gravest.push_back({{"title", rows.get<std::string>(0)},
                           {"fix", rows.get<std::string>(1)},
                           {"severity", rows.get<std::string>(2)},
                           {"pages", rows.get<std::uint64_t>(3)}});
    }
    return gravest;
}

/// What the latest run printed last, if the app started it.
std::string last_words_in(Workspace& workspace) {
    const Path path = workspace.folder() / output_name;
    const Result<File> file = File::open(path, O_RDONLY | O_NOFOLLOW);
    const auto run_began = workspace.database().value<Time>("SELECT max(started_at) FROM runs");
    if (!file || std::chrono::file_clock::to_sys(last_write_time(path)) + 20ms < run_began) {
        return {};
    }
    const Bytes size{file_size(path)};
    return file->read_at(size - std::min(size, end_of_output), end_of_output);
}

Json summary_of(Workspace& workspace, control::Status status) {
    sql::Database& database = workspace.database();
    // Another command, such as `recheck`, may be the one that is running there.
    if (const std::string owner = workspace.job(); !owner.empty()) {
        status.job = owner;
    }
    if (!is_kind_of_job(status.job)) {
        throw Failure(cannot_do("its job never began", "start it again, or delete the folder"));
    }
    if (status.has_ended() && status.job == "crawl") {
        // The status counts only what the run's limits let through, and the next run may lift them.
        status.queued = database.value<std::uint64_t>("SELECT sum(queued) FROM sites");
    }
    const auto first =
        Start::parse(database.value<std::string>("SELECT url FROM starts ORDER BY rowid LIMIT 1"));
    return {
        {"name", workspace.folder().filename()},
        {"site", first ? std::string(first->url.authority()) : workspace.folder().stem().string()},
        {"starts", database.value<std::uint64_t>("SELECT count(*) FROM starts")},
        {"status", Json::parse(to_json(status))},
        {"failure", status.has_ended() ? process::error_in(last_words_in(workspace)) : ""},
        {"visit", visit_in(database)},
        {"findings", findings_in(database)}};
}

bool has_report(const Path& folder, std::string_view job) {
    return job == "crawl" || exists(folder / (job == "watch" ? changes_page_name : "report.html"));
}

}  // namespace

Json downloads_for(const Call& call, std::string_view job) {
    Json links = Json::array();
    for (const Download& download : downloads()) {
        if (download.job.empty() || download.job == job) {
            links.push_back(
                {{"label", download.label},
                 {"link", call.context.guard.link_to(download.path, call.text("job"))}});
        }
    }
    return links;
}

Json list_jobs(const Call& call) {
    const WorkspaceDirectory& directory = call.context.directory;
    Json jobs = Json::array();
    Json unreadable = Json::array();
    for (const std::string& name : directory.names()) {
        try {
            const Path folder = directory.workspace(name);
            const control::Status status = or_throw(control::read_status(folder));
            jobs.push_back(summary_of(*Workspace::open_to_read(folder), status));
        } catch (const Failure& failure) {
            unreadable.push_back({{"name", name}, {"error", failure.what()}});
        }
    }
    return {{"folder", directory.folder()}, {"jobs", jobs}, {"unreadable", unreadable}};
}

Json describe_job(const Call& call) {
    // The status first, so that the rest is at least as recent as an ending.
    const control::Status status = or_throw(control::read_status(call.folder()));
    const auto workspace = call.open();
    Json job = summary_of(*workspace, status);
    const std::string kind = job.at("status").at("job");
    job["report"] = has_report(workspace->folder(), kind)
                        ? call.context.guard.link_to(report_path, call.text("job"))
                        : "";
    job["downloads"] = downloads_for(call, kind);
    if (call.input.value("overview", false)) {
        const bool is_live = !status.has_ended() && status.state != control::State::waiting;
        job["activity"] = activity_of(*workspace, is_live);
        job["gravest"] = gravest_findings_in(workspace->database());
        job["output"] = status.has_ended() ? last_words_in(*workspace) : "";
    }
    return job;
}

}  // namespace amble::ui
