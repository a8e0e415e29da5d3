#include "app/ui/form.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "engine/remembered/remembered_job.hpp"
#include "engine/store/start_rows.hpp"

namespace amble::ui {
namespace {

std::vector<std::string> texts_of(const std::vector<Value>& values) {
    std::vector<std::string> texts;
    std::ranges::transform(values, std::back_inserter(texts), &Value::text);
    return texts;
}

/// Empty if a seed file gave some: naming those would lift the address guard for them.
std::vector<std::string> named_starts(Workspace& workspace, const SettingsMemory& memory) {
    std::vector<std::string> sites;
    for (const Start& start : load_starts(workspace.database())) {
        if (memory.listed_hosts.contains(std::string(start.url.host()))) {
            continue;
        }
        if (!start.is_named) {
            return {};
        }
        sites.push_back(start.to_string());
    }
    return sites;
}

void take_field(LastRun& last, const Option& option, const Config& config,
                const SettingsMemory& memory) {
    const std::string flag(option.name);
    const std::vector<Value>& values = config.general().all(option);
    const bool is_hidden = option.is(Option::secret) || option.is(Option::path);
    if (last.form.saved.entries.contains(flag) ||
        (is_hidden && !values.empty() && !option.is(Option::per_run))) {
        last.kept.push_back(flag);
    } else if (std::ranges::count(memory.secrets, &option,
                                  &std::pair<std::string, const Option*>::second) > 0) {
        last.lacking.push_back(flag);
    } else if (!is_hidden && !values.empty()) {
        last.form.flags[flag] = texts_of(values);
    }
}

}  // namespace

void Form::compare_with_remembered(const Path& workspace) {
    const RememberedJob remembered(workspace, kind, job().options, job().profiles, {});
    const Config last = remembered.config_of_last_run();
    for (const OfferedOption& offered : offered_by(job())) {
        const Option& option = *offered.option;
        const auto field = flags.find(std::string(option.name));
        if (field == flags.end()) {
            continue;
        }
        if (field->second.empty() && (last.general().has(option) || option.is(Option::secret))) {
            forgotten.push_back(field->first);
        } else if (field->second == texts_of(remembered.config().general().all(option))) {
            flags.erase(field);  // As a flag, it would override a site's own table.
        }
    }
}

void Form::write_files(const Path& settings_folder) const {
    for (const std::string& flag : forgotten) {
        std::filesystem::remove(settings_folder / upload_name(flag));
    }
    for (const List& list : lists) {
        save_privately(settings_folder / list.file_name, list.contents);
    }
    saved.save(settings_folder);
}

std::vector<std::string> Form::words(const Path& settings_folder) const {
    std::vector<std::string> words{kind};
    words.insert(words.end(), sites.begin(), sites.end());
    for (const auto& [flag, values] : flags) {
        for (const std::string& value : values) {
            const bool is_on = value == "true" && find_option(job().options, flag)->is_switch();
            words.push_back(is_on ? "--" + flag : fmt::format("--{}={}", flag, value));
        }
    }
    for (const List& list : lists) {
        words.push_back(
            fmt::format("--{}={}", list.flag, (settings_folder / list.file_name).string()));
    }
    if (!saved.entries.empty()) {
        words.push_back("--config=" + (settings_folder / SavedSettings::file_name).string());
    }
    for (const std::string& flag : forgotten) {
        words.push_back("--forget=" + flag);
    }
    words.push_back("--dir=" + name);
    return words;
}

LastRun last_run_in(Workspace& workspace) {
    const JobType& job = job_type_of(workspace);
    const SettingsMemory memory = SettingsMemory::load(workspace, job.options);
    LastRun last{{.kind = std::string(job.name),
                  .name = workspace.folder().filename(),
                  .sites = named_starts(workspace, memory),
                  .saved = SavedSettings::load(settings_folder_for(workspace.folder()))}};
    const RememberedJob remembered(workspace.folder(), job.name, job.options, job.profiles, {});
    const Config config = remembered.config_of_last_run();
    for (const OfferedOption& offered : offered_by(job)) {
        take_field(last, *offered.option, config, memory);
    }
    const auto is_login = [&job](const std::string& flag) {
        return offered_option(job, flag)->is(Option::credential);
    };
    if (!memory.logins.empty() && std::ranges::none_of(last.kept, is_login)) {
        last.lacking.emplace_back("basic-auth");
    }
    last.left_out = remembered.not_taken_over();
    std::erase_if(last.left_out, [&last](std::string_view typed) {
        const std::string flag(split_once(typed.substr(2), '=').first);
        return last.form.flags.contains(flag) || last.form.saved.entries.contains(flag);
    });
    for (const auto& [host, option] : memory.secrets) {
        if (!offered_option(job, option->name)) {
            last.left_out.push_back(fmt::format("--{}", option->name));
        }
    }
    return last;
}

}  // namespace amble::ui
