#include "jobs/crawl/crawling.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

using Robots = Crawling;
using Pacing = Crawling;
using Leaving = Crawling;

Response disallow(const std::string& path) {
    return plain("User-agent: *\nDisallow: " + path + "\n");
}

TEST_F(Robots, TroubleMeansNoPagesUntilALaterRun) {
    fan_out(1);
    for (const Response& trouble : {
             Response{.status = 500},
             Response{.raw = ""},
             // Half a file may lack the rule that matters.
             Response{.raw = "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nUser-agent: *\n"},
             Response{
                 gzip("User-agent: *\n").substr(0, 15), 200, "", {{"Content-Encoding", "gzip"}}},
         }) {
        site.route("/robots.txt", trouble);
        EXPECT_THAT(crawl({}, 3).err, HasSubstr("robots.txt could not be read"));
        EXPECT_THAT(site.paths(), AllOf(SizeIs(3), Each("/robots.txt")));
        site.forget_hits();
    }
    EXPECT_THAT(amble.rows("pages"), IsEmpty());
    site.route("/robots.txt", {.status = 401});
    crawl();
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt", "/", "/0"));
}

TEST_F(Robots, ASecondTryWaitsOutRetryAfterAndItsRulesHold) {
    fan_out(1);
    site.script("/robots.txt", {refusal(429, "2"), disallow("/0")});
    crawl();
    EXPECT_GE(shortest_gap(site.hits_to("/robots.txt")), 2s);
    EXPECT_THAT(site.pages(), ElementsAre("/"));
}

TEST_F(Robots, FiveRedirectsAreFollowedEvenToAnotherHost) {
    const Site other({{"/rules", disallow("/0")}});
    fan_out(2);
    site.route("/robots.txt", redirect("/a"));
    site.route("/a", redirect("/b", 302));
    site.route("/b", redirect("/c", 307));
    site.route("/c", redirect("/d", 308));
    site.route("/d", redirect(other.url("/rules"), 303));
    crawl({"--allow-net", other.address()});
    EXPECT_THAT(site.pages(), ElementsAre("/a", "/b", "/c", "/d", "/", "/1"));
    EXPECT_THAT(other.paths(), ElementsAre("/rules"));
}

TEST_F(Robots, ARedirectLoopMeansNoRules) {
    fan_out(0);
    site.route("/robots.txt", redirect("/robots.txt"));
    crawl();
    EXPECT_THAT(site.hits_to("/robots.txt"), SizeIs(6));
    EXPECT_THAT(site.pages(), ElementsAre("/"));
}

TEST_F(Robots, TheFirst500KibOfAHugeFileCount) {
    fan_out(2);
    site.route("/robots.txt",
               plain("User-agent: *\n" + std::string(500'000, '\n') + "Disallow: /0\n" +
                     std::string(900'000, '\n') + "Disallow: /1\n"));
    crawl({"--max-body", "10KB"});
    EXPECT_THAT(site.pages(), ElementsAre("/", "/1"));
}

TEST_F(Robots, EachOriginOfAHostHasItsOwnAndTheyShareTheGap) {
    const Site other_port({{"/robots.txt", disallow("/no")}, {"*", page()}}, site.address());
    site.route("/", page({other_port.url("/no"), other_port.url("/yes"), "/no"}));
    crawl({"--delay", "100ms"});
    EXPECT_THAT(other_port.paths(), ElementsAre("/robots.txt", "/yes"));
    EXPECT_THAT(site.pages(), ElementsAre("/", "/no"));
    std::vector<Hit> hits = site.hits();
    std::ranges::copy(other_port.hits(), std::back_inserter(hits));
    std::ranges::sort(hits, {}, &Hit::start);
    EXPECT_GE(shortest_gap(hits), 100ms);
}

TEST_F(Robots, EachRunReadsItAfresh) {
    fan_out(2);
    site.script("/robots.txt", {disallow("/"), disallow("/0"), disallow("/1")});
    EXPECT_THAT(crawl({}, 3).err, HasSubstr("Disallow: /"));
    EXPECT_EQ(summary()["skipped"]["robots"], 1);
    crawl();
    EXPECT_THAT(site.paths(),
                ElementsAre("/robots.txt", "/robots.txt", "/", "/1", "/robots.txt", "/0"));
}

TEST_F(Robots, NofollowHoldsInRelMetaAndHeader) {
    site.route("/", page({"/meta", "/header", "/others"}, "<a rel='ugc NOFOLLOW' href=/no>x</a>"));
    site.route("/meta", page({"/no"}, "<meta name=notebot content=none>"));
    site.route("/header",
               {.body = "<a href=/no>", .headers = {{"X-Robots-Tag", "NoteBot: nofollow"}}});
    site.route("/others", page({"/yes"}, "<meta name=amble content=nofollow>"));
    EXPECT_EQ(summary({"--name", "NoteBot"})["skipped"]["nofollow"], 1);
    EXPECT_THAT(site.pages(), ElementsAre("/", "/meta", "/header", "/others", "/yes"));
}

TEST_F(Pacing, TheGapCoversRobotsRedirectsAndRetries) {
    site.route("/", page({"/old", "/broken"}));
    site.route("/old", redirect("/new"));
    site.route("/broken", {.status = 500, .hold = 200ms});
    crawl({"--delay", "150ms"});
    EXPECT_THAT(site.pages(), ElementsAre("/", "/old", "/new", "/broken", "/broken"));
    EXPECT_GE(shortest_gap(site.hits()), 150ms);
}

TEST_F(Pacing, CrawlDelayHoldsEvenOnOnesOwnSite) {
    fan_out(3);
    site.route("/robots.txt", plain("User-agent: *\nCrawl-delay: 0.2\n"));
    crawl({"--profile", "own"});
    EXPECT_GE(shortest_gap(site.hits()), 200ms);
    EXPECT_EQ(amble.rows("sites").at(0)["gap_seconds"], 0.2);
}

TEST_F(Pacing, OwnIsOnlyForTheHostsThatWereNamed) {
    const Site other({{"/", page()}});
    site.route("/", page({other.url("/")}));
    amble.expect(0, {"crawl", site.url(), "--profile", "own", "--scope", "any", "--allow-net",
                     other.address()});
    EXPECT_GE(shortest_gap(other.hits()), 1s);
    EXPECT_EQ(row_where(amble.rows("sites"), "site", site.address())["gap_seconds"], 0);
}

TEST_F(Pacing, NamesOnOneAddressShareIt) {
    site.route("/", page());
    const std::string port = std::to_string(site.port());
    amble.expect(0, {"crawl", "http://a.test:" + port, "http://b.test:" + port, "--pages-only",
                     "--resolve", "*.test=" + site.address()});
    EXPECT_THAT(site.hits(), SizeIs(4));
    EXPECT_GE(shortest_gap(site.hits()), 250ms);
}

TEST_F(Pacing, EachRefusalDoublesTheGapAndAUrlGetsThreeTries) {
    site.script("/", {refusal(429, "0"), refusal(503, "never")});
    crawl({}, 3);
    const std::vector<Hit> tries = site.hits_to("/");
    ASSERT_THAT(tries, SizeIs(3));
    EXPECT_GE(tries[1].start - tries[0].end, 1s);
    EXPECT_GE(tries[2].start - tries[1].end, 2s);
    EXPECT_EQ(page_row("/")["status"], 503);
}

TEST_F(Pacing, OneSitesWaitDoesNotHoldUpAnother) {
    const Site other({{"/", page({"/a"})}, {"/a", page()}});
    site.route("/robots.txt", refusal(503, "1800"));
    const auto running = start({other.url()});
    wait_until([&] { return other.pages().size() == 2; });
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt"));
}

TEST_F(Pacing, TheHourlyCapOnBytesHoldsAcrossRuns) {
    fan_out(3, {std::string(6000, 'a')});
    const Arguments flags = {"--site-bytes", "10KB", "--max-time", "2s"};
    EXPECT_EQ(summary(flags)["ending"], "max_time");
    crawl(flags);
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt", "/", "/0", "/1"));
}

TEST_F(Leaving, ALongWaitEndsTheRunAndIsRemembered) {
    site.route("/", refusal(429, "7200"));
    EXPECT_THAT(crawl({}, 3).err, AllOf(HasSubstr("Retry-After"), HasSubstr("--max-wait")));
    crawl({}, 3);
    EXPECT_EQ(summary({"--max-wait", "none", "--max-time", "300ms"})["ending"], "max_time");
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt", "/"));
}

TEST_F(Leaving, TwentyFiveFailuresAreNeverOvershotAndTheirPagesGetAnotherChance) {
    fan_out(60, {"<h1>Use our \x1b[31mdump</h1>", 500});
    const Finished left = crawl({"--profile", "own"}, 3);
    EXPECT_THAT(left.err, AllOf(HasSubstr("Use our"), Not(HasSubstr("\x1b"))));
    EXPECT_THAT(site.pages(), SizeIs(1 + 25));
    EXPECT_EQ(amble.rows("sites").at(0)["state"], "left");

    site.route("*", page());
    crawl();
    EXPECT_THAT(column(amble.rows("pages"), "status"), AllOf(SizeIs(61), Each(200)));
    EXPECT_EQ(amble.rows("sites").at(0)["state"], "done");
}

TEST_F(Leaving, AnAnswerEndsARunOfFailures) {
    fan_out(49, {.status = 403});
    site.route("/24", {.status = 410});
    EXPECT_EQ(summary()["failures"], Json({{"status 403", 48}, {"status 410", 1}}));
}

TEST_F(Leaving, OneOfSeveralSitesIsNoFailureOfTheCrawl) {
    const Site other({{"/", page()}});
    site.route("/", refusal(503, "7200"));
    EXPECT_EQ(column(summary({other.url()})["left"], "site"), Rows{site.address()});
}

TEST_F(Leaving, FiveBotChecksEndTheRunEvenIfTheyLookLikePages) {
    fan_out(9, page({"/solve"}, "<script id=anubis_challenge type=application/json>{}</script>"));
    EXPECT_THAT(crawl({}, 3).err, HasSubstr("5 bot checks"));
    EXPECT_THAT(site.pages(), ElementsAre("/", "/0", "/1", "/2", "/3", "/4"));
}

TEST_F(Leaving, AnArticleAboutBotChecksIsNone) {
    fan_out(6, {.body = "<title>Just a moment...</title><code>anubis_challenge _cf_chl_opt</code>",
                .headers = {{"Set-Cookie", "__cf_bm=1"}}});
    EXPECT_EQ(summary()["archived"], 7);
}

}  // namespace
}  // namespace amble::test
