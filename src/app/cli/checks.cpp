#include <algorithm>

#include "app/cli/command.hpp"
#include "base/terminal.hpp"
#include "jobs/audit/checks/listing.hpp"

namespace amble::cli {
namespace {

constexpr Switch markdown{"markdown", "Print every check in full, as a Markdown page"};

std::string explanations(const std::vector<std::string>& names) {
    std::string text;
    for (const std::string& name : names) {
        for (const audit::CheckId id : or_throw(audit::find_checks(name))) {
            text += (text.empty() ? "" : "\n") + audit::check_as_text(audit::check(id));
        }
    }
    return text;
}

Exit run_checks(const Invocation& invocation) {
    const std::vector<std::string>& names = invocation.arguments;
    if (!invocation.values().get(markdown)) {
        print(names.empty() ? audit::checks_as_list() : explanations(names));
    } else if (names.empty()) {
        print(audit::checks_as_markdown());
    } else {
        throw Failure(bad_input("--markdown prints every check", "leave out the names"));
    }
    return Exit::done;
}

std::vector<std::string_view> check_names() {
    std::vector<std::string_view> names;
    std::ranges::transform(audit::all_checks(), std::back_inserter(names), &audit::Check::id);
    return names;
}

}  // namespace

Command checks_command() {
    return {.name = "checks",
            .arguments = "[CHECK...]",
            .summary = "List the audit's checks, or explain some",
            .examples = R"(  amble checks
  amble checks soft-404 'title-*'
)",
            .options = {{"Flags", {&markdown}}},
            .run = run_checks,
            .choices = check_names};
}

}  // namespace amble::cli
