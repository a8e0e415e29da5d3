#pragma once

#include "cluster/schema/ids.hpp"
#include "engine/store/frontier.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/warc/records.hpp"

// A cluster's rows: a workspace's, with the ids that all workers know.
namespace amble::cluster {

struct SharedPlace {
    ArchiveKey archive;
    Bytes offset;
    Bytes size;
};

struct SharedPage {
    SiteKey site;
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

void describe_shared_place(sql::Columns& column, std::optional<SharedPlace>& place);

/// Also for `good_copies`.
extern const sql::Table<SharedPage> shared_pages;
/// Also for `inbox`.
extern const sql::Table<SharedUrl> shared_urls;

}  // namespace amble::cluster
