#pragma once

#include <optional>

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace amble {

/// Spaces requests so that their replies keep to `--max-bandwidth`. A reply's size is known only
/// afterwards, so each request pays an estimate in advance, and the difference when it ends.
class Bandwidth {
public:
    explicit Bandwidth(std::optional<Bytes> a_second) : a_second_(a_second) {}

    /// When the next request may start.
    Time free_at() const { return paid_until_; }

    /// Returns the estimate that was paid.
    Bytes start(Time now);
    void finish(Bytes estimate, Bytes received, Time now);

private:
    Duration time_for(Bytes size) const;

    std::optional<Bytes> a_second_;
    Time paid_until_;
    /// Of recent replies.
    Bytes usual_size_;
};

}  // namespace amble
