#include "tools/purge/purge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/store/restrictions.hpp"
#include "engine/store/workspace_files.hpp"
#include "jobs/job_type.hpp"
#include "results/search/search.hpp"
#include "tools/purge/records.hpp"
#include "tools/purge/rows.hpp"

namespace amble::purge {
namespace {

/// What amble makes from the archives, and can make again.
bool is_derived(const Path& file) {
    const std::string name = file.filename();
    return name == workspace_file::report || name.ends_with(".wacz") || name.ends_with(".cdxj");
}

void delete_derived_files(const Path& folder, Purged& purged) {
    std::vector<Path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file() && is_derived(entry.path())) {
            files.push_back(entry.path());
        }
    }
    std::ranges::sort(files);
    for (const Path& file : files) {
        delete_file(file);
        purged.reports.push_back(file.string());
    }
}

void warn_of_old_databases(const Path& folder, Purged& purged) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().filename().string().starts_with(workspace_file::backup_prefix)) {
            purged.warnings.push_back(
                fmt::format("{} may hold more of it, and is left alone; delete that folder too",
                            entry.path().string()));
        }
    }
}

/// Deleted rows linger in the database's free pages and in its write-ahead log.
void wipe_free_space(sql::Database& database, Purged& purged) {
    database.run_script("COMMIT; VACUUM");
    if (database.value<bool>("PRAGMA wal_checkpoint(TRUNCATE)")) {
        purged.warnings.emplace_back(
            "deleted rows linger in amble.sqlite while it is being read; purge again later");
    }
    database.run_script("BEGIN IMMEDIATE");
}

}  // namespace

Purged purge(const Path& folder, const ExclusionList& exclusions) {
    const JobType& job = job_type_of(*Workspace::open_to_read(folder));
    const auto workspace = Workspace::open_for_job(folder, job.name);
    sql::Database& database = workspace->database();
    Purged purged{.warnings = workspace->warnings()};
    if (!mark_purged_urls(database, exclusions)) {
        return purged;
    }
    delete_derived_files(folder, purged);
    purged.pages = delete_rows(*workspace, exclusions);
    const Time now = wall_time();
    for (const Exclusion& entry : exclusions.entries()) {
        add_restriction(database, {Restriction::Kind::purge, entry.host, entry.note, {}, now, now});
    }
    workspace->commit();
    // After the commit, so that no search can index the pages again.
    search::delete_index(folder);
    delete_records(*workspace, purged);
    if (job.report.rewrite) {
        job.report.rewrite(*workspace);
    }
    workspace->commit();
    wipe_free_space(database, purged);
    warn_of_old_databases(folder, purged);
    return purged;
}

}  // namespace amble::purge
