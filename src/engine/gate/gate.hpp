#pragma once

// The gate alone decides whether and when a request is sent. It does no I/O and reads no clock.
//
// It keeps these guarantees, whatever calls it gets and in whatever order:
//
//  1. A request is sent only if its origin's robots.txt was read within its lifetime and allows it.
//     Only the reading of robots.txt, with its redirects, is exempt.
//  2. While a site has a gap, it has one request open at most, and the next starts no sooner than
//     the gap after that one ended. Without a gap it has at most `Policy::at_once` open.
//  3. Once a 429 or 503 status is seen, nothing is sent to the site until its Retry-After and the
//     doubled gap have passed.
//  4. Sites on one address share its lanes (lanes.hpp), and none starves (address_queue.hpp).
//  5. Nothing more is sent to a site that was left (given up on for this run).
//  6. Nothing is sent while it is paused, outside a site's window, or to what is excluded.
//  7. For 2 and 3, the requests of the user's other jobs count too: see shared_pace.hpp.
//  8. Nothing is sent without the permits for its site and its address: see permits.hpp.
//
// A site that has work is always in one of six states: queued for a refill (the caller's next
// request); scheduled for the end of its gap; queued at an address; or waiting for one of its own
// requests to end, for a robots.txt, or for its permit. Whatever ends such a wait schedules the
// site again, so a decision costs O(log sites). Refills go round-robin, and only while nothing can
// be sent, so that requests are loaded from disk no faster than they are sent.

#include <cstdint>
#include <deque>
#include <list>
#include <optional>
#include <random>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include "base/hash.hpp"
#include "base/id.hpp"
#include "engine/gate/address_queue.hpp"
#include "engine/gate/due_queue.hpp"
#include "engine/gate/exclusion_list.hpp"
#include "engine/gate/lanes.hpp"
#include "engine/gate/pace.hpp"
#include "engine/gate/permits.hpp"
#include "engine/gate/shared_pace.hpp"
#include "formats/robots/rules.hpp"
#include "formats/url/url.hpp"

namespace amble {

/// The caller's id for a request.
using Ticket = Id<struct TicketTag, std::uint64_t>;

class Gate {
public:
    struct Request {
        Ticket ticket;
        SiteId site;
        Url url;
        AddressKey address;
        /// For a robots.txt, or a hop of its redirects.
        bool reads_robots = false;
        /// Goes before the site's other requests.
        bool urgent = false;
        int earlier_tries = 0;
    };

    enum class Refusal { disallowed, robots_unreachable, site_left, excluded };

    /// The site has room: submit its next request, and `want` again if there are more.
    struct Refill {
        SiteId site;
    };
    /// Read this origin's robots.txt, and report it with `robots_read` or `robots_unreachable`.
    struct ReadRobots {
        SiteId site;
        std::string origin;
    };
    /// Send it now, and `finish` it later.
    struct Send {
        Ticket ticket;
        /// How many lanes its address had, for the request log.
        int lanes = 1;
        /// Other sites need the lane. If set, a reply that has not begun by then should time out.
        /// The request has another try, which gets its full time.
        std::optional<Duration> patience;
    };
    struct Refuse {
        Ticket ticket;
        Refusal why;
        /// For `disallowed`, the line of robots.txt.
        std::string rule;
    };
    struct Leave {
        SiteId site;
        LeaveReason why;
    };
    using Decision = std::variant<Refill, ReadRobots, Send, Refuse, Leave>;

    /// No earlier run had a request open after `quiet_since`.
    Gate(std::uint64_t seed, Time quiet_since);

    /// Sites are numbered from 0, in the order added.
    SiteId add_site(Pace pace);
    void set_policy(SiteId site, const Policy& policy);
    const Pace& pace(SiteId site) const { return sites_[site.value].pace; }
    bool has_left(SiteId site) const { return sites_[site.value].left; }

    /// Asks for one `Refill` when the site has room, so that its queue can stay on disk until then.
    void want(SiteId site);
    /// Backpressure: no `Refill` is issued while this is set.
    void hold_refills(bool hold) { holds_refills_ = hold; }
    /// Every request comes back as one `Send` or one `Refuse`.
    void submit(Request request);

    /// Call it until it returns nothing, acting on each decision before the next call.
    std::optional<Decision> next(Time now);
    /// When `next` may return a decision, if nothing else happens first.
    Time wake_at() const;

    /// Reports the status of an open request. Call it as soon as the status is known.
    void hear(Ticket ticket, int status, bool asks_to_wait = false);
    /// Ends an open request. True if it should be retried; the caller must submit the retry.
    bool finish(Ticket ticket, const Outcome& outcome);

    void robots_read(SiteId site, const std::string& origin, robots::Rules rules, Time read_at);
    void robots_unreachable(SiteId site, const std::string& origin, Time now);
    /// The rules in force for an origin, if they were read.
    const robots::Rules* robots_for(const std::string& origin) const;

    /// Both arguments must outlive the gate's last call. The list may change between calls.
    void set_exclusions(const ExclusionList& exclusions) { exclusions_ = &exclusions; }
    void set_shared_pace(SharedPace& shared) { shared_pace_ = &shared; }
    /// Whether the exclusions forbid this request. If they forbid the whole site, it is left.
    bool excludes(SiteId site, const Url& url, bool reads_robots);
    /// While paused, it decides nothing new.
    void set_paused(bool is_paused, Time now);
    bool is_paused() const { return is_paused_; }
    /// The system's clock has been set, and now runs this far ahead of the times that the gate is
    /// given. Windows follow it, and gaps do not.
    void set_clock_correction(Duration correction);
    /// Sets a minimum gap for the site, on top of its other rules.
    void slow(SiteId site, Duration gap);
    void leave(SiteId id, LeaveReason why);
    bool has_work(SiteId id) const;

    // For sites and addresses that pass from one machine to another: gate_permits.cpp.
    /// If never called, the gate holds every permit. `permits` must outlive the gate's last call.
    void set_permits(Permits& permits) { permits_ = &permits; }
    struct Use {
        bool is_open = false;
        bool is_wanted = false;
        Time last_end;
    };
    Use use_of(SiteId site) const;
    Use use_of(AddressKey address) const;
    /// Continues from the state that the permit's previous holder left.
    void take_over(SiteId site, const PaceHandover& pace, Time now);
    void take_over(AddressKey address, Time last_end);
    void look_again(SiteId site) { due_sites_.look_at(site); }
    void look_again(AddressKey address);
    /// Removes a request that is still queued. False if it is not.
    bool withdraw(SiteId site, Ticket ticket);
    /// Reports that the fetch which `ReadRobots` asked for was withdrawn.
    void robots_withdrawn(SiteId site, const std::string& origin);
    /// Leaves a site without issuing a `Leave`, since another machine has already reported it.
    void keep_off(SiteId site);

private:
    using AddressId = Id<struct AddressTag>;

    struct Origin {
        enum class State { unread, reading, read, unreachable };

        State state = State::unread;
        /// The rules expire only once used. Otherwise a gap over their lifetime would block all.
        bool used = false;
        /// robots.txt was unreachable. `rules` apply only while the policy allows going without it.
        bool is_assumed = false;
        Time read_at;
        robots::Rules rules;
        /// The address at which its domain was last counted towards the lanes.
        std::optional<AddressId> address;
    };

    struct Queued {
        Request request;
        Origin* origin;
        AddressId address;
    };

    struct Site {
        Pace pace;
        std::list<Queued> queue;
        /// Waiting for a robots.txt.
        std::list<Queued> parked;
        /// Those of its origins that have a Crawl-delay.
        std::vector<const Origin*> delayed_origins;
        /// The longest Crawl-delay that other machines have read.
        Duration handed_delay{};
        int open = 0;
        /// Open requests whose status was 429 or 503.
        int overloaded = 0;
        bool wanted = false;
        bool in_refill_queue = false;
        bool in_address_queue = false;
        bool left = false;
        /// Whether its last request timed out, and whether any has.
        bool hangs = false;
        bool has_hung = false;
    };

    struct Address {
        Lanes lanes;
        AddressQueue queue;
        int lanes_at_last_send = 1;
    };

    struct Open {
        SiteId site;
        AddressId address;
        bool reads_robots;
        int tries;
        AddressQueue::Standing standing;
        SharedPace::Reservation reservation;
        bool overloaded = false;
    };

    void review(SiteId id, Time now);
    bool find_sendable_request(SiteId id, Time now);
    void refill_next_site();
    void refuse_first_request(Site& site, Refusal why, std::string_view rule = {});
    void release_parked(SiteId id);
    static void take_crawl_delay(Site& site);
    static bool has_room(const Site& site);
    bool has_permit(SiteId site) const { return !permits_ || permits_->may_send_to(site); }
    bool needs_robots(const Queued& queued, const Policy& policy, Time now) const;
    static bool awaits_refill(const Site& site);
    std::optional<SharedPace::Reservation> reserve_turn(Pace& pace, const Url& url, Time now);

    // From an address's queue to the wire: gate_addresses.cpp.
    AddressId address_of(const Request& request, Origin& origin);
    void queue_at_address(SiteId id, Time now);
    void serve(AddressId id, Time now);
    void send_first_request(const AddressQueue::Turn& turn,
                            const SharedPace::Reservation& reservation);
    std::optional<Duration> patience_for_first_request(const Site& site) const;

    std::deque<Site> sites_;
    std::deque<Address> addresses_;
    std::unordered_map<AddressKey, AddressId> address_ids_;
    /// A hash of each pair of address and registrable domain that was counted.
    std::unordered_set<std::uint64_t> counted_domains_;
    StringMap<Origin> origins_;
    std::unordered_map<Ticket, Open> open_;
    DueQueue<SiteId> due_sites_;
    DueQueue<AddressId> due_addresses_;
    std::deque<SiteId> refill_queue_;
    bool holds_refills_ = false;
    std::deque<Decision> decided_;
    std::mt19937_64 random_;
    Time quiet_since_;
    Duration clock_correction_{};
    const ExclusionList* exclusions_ = nullptr;
    SharedPace* shared_pace_ = nullptr;
    Permits* permits_ = nullptr;
    Time resumed_at_ = Time::min();
    bool is_paused_ = false;
};

}  // namespace amble
