#include "engine/gate/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace amble::test {
namespace {

class Simulation {
public:
    Simulation(const std::vector<SimulatedSite>& sites, const Server& server, std::uint64_t seed)
        : sites_(sites), server_(server), gate_(seed, Time{}), waiting_(sites.size()) {
        for (const SimulatedSite& site : sites) {
            const SiteId id = gate_.add_site(Pace(site.policy, site.memory, dawn));
            for (const auto& [when, url] : site.work) {
                events_.emplace(when, [this, id, &url] { discover(id, url); });
            }
        }
    }

    History run() {
        while (!events_.empty() || gate_.wake_at() != Time::max()) {
            const Time next_event = events_.empty() ? Time::max() : events_.begin()->first;
            now_ = std::max(now_, std::min(next_event, gate_.wake_at()));
            while (!events_.empty() && events_.begin()->first <= now_) {
                events_.extract(events_.begin()).mapped()();
            }
            while (const auto decision = gate_.next(now_)) {
                std::visit([this](const auto& kind) { act(kind); }, *decision);
            }
        }
        for (std::uint32_t site = 0; site < sites_.size(); ++site) {
            history_.memories.push_back(gate_.pace({site}).memory());
        }
        return history_;
    }

private:
    void discover(SiteId site, const std::string& url) {
        waiting_[site.value].push_back(url);
        gate_.want(site);
    }

    void submit(SiteId site, const std::string& url, bool reads_robots) {
        const AddressKey address{sites_[site.value].address};
        requests_.push_back({{requests_.size()}, site, *Url::parse(url), address, reads_robots});
        gate_.submit(requests_.back());
    }

    void act(const Gate::Refill& refill) {
        auto& waiting = waiting_[refill.site.value];
        submit(refill.site, waiting.at(0), false);
        waiting.pop_front();
        if (!waiting.empty()) {
            gate_.want(refill.site);
        }
    }

    void act(const Gate::ReadRobots& read) { submit(read.site, read.origin + "/robots.txt", true); }

    void act(const Gate::Send& send) {
        const Gate::Request& request = requests_[send.ticket.value];
        Answer answer = server_(request.url);
        if (!answer.status && send.patience) {
            answer.takes = std::min(answer.takes, *send.patience);
        }
        const Seen seen{request.site.value, request.url, now_, now_ + answer.takes, answer};
        history_.requests.push_back(seen);
        if (answer.status) {
            events_.emplace(now_ + answer.status_after,
                            [this, send, answer] { gate_.hear(send.ticket, *answer.status); });
        }
        events_.emplace(seen.end, [this, send, seen] { finish(send.ticket, seen); });
    }

    void act(const Gate::Refuse& refuse) {
        history_.refused.emplace(requests_[refuse.ticket.value].url.href(), refuse.why);
    }

    void act(const Gate::Leave& leave) { history_.left.emplace(leave.site.value, leave.why); }

    void finish(Ticket ticket, const Seen& seen) {
        Gate::Request& request = requests_[ticket.value];
        const Answer& answer = seen.answer;
        if (gate_.finish(ticket,
                         {seen.start, seen.end, answer.status, answer.retry_after, answer.bot_check,
                          answer.bytes, !answer.status && answer.takes > 1s})) {
            ++request.earlier_tries;
            request.urgent = true;
            gate_.submit(request);
        } else if (request.reads_robots && is_trouble(answer.status)) {
            gate_.robots_unreachable(request.site, request.url.origin(), now_);
        } else if (request.reads_robots) {
            const SimulatedSite& site = sites_[request.site.value];
            const std::string_view file = answer.status == 200 ? site.robots_txt.c_str() : "";
            gate_.robots_read(request.site, request.url.origin(),
                              robots::Rules::parse(file, "Amble", site.policy.name_match), now_);
        }
    }

    const std::vector<SimulatedSite>& sites_;
    const Server& server_;
    Gate gate_;
    std::vector<std::deque<std::string>> waiting_;
    std::deque<Gate::Request> requests_;
    std::multimap<Time, std::function<void()>> events_;
    Time now_ = dawn;
    History history_;
};

}  // namespace

std::vector<Seen> History::of(std::size_t site) const {
    std::vector<Seen> own;
    std::ranges::copy_if(requests, std::back_inserter(own),
                         [site](const Seen& seen) { return seen.site == site; });
    return own;
}

History simulate(const std::vector<SimulatedSite>& sites, const Server& server,
                 std::uint64_t seed) {
    return Simulation(sites, server, seed).run();
}

SimulatedSite site_with_pages(const std::string& name, int pages, const Policy& policy) {
    SimulatedSite site{.policy = policy, .address = hash64(name)};
    for (int page = 0; page < pages; ++page) {
        site.work.emplace(dawn, fmt::format("http://{}.test/{}", name, page));
    }
    return site;
}

std::vector<Duration> gaps(const std::vector<Seen>& requests) {
    std::vector<Duration> between;
    for (std::size_t i = 1; i < requests.size(); ++i) {
        between.push_back(requests[i].start - requests[i - 1].end);
    }
    return between;
}

}  // namespace amble::test
