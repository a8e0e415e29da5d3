#pragma once

#include <expected>
#include <functional>
#include <optional>
#include <string>

#include "engine/loop/stored_copy.hpp"
#include "engine/loop/task.hpp"

// What is asked of the `ReplyCache`, and what it gives.
namespace amble {

/// How much of a response is wanted. Each includes the one before.
enum class BodyNeed : std::uint8_t {
    status,   ///< HEAD, and GET to confirm a failure.
    content,  ///< The body too, unless it is a large download.
    whole,
};

/// Whether an answer that the cache already has will do.
enum class Reuse : std::uint8_t { always, unless_no_store, never };

/// A page that an earlier run stored.
struct PageCopy {
    StoredCopy stored;
    Bytes wire_size;
};

/// Where the archives have a page.
struct ArchivedPage {
    ArchivePlace place;
    Bytes wire_size;
};

/// The last try of a request. After a 304 it is the stored page.
struct Download {
    /// Any fault of its body is in `http.error`.
    Reply reply;
    /// Of the body, as it was sent.
    Bytes wire_size;
    bool head_only = false;
    bool truncated = false;
    /// The request was conditional, and the answer was no 304.
    bool validator_ignored = false;
    bool was_not_modified = false;
    /// Set if a later run can ask whether it has changed.
    std::optional<PageCopy> copy;
};

using DownloadResult = std::expected<Download, Refusal>;

struct CacheRequest {
    Request request;
    BodyNeed need = BodyNeed::whole;
    Reuse reuse = Reuse::always;
    /// No answer from an earlier run will do.
    bool needs_this_run = false;
    /// Tells apart requests for one URL that may get different answers.
    std::string variant;
    /// Makes the request conditional.
    std::optional<PageCopy> copy;
    /// As `Task::annotate`. It may be empty.
    std::function<void(warc::Notes&)> annotate;

    std::function<void(const DownloadResult&)> done;
    /// These two may be empty. A request that is no longer wanted gets no further try.
    std::function<void()> sent;
    std::function<bool()> is_wanted;
};

Download download_of(const Url& url, Reply&& reply);

/// A response of the archives, as if it had just come. Nothing if they have lost it.
std::optional<Reply> stored_reply(const Url& url, const ArchivePlace& place, Archives& archives);
/// The stored page under the headers of its 304. Nothing if the archive has lost it.
std::optional<Download> unchanged(const Url& url, const Reply& reply, PageCopy copy,
                                  Archives& archives);

/// Whether a response is something to save rather than to show, and too large to be worth reading.
bool is_large_download(const ResponseHead& head);

}  // namespace amble
