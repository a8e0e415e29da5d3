#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "engine/net/http.hpp"
#include "engine/warc/notes.hpp"

// WARC 1.1 records, each a gzip member of its own. These functions may run on any thread.
namespace amble::warc {

/// The earlier response whose body a revisit record refers to.
struct Original {
    std::string url;
    Time date;
    std::string payload_digest;
};

struct Capture {
    const Url& url;
    Time date;
    std::optional<IpAddress> address;
    const HttpResponse& response;
    /// Makes it a `revisit` record, which leaves the body out.
    const Original* revisit_of = nullptr;
    /// `Notes::line()`, for the request record.
    std::string_view notes;
};

struct CaptureRecords {
    /// The response or revisit record, then the request record.
    std::string members;
    Bytes response_size;
    std::string payload_digest;
};

/// For a request that was answered.
CaptureRecords capture_records(const Capture& capture);

/// For a request of which no response is kept: a `metadata` record that holds only its notes.
CaptureRecords notes_record(const Capture& capture);

std::string warcinfo_record(std::string_view file_name, Time date,
                            const std::vector<Header>& fields);

}  // namespace amble::warc
