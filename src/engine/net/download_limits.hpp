#pragma once

#include "base/bytes.hpp"
#include "base/time.hpp"
#include "engine/net/response_head.hpp"

// A download is a reply that may be far larger and slower than a page, such as a PDF or a video.
namespace amble {

/// A download may take this many timeouts, and a second more for each kilobyte that it brings.
constexpr int timeouts_granted_to_a_download = 15;
constexpr int most_timeouts_of_a_download = 180;

/// Bodies are held in memory, so only a few downloads at a time go on past this size. The others
/// wait there until one ends.
constexpr Bytes large_download = megabytes(10);
constexpr int most_large_downloads = 10;

/// Whether the reply is a success with a type other than HTML.
bool is_download(const ResponseHead& head);

struct DownloadProgress {
    Time started_at;
    Time last_bytes_at;
    Bytes received;
};

/// When a download is cut if nothing more comes. One timeout of silence always ends it.
Time deadline_of(const DownloadProgress& progress, Duration timeout);

}  // namespace amble
