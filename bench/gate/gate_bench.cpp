// The real gate under the `broad` profile, on a virtual clock: 48 hours of a million domains.
//
// The domains start within 200 s, and each then keeps a request waiting at the gate, which is the
// most that the gate has to hold. Most run out of pages within hours, as real ones do. With
// ENDLESS=1 in the environment none does, which takes thirty times as long.

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <cmath>
#include <cstdlib>
#include <queue>
#include <random>

#include "engine/gate/gate.hpp"
#include "engine/gate/profiles.hpp"

namespace amble {
namespace {

constexpr std::uint32_t domain_count = 1'000'000;
constexpr Time dawn{std::chrono::days(20'000)};
constexpr Time dusk = dawn + 48h;

enum class Habit : std::uint8_t { sound, slow, dead, flaky, overloaded, asks_for_delay };

/// What a domain is like, and what its server has seen.
struct Domain {
    Time last_end;
    std::uint16_t pages_left = 0;
    Habit habit = Habit::sound;
    std::uint8_t page_tries = 0;
    std::uint8_t robots_tries = 0;
};

Habit habit_for(std::uint64_t one_of_200) {
    constexpr auto shares =
        std::to_array<std::pair<Habit, std::uint64_t>>({{Habit::slow, 10},
                                                        {Habit::dead, 10},
                                                        {Habit::flaky, 6},
                                                        {Habit::overloaded, 2},
                                                        {Habit::asks_for_delay, 1}});
    for (const auto& [habit, share] : shares) {
        if (one_of_200 < share) {
            return habit;
        }
        one_of_200 -= share;
    }
    return Habit::sound;
}

/// 1% share one address, 9% are on addresses of 500 domains, 30% on addresses of 20.
AddressKey address_of(SiteId site) {
    const std::uint32_t number = site.value;
    if (number < domain_count / 100) {
        return {0};
    }
    if (number < domain_count / 10) {
        return {number - (number % 500)};
    }
    return {number < domain_count / 10 * 4 ? number - (number % 20) : number};
}

struct Figures {
    std::uint64_t requests = 0;
    std::uint64_t in_last_hour = 0;
    std::uint64_t gaps = 0;
    double gap_seconds = 0;
    Duration shortest_gap = Duration::max();
};

class World {
public:
    explicit World(bool is_endless) : domains_(domain_count) {
        for (Domain& domain : domains_) {
            // Ten at least, with a long tail; one in a hundred lasts the whole time.
            const double pages = 10 / std::sqrt(1 - chance());
            domain.pages_left = is_endless || chance() < 0.01
                                    ? 5000
                                    : static_cast<std::uint16_t>(std::min(pages, 5000.0));
            domain.habit = habit_for(random_() % 200);
            gate_.add_site(Pace(profiles::broad, {}, dawn));
        }
    }

    Figures run() {
        for (SiteId unstarted; now_ < dusk;) {
            for (; unstarted.value < domain_count && dawn + unstarted.value * 200us <= now_;
                 ++unstarted.value) {
                gate_.want(unstarted);
            }
            for (; !open_.empty() && open_.top().outcome.ended_at <= now_; open_.pop()) {
                finish(open_.top());
            }
            while (const auto decision = gate_.next(now_)) {
                std::visit([this](const auto& kind) { act(kind); }, *decision);
            }
            now_ = std::min(gate_.wake_at(), open_.empty() ? dusk : open_.top().outcome.ended_at);
            now_ = unstarted.value < domain_count ? std::min(now_, dawn + unstarted.value * 200us)
                                                  : now_;
        }
        return figures_;
    }

private:
    struct Open {
        Ticket ticket;
        Outcome outcome;

        bool operator>(const Open& other) const {
            return outcome.ended_at > other.outcome.ended_at;
        }
    };

    // A site has at most one page and one robots.txt under way, so these need no table.
    static Ticket ticket_for(SiteId site, bool is_robots) {
        return {(std::uint64_t{site.value} * 2) + (is_robots ? 1 : 0)};
    }
    static SiteId site_of(Ticket ticket) { return {static_cast<std::uint32_t>(ticket.value / 2)}; }
    static bool is_robots(Ticket ticket) { return ticket.value % 2 == 1; }
    static std::string origin_of(SiteId site) {
        return fmt::format("https://domain-{}.test", site.value);
    }

    double chance() { return std::uniform_real_distribution<>()(random_); }

    void submit(SiteId site, bool reads_robots, int earlier_tries) {
        const std::string_view path = reads_robots ? "/robots.txt" : "/articles/a-title.html";
        gate_.submit({.ticket = ticket_for(site, reads_robots),
                      .site = site,
                      .url = Url::parse(origin_of(site).append(path)).value(),
                      .address = address_of(site),
                      .reads_robots = reads_robots,
                      .earlier_tries = earlier_tries});
    }

    void act(const Gate::Refill& refill) {
        --domains_[refill.site.value].pages_left;
        submit(refill.site, false, 0);
    }
    void act(const Gate::ReadRobots& read) { submit(read.site, true, 0); }
    void act(const Gate::Refuse& /*refuse*/) {}
    void act(const Gate::Leave& /*leave*/) {}

    void act(const Gate::Send& send) {
        Domain& domain = domains_[site_of(send.ticket).value];
        ++figures_.requests;
        figures_.in_last_hour += now_ > dusk - 1h ? 1 : 0;
        if (domain.last_end != Time()) {
            const Duration gap = now_ - domain.last_end;
            ++figures_.gaps;
            figures_.gap_seconds += to_seconds(gap);
            figures_.shortest_gap = std::min(figures_.shortest_gap, gap);
        }
        const Outcome outcome = answer(domain.habit);
        domain.last_end = outcome.ended_at;
        open_.push({send.ticket, outcome});
    }

    Outcome answer(Habit habit) {
        const Duration longest = habit == Habit::slow ? Duration(19s) : Duration(500ms);
        Outcome outcome{.started_at = now_,
                        .ended_at = now_ + 20ms + std::chrono::ceil<Duration>(longest * chance()),
                        .status = 200,
                        .bytes = {2000 + (random_() % 30'000)}};
        if (habit == Habit::dead) {
            outcome = {.started_at = now_, .ended_at = now_ + profiles::broad.timeout};
        } else if (habit == Habit::flaky && chance() < 0.3) {
            outcome.status = 500;
        } else if (habit == Habit::overloaded && chance() < 0.02) {
            outcome.status = 429;
            outcome.retry_after = 10min;
        }
        return outcome;
    }

    /// Half of the domains have rules of their own.
    robots::Rules rules_of(SiteId site) const {
        std::string file = "User-agent: *\n";
        if (domains_[site.value].habit == Habit::asks_for_delay) {
            file += "Crawl-delay: 300\n";
        } else if (site.value % 2 == 0) {
            file += fmt::format("Disallow: /admin/\nDisallow: /private-{}/\n", site.value);
        }
        return robots::Rules::parse(file, "Amble", profiles::broad.name_match);
    }

    void finish(const Open& open) {
        const SiteId site = site_of(open.ticket);
        Domain& domain = domains_[site.value];
        std::uint8_t& tries = is_robots(open.ticket) ? domain.robots_tries : domain.page_tries;
        if (gate_.finish(open.ticket, open.outcome)) {
            submit(site, is_robots(open.ticket), ++tries);
            return;
        }
        tries = 0;
        if (is_robots(open.ticket) && is_trouble(open.outcome.status)) {
            gate_.robots_unreachable(site, origin_of(site), now_);
        } else if (is_robots(open.ticket)) {
            gate_.robots_read(site, origin_of(site), rules_of(site), now_);
        } else if (domain.pages_left > 0) {
            gate_.want(site);
        }
    }

    Gate gate_{1, Time()};
    std::mt19937_64 random_{1};
    std::vector<Domain> domains_;
    std::priority_queue<Open, std::vector<Open>, std::greater<>> open_;
    Time now_ = dawn;
    Figures figures_;
};

double peak_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

void two_days_of_a_million_domains(benchmark::State& state) {
    Figures figures;
    while (state.KeepRunning()) {
        figures = World(secure_getenv("ENDLESS") != nullptr).run();
    }
    const double mean = figures.gap_seconds / static_cast<double>(figures.gaps);
    state.counters["requests"] = static_cast<double>(figures.requests);
    state.counters["in_last_hour"] = static_cast<double>(figures.in_last_hour);
    state.counters["shortest_gap_s"] = to_seconds(figures.shortest_gap);
    state.counters["mean_gap_s"] = mean;
    state.counters["peak_mb"] = peak_megabytes();
    if (figures.shortest_gap < 70s || std::abs(mean - 180) > 9) {
        state.SkipWithError(fmt::format("the shortest gap was {}, and the mean {:.1f} s",
                                        format_duration(figures.shortest_gap), mean)
                                .c_str());
    }
}

BENCHMARK(two_days_of_a_million_domains)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace amble
