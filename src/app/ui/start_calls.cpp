// From the form to a running job.

#include <fcntl.h>
#include <fmt/core.h>

#include "app/ui/submission.hpp"
#include "app/ui/user_unit.hpp"
#include "base/text.hpp"
#include "engine/control/client.hpp"
#include "engine/store/site_rows.hpp"
#include "engine/store/workspace_files.hpp"
#include "jobs/watch/visit_rows.hpp"

namespace amble::ui {
namespace {

constexpr Duration patience_for_start = 30s;

/// It also checks the form as the job will. A list's bad lines are among its warnings.
Json plan_of(const Submission& submission, const WorkspaceDirectory& directory) {
    const process::Output output = submission.run(directory, {"plan"}, "--json");
    Json plan = Json::parse(output.text());
    for (const char* notes : {"warnings", "advice"}) {
        for (Json& note : plan.at(notes)) {
            note["text"] = with_labels(note.at("text"), submission.form.job());
        }
    }
    for (const std::string_view line : split(output.err, "\n")) {
        if (const auto [mark, text] = split_once(line, ' '); mark == "warning:") {
            plan["warnings"].push_back({{"id", "input"}, {"text", text}});
        }
    }
    return plan;
}

std::string as_typed(const Submission& submission) {
    std::string line = "amble";
    for (const std::string& word :
         submission.form.words(settings_folder_for(submission.workspace))) {
        line += " " + for_shell(word);
    }
    return line;
}

/// A watch that is between visits takes new settings by starting again. Throws for any other job
/// that is running.
bool needs_restart(const Path& folder) {
    const auto status = control::read_status(folder);
    if (!status || status->has_ended()) {
        return false;
    }
    if (status->job != "watch" || status->state != control::State::waiting) {
        throw Failure(cannot_do(fmt::format("{} is running already", folder.filename().string()),
                                "stop it first, or give this job another folder"));
    }
    return true;
}

/// Whether it is a watch whose pages are all stored, so that its next visit is a later one.
bool has_baseline(const Path& folder) {
    if (!Workspace::exists_at(folder)) {
        return false;
    }
    const auto workspace = Workspace::open_to_read(folder);
    const SiteTotals totals = site_totals(workspace->database());
    return watch::latest_visit_totals(workspace->database()) && totals.pages > 0 &&
           totals.queued == 0;
}

bool has_begun(const Path& folder, const process::Child& job) {
    const auto status = control::read_status(folder);
    return status && status->pid == job.pid() && !Workspace::open_to_read(folder)->job().empty();
}

/// Returns once the job can be steered, or has ended. Throws if it never began.
void launch_job(const Submission& submission, const WorkspaceDirectory& directory) {
    const Path& folder = submission.workspace;
    const Path output_path = folder / workspace_file::output;
    const Path files = settings_folder_for(folder);
    const bool is_new = create_directory(folder);
    const File output =
        or_throw(File::open(output_path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW));
    std::vector<std::string> words = submission.form.words(files);
    words.emplace_back("--quiet");
    process::Child job(
        {.arguments = std::move(words), .folder = directory.folder(), .is_detached = true},
        output.descriptor(), output.descriptor());

    const Clock clock;
    const Time deadline = clock.now() + patience_for_start;
    std::optional<int> status;
    while (!status && !has_begun(folder, job) && clock.now() < deadline) {
        status = job.wait_for(30ms);
    }
    if (status && (*status == 2 || !Workspace::exists_at(folder))) {
        const Error error = process::error_of(*status, read_file(output_path).value_or(""));
        std::error_code kept;
        std::filesystem::remove(output_path, kept);
        if (is_new) {
            std::filesystem::remove(folder, kept);
            std::filesystem::remove_all(files, kept);
        }
        throw Failure(
            Error{error.kind, with_labels(error.message(), submission.form.job(), files)});
    }
}

}  // namespace

Json plan_job(const Call& call) {
    const Submission submission = Submission::of(call);
    Json plan = plan_of(submission, call.context.directory);
    plan.update(
        {{"restarts", needs_restart(submission.workspace)},
         {"exists", Workspace::exists_at(submission.workspace)},
         {"is_later_visit", submission.may_join.empty() && has_baseline(submission.workspace)},
         {"may_join", submission.may_join},
         {"command", as_typed(submission)}});
    return plan;
}

Json start_job(const Call& call) {
    const std::scoped_lock lock(call.context.starting);
    const Submission submission = Submission::of(call);
    const auto& [form, workspace, may_join] = submission;
    plan_of(submission, call.context.directory);
    if (needs_restart(workspace)) {
        or_throw(control::steer(workspace, {control::Order::Verb::stop}));
    }
    if (!Workspace::exists_at(workspace)) {
        // Of a job that was deleted by hand.
        remove_user_unit(workspace);
        remove_all(settings_folder_for(workspace));
    }
    form.write_files(settings_folder_for(workspace));
    call.context.practice_sites.serve_for(workspace);
    launch_job(submission, call.context.directory);
    call.context.practice_sites.note_job(workspace, form.sites.empty() ? "" : form.sites.front());
    if (has_user_unit(workspace)) {
        const bool is_daemon = form.flags.contains("daemon") && !form.flags.at("daemon").empty();
        (is_daemon ? write_user_unit : remove_user_unit)(workspace);
    }
    return {{"name", form.name}};
}

}  // namespace amble::ui
