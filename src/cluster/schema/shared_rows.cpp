#include "cluster/schema/shared_rows.hpp"

namespace amble::cluster {

void describe_shared_place(sql::Columns& column, std::optional<SharedPlace>& place) {
    column.group(place, [](sql::Columns& part, SharedPlace& known) {
        part("archive", known.archive);
        part("archive_offset", known.offset);
        part("archive_size", known.size);
    });
}

const sql::Table<SharedPage> shared_pages("pages", [](sql::Columns& column, SharedPage& page) {
    column("site", page.site);
    pages_table.describe(column, page.row);
    column.write_only("key", key_of(page.row.url));
    column.write_only("fetches", 1);
    column.write_only("may_succeed", may_yet_succeed(page.row));
    describe_shared_place(column, page.place);
    column.group(page.body, [](sql::Columns& part, warc::Original& body) {
        part("digest", body.payload_digest, sql::Text::null_if_empty);
        part("body_url", body.url, sql::Text::null_if_empty);
        part("body_date", body.date);
    });
});

const sql::Table<SharedUrl> shared_urls("urls", [](sql::Columns& column, SharedUrl& url) {
    column("site", url.site);
    column("number", url.number);
    column("url", url.url);
    frontier_table.describe(column, url.provenance);
});

}  // namespace amble::cluster
