#include "engine/remembered/remembered_job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/settings/common_options.hpp"
#include "engine/settings/described_flags.hpp"
#include "engine/store/host_notes.hpp"
#include "engine/store/request_log.hpp"

namespace amble {
namespace {

/// The request log has a run's flags too, but a daemon may end before its first visit logs one.
constexpr std::string_view last_flags_fact = "last_flags";

std::string flag_for(const std::string& host, const Option& option) {
    return fmt::format("{}--{}", host.empty() ? "" : fmt::format("[{}] ", host), option.name);
}

void add_as_flags(const Config::Entry& entry, std::vector<std::string>& flags) {
    for (const Value& value : entry.values) {
        const bool is_plain = entry.option.is_switch() && value.text == "true";
        flags.push_back(flag_for(entry.host, entry.option) +
                        (is_plain ? "" : "=" + for_shell(value.text)));
    }
}

/// A repeated flag keeps its order, which may matter.
void sort_by_name(std::vector<std::string>& flags) {
    std::ranges::stable_sort(flags, {},
                             [](std::string_view flag) { return split_once(flag, '=').first; });
}

Config with_remembered(const Config& given, std::vector<Layer> layers) {
    for (Layer& layer : layers) {
        layer.origin = Layer::Origin::workspace;
    }
    std::ranges::copy(given.layers(), std::back_inserter(layers));
    return Config(std::move(layers));
}

bool has_login(const Settings& settings, const std::string& host) {
    const auto found = settings.secrets.find(host);
    return found != settings.secrets.end() &&
           (found->second.login || std::ranges::any_of(found->second.headers, may_be_a_credential));
}

/// Going on without a block list would send the very requests that the user forbade.
void refuse_lost_files(const Config& config) {
    for (const Config::Entry& entry : config.in_force()) {
        for (const Value& value : entry.values) {
            std::error_code missing;
            if (value.is_remembered && entry.option.is(Option::path) && value.text != "none" &&
                (value.text == "-" || !std::filesystem::is_regular_file(value.text, missing))) {
                value.refuse(fmt::format("{} cannot be read again", printable(value.file_name())),
                             fmt::format("give --{0} again, or drop it with --forget={0}",
                                         entry.option.name));
            }
        }
    }
}

}  // namespace

RememberedJob::RememberedJob(Path folder, std::string_view job, const OptionGroups& options,
                             Profiles profiles, const Config& given)
    : folder_(std::move(folder)), profiles_(std::move(profiles)) {
    if (!folder_.empty() && Workspace::exists_at(folder_)) {
        const auto workspace = Workspace::open_to_read(folder_);
        holds_other_job_ = workspace->job() != job && !workspace->job().empty();
        if (!holds_other_job_) {
            memory_ = SettingsMemory::load(*workspace, options);
            const std::string recorded = latest_settings(workspace->database());
            last_run_ = described_flags(
                workspace->fact<std::optional<std::string>>(last_flags_fact).value_or(recorded),
                options);
            holds_password_ = without_logins(recorded, true) != recorded;
        }
    }
    for (const Value& which : given.general().all(option::forget)) {
        forget(which, options);
    }
    // Sifted again, since a pace that was slow may be fast for the profile that is given now.
    config_ = with_remembered(
        given, memorable(with_remembered(given, memory_.layers), Layer::Origin::workspace));
    refuse_lost_files(config_);
}

void RememberedJob::forget(const Value& which, const OptionGroups& options) {
    if (const Result<bool> all = parse_switch(which.text)) {
        if (*all) {
            memory_ = {.listed_hosts = memory_.listed_hosts};
            last_run_ = {};
        }
        return;
    }
    for (std::string_view name : split(which.text, ", ")) {
        name.remove_prefix(name.starts_with("--") ? 2 : 0);
        const Option* option = find_option(options, name);
        if (!option) {
            const std::string_view meant = likely_meant(name, option_names(options));
            which.refuse(fmt::format("{} is not a flag of this job", in_quotes(name)),
                         meant.empty() ? "write it like --forget=exclude-url,delay"
                                       : fmt::format("did you mean {}?", meant));
        }
        const auto erase_from = [option](Layer& layer) {
            layer.general.erase(option);
            for (auto& [host, table] : layer.sites) {
                table.erase(option);
            }
        };
        std::ranges::for_each(memory_.layers, erase_from);
        erase_from(last_run_);
        std::erase_if(memory_.secrets, [option](const auto& had) { return had.second == option; });
        if (option->is(Option::credential)) {
            memory_.logins.clear();
        }
    }
}

std::vector<Layer> RememberedJob::memorable(const Config& config, Layer::Origin strongest) const {
    const std::vector<Profile> profiles = profiles_(config);
    std::map<const Layer*, Layer> kept;
    for (const auto& [layer, host, option, values] : config.in_force()) {
        // The user's own file is not copied, so that a change to it reaches every workspace.
        if (layer.origin >= strongest && layer.origin != Layer::Origin::user_file &&
            option.is_remembered() &&
            (!option.is(Option::pace) ||
             slows_the_profile(option, config.for_site(host), profiles))) {
            kept[&layer].table_of(host)[&option] = values;
        }
    }
    std::vector<Layer> layers;
    layers.reserve(kept.size());
    for (auto& [original, part] : kept) {
        layers.push_back(std::move(part));
    }
    return layers;
}

Config RememberedJob::config_of_last_run(const Option* left_out) const {
    std::vector<Layer> layers = config_.layers();
    Layer& last = layers.emplace_back(last_run_);
    last.origin = Layer::Origin::workspace;
    std::erase_if(last.general, [left_out](const auto& entry) {
        return entry.first->is(Option::per_command) || entry.first == left_out;
    });
    return Config(std::move(layers));
}

std::vector<std::string> RememberedJob::taken_over() const {
    std::vector<std::string> flags;
    for (const Config::Entry& entry : config_.in_force()) {
        if (entry.layer.origin == Layer::Origin::workspace) {
            add_as_flags(entry, flags);
        }
    }
    sort_by_name(flags);
    return flags;
}

std::vector<std::string> RememberedJob::not_taken_over() const {
    std::vector<std::string> flags;
    const Config last({last_run_});
    for (const Config::Entry& entry : last.in_force()) {
        if (!entry.option.is(Option::per_command) &&
            !config_.for_site(entry.host).has(entry.option)) {
            add_as_flags(entry, flags);
        }
    }
    sort_by_name(flags);
    return flags;
}

std::vector<std::string> RememberedJob::warnings() const {
    std::vector<std::string> found;
    for (const Config::Entry& entry : config_.in_force()) {
        for (const Value& value : entry.values) {
            const auto original = memory_.originals.find(value.text);
            if (original != memory_.originals.end() && original->second != "-") {
                found.push_back(fmt::format("{} is gone, so --{} is read from the workspace's copy",
                                            original->second, entry.option.name));
            }
        }
    }
    return found;
}

bool RememberedJob::was_listed(const Start& start) const {
    return memory_.listed_hosts.contains(std::string(start.url.host()));
}

std::vector<RememberedJob::Lack> RememberedJob::lacking_secrets(const Settings& settings,
                                                                bool keeps_frontier) const {
    std::vector<Lack> lacks;
    std::set<std::string> hosts = memory_.logins;
    std::erase_if(hosts, [&](const std::string& host) { return has_login(settings, host); });
    if (!hosts.empty()) {
        const bool is_asked =
            keeps_frontier || std::ranges::any_of(settings.starts, [&](const Start& start) {
                return hosts.contains(std::string(start.url.host()));
            });
        const std::string more =
            hosts.size() > 1 ? " and " + counted(hosts.size() - 1, "other host") : "";
        lacks.push_back(
            {bad_input(
                 fmt::format("an earlier run logged in to {}{}, and credentials are never stored",
                             *hosts.begin(), more),
                 "give --basic-auth, --header, --cookies or the URL's password again, or go on "
                 "logged out with --forget=basic-auth")
                 .error(),
             is_asked});
    }
    for (const auto& [host, option] : memory_.secrets) {
        if (!config_.for_site(host).has(*option)) {
            lacks.push_back(
                {bad_input(
                     fmt::format("an earlier run had {}, which is never stored",
                                 flag_for(host, *option)),
                     fmt::format("give it again, or do without it with --forget={}", option->name))
                     .error(),
                 option->is(Option::essential_secret)});
        }
    }
    return lacks;
}

void RememberedJob::protect_folder(const Settings& settings) const {
    namespace fs = std::filesystem;
    const auto logs_in = [&](const auto& secret) { return has_login(settings, secret.first); };
    if (holds_other_job_ || (!holds_password_ && std::ranges::none_of(settings.secrets, logs_in))) {
        return;
    }
    std::error_code error;
    create_directories(folder_, error);
    if (error) {
        return;  // Opening the workspace fails too, and says why.
    }
    permissions(folder_, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                error);
    if (error) {
        throw Failure(cannot_do(
            fmt::format("cannot keep others out of {}: {}", folder_.string(), error.message()),
            "a job with credentials needs a folder of your own; name one with --dir"));
    }
}

void RememberedJob::save(Workspace& workspace, const Settings& settings,
                         const std::vector<Start>& listed) const {
    SettingsMemory next{.layers = memorable(config_, Layer::Origin::given),
                        .secrets = memory_.secrets,
                        .originals = memory_.originals};
    const auto note_login = [&](const std::string& host) {
        if (has_login(settings, host)) {
            next.logins.insert(host);
        }
    };
    for (const Start& start : settings.starts) {
        note_login(std::string(start.url.host()));
    }
    for (const auto& [layer, host, option, values] : config_.in_force()) {
        // The user's own file may have tables for sites that this job never meets.
        const bool is_the_jobs = host.empty() || layer.origin != Layer::Origin::user_file;
        if (option.is(Option::secret) && !option.is(Option::per_command) && is_the_jobs) {
            note_login(host);
            // One kind of login may take another's place, so logins go by host.
            if (values.empty() || (option.is(Option::credential) && !next.logins.empty())) {
                next.secrets.erase({host, &option});
            } else {
                next.secrets.emplace(host, &option);
            }
        }
    }
    for (const Start& start : listed) {
        next.listed_hosts.emplace(start.url.host());
    }
    std::vector<Layer> own = config_.layers();
    std::erase_if(own, [](const Layer& layer) { return layer.origin == Layer::Origin::user_file; });
    workspace.set_fact(last_flags_fact, Config(std::move(own)).describe());
    next.save(workspace);
}

}  // namespace amble
