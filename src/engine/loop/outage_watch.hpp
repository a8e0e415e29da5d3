#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/loop/checked_resolver.hpp"
#include "engine/loop/flight.hpp"
#include "engine/loop/job_environment.hpp"

namespace amble {

struct Outage {
    enum class Cause { resolver, route, silence, proxy };

    Cause cause;
    Time since;
    /// For `route`.
    IpAddress address;

    /// Such as "the resolver does not work".
    std::string explain() const;
};

/// Tells trouble at the operator's end from trouble at a site, and keeps the requests that wait for
/// it to pass. The fault is ours if:
///
///  - a name fails, and so does a probe of the resolver (checked_resolver.hpp);
///  - the kernel has no route to a site that has answered, or to any site that we know of;
///  - sites that have answered take no connection at two addresses, and nothing answers meanwhile;
///  - a site is silent, and the resolver has stopped working too;
///  - a proxy that has worked takes no connection.
///
/// In the first two cases only the requests that are affected are *held*. In the others the run is
/// *cut off*: its requests go out one by one, as probes, until something answers. A site gets that
/// benefit of the doubt once, until it answers again, so one that is really down still fails.
///
/// The job's *own* sites are those whose pages it wants. It waits for another, such as an embed's
/// host, only while its own cannot be reached either.
class OutageWatch {
public:
    OutageWatch(JobEnvironment& engine, Transport& transport, CheckedResolver& resolver);
    void set_job(const Job& job) { job_ = &job; }

    void note_launch(const Flight& flight);
    void note_sent();
    /// Call it for each try that ends. It calls back, perhaps at once, with whether the try failed
    /// by our fault.
    void judge(const Flight& flight, std::function<void(bool)> callback);

    /// Each is true if it now holds the flight. The first is for when the resolver is down.
    bool hold_for_resolver(const Flight& flight);
    bool hold_for_route(const Flight& flight, const IpAddress& address);
    /// Call it on each turn. Gives the flights that need wait no longer.
    std::vector<Ticket> release();
    /// The same for those that `is_chosen`, at once.
    std::vector<Ticket> release_if(const std::function<bool(const Flight&)>& is_chosen);
    std::size_t held() const { return held_.size(); }
    /// Once for each time that the run is cut off: the origin of a site that was answering. Asking
    /// for its robots.txt tells whether it is only the others that are down.
    std::optional<std::string> take_witness() { return std::exchange(witness_to_ask_, {}); }

    const std::optional<Outage>& outage() const { return outage_; }
    /// A machine that has no DNS at all may still crawl by address, and meet links to names.
    bool expects_a_resolver() const;
    bool is_cut_off() const { return is_cut_off_; }
    /// Whether nothing else goes on meanwhile.
    bool stands_still() const;
    bool has_waited_too_long() const;
    /// When the next request may go.
    Time room_at() const { return is_cut_off_ ? next_probe_at_ : Time::min(); }

private:
    enum class Role : std::uint8_t { unknown, own, other };
    enum class Record : std::uint8_t { none, answers, doubted };
    struct Site {
        Role role = Role::unknown;
        Record record = Record::none;
    };
    struct Witness {
        SiteId site;
        std::string origin;
        std::optional<IpAddress> address;
    };
    struct Held {
        const Flight* flight;
        /// Nothing if it waits for the resolver.
        std::optional<IpAddress> address;
    };

    // The evidence: outage_evidence.cpp.
    void note_answer(const Flight& flight);
    std::optional<bool> verdict_on(const Flight& flight);
    bool did_others_answer(const Reply& reply) const;
    bool is_last_straw(const Flight& flight);
    bool is_own(const Flight& flight) const;
    bool may_wait(const Flight& flight) const;
    bool has_lost_every_route() const;
    bool waits_for_resolver(const Flight& flight) const;
    bool waits_for_route(const Flight& flight, const IpAddress& address) const;

    // The waiting: outage_watch.cpp.
    void cut_off(Outage::Cause cause);
    void begin(Outage::Cause cause, const IpAddress& address = {});
    void end();
    bool has_passed() const;
    Time now() const { return engine_.loop().now(); }

    JobEnvironment& engine_;
    Transport& transport_;
    CheckedResolver& resolver_;
    const Job* job_ = nullptr;

    std::vector<Site> sites_;
    Time answered_at_;
    /// The own sites that answered last, the latest first.
    std::deque<Witness> witnesses_;
    /// Since the last answer.
    std::optional<Witness> first_silent_;
    /// A try that was open then is excused.
    Time last_seen_down_at_;

    std::optional<Outage> outage_;
    bool is_cut_off_ = false;
    bool has_lost_resolver_too_ = false;
    bool was_announced_ = false;
    std::optional<std::string> witness_to_ask_;
    Time next_probe_at_;
    std::vector<Held> held_;
    Time review_at_;
};

}  // namespace amble
