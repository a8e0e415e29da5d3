#include "cluster/schema/shared_rows.hpp"

namespace amble::cluster {

SharedPage page_in(const pg::Rows& row) {
    SharedPage shared;
    PageRow& page = shared.row;
    CrawlNotes& notes = page.notes;
    row.read(shared.site, page.url, page.is_asset, page.status, page.error, page.content_type,
             page.title, page.truncated, page.fetched_at, page.depth, page.redirect_to,
             page.bot_check, page.nofollow, page.unfinished, page.preferences, page.withheld,
             notes.etag, notes.last_modified, notes.revisits, notes.changes, notes.trap);
    if (!row.is_null(21)) {
        SharedPlace& place = shared.place.emplace();
        row.read_from(21, place.archive, place.offset, place.size);
    }
    if (!row.is_null(24)) {
        warc::Original& body = shared.body.emplace();
        row.read_from(24, body.payload_digest, body.url, body.date);
    }
    return shared;
}

SharedUrl url_in(const pg::Rows& row) {
    SharedUrl shared;
    Provenance& provenance = shared.provenance;
    row.read(shared.site, shared.number, shared.url, provenance.kind, provenance.depth,
             provenance.trap, provenance.from_start, provenance.referrer, provenance.chain);
    return shared;
}

}  // namespace amble::cluster
