#pragma once

#include "engine/store/page_rows.hpp"
#include "engine/store/workspace.hpp"
#include "results/export/page_text.hpp"
#include "results/search/query.hpp"
#include "results/search/search.hpp"

namespace amble::search {

/// The words of a workspace's pages and documents. Methods throw `Failure`.
class Index {
public:
    /// Makes it if need be. Only the holder of the folder's lock may do that, or `update`.
    Index(const Path& file, Workspace& workspace);

    /// Adds, replaces and drops pages until it matches the workspace.
    void update(const Request& request, Outcome& outcome);
    void find(const Query& query, const Request& request, Outcome& outcome,
              const std::function<void(const Hit&)>& visit);

private:
    struct Entry;

    /// The pages that it lacks. It drops those that are gone or have changed.
    std::vector<PageId> reconcile();
    /// On any thread.
    static Result<Entry> read_entry(const StoredPage& page);
    void add(const PageRow& page, const Entry& entry);

    sql::Database database_;
    Workspace& workspace_;
    bool is_of_an_audit_ = workspace_.job() == "audit";
};

}  // namespace amble::search
