#pragma once

#include <cstdint>
#include <unordered_map>

#include "base/time.hpp"
#include "engine/render/rendering.hpp"

namespace amble::render {

/// What a page's deadline and settling owe to one of its requests.
enum class Claim {
    none,     ///< The page is polling, and may settle without the answer.
    awaited,  ///< The page has not settled until it is answered.
    /// Awaited, and its wait at the gate is not the page's fault, so the deadline moves with it.
    excused,
};

/// Tells a page that loads from one that polls, which could otherwise keep its tab for ever.
class Patience {
public:
    /// The same request, but for a timestamp or random number, is polling after this many.
    static constexpr int most_repeats = 2;
    static constexpr int most_excused_for_path = 5;
    static constexpr int most_excused_for_data = 20;

    /// Call it once for each request.
    Claim claim_of(const BrowserRequest& request);

private:
    /// Both by hash.
    std::unordered_map<std::uint64_t, int> repeats_;
    std::unordered_map<std::uint64_t, int> paths_;
    int data_requests_ = 0;
};

/// Whether nothing in a document can act once it has loaded, so that there is nothing to wait for.
/// In doubt it says no.
bool is_inert(const Document& document);

/// Adds up the time during which at least one thing was waiting.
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
