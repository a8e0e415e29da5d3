#include "tools/setup/doctor.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/json_text.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/config_file.hpp"

namespace amble::cli {
namespace {

using setup::Diagnosis;

constexpr TypedOption doctor_browser{"browser", "PROGRAM", parse_text,
                                     "The Chromium to try [the one on PATH]"};
constexpr auto diagnosis_states = std::to_array<std::string_view>({"ok", "warning", "failure"});

OptionGroups doctor_options() {
    using namespace option;
    return {{"Flags", {&config, &dir, &doctor_browser, &ca_file, &json}},
            {"Identity", {&name, &contact, &info_url, &user_agent, &sign_key}}};
}

std::string text_given(const Values& values, const Option& option) {
    const Value* value = values.find(option);
    return value ? value->text : "";
}

/// Reads the files as any job would. What only one job knows is that job's to check.
Diagnosis check_settings(const Invocation& invocation) {
    std::vector<Profile> profiles;
    for (const JobType* job : job_types()) {
        std::ranges::move(job->profiles(Config()), std::back_inserter(profiles));
    }
    read_settings(load_config(invocation, option::common()), profiles, {});
    std::string files = user_config_file().value_or("");
    for (const Value& file : invocation.values().all(option::config)) {
        files += (files.empty() ? "" : ", ") + file.text;
    }
    return {"settings", Diagnosis::State::ok, files.empty() ? "no file, so the defaults" : files};
}

std::vector<Diagnosis> diagnose(const Invocation& invocation) {
    std::vector<Diagnosis> all;
    Config config({{invocation.flags}});
    // A slip in a flag is bad usage. One in a file is what a doctor is for.
    Table flags = invocation.flags;
    flags.erase(&option::user_agent);  // It must hold the name, which a file may give.
    read_identity(Values({&flags}));
    try {
        all.push_back(check_settings(invocation));
        config = load_config(invocation, doctor_options());
        const Values values = config.general();
        std::ranges::move(
            setup::check_identity(read_identity(values), text_given(values, option::sign_key)),
            std::back_inserter(all));
    } catch (const Failure& failure) {
        all = {setup::failure_of("settings", failure.error())};
    }
    const Values values = config.general();
    const Value* folder = values.find(option::dir);
    all.insert(all.end(),
               {setup::check_exclusions(), setup::check_browser(values.get(doctor_browser)),
                setup::check_certificates(text_given(values, option::ca_file)),
                setup::check_time_zones(), setup::check_open_files(), setup::check_memory(),
                setup::check_disk(folder ? folder->text : ".")});
    return all;
}

std::string diagnoses_text(const std::vector<Diagnosis>& diagnoses) {
    constexpr auto colours = std::to_array<std::string_view>({"\x1b[32m", "\x1b[33m", "\x1b[31m"});
    const bool is_coloured = has_colour(STDOUT_FILENO);
    std::string text;
    for (const Diagnosis& one : diagnoses) {
        const auto state = static_cast<std::size_t>(one.state);
        text += fmt::format("{}{:<9}{}{:<14}{}\n", is_coloured ? colours.at(state) : "",
                            diagnosis_states.at(state), is_coloured ? "\x1b[0m" : "", one.check,
                            printable(one.detail));
        text += one.remedy.empty() ? "" : fmt::format("{:23}{}\n", "", printable(one.remedy));
    }
    return text;
}

std::string diagnoses_json(const std::vector<Diagnosis>& diagnoses, bool is_ready) {
    using Json = nlohmann::ordered_json;
    Json checks = Json::array();
    for (const Diagnosis& one : diagnoses) {
        checks.push_back({{"check", one.check},
                          {"state", diagnosis_states.at(static_cast<std::size_t>(one.state))},
                          {"detail", printable(one.detail)},
                          {"remedy", one.remedy.empty() ? Json() : Json(printable(one.remedy))}});
    }
    return ascii_json_text(Json{{"schema", 1}, {"ready", is_ready}, {"checks", checks}}) + "\n";
}

Exit run_doctor(const Invocation& invocation) {
    expect_no_arguments(invocation);
    const std::vector<Diagnosis> diagnoses = diagnose(invocation);
    const bool is_ready =
        std::ranges::count(diagnoses, Diagnosis::State::failure, &Diagnosis::state) == 0;
    print(invocation.values().get(option::json) ? diagnoses_json(diagnoses, is_ready)
                                                : diagnoses_text(diagnoses));
    return is_ready ? Exit::done : Exit::answer_is_no;
}

}  // namespace

Command doctor_command() {
    return {"doctor",
            "",
            "Check your identity, Chromium, limits and disk, sending nothing",
            R"(  amble doctor
  amble doctor --config research.toml --dir /data/corpus.amble

Exit status 1 means that no job would run. A warning alone leaves it 0.
)",
            doctor_options(),
            run_doctor};
}

}  // namespace amble::cli
