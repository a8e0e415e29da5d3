#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "engine/gate/gate.hpp"

namespace amble::test {

/// What a simulated server does with one request.
struct Answer {
    std::optional<int> status = 200;
    Duration takes = 10ms;
    /// How long after the start its status is known.
    Duration status_after = 0s;
    std::optional<Duration> retry_after;
    bool bot_check = false;
    Bytes bytes{1000};
};

struct SimulatedSite {
    Policy policy;
    std::uint64_t address = 0;
    std::string robots_txt;
    /// The URLs to fetch, and when each is discovered.
    std::multimap<Time, std::string> work;
    PaceMemory memory;
};

/// A request as the servers saw it.
struct Seen {
    std::size_t site;
    Url url;
    Time start;
    Time end;
    Answer answer;

    bool is_robots() const { return url.path() == "/robots.txt"; }
};

struct History {
    std::vector<Seen> requests;
    std::map<std::string, Gate::Refusal> refused;
    std::map<std::size_t, LeaveReason> left;
    std::vector<PaceMemory> memories;

    std::vector<Seen> of(std::size_t site) const;
};

/// Where every virtual clock starts.
constexpr Time dawn{std::chrono::hours(24 * 20'000)};

using Server = std::function<Answer(const Url&)>;

/// Drives a real gate on a virtual clock, as the engine does, until nothing more happens.
History simulate(const std::vector<SimulatedSite>& sites, const Server& server,
                 std::uint64_t seed = 1);

/// A site at http://NAME.test with the pages /0, /1 and so on.
SimulatedSite site_with_pages(const std::string& name, int pages, const Policy& policy = {});

/// From the end of each request to the start of the next.
std::vector<Duration> gaps(const std::vector<Seen>& requests);

}  // namespace amble::test
