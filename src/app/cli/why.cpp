#include <limits>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "cluster/read/shared_memory.hpp"
#include "cluster/schema/options.hpp"
#include "engine/settings/common_options.hpp"
#include "tools/why/answer.hpp"

namespace amble::cli {
namespace {

constexpr TypedOption why_at{"at", "TIME", why::parse_moment,
                             "Show the requests nearest to this time, not the latest"};
constexpr Switch why_all{"all", "Show every request, not just 10"};

why::Answer answer_from_job(const Values& flags, const why::Question& question) {
    if (const auto address = cluster::read_address(flags)) {
        cluster::Snapshot snapshot(*address);
        return cluster::answer(snapshot, question);
    }
    return why::answer(*Workspace::open_to_read(workspace_folder(flags)), question);
}

Exit run_why(const Invocation& invocation) {
    const Values flags = invocation.values();
    why::Question question{
        or_throw(why::Subject::parse(only_argument(invocation, "a URL or a host")))};
    flags.read(why_at, question.at);
    if (flags.get(why_all)) {
        question.most_listed = std::numeric_limits<std::size_t>::max();
    }
    const why::Answer answer = answer_from_job(flags, question);
    print(flags.get(option::json) ? to_json(answer) : to_text(answer));
    return Exit::done;
}

}  // namespace

Command why_command() {
    return {
        "why",
        "URL|HOST",
        "Answer a complaint: what was asked for, when and why, or why it never was",
        R"(  amble why example.com
  amble why https://example.com/private/report
  amble why example.com --at "31/Jan/2026:09:05:00 +0100"
  amble why example.com --cluster postgresql://db.example/crawl

HOST covers its subdomains, and may be an IP address. TIME is as a server's log has it,
or like "2026-01-31 09:05 Europe/Berlin", "yesterday 14:00" or "3h ago".
)",
        {{"Flags", {&option::dir, &cluster::option::cluster, &why_at, &why_all, &option::json}}},
        run_why};
}

}  // namespace amble::cli
