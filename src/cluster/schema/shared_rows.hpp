#pragma once

#include "cluster/pg/rows.hpp"
#include "cluster/schema/ids.hpp"
#include "engine/store/frontier.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/warc/records.hpp"

// The cluster's rows, read into the program's types. These are macros since SQL must be a literal.
#define SHARED_PAGE_COLUMNS                                                                   \
    "site, url, is_asset, status, error, content_type, title, truncated, fetched_at, depth, " \
    "redirect_to, bot_check, nofollow, unfinished, wishes, withheld, etag, last_modified, "   \
    "revisits, changes, trap, archive, archive_offset, archive_size, digest, body_url, body_date"
#define SHARED_URL_COLUMNS "site, number, url, kind, depth, trap, from_start, referrer, chain"

namespace amble::cluster {

struct SharedPlace {
    ArchiveKey archive;
    Bytes offset;
    Bytes size;
};

struct SharedPage {
    SiteKey site;
    /// Without what only a workspace can give: its id, site, place and body.
    PageRow row;
    std::optional<SharedPlace> place;
    std::optional<warc::Original> body;
};

/// A row of `urls` or `inbox`.
struct SharedUrl {
    SiteKey site;
    std::int64_t number = 0;
    std::string url;
    Provenance provenance;
};

/// For a row that begins with SHARED_PAGE_COLUMNS, of `pages` or `good_copies`.
SharedPage page_in(const pg::Rows& row);
constexpr int shared_page_columns = 27;
/// For a row that begins with SHARED_URL_COLUMNS.
SharedUrl url_in(const pg::Rows& row);

}  // namespace amble::cluster
