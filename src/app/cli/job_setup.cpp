#include "app/cli/job_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "app/cli/job_command.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cluster/schema/job.hpp"
#include "cluster/schema/options.hpp"
#include "cluster/schema/schema.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/config_file.hpp"
#include "engine/store/start_rows.hpp"
#include "engine/store/workspace.hpp"
#include "tools/about/conduct.hpp"

namespace amble::cli {
namespace {

OptionGroups every_option() {
    OptionGroups all = options_of_all_jobs();
    all.push_back(cluster::worker_options());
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

/// Adds those whose host is no start's yet, and returns them. The others lend their password.
std::vector<Start> add_implied(std::vector<Start>& starts, const std::vector<Start>& implied) {
    std::vector<Start> added;
    StringMap<std::size_t> places;
    for (std::size_t at = 0; at < starts.size() && !implied.empty(); ++at) {
        places.emplace(starts[at].url.host(), at);
    }
    for (const Start& start : implied) {
        if (const auto [place, is_new] = places.emplace(start.url.host(), starts.size()); is_new) {
            starts.push_back(added.emplace_back(start));
        } else if (starts[place->second].credentials.empty()) {
            starts[place->second].credentials = start.credentials;
        }
    }
    return added;
}

/// Empty if nothing names it, and there is not just one of the job's here.
Path default_folder(const Values& values, std::string_view job, const GivenPages& pages) {
    if (values.find(option::dir)) {
        return values.get(option::dir);
    }
    const auto name_of_file = [](const Path& file) {
        return file == "-" ? "stdin" : file.filename().string();
    };
    std::string name;
    if (const auto& named = values.all(option::start); !named.empty()) {
        name = named.front().parse(Start::parse).url.host();
    } else if (const auto& seeds = values.all(option::seeds); !seeds.empty()) {
        name = name_of_file(seeds.front().text);
    } else if (!pages.starts.empty()) {
        const Start& first = pages.starts.front();
        name = first.is_named ? std::string(first.url.host()) : name_of_file(pages.file);
    } else {
        const std::vector<std::string> here = workspaces_here(workspace_name_for("", job));
        return here.size() == 1 ? here.front() : "";
    }
    return workspace_name_for(std::move(name), job);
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

GivenPages read_given_pages(const JobType& job, const Config& config) {
    return job.read_given_pages ? job.read_given_pages(config) : GivenPages();
}

/// Those of the cluster, which may then name `folder`, or else those of the workspace.
std::vector<Start> earlier_starts(const Values& values, std::string_view job, Path& folder) {
    std::vector<Start> starts;
    if (const auto address = cluster::read_address(values)) {
        pg::Connection connection = cluster::open_existing(*address);
        starts = cluster::load_starts(connection);
        folder = folder.empty() ? Path(fmt::format("worker.{}.amble", job)) : folder;
    }
    if (starts.empty() && !folder.empty() && Workspace::exists_at(folder)) {
        starts = load_starts(Workspace::open_to_read(folder)->database());
    }
    return starts;
}

/// As if `site` had been typed again, so that a remembered `--sitemap` or `--urls` belongs to it.
Config with_site(const Config& config, const Start& site) {
    std::vector<Layer> layers = config.layers();
    layers.push_back({{{&option::start, {{site.to_string(), "start URL"}}}}});
    return Config(std::move(layers));
}

void tell_flags(std::string_view opening, const std::vector<std::string>& flags,
                std::string_view closing) {
    constexpr std::size_t most = 30;
    if (!flags.empty()) {
        const std::string more =
            flags.size() > most ? fmt::format(" and {} more", flags.size() - most) : "";
        tell(printable(fmt::format("{}: {}{}{}", opening,
                                   fmt::join(flags | std::views::take(most), " "), more, closing)) +
             "\n");
    }
}

void warn_of_idle_flags(const Settings& settings) {
    const SiteSettings& site = settings.sites.general;
    if (settings.get(option::per_host) > 1 && site.named_policy.gap > 0s) {
        tell_warning("--per-host applies only while the gap is 0; see --delay");
    }
    if (site.identity.signer && site.identity.signer->agent.empty()) {
        tell_warning("sites cannot find the key of --sign-key without an https --info-url");
    }
}

/// Where a group has both `--X` and `--no-X`, the first becomes `--no-X=false`. They are then one
/// setting, of which a workspace remembers the latest.
void fold_opposites(const OptionGroup& group, Table& table) {
    for (const Option* negative : group.options) {
        if (!negative->name.starts_with("no-")) {
            continue;
        }
        const auto positive =
            std::ranges::find(group.options, negative->name.substr(3), &Option::name);
        if (positive == group.options.end() || !table.contains(*positive)) {
            continue;
        }
        Value value = table.extract(*positive).mapped().back();
        if (table.contains(negative)) {
            value.refuse(fmt::format("--{} is given too", negative->name), "leave one of them out");
        }
        value.text = value.parse(parse_switch) ? "false" : "true";
        table[negative] = {std::move(value)};
    }
}

}  // namespace

Config load_config(const Invocation& invocation, const OptionGroups& options, UserFile user_file) {
    std::vector<Layer> layers{{invocation.flags}};
    if (find_option(options, option::start.name)) {
        for (const std::string& argument : invocation.arguments) {
            layers.front().general[&option::start].push_back({argument, "start URL"});
        }
    }
    for (const Value& file : std::views::reverse(invocation.values().all(option::config))) {
        layers.push_back(read_config_file(file.text, options, every_option()));
    }
    if (const auto file = user_config_file(); file && user_file == UserFile::read) {
        layers.push_back(read_config_file(*file, options, every_option()));
        layers.back().origin = Layer::Origin::user_file;
    }
    for (Layer& layer : layers) {
        for (const OptionGroup& group : options) {
            fold_opposites(group, layer.general);
        }
    }
    return Config(std::move(layers));
}

OptionGroups with_wording(OptionGroups options) {
    options.push_back(about::wording_options());
    return options;
}

PreparedJob prepare_job(const Invocation& invocation, const JobType& job,
                        const OptionGroups& options) {
    const Config given = load_config(invocation, options);
    std::vector<std::string> warnings;
    refuse_files_as_starts(given.general());
    std::vector<Start> starts = read_starts(given.general(), warnings);
    GivenPages pages = read_given_pages(job, given);
    Path folder = default_folder(given.general(), job.name, pages);
    const bool names_no_site = starts.empty() && pages.starts.empty();
    const std::vector<Start> earlier =
        names_no_site ? earlier_starts(given.general(), job.name, folder) : std::vector<Start>();

    RememberedJob remembered(folder, job.name, options, job.profiles, given);
    Config config = remembered.config();
    // A list is read afresh, and a site that has been taken off it must not come back.
    std::ranges::copy_if(earlier, std::back_inserter(starts),
                         [&](const Start& start) { return !remembered.was_listed(start); });
    if (names_no_site && !starts.empty()) {
        config = with_site(config, starts.front());
    }
    pages = read_given_pages(job, config);
    std::vector<Start> listed = add_implied(starts, pages.starts);
    if (starts.empty()) {
        starts = earlier;
    }
    if (starts.empty()) {
        throw Failure(
            bad_input(fmt::format("there is nothing to {}", job.name),
                      fmt::format("name a site, as in `amble {} example.com`", job.name)));
    }
    JobSetup setup{read_settings(config, job.profiles(config), std::move(starts)), folder,
                   config.general().get(option::json), config.general().get(option::quiet)};
    tell_remembered(remembered);
    if (names_no_site) {
        tell_flags("Not remembered from the last run", remembered.not_taken_over(), "");
    }
    std::ranges::for_each(warnings, tell_warning);
    std::ranges::for_each(pages.warnings, tell_warning);
    warn_of_idle_flags(setup.settings);
    auto lacks = remembered.lacking_secrets(setup.settings, job.keeps_frontier);
    return {std::move(setup), std::move(remembered), std::move(pages), std::move(listed),
            std::move(lacks)};
}

Config config_to_describe(const Invocation& invocation, const JobType& job) {
    const OptionGroups options = with_wording(options_of(job));
    const Config given = load_config(invocation, options);
    const RememberedJob remembered(default_folder(given.general(), job.name, {}), job.name, options,
                                   job.profiles, given);
    tell_remembered(remembered);
    return remembered.config();
}

void tell_remembered(const RememberedJob& remembered) {
    tell_flags("Remembered from earlier runs", remembered.taken_over(), " (--forget drops them)");
    std::ranges::for_each(remembered.warnings(), tell_warning);
}

std::optional<Path> existing_workspace(const Values& values) {
    if (!values.find(option::dir) && workspaces_here(".amble").empty()) {
        return std::nullopt;
    }
    const Path folder = workspace_folder(values);
    return Workspace::exists_at(folder) ? std::optional(folder) : std::nullopt;
}

Path workspace_folder(const Values& values, std::string_view job) {
    if (values.find(option::dir)) {
        return values.get(option::dir);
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
