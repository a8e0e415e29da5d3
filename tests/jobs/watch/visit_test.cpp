#include <csignal>
#include <random>

#include "jobs/watch/agenda.hpp"
#include "jobs/watch/watching.hpp"

namespace amble::test {
namespace {

using Visit = Watching;

TEST_F(Visit, FetchesWhatIsRedatedNewOrUndatedInThatOrder) {
    list({"/undated", "/same 2026-01-01", "/redated 2026-01-01"});
    site.route("*", article("text"));
    visit();
    list({"/undated", "/same 2026-01-01T00:00:00Z", "/new 2026-01-01", "/redated 2025-01-01"});
    EXPECT_THAT(news(), ElementsAre("added /new"));
    EXPECT_THAT(site.paths(),
                ElementsAre("/robots.txt", "/sitemap.xml", "/redated", "/new", "/undated"));
}

TEST_F(Visit, SendsValidatorsBackExactly) {
    const std::string odd_date = "Sunday, 06-Nov-94 08:49:37 GMT";
    Response response = article("text");
    response.headers = {{"Last-Modified", odd_date}};
    list({"/a"});
    site.handle("/a", with_etag(response, "W/\"a b\"-gzip"));
    visit();
    for (int again = 0; again < 2; ++again) {
        EXPECT_THAT(news(), IsEmpty());
        EXPECT_EQ(site.hits_to("/a").at(0).header("If-None-Match"), "W/\"a b\"-gzip");
        EXPECT_EQ(site.hits_to("/a").at(0).header("If-Modified-Since"), odd_date);
    }
    EXPECT_EQ(amble.rows("pages").at(0)["title"], "Notes");
}

TEST_F(Visit, RechecksUnderTheValueNowInForce) {
    list({"/a 2026-01-01"});
    site.route("/a", article("old"));
    visit();
    site.route("/a", article("new"));
    EXPECT_THAT(news(), IsEmpty());
    EXPECT_THAT(news({"--recheck", "1ms"}), ElementsAre("changed /a"));
}

TEST(Recheck, PeriodsSpreadOverTheSecondHalf) {
    std::mt19937_64 random(7);
    std::map<std::int64_t, int> pages_by_day;
    for (int page = 0; page < 4000; ++page) {
        ++pages_by_day[watch::recheck_period({random()}, 8 * 24h) / 24h];
    }
    const auto about_a_quarter = testing::AllOf(testing::Gt(900), testing::Lt(1100));
    using testing::Pair;
    EXPECT_THAT(pages_by_day, ElementsAre(Pair(4, about_a_quarter), Pair(5, about_a_quarter),
                                          Pair(6, about_a_quarter), Pair(7, about_a_quarter)));
}

TEST_F(Visit, AsksForNothingElseWhenRobotsTxtFails) {
    list({"/a"});
    site.route("/robots.txt", {.status = 500});
    const Json digest = visit({}, 3);
    EXPECT_THAT(problems(digest), ElementsAre("site_down"));
    EXPECT_EQ(digest["baseline"], false);
    EXPECT_THAT(site.pages(), IsEmpty());
}

TEST_F(Visit, SaysWhichPagesAreDisallowed) {
    list({"/open", "/closed"});
    site.route("*", article("text"));
    visit();
    site.route("/robots.txt", plain("User-agent: *\nDisallow: /closed"));
    const Json digest = visit();
    EXPECT_THAT(problems(digest), ElementsAre("disallowed"));
    EXPECT_THAT(digest["changes"], IsEmpty());
    EXPECT_THAT(site.hits_to("/closed"), IsEmpty());
}

TEST_F(Visit, OneThatIsCutShortGoesOnWhereItWas) {
    list({"/a", "/b", "/c"});
    site.route("*", article("old"));
    visit();
    site.route("*", article("new"));
    site.script("/b", {{.hold = 1h}, article("new")});
    site.forget_hits();
    const auto cut = amble.start(command());
    wait_until([&] { return site.hits_to("/b").size() == 1; });
    cut->signal(SIGINT);
    EXPECT_EQ(cut->wait().status, 130);

    EXPECT_THAT(news(), ElementsAre("changed /a", "changed /b", "changed /c"));
    EXPECT_THAT(site.pages(), ElementsAre("/sitemap.xml", "/b", "/c"));
    EXPECT_THAT(column(amble.rows("changes", {"--all"}), "visit"), ElementsAre(2, 2, 2));
}

TEST_F(Visit, ADoubledGapLastsUntilItsEndInWhateverRun) {
    const auto gap = [&] { return amble.rows("sites").at(0)["gap_seconds"].get<double>(); };
    list({"/a", "/b"});
    site.script("/a", {{.status = 429}, article("a")});
    site.script("/b", {{.hold = 1h}, article("b")});
    const auto cut = amble.start(command());
    wait_until([&] { return !site.hits_to("/b").empty(); });
    cut->signal(SIGKILL);
    cut->wait();
    const double doubled = gap();
    ASSERT_GT(doubled, 0);

    visit();
    EXPECT_GE(to_seconds(shortest_gap(site.hits())), doubled);
    visit();
    EXPECT_EQ(gap(), 0);
}

TEST_F(Visit, ABaselineThatWasCutShortAddsNoPages) {
    list({"/a", "/b", "/c"});
    site.route("*", article("text"));
    visit({"--max-pages", "1"});
    EXPECT_THAT(site.pages(), ElementsAre("/sitemap.xml", "/a"));
    EXPECT_THAT(news(), IsEmpty());
    EXPECT_EQ(amble.rows("pages").size(), 3);
}

TEST_F(Visit, OneSiteThatIsDownCostsTheOthersNothing) {
    const Site down({{"/robots.txt", {.status = 503}}});
    list({"/a"});
    site.route("/a", article("old"));
    visit({down.url("/")});
    site.route("/a", article("new"));
    const Json digest = visit({down.url("/")});
    EXPECT_EQ(digest["changes"].size(), 1);
    EXPECT_THAT(problems(digest), ElementsAre("site_down"));
    visit({down.url("/"), "--fail-on", "unreachable"}, 1);
}

TEST_F(Visit, KeepsItsGapBetweenAllRequests) {
    list({"/a", "/b"});
    site.route("/a", redirect("/c"));
    site.route("*", article("text"));
    amble.expect(0, {"watch", site.url("/"), "--delay", "100ms"});
    EXPECT_EQ(site.hits().size(), 5);
    EXPECT_GE(shortest_gap(site.hits()), 100ms);
}

TEST_F(Visit, BadSettingsAreNamedAndNothingIsCreated) {
    const std::vector<Arguments> slips = {{"--ignore", "p >"},
                                          {"--only", "[x"},
                                          {"--ignore-text", "(open"},
                                          {"--fail-on", "sometimes"},
                                          {"--recheck", "weekly"},
                                          {"--daemon", "--at", "25:00"},
                                          {"--daemon", "--at", "02:30 Mars/Olympus"}};
    for (const Arguments& slip : slips) {
        const std::string& value = slip.back();
        EXPECT_THAT(amble.expect(2, command(slip)).err,
                    HasSubstr(value.substr(value.starts_with("02:30") ? 6 : 0)));
    }
    EXPECT_FALSE(exists(amble.workspace()));
    EXPECT_THAT(site.hits(), IsEmpty());
}

TEST_F(Visit, ADaemonKeepsVisiting) {
    list({"/a"});
    site.script("/a", {article("one"), article("two"), article("three")});
    const auto daemon = amble.start(command({"--daemon", "--every", "1s"}));
    wait_until([&] { return site.hits_to("/robots.txt").size() >= 4; });
    daemon->signal(SIGTERM);
    EXPECT_EQ(daemon->wait().status, 130);
    EXPECT_THAT(column(amble.rows("changes", {"--all"}), "visit"), ElementsAre(2, 3));
}

TEST_F(Visit, ARestartedDaemonNeitherRepeatsNorSkipsOne) {
    list({"/a"});
    site.route("/a", article("text"));
    visit();
    site.forget_hits();
    const auto early = amble.start(command({"--daemon", "--every", "1h"}));
    wait_until([&] { return early->err().contains("The next visit is at"); });
    early->signal(SIGKILL);
    early->wait();
    EXPECT_THAT(site.hits(), IsEmpty());

    const auto late = amble.start(command({"--daemon", "--every", "1s"}));
    wait_until([&] { return !site.hits_to("/a").empty(); });
}

}  // namespace
}  // namespace amble::test
