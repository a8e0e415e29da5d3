#include "engine/net/download_limits.hpp"

#include <algorithm>
#include <chrono>
#include <string>

#include "formats/html/media_type.hpp"

namespace amble {

bool is_download(const ResponseHead& head) {
    const std::string type = html::media_type(head.find("Content-Type").value_or(""));
    return head.status().value_or(0) / 100 == 2 && !html::is_html_type(type);
}

Time deadline_of(const DownloadProgress& progress, Duration timeout) {
    const Duration earned = std::chrono::milliseconds(progress.received.count);
    const Duration allowed = std::min<Duration>((timeout * timeouts_granted_to_a_download) + earned,
                                                timeout * most_timeouts_of_a_download);
    return std::min(progress.last_bytes_at + timeout, progress.started_at + allowed);
}

}  // namespace amble
