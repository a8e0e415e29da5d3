#pragma once

#include <expected>
#include <functional>
#include <optional>
#include <string>

#include "engine/loop/stored_copy.hpp"
#include "jobs/audit/checks/examine.hpp"

// What an audit asks of the network, and what it gets.
namespace amble::audit {

/// For `Fetched::bot_check`.
constexpr std::string_view bot_check_sign = "a challenge page";

/// How much of a response is wanted. Each includes the one before.
enum class Need : std::uint8_t {
    status,   ///< HEAD, and GET to confirm a failure.
    content,  ///< The body too, unless it is a large download.
    whole,
};

/// Whether an answer that the audit already has will do.
enum class Reuse : std::uint8_t { always, unless_no_store, never };

/// A page that an earlier audit stored.
struct PageCopy {
    StoredCopy stored;
    Bytes wire_size;
};

/// The last try of a request. After a 304 it is the stored page.
struct Download {
    Fetched fetched;
    std::optional<ArchivePlace> place;
    bool was_not_modified = false;
    /// Set if the next audit can ask whether it has changed.
    std::optional<PageCopy> copy;
};

using Delivery = std::expected<Download, Refusal>;

struct Order {
    Request request;
    Need need = Need::whole;
    Reuse reuse = Reuse::always;
    /// No answer from an earlier run of the audit will do.
    bool needs_this_run = false;
    /// Tells apart requests for one URL that may get different answers.
    std::string variant;
    /// Makes the request conditional.
    std::optional<PageCopy> copy;
    /// Set for a page, as opposed to a file or a probe.
    std::optional<int> page_depth;

    std::function<void(const Delivery&)> done;
    /// These two may be empty. An order that is no longer wanted gets no further try.
    std::function<void()> sent;
    std::function<bool()> is_wanted;
};

Download download_of(const Url& url, Reply&& reply);

/// The stored page under the headers of its 304. Nothing if the archive has lost it.
std::optional<Download> unchanged(const Url& url, const Reply& reply, PageCopy copy,
                                  Archives& archives);

/// Whether a response is something to save rather than to show, and too large to be worth reading.
bool is_large_download(const ResponseHead& head);

}  // namespace amble::audit
