#pragma once

#include <expected>
#include <list>
#include <memory>
#include <optional>

#include "base/id.hpp"
#include "base/time.hpp"

namespace amble {

/// The sites that wait for a lane of one address. Those of one standing are served in the order in
/// which they came, and none starves.
class AddressQueue {
public:
    enum class Standing {
        /// Its next request is for a page or a file. These go first, so that what is begun is
        /// finished.
        begun,
        /// Its next request is for robots.txt. These get every fourth turn, and any that is spare.
        unbegun,
        /// Its last request timed out. These get a quarter of the lanes, and the rest only while
        /// no other site needs them.
        hanging,
    };
    struct Turn {
        SiteId site;
        Standing standing;
    };

    /// Call it for each request that is for this address.
    void note_user(SiteId site);
    bool is_shared() const { return crowd_ != nullptr; }
    bool empty() const;

    void push(Turn turn, Time now);
    /// Whose turn it is, or else when to ask again.
    std::expected<Turn, Time> front(int lanes, Time now) const;
    void pop(const Turn& turn);

    void note_sent(Standing standing);
    /// `back_at` is when its site may want a lane again, unless the request timed out.
    void note_ended(Standing standing, std::optional<Time> back_at, Time now);

private:
    /// Most addresses have one site, and need none of this.
    struct Crowd {
        std::list<SiteId> unbegun;
        std::list<SiteId> hanging;
        int begun_in_a_row = 0;
        int hanging_open = 0;
        /// Since when the hanging sites have waited.
        Time hanging_since;
        /// Until when a site that answers is expected back.
        Time needed_until;
    };

    std::list<SiteId>& line_of(Standing standing);

    std::list<SiteId> begun_;
    std::unique_ptr<Crowd> crowd_;
    std::optional<SiteId> first_user_;
};

}  // namespace amble
