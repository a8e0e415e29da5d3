#include <fmt/core.h>

#include <csignal>

#include "cluster/worker/faults/fleet.hpp"

namespace amble::test {
namespace {

using Sharing = Fleet;

TEST_F(Sharing, WorkersBeginAtOnceOnAnEmptyDatabaseAndALateOneFindsItDone) {
    const Web web(Web::hosts(8, 6), 3);
    job = web.flags();
    lease = 1min;
    for (int started = 0; started < 4; ++started) {
        start();
    }
    finish_all();
    finish(start());
    expect_all_kept(web);
    expect_polite(web);
    EXPECT_EQ(web.page_hits().size(), web.urls().size());
}

TEST_F(Sharing, WorkSpreadsWithinTwoLeasesAndSitesAtOneAddressStayTogether) {
    const Web web(Web::hosts(24, 12), 150);
    job = web.flags();
    gap = 500ms;
    lease = 12s;
    const auto expect_spread = [&](int workers) {
        const Time began = wall_time();
        // Each within one address's two sites of its share.
        wait_for(fmt::format(
            "count(*) = {0} AND sum(held) = 24 AND max(abs(held - 24 / {0})) <= 2 AND NOT EXISTS ("
            "SELECT FROM amble.sites GROUP BY address HAVING count(DISTINCT holder) != 1) FROM ("
            "SELECT count(address) AS held FROM amble.sites JOIN amble.live_workers w ON w.id = "
            "holder "
            "GROUP BY holder) loads",
            workers));
        return wall_time() - began;
    };
    Machine& first = start();
    expect_spread(1);
    start();
    start();
    wait_for("count(*) = 3 FROM amble.live_workers");
    EXPECT_LT(expect_spread(3), 2 * lease);

    first.process->signal(SIGINT);
    finish(first, 130);
    EXPECT_LT(expect_spread(2), 2 * lease);
    expect_polite(web);
}

TEST_F(Sharing, RobotsTxtRedirectsToTheSiteOfAnotherWorker) {
    constexpr std::size_t sites = 6;
    Web web(Web::hosts(sites, sites), 5);
    for (std::size_t site = 1; site < sites; ++site) {
        web.server(site).route("/robots.txt", redirect(web.url(0, "/rules")));
    }
    web.server(0).route("/rules", plain("User-agent: *\nDisallow: /leaf0\n"));
    job = web.flags();
    lease = 1min;
    start_together(web, 2);
    finish_all();

    expect_polite(web);
    EXPECT_EQ(
        postgres.number("SELECT count(DISTINCT worker) FROM amble.requests WHERE url ~ '/rules'"),
        2);
    EXPECT_EQ(postgres.sql("SELECT url FROM amble.pages WHERE url ~ '/leaf0'"),
              web.url(0, "/leaf0"));
    EXPECT_EQ(postgres.number("SELECT count(*) FROM amble.pages"), web.urls().size() - (sites - 1));
}

TEST_F(Sharing, DomainsOnTwoAddressesKeepBothPaces) {
    Web web({{"hub.test", 0},
             {"a.one.test", 1},
             {"a.two.test", 2},
             {"a.three.test", 3},
             {"a.four.test", 4},
             {"b.one.test", 2},
             {"b.two.test", 3},
             {"b.three.test", 4},
             {"b.four.test", 1}},
            3);
    job = web.flags();
    lease = 1min;
    start_together(web, 2);
    finish_all();

    expect_all_kept(web);
    expect_polite(web);
    EXPECT_EQ(postgres.sql("SELECT max(users) FROM (SELECT count(DISTINCT worker) AS users "
                           "FROM amble.requests GROUP BY address) addresses"),
              "2");
}

TEST_F(Sharing, MaxPagesIsReachedExactlyAndCanBeRaised) {
    Web web(Web::hosts(9, 9), 8);
    job = web.flags();
    lease = 1min;
    start_together(web, 3, {"--max-pages", "67"});
    finish_all();
    EXPECT_EQ(postgres.number("SELECT count(*) FROM amble.pages"), 67);
    EXPECT_EQ(web.page_hits().size(), 67);

    start_together(web, 2, {"--max-pages", "1000"});
    finish_all();
    expect_all_kept(web);
    expect_polite(web);
}

TEST_F(Sharing, MaxPagesIsReachedExactlyThroughAKillAndAFreeze) {
    Web web(Web::hosts(9, 9), 15);
    job = web.flags();
    start_together(web, 3, {"--max-pages", "151"});
    wait_for_pages(web, 50);
    machines[0].process.reset();
    machines[1].process->signal(SIGSTOP);
    finish(machines[2]);
    EXPECT_EQ(postgres.number("SELECT count(*) FROM amble.pages"), 151);

    machines[1].process->signal(SIGCONT);
    finish_all();
    EXPECT_EQ(postgres.number("SELECT count(*) FROM amble.pages"), 151);
}

TEST_F(Sharing, ARefreshRevisitsWhatOtherWorkersFetched) {
    Web web(Web::hosts(6, 6), 4);
    job = web.flags();
    lease = 1min;
    start_together(web, 2);
    finish_all();
    web.forget_hits();
    web.grow(web.url(2, "/leaf1"), web.url(3, "/new"));

    start_together(web, 2, {"--refresh"});
    finish_all();
    expect_all_kept(web);
    expect_polite(web);
    const std::vector<Hit> hits = web.page_hits();
    EXPECT_EQ(hits.size(), web.urls().size());
    for (const Hit& hit : hits) {
        EXPECT_EQ(hit.header("If-None-Match").has_value(), !hit.path.ends_with("/new")) << hit.path;
    }
}

/// The first worker ends by this signal.
class Handover : public Fleet, public testing::WithParamInterface<int> {};

TEST_P(Handover, CrawlDelayBackOffAndRetryAfterBindTheNextHolder) {
    const Site unhurried(
        {{"/robots.txt", plain("User-agent: *\nCrawl-delay: 4\n")}, {"/", page()}});
    Site ailing;
    ailing.script("/", {{.status = 503}, {.status = 503}, page()});
    Site busy;
    busy.script("/", {{.status = 429, .headers = {{"Retry-After", "8"}}}, page()});
    job = {unhurried.url("/"), ailing.url("/"), busy.url("/")};
    lease = 2s;
    Machine& first = start();
    wait_for(
        "max(crawl_delay) = '4s' AND max(back_off) >= '2s' AND bool_or(back_off = '1s' AND "
        "not_before > last_end + '5s') FROM amble.permits");
    first.process->signal(GetParam());
    first.process->wait();
    finish(start());

    const auto gap_after = [](const Site& site, std::size_t hit) {
        return site.hits().at(hit + 1).start - site.hits().at(hit).end;
    };
    EXPECT_GE(shortest_gap(unhurried.hits()), 4s);
    EXPECT_GE(gap_after(ailing, 2), 2s);
    EXPECT_GE(gap_after(busy, 1), 8s);
    EXPECT_EQ(postgres.number("SELECT count(*) FROM amble.pages WHERE status = 200"), 3);
}

INSTANTIATE_TEST_SUITE_P(Signals, Handover, testing::Values(SIGINT, SIGKILL));

}  // namespace
}  // namespace amble::test
