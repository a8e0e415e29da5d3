#pragma once

#include <functional>

#include "engine/loop/task.hpp"
#include "tools/fsck/catalog.hpp"

namespace amble::fsck {

/// The response record whose body a revisit record stands for.
struct Earlier {
    RequestId request;
    ArchivePlace place;
    warc::Original original;
};

/// One request, read back from the archives.
struct Exchange {
    Url url;
    std::string purpose;
    std::string method;
    std::string referrer;
    RunId run;
    /// The visit or audit.
    std::int64_t round = 0;
    /// Empty if the archive is older than notes, or they are damaged.
    warc::Notes notes;
    /// Of its own record.
    ArchivePlace place;
    /// As the job had it, but without a site. A repeat has the earlier body, and that one's place.
    Reply reply;
    std::optional<Earlier> earlier;
    /// It is a revisit record, and no archive has the body.
    bool lacks_body = false;

    bool is_noted() const { return !notes.line().empty(); }
    bool is_not_modified() const { return reply.status() == 304 && earlier; }
};

/// Gives each exchange its number in the new request log. Call it first.
void number_requests(Catalog& catalog);

/// Run by run, in the order archived; but a run's sitemaps come first.
void each_exchange(Catalog& catalog, const std::function<void(Exchange&)>& visit);

/// The reply that the response record at `place` holds.
Reply reply_at(const Catalog& catalog, const ArchivePlace& place);

}  // namespace amble::fsck
