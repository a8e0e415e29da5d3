#include "app/ui/form.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "engine/remembered/remembered_job.hpp"
#include "engine/store/start_rows.hpp"

namespace amble::ui {
namespace {

const JobType& job_of_kind(std::string_view kind) {
    if (!is_kind_of_job(kind)) {
        throw Failure(bad_input(fmt::format("{} is not a job", in_quotes(kind))));
    }
    return *find_job_type(kind);
}

/// Null if the job's form has no such field.
const Option* offered_option(const JobType& job, std::string_view flag) {
    for (const OfferedOption& offered : offered_by(job)) {
        if (offered.option->name == flag) {
            return offered.option;
        }
    }
    return nullptr;
}

std::vector<std::string> texts_of(const std::vector<Value>& values) {
    std::vector<std::string> texts;
    std::ranges::transform(values, std::back_inserter(texts), &Value::text);
    return texts;
}

/// A NUL would cut a command's argument short unseen.
std::string checked(const std::string& value, std::string_view place) {
    if (std::ranges::any_of(value, is_control)) {
        throw Failure(
            bad_input(fmt::format("{}: it holds a control character", place), "type it again"));
    }
    return value;
}

}  // namespace

std::vector<OfferedOption> offered_by(const JobType& job) {
    std::map<const Option*, FormField> own_fields;
    for (const OptionGroup& group : job.options) {
        own_fields.insert(group.own_fields.begin(), group.own_fields.end());
    }
    std::vector<OfferedOption> offered;
    for (const Option* option : options_in(job.options)) {
        const FormField& field = own_fields.try_emplace(option, option->field).first->second;
        if (field.place > 0) {
            offered.push_back({option, field});
        }
    }
    std::ranges::stable_sort(offered, {}, [](const OfferedOption& one) { return one.field.place; });
    return offered;
}

void Form::compare_with_remembered(const Path& folder) {
    const JobType& job = job_of_kind(kind);
    const Config kept = RememberedJob(folder, kind, job.options, job.profiles, {}).config();
    for (const Config::Entry& entry : kept.in_force()) {
        const auto field = flags.find(std::string(entry.option.name));
        if (field == flags.end()) {
            continue;
        }
        const std::vector<std::string> general = texts_of(kept.general().all(entry.option));
        if (!entry.host.empty() && field->second == general) {
            flags.erase(field);  // As a flag, it would override the site's own table.
        } else if (entry.host.empty() && field->second.empty()) {
            forgotten.push_back(field->first);
        }
    }
}

std::vector<std::string> Form::words() const {
    const JobType& job = job_of_kind(kind);
    std::vector<std::string> words{kind};
    for (const std::string& site : sites) {
        if (site.starts_with('-')) {
            throw Failure(
                bad_input(fmt::format("start URL: {} is not a web address", in_quotes(site)),
                          "write one like example.com"));
        }
        words.push_back(checked(site, "start URL"));
    }
    for (const auto& [flag, values] : flags) {
        const Option* option = offered_option(job, flag);
        if (!option) {
            throw Failure(bad_input(fmt::format("the app does not offer {}", in_quotes(flag)),
                                    "give that flag in a terminal"));
        }
        for (const std::string& value : values) {
            const bool is_switched_on = value == "true" && option->is_switch();
            words.push_back(is_switched_on
                                ? "--" + flag
                                : fmt::format("--{}={}", flag, checked(value, "--" + flag)));
        }
    }
    for (const std::string& flag : forgotten) {
        words.push_back("--forget=" + flag);
    }
    if (!name.empty()) {
        words.push_back("--dir=" + name);
    }
    return words;
}

LastRun last_run_in(Workspace& workspace) {
    LastRun last{{.kind = workspace.job(), .name = workspace.folder().filename()}};
    // Those of a seed file stay in the workspace: naming them would lift the address guard for
    // them.
    for (const Start& start : load_starts(workspace.database())) {
        if (!start.is_named) {
            last.form.sites.clear();
            break;
        }
        last.form.sites.push_back(start.to_string());
    }
    const JobType& job = job_type_of(workspace);
    const RememberedJob remembered(workspace.folder(), job.name, job.options, job.profiles, {});
    const Config config = remembered.config_of_last_run();
    for (const OfferedOption& offered : offered_by(job)) {
        if (const auto& values = config.general().all(*offered.option); !values.empty()) {
            last.form.flags[std::string(offered.option->name)] = texts_of(values);
        }
    }
    last.left_out = remembered.not_taken_over();
    std::erase_if(last.left_out, [&job](std::string_view flag) {
        return flag.starts_with("--") && offered_option(job, split_once(flag.substr(2), '=').first);
    });
    return last;
}

}  // namespace amble::ui
