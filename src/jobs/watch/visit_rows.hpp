#pragma once

#include <functional>
#include <limits>
#include <optional>

#include "engine/store/listing.hpp"
#include "engine/store/sqlite.hpp"
#include "jobs/watch/digest/history.hpp"
#include "jobs/watch/ids.hpp"

namespace amble::watch {

/// Workspaces store the numbers. The next run resumes a visit that was cut short.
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
    /// The sites that it visits out of turn, since they gave no answer.
    std::vector<std::string> extra_sites;
    /// The channels that are known by its end, for outbox.hpp.
    std::vector<std::string> channels;

    bool was_cut_short() const {
        return state == VisitState::running || state == VisitState::out_of_time;
    }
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
/// Without the columns `id` and `page`.
extern const sql::Table<ChangeRow> changes_table;
/// The fields of `amble export changes`.
extern const sql::Table<ChangeRow> exported_changes;
extern const sql::Table<ProblemRow> problems_table;
void describe_problem_kind(sql::Columns& column, std::string_view name, ProblemKind& kind);

/// The latest `most`, newest first.
std::vector<VisitRow> load_visits(sql::Database& database, std::size_t most);
std::optional<VisitRow> latest_visit(sql::Database& database);
/// Newest first, for as long as `goes_on` says so.
void each_visit(sql::Database& database, const std::function<bool(const VisitRow&)>& goes_on);
void save_visit(sql::Database& database, const VisitRow& visit);

void add_change(sql::Database& database, VisitId visit, WatchedId page, const PageChange& change);
ChangeId last_change(sql::Database& database);
using IsFolded = std::function<bool(const PageChange&)>;
/// Fills in the digest's first `most` changes that follow `after`, and counts the rest. Major ones
/// come first.
void load_changes(sql::Database& database, Digest& digest, const IsFolded& is_folded,
                  ChangeId after = {}, std::size_t most = std::numeric_limits<std::size_t>::max());
/// The rows of `exported_changes`, in that order within a visit: the latest visit's, or those of
/// all.
void each_change_row(sql::Connection& database, bool all, const sql::Connection::Visitor& visit);
void each_change_of(sql::Database& database, WatchedId page,
                    const std::function<void(VisitId, const PageChange&)>& visit);

struct ListedChange {
    ChangeId id;
    VisitId visit;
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
    /// The first few of them.
    std::vector<WatchProblem> first_problems;
    /// Major ones by the name of their kind, and the rest as "minor".
    std::map<std::string, std::uint64_t> changes;
};

/// Of the latest visit that got as far as a digest.
std::optional<VisitTotals> latest_visit_totals(sql::Connection& database);

void save_problems(sql::Database& database, const Digest& digest);
std::vector<WatchProblem> load_problems(sql::Database& database, VisitId visit);
/// Each site's, from the latest digest that covered it.
std::vector<WatchProblem> load_latest_problems(sql::Database& database,
                                               const std::vector<std::string>& sites);

/// As much as `changes.html` and the feed can show.
VisitHistory load_history(sql::Database& database, std::uint64_t seed);

}  // namespace amble::watch
