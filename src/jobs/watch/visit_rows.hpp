#pragma once

#include <functional>
#include <limits>
#include <optional>

#include "engine/store/listing.hpp"
#include "engine/store/sqlite.hpp"
#include "jobs/watch/digest/history.hpp"
#include "jobs/watch/ids.hpp"

namespace amble::watch {

/// Workspaces store the numbers. The next run resumes a visit that is not `done`.
enum class VisitState {
    /// Also after an interrupt or a crash.
    running = 0,
    out_of_time = 1,
    at_page_limit = 2,
    done = 3,
};

struct VisitRow {
    /// Without changes or problems.
    Digest digest;
    VisitState state = VisitState::running;
    Time run_started_at;
    /// Whether some run of it has got as far as a digest.
    bool has_digest = false;
    ChangeId told_change;
};

struct ChangeRow {
    VisitId visit;
    PageChange change;
};

struct ProblemRow {
    VisitId visit;
    WatchProblem problem;
};

extern const sql::Table<VisitRow> visits_table;
/// Without the columns `id` and `page`. The rest are the fields of `amble export changes`.
extern const sql::Table<ChangeRow> changes_table;
extern const sql::Table<ProblemRow> problems_table;
void describe_problem_kind(sql::Columns& column, std::string_view name, ProblemKind& kind);

/// The latest `most`, newest first.
std::vector<VisitRow> load_visits(sql::Database& database, std::size_t most);
std::optional<VisitRow> latest_visit(sql::Database& database);
void save_visit(sql::Database& database, const VisitRow& visit);

void add_change(sql::Database& database, VisitId visit, WatchedId page, const PageChange& change);
ChangeId last_change(sql::Database& database);
/// Fills in the digest's first `most` changes that follow `after`, and counts the rest.
void load_changes(sql::Database& database, Digest& digest, ChangeId after = {},
                  std::size_t most = std::numeric_limits<std::size_t>::max());
/// The rows of `changes_table` in the order found: the latest visit's, or those of all.
void each_change_row(sql::Connection& database, bool all, const sql::Connection::Visitor& visit);
void each_change_of(sql::Database& database, WatchedId page,
                    const std::function<void(VisitId, const PageChange&)>& visit);

struct ListedChange {
    ChangeId id;
    /// Without its diff.
    PageChange change;
    bool has_diff = false;
};

/// The latest visit's first.
std::vector<ListedChange> list_changes(sql::Connection& database, const ListRequest& listing);
std::string load_diff(sql::Connection& database, ChangeId change);

struct VisitTotals {
    VisitId visit;
    bool baseline = false;
    std::uint64_t problems = 0;
    /// By the name of their kind.
    std::map<std::string, std::uint64_t> changes;
};

/// Of the latest visit that got as far as a digest.
std::optional<VisitTotals> latest_visit_totals(sql::Connection& database);

void save_problems(sql::Database& database, const Digest& digest);
std::vector<WatchProblem> load_problems(sql::Database& database, VisitId visit);
/// Those of the latest digest.
std::vector<WatchProblem> load_latest_problems(sql::Database& database);

/// As much as `changes.html` and the feed can show.
VisitHistory load_history(sql::Database& database, std::uint64_t seed);

}  // namespace amble::watch
