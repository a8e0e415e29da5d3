#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "jobs/replay/job_replay.hpp"

// Checks a workspace against its archives, and mends it from them. Nothing here sends a request.
namespace amble::fsck {

struct Problem {
    enum class Kind {
        /// It is lost, damaged, behind the archives, or at odds with them.
        database,
        missing_archive,
        /// It ends in the middle of a record, or before its committed length.
        torn_archive,
        damaged_record,
        /// Rows point at records that are missing or damaged.
        rows_without_records,
        records_without_rows,
        search_index,
    };

    Kind kind;
    /// One line for people. It may hold a site's text.
    std::string detail;
};

struct Findings {
    /// Empty if the database cannot say.
    std::string job;
    std::uint64_t archives = 0;
    std::uint64_t records = 0;
    Bytes size;
    std::vector<Problem> problems;
    /// What is worth knowing, and no fault.
    std::vector<std::string> remarks;

    bool is_sound() const { return problems.empty(); }
    bool has(Problem::Kind kind) const;
};

struct Repair : RepairNotes {
    /// The folder that holds what was replaced, if anything was.
    std::optional<Path> kept_aside;
    /// What a second check found.
    Findings after;
};

struct Report {
    Path workspace;
    Findings findings;
    /// Set if one was asked for and needed.
    std::optional<Repair> repair;

    bool ends_sound() const { return (repair ? repair->after : findings).is_sound(); }
};

enum class Mode { check, repair };

/// Keeps jobs out of the workspace meanwhile. Throws `Failure`, also if one is running.
Report run(const Path& workspace, Mode mode);

std::string to_text(const Report& report);
std::string to_json(const Report& report);

}  // namespace amble::fsck
