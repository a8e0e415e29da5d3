#include "app/ui/submission.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/markup/base64.hpp"
#include "base/temp_folder.hpp"
#include "base/text.hpp"
#include "engine/remembered/memory.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/store/start_rows.hpp"

namespace amble::ui {
namespace {

[[noreturn]] void refuse(std::string_view place, std::string cause, std::string remedy) {
    throw Failure(bad_input(std::move(cause), std::move(remedy)).error().at(std::string(place)));
}

/// A NUL would cut a command's argument short unseen, and any user can read those arguments.
void check_value(const std::string& value, const Option& option) {
    const std::string place =
        &option == &option::start ? "start URL" : fmt::format("--{}", option.name);
    if (std::ranges::any_of(value, is_control)) {
        refuse(place, "it holds a control character", "type it again");
    }
    if (option.is(Option::login_url) && without_logins(value) != value) {
        refuse(place, "it holds a password", "give that under --basic-auth");
    }
    if (option.is(Option::secret) &&
        (value.starts_with("env:") || trim(split_once(value, ':').second).starts_with("env:"))) {
        refuse(place, "the app reads no environment variable", "give the value itself");
    }
}

std::vector<Start> starts_of(const Form& form) {
    std::vector<Start> starts;
    for (const std::string& site : form.sites) {
        check_value(site, option::start);
        if (site.starts_with('-')) {
            refuse("start URL", fmt::format("{} is not a web address", in_quotes(site)),
                   "write one like example.com");
        }
        starts.push_back(Value{site, "start URL"}.parse(Start::parse));
    }
    return starts;
}

std::vector<std::string> hosts_of(const std::vector<Start>& starts) {
    std::set<std::string> hosts;
    for (const Start& start : starts) {
        hosts.emplace(start.url.host());
    }
    return {hosts.begin(), hosts.end()};
}

/// Puts a field where it belongs: among the flags, the lists or the saved settings.
void take_field(Form& form, const std::string& flag, std::vector<std::string> values) {
    const Option* option = offered_option(form.job(), flag);
    if (!option) {
        throw Failure(bad_input(fmt::format("the app does not offer {}", in_quotes(flag)),
                                "give that flag in a terminal"));
    }
    if (option->is(Option::path) && !values.empty()) {
        values = {decode_base64(values.front()).value_or("")};
    } else {
        std::ranges::for_each(values, [&](const std::string& one) { check_value(one, *option); });
    }
    if (values.empty() || !(option->is(Option::path) || option->is(Option::secret))) {
        form.saved.entries.erase(flag);
        form.flags[flag] = std::move(values);
    } else if (option->is(Option::list_file) || option == &option::seeds) {
        form.lists.push_back({flag, upload_name(flag), std::move(values.front())});
    } else {
        form.saved.entries[flag] = {std::move(values), option->is(Option::path)};
    }
}

/// Whether the form names a site that the workspace's job does not start from.
bool brings_new_sites(const Call& call, const std::vector<Start>& typed,
                      const std::vector<Start>& earlier) {
    StringSet known;
    for (const Start& start : earlier) {
        known.insert(start.url.href());
    }
    return !call.input.at("flags").value("seeds", Json::array()).empty() ||
           (typed.empty() && call.text("again").empty()) ||
           std::ranges::any_of(
               typed, [&](const Start& start) { return !known.contains(start.url.href()); });
}

/// `wanted` if it is free, or else such as "example.com-2.crawl.amble".
std::string free_name(const WorkspaceDirectory& directory, const std::string& wanted,
                      std::string_view kind) {
    const std::string suffix = workspace_name_for("", kind);
    const std::size_t end = wanted.size() - (wanted.ends_with(suffix) ? suffix.size() : 0);
    std::string name = wanted;
    for (int number = 2; exists(directory.place_for(name)); ++number) {
        name = fmt::format("{}-{}{}", wanted.substr(0, end), number, wanted.substr(end));
    }
    return name;
}

/// A watch has just the sites that its latest run names, so a run that adds some names them all.
void name_earlier_starts(Form& form, const Path& folder, const std::vector<Start>& earlier) {
    const SettingsMemory memory =
        SettingsMemory::load(*Workspace::open_to_read(folder), form.job().options);
    std::string listed;
    for (const Start& start : earlier) {
        if (memory.listed_hosts.contains(std::string(start.url.host()))) {
            continue;
        }
        if (!start.is_named) {
            listed += start.to_string() + "\n";
        } else if (!std::ranges::count(form.sites, start.to_string())) {
            form.sites.push_back(start.to_string());
        }
    }
    if (!listed.empty()) {
        form.lists.push_back({"seeds", "earlier-sites.txt", std::move(listed)});
    }
}

/// So that a site which is added later is never sent the login of another.
void tie_logins_to(const std::vector<std::string>& hosts, bool is_new_job, Form& form) {
    std::erase_if(form.saved.entries, [&](const auto& saved) {
        const std::vector<std::string>& own = saved.second.hosts;
        return is_new_job && !own.empty() && std::ranges::find_first_of(own, hosts) == own.end();
    });
    for (auto& [flag, entry] : form.saved.entries) {
        const Option* option = offered_option(form.job(), flag);
        if (option && option->is(Option::credential) && entry.hosts.empty()) {
            entry.hosts = hosts;
        }
    }
}

/// Nothing if there is no workspace.
std::optional<std::vector<Start>> starts_in_place(const Path& folder, std::string_view kind) {
    if (!Workspace::exists_at(folder)) {
        return std::nullopt;
    }
    const auto workspace = Workspace::open_to_read(folder);
    if (const std::string job = workspace->job(); !job.empty() && job != kind) {
        refuse("--dir", fmt::format("it holds a job of another kind ({})", job), "choose another");
    }
    return load_starts(workspace->database());
}

std::string wanted_name(const Call& call, const std::vector<Start>& typed) {
    for (const char* field : {"again", "name"}) {
        if (!call.text(field).empty()) {
            return call.text(field);
        }
    }
    return workspace_name_for(typed.empty() ? "list" : std::string(typed.front().url.host()),
                              call.text("kind"));
}

Submission read_submission(const Call& call) {
    const WorkspaceDirectory& directory = call.context.directory;
    Form form{.kind = call.text("kind"), .sites = call.input.at("sites")};
    const std::vector<Start> typed = starts_of(form);
    form.name = wanted_name(call, typed);
    const Path wanted = directory.place_for(form.name);
    const auto earlier = starts_in_place(wanted, form.kind);
    const bool has_new_sites = earlier && brings_new_sites(call, typed, *earlier);
    const bool can_join = form.kind != "audit";
    const bool goes_on =
        earlier && (!has_new_sites || (can_join && call.input.value("adds", false)));
    if (goes_on || !call.text("again").empty()) {
        form.saved = SavedSettings::load(settings_folder_for(wanted));
    }
    for (const auto& field : call.input.at("flags").items()) {
        take_field(form, field.key(), field.value());
    }
    if (!goes_on && typed.empty() && form.lists.empty()) {
        refuse("start URL", "it is empty", "type one like example.com, or give a list");
    }
    tie_logins_to(hosts_of(typed.empty() && goes_on ? *earlier : typed), !goes_on, form);
    if (goes_on) {
        form.compare_with_remembered(wanted);
        if (!form.job().keeps_frontier &&
            (has_new_sites || (typed.empty() && !form.lists.empty()))) {
            name_earlier_starts(form, wanted, *earlier);
        }
    } else if (earlier) {
        form.name = free_name(directory, form.name, form.kind);
    }
    const Path workspace = directory.place_for(form.name);
    return {std::move(form), workspace, has_new_sites && can_join ? wanted.filename() : ""};
}

}  // namespace

Submission Submission::of(const Call& call) {
    const JobType& job = job_of_kind(call.text("kind"));
    try {
        return read_submission(call);
    } catch (const Failure& failure) {
        throw Failure(Error{failure.error().kind, with_labels(failure.what(), job)});
    }
}

process::Output Submission::run(const WorkspaceDirectory& directory,
                                std::vector<std::string> before, std::string after) const {
    const TempFolder files;
    form.write_files(files.path());
    std::ranges::move(form.words(files.path()), std::back_inserter(before));
    before.push_back(std::move(after));
    process::Output output = directory.run(std::move(before));
    std::string said;
    for (const std::string_view line : split(output.err, "\n")) {
        const auto [mark, text] = split_once(line, ' ');
        said +=
            fmt::format("{} {}\n", mark, with_labels(std::string(text), form.job(), files.path()));
    }
    output.err = std::move(said);
    output.require();
    return output;
}

}  // namespace amble::ui
