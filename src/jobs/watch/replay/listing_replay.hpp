#pragma once

#include <vector>

#include "engine/store/workspace.hpp"
#include "jobs/replay/exchange.hpp"
#include "jobs/watch/page_list.hpp"
#include "jobs/watch/sitemap_ledger.hpp"
#include "jobs/watch/source_rows.hpp"

namespace amble::watch {

/// Works out what a watched site listed at each visit, from the sitemaps in the archives. A file
/// counts as its latest good copy, so that one which failed for a while removes no page.
class ListingReplay {
public:
    explicit ListingReplay(Workspace& workspace)
        : database_(workspace.database()), archives_(workspace.archives()) {}

    void begin_run() {
        asked_.clear();
        answered_.clear();
    }
    /// Whether it asked for the source's sitemaps, and got none.
    bool has_failed_in_this_run(const std::string& name) const {
        return asked_.contains(name) && !answered_.contains(name);
    }
    void take(const Exchange& sitemap);

    /// Brings the source's pages in line with this run's sitemaps, and records those that were
    /// removed. False if there were none to go by.
    bool list(const std::string& name, const SourceRow& source, VisitId visit);

private:
    struct File {
        std::optional<StoredCopy> copy;
        /// Set instead, if its latest answer was a redirect.
        std::string target;
    };

    struct Walk;

    const File* resolve(const std::string& url) const;
    void read(Walk& walk, const std::string& url, const std::string& parent);
    void drop_unmentioned(Walk& walk, VisitId visit, bool has_typed_pages);

    sql::Database& database_;
    Archives& archives_;
    StringMap<File> files_;
    /// The sources whose sitemaps this run asked for, and whether that included one to begin with.
    StringMap<bool> asked_;
    StringSet answered_;
    /// The files that each source's latest walk began with. A prune may have taken this run's.
    StringMap<std::vector<std::string>> roots_;
    Time listed_at_;
};

}  // namespace amble::watch
