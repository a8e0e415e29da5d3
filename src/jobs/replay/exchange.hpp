#pragma once

#include <optional>
#include <string>

#include "engine/loop/reply.hpp"
#include "engine/warc/notes.hpp"

namespace amble {

/// The response record whose body a revisit record stands for.
struct RevisitedRecord {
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
    /// Empty if the record that held them is damaged.
    warc::Notes notes;
    /// Of its own record.
    ArchivePlace place;
    /// As the job had it, but without a site. A repeat has the earlier body, and that one's place.
    Reply reply;
    std::optional<RevisitedRecord> earlier;
    /// It is a revisit record, and no archive has the body.
    bool lacks_body = false;

    bool is_noted() const { return !notes.line().empty(); }
    bool is_not_modified() const { return reply.kind() == ReplyKind::not_modified; }
};

}  // namespace amble
