#include "app/ui/form.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "engine/store/request_log.hpp"
#include "engine/store/start_rows.hpp"

namespace amble::ui {
namespace {

/// web/ui/fields.js has a field for each.
constexpr auto offered_flags = std::to_array<std::string_view>(
    {"at", "contact", "delay", "exclude-url", "ignore", "info-url", "max-depth", "max-pages",
     "max-time", "name", "profile", "scope", "window"});
constexpr auto offered_switches = std::to_array<std::string_view>(
    {"assets", "daemon", "external", "main", "mobile", "no-render", "refresh"});

/// They make no difference to a run that the app starts.
constexpr auto idle_flags =
    std::to_array<std::string_view>({"dir", "json", "quiet", "seeds", "config"});

bool is_among(std::span<const std::string_view> names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

bool is_offered(std::string_view flag) {
    return is_among(offered_flags, flag) || is_among(offered_switches, flag);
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

std::vector<std::string> Form::words() const {
    if (!is_kind_of_job(kind)) {
        throw Failure(bad_input(fmt::format("{} is not a job", in_quotes(kind))));
    }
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
        if (!is_offered(flag)) {
            throw Failure(bad_input(fmt::format("the app does not offer {}", in_quotes(flag)),
                                    "give that flag in a terminal"));
        }
        for (const std::string& value : values) {
            const bool is_switched_on = value == "true" && is_among(offered_switches, flag);
            words.push_back(is_switched_on
                                ? "--" + flag
                                : fmt::format("--{}={}", flag, checked(value, "--" + flag)));
        }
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
    const std::string settings = latest_settings(workspace.database());
    for (const std::string_view line : split(settings, "\n")) {
        const auto [flag, value] = split_once(line, '=');
        if (is_offered(flag)) {
            last.form.flags[std::string(flag)].emplace_back(value);
        } else if (!is_among(idle_flags, flag)) {
            last.left_out.push_back(fmt::format("{}{}", line.starts_with('[') ? "" : "--", line));
        }
    }
    return last;
}

}  // namespace amble::ui
