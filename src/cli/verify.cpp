#include "verify/verify.hpp"

#include <fmt/core.h>

#include <limits>
#include <ranges>

#include "cli/command.hpp"
#include "cli/job_profiles.hpp"
#include "cli/job_setup.hpp"
#include "cli/output.hpp"
#include "exclusions/host_map.hpp"
#include "schedule/when.hpp"
#include "settings/common_options.hpp"
#include "verify/other_promise.hpp"

namespace amble::cli {
namespace {

constexpr Option verify_since{"since", "WHEN", "Only requests from then on, like 3d or 2026-01-31"};
constexpr Option verify_all{"all", "", "List every breach, not the first 10 of each kind"};

OptionGroups verify_options() {
    using namespace option;
    return {{"Flags", {&dir, &verify_since, &verify_all, &json}},
            {"Another promise to test the log against",
             {&config, &profile, &name, &delay, &mean_delay, &per_host, &per_address, &site_bytes,
              &max_body, &window}}};
}

Exit run_verify(const Invocation& invocation) {
    const Values flags = invocation.values();
    // The user's own file is left out: it says what is promised today, not what was then.
    const Config other = load_config(invocation, verify_options(), UserFile::left_out);
    verify::Terms terms{.restraints = verify::users_exclusions()};
    flags.read(verify_since, terms.since,
               [](std::string_view text) { return parse_when(text, wall_time()); });
    if (!invocation.arguments.empty()) {
        terms.host = Value{only_argument(invocation, "a host"), "host"}.parse(parse_named_host);
    }
    if (flags.is_on(verify_all)) {
        terms.most_listed = std::numeric_limits<std::size_t>::max();
    }
    const auto workspace = Workspace::open_to_read(workspace_folder(other.general()));
    verify::take_other_promise(other, profiles_of(workspace->job(), other), terms);

    const verify::Findings findings = verify::replay(*workspace, terms);
    verify::Logbook logbook(*workspace);
    print(flags.is_on(option::json) ? to_json(findings, logbook) : to_text(findings, logbook));
    if (findings.breach_count() > 0) {
        return Exit::answer_is_no;
    }
    return findings.is_complete() ? Exit::done : Exit::not_done;
}

}  // namespace

Command verify_command() {
    return {"verify",
            "[HOST]",
            "Check the request log against what was promised, and print any breach",
            R"(  amble verify
  amble verify example.com --since 7d
  amble verify --delay 5s --window "22:00-06:00 Europe/Berlin"

Each request is judged by its own run's policy, and by the robots.txt, exclusions and
windows in force when it was sent. Exit status: 1 a breach, 3 some could not be checked.
)",
            verify_options(),
            run_verify};
}

}  // namespace amble::cli
