#pragma once

#include <functional>
#include <limits>
#include <optional>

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

/// The latest `most`, newest first.
std::vector<VisitRow> load_visits(sql::Database& database, std::size_t most);
std::optional<VisitRow> latest_visit(sql::Database& database);
void save_visit(sql::Database& database, const VisitRow& visit);

void add_change(sql::Database& database, VisitId visit, WatchedId page, const PageChange& change);
ChangeId last_change(sql::Database& database);
/// Fills in the digest's first `most` changes that follow `after`, and counts the rest.
void load_changes(sql::Database& database, Digest& digest, ChangeId after = {},
                  std::size_t most = std::numeric_limits<std::size_t>::max());
/// In the order found, from the visit `first` on.
void each_change(sql::Database& database, VisitId first,
                 const std::function<void(VisitId, const PageChange&)>& visit);
void each_change_of(sql::Database& database, WatchedId page,
                    const std::function<void(VisitId, const PageChange&)>& visit);

void save_problems(sql::Database& database, const Digest& digest);
std::vector<WatchProblem> load_problems(sql::Database& database, VisitId visit);
/// Those of the latest digest.
std::vector<WatchProblem> load_latest_problems(sql::Database& database);

/// As much as `changes.html` and the feed can show.
VisitHistory load_history(sql::Database& database, std::uint64_t seed);

}  // namespace amble::watch
