#pragma once

#include "base/hash.hpp"
#include "jobs/watch/visit_rows.hpp"

namespace amble::watch {

/// A change whose clues now read otherwise.
struct Reranked {
    ChangeId change;
    Weight weight = Weight::major;
    std::string evidence;
};

/// Once a visit's pages are read, settles the clues that one page could not: the edits that many
/// pages share, that an earlier visit has told, or that keep flipping. It only ever turns major
/// into minor, and may be repeated. `reach` is by site. It writes the rows, and returns what it
/// wrote.
std::vector<Reranked> rank_changes(sql::Database& database, VisitId visit,
                                   const StringMap<VisitCounts>& reach);

void save_ranks(sql::Connection& database, const std::vector<Reranked>& changes);

}  // namespace amble::watch
