// The replay and the gate are two readings of the same rules, so each tests the other.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>
#include <random>

#include "base/text.hpp"
#include "engine/gate/profiles.hpp"
#include "results/verify/planted_log.hpp"
#include "support/files.hpp"

namespace amble::test {
namespace {

class Dice {
public:
    explicit Dice(std::uint64_t seed) : random_(seed) {}

    int below(int limit) { return std::uniform_int_distribution(0, limit - 1)(random_); }
    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[below(static_cast<int>(choices.size()))];
    }

private:
    std::mt19937_64 random_;
};

std::string random_path(Dice& dice, bool is_pattern) {
    std::string path = is_pattern && dice.below(6) == 0 ? "*" : "/";
    for (int length = dice.below(4); length > 0; --length) {
        path += dice.one_of({"a", "a",   "b", "/",      "%61", "%2f", "?",   "?",
                             ":", "%3A", "é", "%C3%a9", "*",   "*",   "%2A", "$",
                             "%", "'",   "|", "=",      "%3D", "~",   " x",  "robots.txt"});
    }
    return path;
}

std::string random_robots(Dice& dice) {
    std::string file = dice.one_of({"", "", "\xef\xbb\xbf"});
    for (int lines = 2 + dice.below(10); lines > 0; --lines) {
        const std::string colon = dice.one_of({": ", ": ", ":", " : ", " ", ":\xc2\xa0"});
        const int kind = dice.below(8);
        if (kind < 3) {
            file += dice.one_of({"User-agent", "user agent", "USERAGENT"}) + colon +
                    dice.one_of(
                        {"*", "*", "* x", "*x", "Amble", "amble/1.0", "Amble-News", "Other", ""});
        } else if (kind == 3) {
            file += dice.one_of({"Crawl-delay", "crawl delay", "Sitemap"}) + colon +
                    dice.one_of({"2", "0.5", "0,25", "10 seconds", "7;", "300ms", "-1", "soon",
                                 "1e9", "99999999999"});
        } else {
            file += dice.one_of({"Disallow", "Disallow", "Allow", "dissalow", "Alow", "Noindex"}) +
                    colon + (dice.below(9) == 0 ? "" : random_path(dice, true));
        }
        file += dice.one_of({"\n", "\n", "\r\n", "\r", " # note\n", "\n\n"});
    }
    return file;
}

TEST(Agreement, BothReadersOfRobotsTxtDecideByTheSameLine) {
    Dice dice(1);
    int denied = 0;
    for (int round = 0; round < 3000; ++round) {
        const std::string file = random_robots(dice);
        const auto match =
            dice.one_of({robots::NameMatch::leading_token, robots::NameMatch::whole_value});
        const robots::Rules gates = robots::Rules::parse(file, "Amble", match);
        const verify::RobotsFile ours(file, "Amble", match == robots::NameMatch::whole_value);
        ASSERT_EQ(ours.crawl_delay(), gates.crawl_delay().value_or(0s)) << file;
        for (int i = 0; i < 10; ++i) {
            const Url url =
                Url::parse("http://a.test" + random_path(dice, false)).value().normalized();
            const auto* rule = ours.rule_for(url.target());
            ASSERT_EQ(rule ? rule->line : 0, gates.check(url).line) << url.href() << "\n" << file;
            denied += rule && !rule->allows ? 1 : 0;
        }
    }
    EXPECT_GT(denied, 1000);
}

Answer random_answer(Dice& dice) {
    Answer answer{.takes = dice.one_of<Duration>({1ms, 10ms, 13ms, 300ms, 3s})};
    if (dice.below(25) == 0) {
        answer.status = dice.one_of<std::optional<int>>({429, 503, 500, 403, 404, std::nullopt});
        answer.retry_after =
            answer.status == 429 ? std::optional(dice.below(90) * 1s) : std::nullopt;
    }
    answer.status_after = dice.below(2) * answer.takes;
    return answer;
}

/// A reading comes into force when its request ends.
void plant(const History& history, const std::vector<SimulatedSite>& sites, PlantedLog& log) {
    std::multimap<Time, std::pair<RequestId, Planted>> readings;
    for (const Seen& seen : history.requests) {
        while (!readings.empty() && readings.begin()->first <= seen.start) {
            const auto [id, request] = readings.extract(readings.begin()).mapped();
            log.take_rules(id, request);
        }
        const Planted request{seen.url.href(),
                              seen.start - dawn,
                              seen.end - seen.start,
                              seen.answer.status,
                              seen.answer.retry_after,
                              seen.answer.bytes,
                              std::to_string(sites[seen.site].address)};
        if (seen.is_robots()) {
            readings.emplace(
                seen.end, std::pair(log.get_robots(sites[seen.site].robots_txt, request), request));
        } else {
            log.get(request);
        }
    }
}

TEST(Agreement, WhateverTheGateSendsIsNoBreach) {
    std::uint64_t slow_downs = 0;
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        Dice dice(seed);
        PerSite<SiteSettings> snapshots;
        std::vector<SimulatedSite> sites;
        for (const std::string name : {"a", "b", "c", "d"}) {
            const auto policy = dice.one_of<Policy>(
                {profiles::site,
                 profiles::watch,
                 profiles::audit(false),
                 profiles::own(profiles::site),
                 {.gap = 70s, .mean_gap = 180s, .bytes_an_hour = kilobytes(9)}});
            SimulatedSite& site = sites.emplace_back(site_with_pages(name, 120, policy));
            site.address = static_cast<std::uint64_t>(dice.below(3));
            site.robots_txt = fmt::format("User-agent: *\nDisallow: /7\nCrawl-delay: {}",
                                          dice.one_of({0, 0, 0, 2, 900}));
            snapshots.by_host[name + ".test"] = {.named_policy = policy, .others_policy = policy};
        }
        PlantedLog log;
        log.begin_run(snapshots, 0s);
        plant(simulate(sites, [&](const Url&) { return random_answer(dice); }, seed), sites, log);
        EXPECT_EQ(log.breaches(), PlantedLog::Counts{}) << "seed " << seed;
        slow_downs += log.findings().slow_downs;
    }
    EXPECT_GT(slow_downs, 50);
}

TEST(Agreement, TheReplayIncludesNoneOfTheGatesCode) {
    int files = 0;
    for (const auto& file :
         std::filesystem::directory_iterator(test::in_checkout("src/results/verify"))) {
        std::string source = or_throw(read_file(file.path()));
        // It only loads the user's list, and decides nothing.
        constexpr std::string_view allowed = "\"engine/gate/exclusion_file.hpp\"";
        if (const std::size_t at = source.find(allowed); at != std::string::npos) {
            source.erase(at, allowed.size());
        }
        for (const char* foreign :
             {"\"engine/gate/", "\"formats/robots/", "\"engine/loop/", "robots::Rules",
              "site_name(", "next_open(", "barring(", "is_overload("}) {
            EXPECT_FALSE(source.contains(foreign)) << file.path() << " has " << foreign;
        }
        ++files;
    }
    EXPECT_GT(files, 10);
}

}  // namespace
}  // namespace amble::test
