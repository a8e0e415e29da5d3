#include "jobs/watch/agenda.hpp"
#include "jobs/watch/watching.hpp"

namespace amble::test {
namespace {

/// Which pages are watched, and what is said of those that could not be.
using Reach = Watching;

TEST_F(Reach, ATypedPageIsTheWatchAndASectionTakesWhatIsListedUnderIt) {
    list({"/docs/a 2020-01-01", "/docs/ 2020-01-01", "/other"});
    site.route("*", article("text"));
    start = "/pricing";
    visit();
    EXPECT_THAT(site.pages(), ElementsAre("/pricing"));
    start = "/docs/";
    EXPECT_THAT(news(), IsEmpty());
    EXPECT_THAT(site.pages(), ElementsAre("/sitemap.xml", "/docs/", "/docs/a"));
    visit();
    EXPECT_THAT(site.pages(), ElementsAre("/sitemap.xml", "/docs/"));
}

TEST_F(Reach, ATypedTextFileThatListsNoPagesIsOneItself) {
    start = "/notes.txt";
    site.route(start, plain("Open at nine\n"));
    EXPECT_THAT(problems(visit()), IsEmpty());
    site.route(start, plain("Open at ten\n"));
    EXPECT_THAT(news(), ElementsAre("changed /notes.txt"));
}

TEST_F(Reach, WhatWasNeverReadIsAProblemAtEveryVisit) {
    const std::vector<std::pair<Response, std::string>> cases{
        {{.status = 404}, "failing"},
        {redirect("http://elsewhere.invalid/"), "redirected"},
        {{"<meta http-equiv=refresh content='0; url=/new'>Moved"}, "redirected"},
        {{"<div id=root></div><script src=app.js></script>"}, "empty_shell"},
        {article("Sorry", "404 Not Found"), "stand_in"}};
    for (const auto& [response, kind] : cases) {
        start += "p";
        site.handle(start, with_etag(response, "\"1\""));
        for (int again = 0; again < 2; ++again) {
            const Json digest = visit({"--fail-on", "unreachable"}, 1);
            EXPECT_THAT(problems(digest), ElementsAre(kind)) << start;
            EXPECT_THAT(digest["changes"], IsEmpty()) << start;
        }
    }
}

TEST_F(Reach, APatternThatMatchesNothingIsNamed) {
    list({"/a"});
    site.route("/a", article("text"));
    const Json digest =
        visit({"--include-url", "/a", "--include-url", "/typo", "--fail-on", "unreachable"}, 1);
    EXPECT_THAT(digest["problems"].at(0)["detail"],
                HasSubstr("--include-url /typo matches no page"));
    EXPECT_EQ(digest["problems"].at(0)["count"], 1);
}

TEST_F(Reach, ASitemapLineMayLackItsScheme) {
    site.route("/robots.txt", plain("Sitemap: " + site.url("/maps/1.xml").substr(7)));
    site.route("/maps/1.xml", urlset({"/a"}));
    site.route("/a", article("text"));
    visit();
    EXPECT_THAT(site.pages(), ElementsAre("/maps/1.xml", "/a"));
}

TEST_F(Reach, ACappedVisitGoesOnWithTheOtherPages) {
    list({"/a", "/b", "/c"});
    site.route("*", article("text"));
    for (const Strings& asked : {Strings{"/a", "/b"}, {"/c"}, {"/a", "/b"}, {"/c"}}) {
        visit({"--max-pages", "2"});
        EXPECT_THAT(std::span<const std::string>(site.pages()).subspan(1),
                    testing::ElementsAreArray(asked));
    }
}

TEST_F(Reach, ASiteThatIsAll404IsDownUntilItStaysSo) {
    list({"/a", "/b", "/c"});
    site.route("*", article("text"));
    visit();
    site.route("*", {.status = 404});
    EXPECT_THAT(problems(visit({}, 3)), ElementsAre("site_down"));
    site.route("*", article("text"));
    site.route("/a", {.status = 404});
    EXPECT_THAT(news(), ElementsAre("gone /a"));
    site.route("*", {.status = 404});
    visit({}, 3);
    visit({}, 3);
    EXPECT_THAT(news(), ElementsAre("gone /b", "gone /c"));
}

TEST_F(Reach, APostThatRollsOffAFeedIsNotRemoved) {
    const auto feed = [&](const char* path) {
        site.route("/feed", xml("<rss><channel><item><link>" + site.url(path) +
                                "</link></item></channel></rss>"));
    };
    start = "/feed";
    site.route("*", article("text"));
    feed("/one");
    visit();
    feed("/two");
    EXPECT_THAT(news(), ElementsAre("added /two"));
}

TEST_F(Reach, AnEditThatADateHidIsSaidToBeOne) {
    list({"/a 2020-01-01"});
    site.route("/a", article("old"));
    visit();
    site.route("/a", article("new"));
    EXPECT_THAT(visit({"--recheck", "1ms"})["notes"].dump(), HasSubstr("--recheck"));
    list({"/a 2020-01-02"});
    site.route("/a", article("newer"));
    EXPECT_THAT(visit()["notes"], IsEmpty());
}

TEST(Agenda, APageThatWasReadOnTheDayOfItsDateGetsAnotherLook) {
    const Time day{std::chrono::days(20'000)};
    watch::Standing page{.listed_date = day, .read_date = day, .read_at = day + 9h};
    const auto is_due = [&](Duration after) {
        return watch::DueRule{{2}, false, day + after, {}}(page).has_value();
    };
    EXPECT_TRUE(is_due(10h));
    page.was_looked_at_again = true;
    EXPECT_FALSE(is_due(11h));
    EXPECT_TRUE(is_due(25h));
    page.read_at = day + 25h;
    EXPECT_FALSE(is_due(49h));
    page = {.listed_date = day + 8h, .read_date = day + 8h, .read_at = day + 9h};
    EXPECT_FALSE(is_due(25h));
}

TEST_F(Reach, LinksAreFollowedOnlyWhereThereIsNoSitemap) {
    site.route(
        "/",
        {"<a href=/a>A</a> <a href=/logout>Out</a> <a href=/x.pdf>PDF</a> <a href=/dead>Dead</a>"});
    site.route("/a", article("text"));
    EXPECT_THAT(problems(visit({"--follow-links"})), IsEmpty());
    EXPECT_THAT(column(amble.rows("pages"), "url"),
                ElementsAre(site.url("/"), site.url("/a"), site.url("/dead")));
    site.route("/a", article("text <a href=/b>B</a>"));
    site.route("/b", article("fresh"));
    EXPECT_THAT(news(), ElementsAre("changed /a", "added /b"));
    EXPECT_THAT(site.hits_to("/dead"), IsEmpty());
    list({"/b"});
    EXPECT_THAT(news(), IsEmpty());
    EXPECT_THAT(site.pages(), ElementsAre("/sitemap.xml", "/b"));
}

TEST_F(Reach, LinkedDocumentsAreWatchedFromTheVisitThatAsksForThem) {
    list({"/a 2020-01-01"});
    site.handle("/a", with_etag(article("<a href=/rates.csv>Rates</a> <a href=/b>B</a>"), "\"1\""));
    site.route("/rates.csv", plain("tea,4\n"));
    visit();
    EXPECT_THAT(news({"--documents"}), IsEmpty());
    EXPECT_THAT(site.pages(), ElementsAre("/sitemap.xml", "/a", "/rates.csv"));
    site.route("/rates.csv", plain("tea,5\n"));
    EXPECT_THAT(news(), ElementsAre("changed /rates.csv"));
    EXPECT_THAT(news({"--documents=false"}), IsEmpty());
    EXPECT_THAT(site.pages(), ElementsAre("/sitemap.xml"));
}

TEST_F(Reach, APageTableHoldsForItsPagesAndIsRemembered) {
    const auto serve = [&](const std::string& word) {
        site.route("*", {"<p>Steady<p class=ad>" + word});
    };
    list({"/shop/a", "/shop/keep", "/other"});
    amble.write("w.toml", "[page.\"" + site.url("/shop/") +
                              "\"]\nignore = ['.ad']\n[page.'/shop/keep']\nignore = []\n");
    serve("Tea");
    visit({"--config", "w.toml"});
    serve("Jam");
    EXPECT_THAT(news(), ElementsAre("changed /shop/keep", "changed /other"));
    amble.write("bad.toml", "[site.'example.com/shop']\nmain = true\n");
    EXPECT_THAT(amble.expect(2, command({"--config", "bad.toml"})).err,
                HasSubstr("[page.\"example.com/shop\"]"));
}

}  // namespace
}  // namespace amble::test
