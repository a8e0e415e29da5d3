#include "tools/about/notice.hpp"

#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/cli/job_command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "engine/gate/host_map.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"

namespace amble::cli {
namespace {

Result<bool> parse_is_provider(std::string_view text) {
    return parse_choice<bool>(text, {{"admin", false}, {"provider", true}});
}

constexpr TypedOption notice_to{"to", "admin|provider", parse_is_provider,
                                "The site's administrator (the default), or your network provider"};

/// `host` is empty for the provider.
std::optional<std::string> notice_of_the_past(const Values& values, const std::string& host) {
    const std::optional<Path> folder = existing_workspace(values);
    if (!folder) {
        return std::nullopt;
    }
    const auto workspace = Workspace::open_to_read(*folder);
    return host.empty() ? notice::report_for_provider(*workspace)
                        : notice::report_for_site(*workspace, host);
}

std::string notice_of_a_plan(const Invocation& invocation, const JobType& job,
                             const std::string& host) {
    if (host.empty()) {
        const PreparedJob prepared = prepare_job(invocation, job, with_wording(options_of(job)));
        return notice::plan_for_provider(about::conduct_of(job, prepared.setup.settings),
                                         plan::make_plan(job, prepared.setup, prepared.pages));
    }
    const Config config = config_to_describe(invocation, job);
    const Settings settings = read_settings(config, job.profiles(config), {});
    return notice::plan_for_site(about::conduct_of(job, settings, host), host);
}

Exit run_notice(const Invocation& invocation) {
    const bool is_for_provider = invocation.values().get(notice_to);
    const std::string host =
        is_for_provider
            ? ""
            : Value{only_argument(invocation, "a host"), "host"}.parse(parse_named_host);
    const JobType& job = invocation.job ? *invocation.job : *job_types().front();
    const Config config = load_config(invocation, with_wording(options_of(job)));

    const auto past = invocation.job ? std::nullopt : notice_of_the_past(config.general(), host);
    print(past ? *past : notice_of_a_plan(invocation, job, host));
    finish_printing();
    tell(fmt::format("\nThis is a draft of {}. Nothing was sent.\n",
                     past ? "what was done" : fmt::format("the plan for `amble {}`", job.name)));
    return Exit::done;
}

}  // namespace

Command notice_command() {
    return {.name = "notice",
            .arguments = with_job_choice("[", "] HOST"),
            .summary = "Draft a note to a site's administrator or your provider; it is never sent",
            .examples = R"(  amble notice watch example.com --delay 5s
  amble notice crawl --config research.toml --to provider
  amble notice example.com --dir example.com.crawl.amble

With a job and its flags, the note gives the plan. Without one, it gives what the workspace's
job did at HOST, and the dead links found there; or, if none has been there, a crawl's plan.
)",
            .options = {{"Flags", {&notice_to}}, about::wording_options()},
            .run = run_notice,
            .takes_job = true,
            .may_lack_job = true};
}

}  // namespace amble::cli
