#include "jobs/crawl/program/tables.hpp"

#include "jobs/crawl/changes.hpp"

namespace amble::crawl {
namespace {

void export_changes(sql::Connection& database, const ExportOptions& options, RowWriter& writer) {
    writer.begin(
        {"url", "kind", "diff", "detected_at", "previous_at", "title", "moved_to", "weight"});
    each_change(database, options.all, [&writer](const Change& change) {
        writer.write({change.url, change.kind, text_or_null(change.diff), change.detected_at,
                      change.previous_at ? Cell(*change.previous_at) : Cell(nullptr),
                      text_or_null(change.title), text_or_null(change.moved_to), change.weight});
    });
}

}  // namespace

std::vector<ExportedTable> tables() {
    return {{"pages", export_crawled_pages}, {"changes", export_changes}};
}

}  // namespace amble::crawl
