#pragma once

#include <optional>

#include "engine/store/workspace.hpp"

namespace amble {

/// Says when a run must end for the disk's sake: at `--max-disk`, or while there is still room to
/// finish the open requests and commit them.
class DiskWatch {
public:
    enum class State { fine, at_limit, nearly_full };

    DiskWatch(Workspace& workspace, std::optional<Bytes> limit)
        : workspace_(workspace), limit_(limit) {}

    State state() const { return state_; }
    /// The journal can only grow while a reader keeps its view, so past a limit the run waits.
    bool waits_for_reader() const { return waits_for_reader_; }
    /// For `nearly_full`.
    Error complaint() const;

    /// Call it after each commit. The `open` requests will add to the workspace in any case.
    void measure(std::size_t open);
    /// Notes a reply's records, and the content that its rows come from. True if it is time to
    /// commit and measure.
    bool grow(Bytes archived, Bytes content);

private:
    Workspace& workspace_;
    std::optional<Bytes> limit_;
    State state_ = State::fine;
    bool waits_for_reader_ = false;
    Bytes available_;
    /// Until one of the two ends, as last measured, and what may have been used of that since.
    Bytes room_;
    Bytes grown_;
    /// Of recent replies' records.
    Bytes usual_size_;
};

}  // namespace amble
