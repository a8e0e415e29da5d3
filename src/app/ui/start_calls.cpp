// From the form to a running job.

#include <fcntl.h>
#include <fmt/core.h>

#include "app/ui/calls.hpp"
#include "app/ui/form.hpp"
#include "base/text.hpp"
#include "engine/control/client.hpp"
#include "engine/settings/common_options.hpp"

namespace amble::ui {
namespace {

constexpr Duration patience_for_start = 30s;

Form form_in(const Call& call) {
    Form form{.kind = call.text("kind"), .name = call.text("name")};
    call.input.at("sites").get_to(form.sites);
    call.input.at("flags").get_to(form.flags);
    if (!form.name.empty()) {
        form.compare_with_remembered(call.context.directory.place_for(form.name));
    }
    return form;
}

Json field_json(const JobType& job, const Option& option, const FormField& field) {
    Json choices = Json::array();
    for (const auto& [value, label] : field.choices) {
        choices.push_back(Json::array({value, label}));
    }
    if (&option == &option::profile) {
        for (const Profile& profile : job.profiles({})) {
            const std::string_view label = profile.label.empty() ? profile.name : profile.label;
            choices.push_back(Json::array({choices.empty() ? "" : profile.name, label}));
        }
    }
    std::string_view type = option.value_name == "EMAIL" ? "email" : "text";
    if (option.is_switch() || option.is(Option::repeatable)) {
        type = option.is_switch() ? "tick" : "lines";
    }
    return {{"flag", option.name},
            {"label", field.label},
            {"type", choices.empty() ? type : "menu"},
            {"hint", field.hint},
            {"example", field.example},
            {"choices", choices},
            {"is_rare", field.place > FormField::more}};
}

/// By job.
Json fields_json() {
    Json fields;
    for (const JobType* job : job_types()) {
        Json& list = fields[std::string(job->name)] = Json::array();
        for (const auto& [option, field] : offered_by(*job)) {
            list.push_back(field_json(*job, *option, field));
        }
    }
    return fields;
}

/// It also checks the form as the job will, and names the workspace.
Json plan_of(const Form& form, const WorkspaceDirectory& directory) {
    std::vector<std::string> words = form.words();
    words.insert(words.begin(), "plan");
    words.emplace_back("--json");
    const process::Output output = directory.run(std::move(words));
    output.require();
    return Json::parse(output.text());
}

std::string as_typed(const Form& form) {
    std::string line = "amble";
    for (const std::string& word : form.words()) {
        line += " " + for_shell(word);
    }
    return line;
}

void refuse_if_busy(const Path& folder) {
    if (const auto status = control::read_status(folder); status && !status->has_ended()) {
        throw Failure(cannot_do(fmt::format("{} is running already", folder.filename().string()),
                                "stop it first, or give this job another folder"));
    }
}

bool has_begun(const Path& folder, const process::Child& job) {
    const auto status = control::read_status(folder);
    return status && status->pid == job.pid() && !Workspace::open_to_read(folder)->job().empty();
}

/// Returns once the job can be steered, or has ended. Throws if it never began.
void launch_job(const Form& form, const WorkspaceDirectory& directory) {
    const Path folder = directory.place_for(form.name);
    const Path output_path = folder / output_name;
    const bool is_new = create_directory(folder);
    const File output =
        or_throw(File::open(output_path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW));
    std::vector<std::string> words = form.words();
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
        }
        throw Failure(error);
    }
}

}  // namespace

Json last_form(const Call& call) {
    if (call.text("job").empty()) {
        return {{"fields", fields_json()}};
    }
    const auto [form, left_out] = last_run_in(*call.open());
    return {{"fields", fields_json()}, {"kind", form.kind},   {"name", form.name},
            {"sites", form.sites},     {"flags", form.flags}, {"left_out", left_out}};
}

Json plan_job(const Call& call) {
    const Form form = form_in(call);
    Json plan = plan_of(form, call.context.directory);
    const Path folder = call.context.directory.place_for(plan.at("workspace"));
    refuse_if_busy(folder);
    plan["exists"] = Workspace::exists_at(folder);
    plan["command"] = as_typed(form);
    return plan;
}

Json start_job(const Call& call) {
    const WorkspaceDirectory& directory = call.context.directory;
    Form form = form_in(call);
    const std::scoped_lock lock(call.context.starting);
    form.name = plan_of(form, directory).at("workspace");
    refuse_if_busy(directory.place_for(form.name));
    launch_job(form, directory);
    return {{"name", form.name}};
}

Json start_practice_site(const Call& call) {
    const std::scoped_lock lock(call.context.starting);
    std::unique_ptr<demo::Site>& site = call.context.practice_site;
    if (!site) {
        site = std::make_unique<demo::Site>();
        site->keep_changing(1min);
    }
    return {{"url", site->url()}};
}

}  // namespace amble::ui
