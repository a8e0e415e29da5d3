#include "app/cli/job_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cluster/schema/job.hpp"
#include "cluster/schema/options.hpp"
#include "cluster/schema/schema.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/config_file.hpp"
#include "engine/store/request_log.hpp"
#include "engine/store/start_rows.hpp"
#include "engine/store/workspace.hpp"
#include "tools/about/conduct.hpp"

namespace amble::cli {
namespace {

OptionGroups every_option() {
    OptionGroups all;
    for (const Command& command : commands()) {
        if (command.job) {
            all.insert(all.end(), command.options.begin(), command.options.end());
        }
    }
    return with_wording(std::move(all));
}

std::vector<std::string> workspaces_here(std::string_view suffix) {
    std::vector<std::string> names;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(".", unreadable)) {
        if (const std::string name = entry.path().filename();
            name.ends_with(suffix) && Workspace::exists_at(name)) {
            names.push_back(name);
        }
    }
    std::ranges::sort(names);
    return names;
}

Path given_folder(const Value& dir) {
    if (dir.text.empty()) {
        dir.refuse("it is empty", "name a folder");
    }
    return dir.text;
}

void add_implied(std::vector<Start>& starts, const std::vector<Start>& implied) {
    StringSet hosts;
    for (const Start& start : starts) {
        hosts.emplace(start.url.host());
    }
    for (const Start& start : implied) {
        if (hosts.emplace(start.url.host()).second) {
            starts.push_back(start);
        }
    }
}

Path default_folder(const Values& values, std::string_view job, const std::vector<Start>& starts,
                    const Path& list_file) {
    if (const Value* dir = values.find(option::dir)) {
        return given_folder(*dir);
    }
    const std::string suffix = fmt::format(".{}.amble", job);
    if (starts.empty()) {
        const std::vector<std::string> here = workspaces_here(suffix);
        return here.size() == 1 ? here.front() : "";
    }
    std::string name(starts.front().url.host());
    if (!starts.front().is_named) {
        const std::vector<Value>& seeds = values.all(option::seeds);
        const Path file = seeds.empty() ? list_file : Path(seeds.front().text);
        name = file == "-" ? "stdin" : file.filename();
    }
    // An IPv6 address's brackets and colons trouble shells and other systems' disks.
    std::erase_if(name, [](char c) { return c == '[' || c == ']'; });
    std::ranges::replace(name, ':', '-');
    return name.substr(0, 200) + suffix;
}

/// "sites.txt" is as good a host as any other, so only the file itself shows the slip.
void refuse_files_as_starts(const Values& values) {
    for (const Value& start : values.all(option::start)) {
        if (std::error_code none; std::filesystem::is_regular_file(start.text, none)) {
            start.refuse(fmt::format("{} is a file", in_quotes(start.text)),
                         "give a list of sites with --seeds, or a site with its https://");
        }
    }
}

/// A job that is resumed by its workspace alone may have been meant to keep its flags too.
void note_dropped_flags(std::string_view last_settings, const Values& values,
                        std::vector<std::string>& warnings) {
    const OptionGroups options = every_option();
    std::vector<std::string> dropped;
    for (const std::string_view line : split(last_settings, "\n")) {
        const auto [name, text] = split_once(line, '=');
        const Option* known = find_option(options, name);
        if (known && !values.find(*known) && !known->is(Option::path) && known != &option::json &&
            known != &option::quiet) {
            dropped.push_back(fmt::format("--{}={}", name, for_shell(text)));
        }
    }
    if (!dropped.empty()) {
        warnings.push_back(fmt::format("flags are not remembered; the last run also had {}",
                                       fmt::join(dropped, " ")));
    }
}

void note_idle_per_host(const Values& values, const Policy& policy,
                        std::vector<std::string>& warnings) {
    if (values.find(option::per_host) && policy.at_once > 1 && policy.gap > 0s) {
        warnings.emplace_back("--per-host applies only while the gap is 0; see --delay");
    }
}

}  // namespace

Config load_config(const Invocation& invocation, const OptionGroups& options, UserFile user_file,
                   const Layer& remembered) {
    std::vector<Layer> layers{{invocation.flags}};
    if (find_option(options, option::start.name)) {
        for (const std::string& argument : invocation.arguments) {
            layers.front().general[&option::start].push_back({argument, "start URL"});
        }
    }
    for (const Value& file : std::views::reverse(invocation.values().all(option::config))) {
        layers.push_back(read_config_file(file.text, options, every_option()));
    }
    layers.push_back(remembered);
    if (const auto file = user_config_file(); file && user_file == UserFile::read) {
        layers.push_back(read_config_file(*file, options, every_option()));
    }
    return Config(std::move(layers));
}

OptionGroups with_wording(OptionGroups options) {
    options.push_back(about::wording_options());
    return options;
}

GivenPages read_given_pages(const JobType& job, const Config& config) {
    return job.read_given_pages ? job.read_given_pages(config) : GivenPages();
}

JobSetup set_up_job(const Config& config, const JobType& job, const GivenPages& given) {
    const Values values = config.general();
    std::vector<std::string> warnings;
    refuse_files_as_starts(values);
    std::vector<Start> starts = read_starts(values, warnings);
    add_implied(starts, given.starts);
    Path folder = default_folder(values, job.name, starts, given.file);
    if (const auto address = starts.empty() ? cluster::read_address(values) : std::nullopt) {
        pg::Connection connection = cluster::open_existing(*address);
        starts = cluster::load_starts(connection);
        folder = folder.empty() ? Path(fmt::format("worker.{}.amble", job.name)) : folder;
    }
    if (starts.empty() && !folder.empty() && Workspace::exists_at(folder)) {
        const auto workspace = Workspace::open_to_read(folder);
        starts = load_starts(workspace->database());
        note_dropped_flags(latest_settings(workspace->database()), values, warnings);
    }
    if (starts.empty()) {
        throw Failure(
            bad_input(fmt::format("there is nothing to {}", job.name),
                      fmt::format("name a site, as in `amble {} example.com`", job.name)));
    }
    JobSetup setup{read_settings(config, job.profiles(config), std::move(starts)), folder,
                   values.is_on(option::json), values.is_on(option::quiet)};
    note_idle_per_host(values, setup.settings.sites.general.named_policy, warnings);
    if (const auto& signer = setup.settings.sites.general.identity.signer;
        signer && signer->agent.empty()) {
        warnings.emplace_back(
            "sites cannot find the key of --sign-key without an https --info-url");
    }
    std::ranges::for_each(warnings, tell_warning);
    return setup;
}

std::optional<Path> existing_workspace(const Values& values) {
    if (!values.find(option::dir) && workspaces_here(".amble").empty()) {
        return std::nullopt;
    }
    const Path folder = workspace_folder(values);
    return Workspace::exists_at(folder) ? std::optional(folder) : std::nullopt;
}

Path workspace_folder(const Values& values, std::string_view job) {
    if (const Value* dir = values.find(option::dir)) {
        return given_folder(*dir);
    }
    if (const auto own = workspaces_here(fmt::format(".{}.amble", job)); own.size() == 1) {
        return own.front();
    }
    const std::vector<std::string> here = workspaces_here(".amble");
    if (here.empty()) {
        throw Failure(
            bad_input("there is no workspace (*.amble) in this folder", "name one with --dir"));
    }
    if (here.size() > 1) {
        throw Failure(
            bad_input(fmt::format("there are several workspaces here: {}", fmt::join(here, ", ")),
                      "choose one with --dir"));
    }
    return here.front();
}

}  // namespace amble::cli
