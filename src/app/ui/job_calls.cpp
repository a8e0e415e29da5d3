// The list of jobs, and the head of each one's view.

#include <fcntl.h>

#include "app/ui/calls.hpp"
#include "app/ui/fields.hpp"
#include "app/ui/files.hpp"
#include "app/ui/saved_settings.hpp"
#include "base/text.hpp"
#include "engine/store/audit_rows.hpp"
#include "engine/store/request_log.hpp"
#include "engine/store/start_rows.hpp"
#include "engine/store/workspace_files.hpp"
#include "jobs/job_status.hpp"
#include "jobs/watch/digest/wording.hpp"
#include "jobs/watch/visit_rows.hpp"

namespace amble::ui {
namespace {

constexpr Bytes end_of_output = kibibytes(8);

Json findings_in(Workspace& workspace) {
    if (load_checks(workspace.database()).empty()) {
        return nullptr;
    }
    std::map<std::string, std::uint64_t> issues;
    std::uint64_t cases = 0;
    for (const IssueRow& issue : load_issues(workspace.database())) {
        ++issues[issue.severity];
        cases += issue.cases;
    }
    return {{"issues", issues},
            {"cases", cases},
            {"grade", workspace.fact<std::string>("audit_grade")},
            {"verdict", workspace.fact<std::string>("audit_verdict")}};
}

Json gravest_findings_in(sql::Database& database) {
    constexpr std::size_t most_shown = 5;
    Json gravest = Json::array();
    for (const IssueRow& issue : load_issues(database)) {
        if (issue.priority && gravest.size() < most_shown) {
            gravest.push_back({{"title", issue.title},
                               {"fix", issue.fix},
                               {"severity", issue.severity},
                               {"cases", issue.cases},
                               {"urls", issue.urls}});
        }
    }
    return gravest;
}

/// What the latest run printed last, if the app started it.
std::string last_words_in(Workspace& workspace) {
    const Path path = workspace.folder() / workspace_file::output;
    const Result<File> file = File::open(path, O_RDONLY | O_NOFOLLOW);
    const auto run_began = latest_run(workspace.database()).started_at;
    if (!file || std::chrono::file_clock::to_sys(last_write_time(path)) + 20ms < run_began) {
        return {};
    }
    const Bytes size{file_size(path)};
    return file->read_at(size - std::min(size, end_of_output), end_of_output);
}

Json summary_of(const JobStatus& read) {
    Workspace& workspace = *read.workspace;
    control::Status status = read.status;
    sql::Database& database = workspace.database();
    // Another command, such as `recheck`, may be the one that is running there.
    if (const std::string owner = workspace.job(); !owner.empty()) {
        status.job = owner;
    }
    const JobType* job = find_job_type(status.job);
    if (!job) {
        throw Failure(cannot_do("its job never began", "start it again, or delete the folder"));
    }
    std::string failure = printable(status.failure.value_or(""));
    if (failure.empty() && status.has_ended() && !read.was_excluded) {
        // A run that could not write, or never began, had no way to save its error.
        failure = process::error_in(last_words_in(workspace));
    }
    status.reason = with_labels(status.reason, *job);
    Json summary = starts_in(database, workspace.folder().stem());
    summary.update(
        {{"name", workspace.folder().filename()},
         {"status", Json::parse(to_json(status))},
         {"title", title_in(workspace.folder())},
         {"failure", with_labels(failure, *job, settings_folder_for(workspace.folder()))},
         {"visit", visit_in(database)},
         {"findings", findings_in(workspace)}});
    return summary;
}

bool has_report(const Path& folder, const JobReport& report) {
    return report.render || (!report.file.empty() && exists(folder / report.file));
}

}  // namespace

Json starts_in(sql::Connection& database, const std::string& fallback) {
    const std::vector<Start> first = load_starts(database, 1);
    return {{"site", first.empty() ? fallback : std::string(first.front().url.authority())},
            {"starts", count_starts(database)}};
}

Json visit_in(sql::Connection& database) {
    const auto totals = watch::latest_visit_totals(database);
    if (!totals) {
        return nullptr;
    }
    const JobType& job = job_of_kind("watch");
    Json problems = Json::array();
    for (const WatchProblem& problem : totals->first_problems) {
        problems.push_back(
            {{"site", printable(problem.site)},
             {"words", with_labels(wording::problem(problem), job)},
             {"detail", with_labels(wording::line(problem.detail, 500), job)},
             {"example", problem.examples.empty() ? "" : printable(problem.examples.front())}});
    }
    return {{"number", totals->visit.value},
            {"baseline", totals->baseline},
            {"problems", totals->problems},
            {"first_problems", problems},
            {"changes", totals->changes}};
}

Json downloads_for(const Call& call, std::string_view job) {
    Json links = Json::array();
    for (const Download& download : downloads()) {
        const bool is_at_hand = !call.context.cluster || !download.needs_workspace;
        if (const JobType* type = find_job_type(job);
            type && is_at_hand && download.is_for(*type)) {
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
            jobs.push_back(summary_of(read_job_status(directory.workspace(name))));
        } catch (const Failure& failure) {
            unreadable.push_back({{"name", name}, {"error", failure.what()}});
        }
    }
    return {{"folder", directory.folder()}, {"jobs", jobs}, {"unreadable", unreadable}};
}

Json describe_job(const Call& call) {
    const JobStatus read = read_job_status(call.folder());
    const auto& [status, workspace, was_excluded] = read;
    Json job = summary_of(read);
    const std::string kind = job.at("status").at("job");
    job["report"] = has_report(workspace->folder(), find_job_type(kind)->report)
                        ? call.context.guard.link_to(report_path, call.text("job"))
                        : "";
    job["downloads"] = downloads_for(call, kind);
    if (call.input.value("overview", false)) {
        const bool is_live = !status.has_ended() && status.state != control::State::waiting;
        job["activity"] = activity_of(workspace->database(), {},
                                      is_live ? std::optional(wall_time()) : std::nullopt);
        job["gravest"] = gravest_findings_in(workspace->database());
        job["output"] = status.has_ended() ? last_words_in(*workspace) : "";
    }
    return job;
}

}  // namespace amble::ui
