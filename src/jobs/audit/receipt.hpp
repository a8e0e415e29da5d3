#pragma once

#include <memory>
#include <optional>

#include "jobs/audit/download.hpp"

namespace amble::audit {

/// Stands for a URL and a variant.
using DownloadKey = Id<struct DownloadKeyTag, std::uint64_t>;

/// A download without its head and body, which are in the archive.
struct Receipt {
    std::optional<ArchivePlace> place;
    std::unique_ptr<FetchError> error;
    Bytes wire_size;
    std::optional<Duration> first_byte;
    Time fetched_at;
    bool head_only = false;
    bool truncated = false;
    bool is_bot_check = false;
    bool is_no_store = false;
    Need fetched_for = Need::whole;

    bool meets(Need need) const { return !head_only || fetched_for >= need; }
};

}  // namespace amble::audit
