#include "tools/fsck/fsck.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "results/search/search.hpp"
#include "tools/fsck/steps.hpp"

namespace amble::fsck {
namespace {

Repair repair(Catalog& catalog, const Findings& findings) {
    using enum Problem::Kind;
    Repair repair;
    BackupFolder backup(catalog.workspace());
    // First, so that no crash leaves an index of pages whose numbers have changed.
    search::delete_index(catalog.workspace());
    if (findings.has(database) || findings.has(records_without_rows)) {
        rebuild(catalog, backup, repair);
    } else if (std::ranges::count(findings.problems, search_index, &Problem::kind) <
               std::ssize(findings.problems)) {
        mend(catalog, backup, repair);
    }
    if (findings.has(search_index)) {
        repair.done.emplace_back("deleted the search index, which the next search makes again");
    }
    repair.kept_aside = backup.folder();
    repair.after = check(catalog);
    return repair;
}

}  // namespace

bool Findings::has(Problem::Kind kind) const {
    return std::ranges::count(problems, kind, &Problem::kind) > 0;
}

Report run(const Path& workspace, Mode mode) {
    if (!Workspace::exists_at(workspace)) {
        throw Failure(bad_input(fmt::format("{} is not a workspace", workspace.string()),
                                "name the folder that a job wrote with --dir"));
    }
    const Descriptor lock = Workspace::lock(workspace);
    Catalog catalog(workspace);
    Report report{workspace, check(catalog)};
    if (mode == Mode::repair && !report.findings.is_sound()) {
        report.repair = repair(catalog, report.findings);
    }
    return report;
}

}  // namespace amble::fsck
