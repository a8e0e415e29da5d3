#include "tools/fsck/fsck.hpp"

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "engine/settings/common_options.hpp"

namespace amble::cli {
namespace {

constexpr Switch fsck_repair{"repair", "Mend it from the archives, keeping what is replaced"};

OptionGroups fsck_options() {
    return {{"Flags", {&option::dir, &fsck_repair, &option::json}}};
}

Exit run_fsck(const Invocation& invocation) {
    expect_no_arguments(invocation);
    const Values flags = invocation.values();
    const fsck::Report report = fsck::run(
        workspace_folder(flags), flags.get(fsck_repair) ? fsck::Mode::repair : fsck::Mode::check);
    print(flags.get(option::json) ? to_json(report) : to_text(report));
    return report.ends_sound() ? Exit::done : Exit::answer_is_no;
}

}  // namespace

Command fsck_command() {
    return {"fsck",
            "",
            "Check a workspace against its archives, or rebuild its database from them",
            R"(  amble fsck
  amble fsck --dir example.com.crawl.amble --json
  amble fsck --repair

It reads every record, and sends no request. A repair deletes nothing: what it replaces
goes into a folder in the workspace. Exit status: 0 sound, 1 not sound, 3 a job is running.
)",
            fsck_options(),
            run_fsck};
}

}  // namespace amble::cli
