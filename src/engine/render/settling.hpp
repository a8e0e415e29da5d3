#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/time.hpp"
#include "engine/render/rendering.hpp"

namespace amble::render {

/// How one of a page's requests affects the page's settling and its deadline.
enum class WaitKind {
    none,     ///< The page is polling, and may settle without the answer.
    awaited,  ///< The page has not settled until it is answered.
    /// Awaited, and the time that it waits at the gate is added to the page's deadline.
    extends_deadline,
};

/// Drops runs of digits so long that they are timestamps or random numbers rather than ids.
std::string without_long_numbers(std::string_view text);

/// Tells a page's loading requests from polling, which could otherwise hold its tab for ever.
class PollingDetector {
public:
    /// After this many, a request that repeats (ignoring timestamps and random numbers) is polling.
    static constexpr int most_repeats = 2;
    static constexpr int most_extensions_for_path = 5;
    static constexpr int most_extensions_for_data = 20;

    /// Call it once for each request.
    WaitKind classify(const BrowserRequest& request);

private:
    /// Both by hash.
    std::unordered_map<std::uint64_t, int> repeats_;
    std::unordered_map<std::uint64_t, int> paths_;
    int data_requests_ = 0;
};

/// Whether the document has no scripts, frames or refresh, so that it cannot change once loaded.
/// When in doubt it returns false.
bool is_inert(const Document& document);

/// Measures the total time during which at least one request was waiting.
class WaitClock {
public:
    void enter(Time now);
    void leave(Time now);

    bool is_running() const { return waiting_ > 0; }
    Duration total(Time now) const { return past_ + (is_running() ? now - since_ : 0s); }

private:
    int waiting_ = 0;
    Time since_;
    Duration past_{};
};

}  // namespace amble::render
