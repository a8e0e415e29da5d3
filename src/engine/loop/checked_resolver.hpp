#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "engine/loop/transport.hpp"

namespace amble {

/// Looks names up, and believes a failure only while the resolver is shown to work: the name must
/// fail a second time, between two probes that succeed. A *probe* asks the resolver for the root
/// zone, and failing that for one of the job's hosts.
class CheckedResolver {
public:
    /// With `is_down`, the failure says nothing about the host.
    using Callback = std::function<void(const Lookup& lookup, bool is_down)>;

    CheckedResolver(EventLoop& loop, Transport& transport);

    /// It may call back at once.
    void resolve(std::string_view host, Callback callback);
    /// Calls back with whether the resolver works: after a new probe, or at once if it is down.
    void check(std::function<void(bool)> callback);

    /// While it is, probes go on by themselves.
    bool is_down() const { return is_down_; }
    bool has_ever_worked() const { return has_ever_worked_; }

private:
    void take_first_answer(const std::string& host, const Lookup& lookup);
    void look_up_again(const std::string& host);
    void conclude(const std::string& host, const Lookup& lookup);
    void give_up_on_all();

    void probe_by(Time when);
    void probe();
    void take_verdict(bool works);

    EventLoop& loop_;
    Transport& transport_;
    /// By host.
    StringMap<std::vector<Callback>> pending_;
    /// Those of them that were put to the resolver.
    StringSet asked_;
    /// Until when a host's failure, which the resolver keeps for longer, needs no new proof.
    StringMap<Time> proven_;
    /// The latest host that was found, or else the latest that was asked for.
    std::string probed_host_;
    Time found_at_;
    bool is_down_ = false;
    bool has_ever_worked_ = false;

    std::vector<std::function<void(bool)>> awaiting_next_probe_;
    std::vector<std::function<void(bool)>> awaiting_this_probe_;
    bool is_probing_ = false;
    Time rests_until_;
    Time probe_at_ = Time::max();
    EventLoop::Timer timer_;
};

}  // namespace amble
