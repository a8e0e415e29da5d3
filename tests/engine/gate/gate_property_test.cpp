// Random sites, policies and servers. The promises are checked from what the servers saw, with
// none of the gate's own arithmetic.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <span>

#include "engine/gate/profiles.hpp"
#include "engine/gate/simulation.hpp"

namespace amble::test {
namespace {

class World {
public:
    explicit World(std::uint64_t seed) : random_(seed), trouble_(pick({0, 5, 30, 90})) {
        for (int count = between(1, 5); count > 0; --count) {
            add_site();
        }
        history = simulate(sites, [this](const Url&) { return answer(); }, seed);
    }

    std::vector<SimulatedSite> sites;
    std::vector<Duration> crawl_delays;
    History history;

private:
    int between(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }

    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[random_() % choices.size()];
    }

    void add_site() {
        SimulatedSite site;
        site.policy = pick({profiles::site, profiles::watch, profiles::audit(true),
                            profiles::own(profiles::site), Policy{.gap = 40ms},
                            Policy{.gap = 70s, .mean_gap = 180s}, Policy{.gap = 5h}});
        site.address = random_() % 3;
        const int crawl_delay = pick({0, 0, 0, 2, 30});
        crawl_delays.emplace_back(std::chrono::seconds(crawl_delay));
        site.robots_txt = fmt::format("User-agent: *\nDisallow: /no\nCrawl-delay: {}", crawl_delay);
        for (int page = between(1, 30); page > 0; --page) {
            site.work.emplace(dawn + pick<Duration>({0s, 0s, 30ms, 1s, 90s, 30h}),
                              fmt::format("{}://s{}.test/{}{}", pick({"http", "http", "https"}),
                                          sites.size(), pick({"p", "p", "p", "no"}), page));
        }
        sites.push_back(site);
    }

    Answer answer() {
        Answer answer{.takes = pick<Duration>({1ms, 20ms, 700ms, 20s}) + 1us * between(0, 999)};
        answer.status_after = answer.takes / between(1, 4);
        if (between(0, 99) < trouble_) {
            answer.status = pick<std::optional<int>>({403, 404, 429, 500, 503, std::nullopt});
            answer.retry_after = pick<std::optional<Duration>>({std::nullopt, 0s, 5s, 100s, 2h});
            answer.bot_check = answer.status && between(0, 9) == 0;
        }
        return answer;
    }

    std::mt19937_64 random_;
    int trouble_;
};

Duration capped(Duration asked, std::optional<Duration> cap) {
    return std::min(asked, cap.value_or(asked));
}

std::ptrdiff_t open_at_start_of(const Seen& request, std::span<const Seen> earlier) {
    return std::ranges::count_if(earlier, [&](const Seen& one) { return one.end > request.start; });
}

/// The minimum wait that `earlier` requires before the site's `next` request.
Duration owed_after(const Seen& earlier, const Seen& next, const Policy& policy) {
    const bool heard = earlier.start + earlier.answer.status_after <= next.start;
    if (!heard || (earlier.answer.status != 429 && earlier.answer.status != 503)) {
        return policy.gap;
    }
    const Duration asked = earlier.answer.retry_after.value_or(0s);
    return std::max(
        {policy.gap, policy.back_off.least, capped(asked, policy.back_off.retry_after_cap)});
}

void expect_no_short_gap_or_overlap(const World& world, std::size_t site) {
    const Policy& policy = world.sites[site].policy;
    const std::vector<Seen> requests = world.history.of(site);
    for (std::size_t i = 0; i < requests.size(); ++i) {
        const Seen& next = requests[i];
        const auto before = std::span(requests).first(i);
        const bool delay_known = std::ranges::any_of(before, [&](const Seen& one) {
            return one.is_robots() && one.answer.status == 200 && one.end <= next.start;
        });
        // A later reading that finds no file lifts the delay.
        const bool lifted = std::ranges::any_of(before, [](const Seen& one) {
            return one.is_robots() && (one.answer.status == 403 || one.answer.status == 404);
        });
        const Duration delay = delay_known && !lifted ? world.crawl_delays[site] : 0s;
        for (const Seen& earlier : before) {
            const Duration owed =
                std::max(owed_after(earlier, next, policy), capped(delay, policy.crawl_delay_cap));
            ASSERT_TRUE(owed == 0s || next.start - earlier.end >= owed) << next.url.href();
        }
        ASSERT_LT(open_at_start_of(next, before), policy.at_once);
    }
}

void expect_robots_first_and_obeyed(const World& world, std::size_t site) {
    const Policy& policy = world.sites[site].policy;
    std::map<std::string, Seen> latest_reading;
    for (const Seen& request : world.history.of(site)) {
        if (request.is_robots()) {
            latest_reading.insert_or_assign(request.url.origin(), request);
            continue;
        }
        ASSERT_TRUE(latest_reading.contains(request.url.origin())) << request.url.href();
        const Seen& reading = latest_reading.at(request.url.origin());
        const int status = reading.answer.status.value_or(500);
        ASSERT_LE(reading.end, request.start);
        ASSERT_TRUE(policy.go_on_without_robots || (status < 500 && status != 429));
        ASSERT_FALSE(status == 200 && request.url.path().starts_with("/no"));
    }
}

void expect_nothing_starved_or_overtried(const World& world, std::size_t site) {
    std::multiset<std::string> sent;
    for (const Seen& request : world.history.of(site)) {
        sent.insert(request.url.href());
    }
    for (const auto& [when, url] : world.sites[site].work) {
        ASSERT_LE(sent.count(url), 3U) << url;
        ASSERT_TRUE(sent.contains(url) || world.history.refused.contains(url) ||
                    world.history.left.contains(site))
            << url;
    }
}

void expect_addresses_shared(const World& world) {
    std::map<std::uint64_t, std::vector<Seen>> by_address;
    for (const Seen& next : world.history.requests) {
        const SimulatedSite& site = world.sites[next.site];
        std::vector<Seen>& before = by_address[site.address];
        const Duration owed = std::min<Duration>(250ms, site.policy.gap);
        for (const Seen& earlier : before) {
            ASSERT_TRUE(owed == 0s || next.start - earlier.end >= owed) << next.url.href();
        }
        ASSERT_LT(open_at_start_of(next, before), site.policy.at_once);
        before.push_back(next);
    }
}

class RandomHistories : public testing::TestWithParam<std::uint64_t> {};

TEST_P(RandomHistories, KeepEveryGuarantee) {
    constexpr std::uint64_t histories = 750;
    std::size_t requests = 0;
    for (std::uint64_t i = 0; i < histories && !HasFailure(); ++i) {
        const std::uint64_t seed = (GetParam() * histories) + i;
        SCOPED_TRACE(fmt::format("seed {}", seed));
        const World world(seed);
        for (std::size_t site = 0; site < world.sites.size(); ++site) {
            expect_no_short_gap_or_overlap(world, site);
            expect_robots_first_and_obeyed(world, site);
            expect_nothing_starved_or_overtried(world, site);
        }
        expect_addresses_shared(world);
        requests += world.history.requests.size();
    }
    EXPECT_GT(requests, 20 * histories);
}

INSTANTIATE_TEST_SUITE_P(Gate, RandomHistories, testing::Range<std::uint64_t>(0, 4));

}  // namespace
}  // namespace amble::test
