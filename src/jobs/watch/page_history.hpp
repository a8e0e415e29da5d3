#pragma once

#include <string>
#include <vector>

#include "engine/store/workspace.hpp"
#include "jobs/watch/compare/comparison.hpp"
#include "jobs/watch/digest/digest.hpp"
#include "jobs/watch/watched_rows.hpp"
#include "results/export/tables.hpp"

// Reading what a watch workspace has kept.
namespace amble::watch {

/// A line of `amble history`.
struct PageEvent {
    VisitId visit;
    Time at;
    /// A `ChangeKind`'s name, or "stored" for a version that was no news.
    std::string_view kind;
    std::string title;
    std::string moved_to;
    std::string diff;
    /// Empty unless it is a change.
    std::string_view weight;
};

/// One watched page. Methods throw `Failure`.
class PageHistory {
public:
    /// `address` is as a person types it: its scheme, "www." and a last slash may differ.
    PageHistory(Workspace& workspace, std::string_view address);

    const WatchedPage& page() const { return page_; }
    /// Both oldest first.
    const std::vector<Version>& versions() const { return versions_; }
    std::vector<PageEvent> events() const;
    /// The latest that was fetched by then, or else the first. There must be one.
    std::size_t version_at(Time time) const;

    /// Under the filters of the last visit, except those that `overrides` sets.
    Comparison compare_versions(const Version& from, const Version& to,
                                const Table& overrides) const;

private:
    Workspace& workspace_;
    WatchedPage page_;
    std::vector<Version> versions_;
};

/// The table `changes`: the latest visit's, or those of all.
void export_changes(sql::Connection& database, const ExportOptions& options, RowWriter& writer);

/// Throws `Failure` unless the workspace is one of `amble watch`.
void require_watch(Workspace& workspace);

}  // namespace amble::watch
