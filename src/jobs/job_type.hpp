#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/job_description.hpp"
#include "jobs/job_host.hpp"
#include "jobs/replay/job_replay.hpp"
#include "results/export/exported_table.hpp"

namespace amble {

/// The page in which a job sums up its workspace.
struct JobReport {
    /// In the workspace. Empty if the job has no report.
    std::string_view file;
    /// Makes the page when it is asked for. Null if the job writes the file as it ends.
    std::string (*render)(Workspace&) = nullptr;
    /// Writes the file again after a purge. Null if only another run can do that.
    void (*rewrite)(Workspace&) = nullptr;
};

/// All that the rest of amble knows of a job such as `crawl`. Commands, help, exports, `plan`,
/// `about` and `fsck` go by this alone, so a job is its folder and a line in CMakeLists.txt here.
struct JobType {
    /// Its command, and the name that its workspaces carry.
    std::string_view name;
    /// For its help, as in `cli::Command`.
    std::string_view arguments;
    std::string_view summary;
    std::string_view examples;

    OptionGroups options;
    /// The choices of `--profile`. The first is the default.
    std::vector<Profile> (*profiles)(const Config&);
    /// Reads the pages that its own flags list. Null if it has no such flag.
    GivenPages (*read_given_pages)(const Config&) = nullptr;

    /// Throws `Failure` for what it cannot do.
    Exit (*run)(JobHost&);

    /// What it would do to `host`, or to any site without a table of its own if that is empty.
    JobDescription (*describe)(const Settings&, const std::string& host);
    /// Null if it fetches only pages, up to `--max-pages`.
    Workload (*workload)(const Settings&) = nullptr;

    /// Its part in `amble fsck --repair`. Without one, only its requests come back.
    std::unique_ptr<JobReplay> (*replay)(const ReplayContext&) = nullptr;

    /// Its own exported tables. One that has a common table's name takes that table's place.
    std::vector<ExportedTable> tables;
    JobReport report;

    /// Its queue stays in the workspace, and each run goes on with it.
    bool keeps_frontier = false;
    /// It stores the links of the pages that it reads.
    bool stores_links = true;
};

/// In the order of `--help`. The first is the default.
std::span<const JobType* const> job_types();

/// Null if there is none of that name.
const JobType* find_job_type(std::string_view name);

/// The default job for a workspace whose first run committed nothing. Throws `Failure` if it
/// belongs to a job that this program lacks.
const JobType& job_type_of(Workspace& workspace);

/// Of every job, one after another.
OptionGroups options_of_all_jobs();

/// Such as "example.com.crawl.amble", for a `stem` that is a host or a list's name.
std::string workspace_name_for(std::string stem, std::string_view job);

/// "crawl, watch or audit".
std::string job_names_in_words();

}  // namespace amble
