#include "cluster/shared_watch/shared_source.hpp"

#include "jobs/watch/copy_columns.hpp"

namespace amble::cluster {
namespace {

void describe_shared_copy(sql::Columns& column, SharedCopy& copy) {
    watch::describe_copy(column, copy.stored);
    describe_shared_place(column, copy.original);
}

}  // namespace

const sql::Table<SharedSitemap> shared_sitemaps("sitemaps", [](sql::Columns& column,
                                                               SharedSitemap& sitemap) {
    column("key", sitemap.key);
    watch::sitemaps_table.describe(column, sitemap.row);
    column("parent", sitemap.parent);
    column.group(sitemap.copy, describe_shared_copy);
});

const sql::Table<SharedWatched> shared_watched("watched",
                                               [](sql::Columns& column, SharedWatched& row) {
                                                   watch::watched_table.describe(column, row.page);
                                                   column("sitemap", row.sitemap);
                                                   column.group(row.copy, describe_shared_copy);
                                               });

}  // namespace amble::cluster
