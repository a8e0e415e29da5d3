#pragma once

#include "cluster/worker/messages.hpp"
#include "engine/loop/coordinator.hpp"

namespace amble::cluster {

/// A worker's part of `--max-pages`. It asks for room ahead of need, so that the database is not on
/// a page's path, and gives back what lies unused, so that the others can reach the limit.
class PageRoom {
public:
    explicit PageRoom(std::optional<std::uint64_t> max_pages);

    PageQuota& quota() { return quota_; }

    /// `waiting` pages were held back for lack of room.
    void ask_if_short(std::size_t waiting, Time now, SyncRequest& wanted);
    /// With all that the worker was ever given. True if that is more than before.
    bool take(std::uint64_t granted, Time now);
    void note_others_pages(std::uint64_t pages) { quota_.pages = pages + quota_.spent; }

    /// Call it for each batch. Gives all that was spent or given back.
    std::uint64_t settle_up(std::size_t waiting, Time now);

private:
    bool is_at_limit() const { return max_pages_ && quota_.pages >= *max_pages_; }

    std::optional<std::uint64_t> max_pages_;
    PageQuota quota_;
    std::uint64_t granted_ = 0;
    std::uint64_t given_back_ = 0;
    /// As of the last batch, and how much that was more than at the one before.
    std::uint64_t spent_ = 0;
    std::uint64_t spent_lately_ = 0;
    Time last_needed_;
    /// `Time::max()` while an answer is awaited.
    Time may_ask_at_;
};

}  // namespace amble::cluster
