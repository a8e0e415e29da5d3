#include "jobs/crawl/crawling.hpp"
#include "support/warc.hpp"

namespace amble::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

class Refreshing : public Crawling {
protected:
    /// Gives the pages that it asked for.
    Strings refresh(Arguments flags = {}) {
        site.forget_hits();
        flags.emplace_back("--refresh");
        result = summary(flags);
        return site.pages();
    }

    Json result;
};

TEST_F(Refreshing, AnUnchangedPageKeepsItsRowItsLinksAndItsText) {
    const std::string date = "Sun, 06 Nov 1994 08:49:37 GMT";
    site.script("/", {{.body = "<title>Home</title><a href=/gone>Words</a>",
                       .headers = {{"ETag", "W/\"1\""}, {"Last-Modified", date}}},
                      {.status = 500},
                      {.status = 304}});
    crawl();
    const Json before = page_row("/");
    EXPECT_THAT(refresh(), ElementsAre("/", "/"));
    EXPECT_EQ(site.hits_to("/").back().header("If-None-Match"), "W/\"1\"");
    EXPECT_EQ(site.hits_to("/").back().header("If-Modified-Since"), date);
    EXPECT_EQ(result["unchanged"], 1);
    EXPECT_EQ(result["failed"], 0);
    const Json after = row_where(amble.rows("pages", {"--with-text"}), "url", site.url("/"));
    EXPECT_EQ(after["status"], 200);
    EXPECT_EQ(after["title"], "Home");
    EXPECT_EQ(after["text"], "Words");
    EXPECT_GT(after["fetched_at"], before["fetched_at"]);
    EXPECT_EQ(amble.rows("links").size(), 1);
    EXPECT_THAT(archived(amble.workspace(), "revisit").at(site.url("/")).fields.at("WARC-Profile"),
                testing::EndsWith("/server-not-modified"));
}

/// A page that was crawled whole, and links to a dead one.
class RefreshingAGoodPage : public Refreshing {
protected:
    void SetUp() override {
        site.route("/", page({"/good"}));
        site.route("/good", {.body = "<title>Whales</title>narwhal <a href=/dead>tusk</a>",
                             .headers = {{"ETag", "\"1\""}}});
        crawl();
    }

    void expect_good_copy() const {
        const Json text = row_where(amble.rows("text"), "url", site.url("/good"));
        EXPECT_EQ(text["text"], "narwhal tusk");
        EXPECT_EQ(text["title"], "Whales");
        const Json row = row_where(amble.rows("pages", {"--with-text"}), "url", site.url("/good"));
        EXPECT_EQ(row["text"], "narwhal tusk");
        EXPECT_EQ(row["text_fetched_at"], text["fetched_at"]);
        EXPECT_THAT(amble.expect(0, {"search", "narwhal"}).out, HasSubstr(site.url("/good")));
        EXPECT_EQ(amble.rows("dead-links").at(0)["linked_from"], Json::array({site.url("/good")}));
    }
};

TEST_F(RefreshingAGoodPage, ItsCopyOutlastsFailuresAndA304RestoresIt) {
    const std::vector<std::pair<Response, Json>> failures{
        {{.body = "Sorry", .status = 500}, 500},
        {{.raw = ""}, nullptr},
        {{.raw = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 99\r\n\r\nnar"},
         200},
        {{.status = 403, .headers = {{"cf-mitigated", "challenge"}}}, 403},
    };
    for (const auto& [response, status] : failures) {
        site.route("/good", response);
        refresh();
        EXPECT_EQ(page_row("/good")["status"], status);
        expect_good_copy();
    }
    crawl({"--retry-failed"});
    expect_good_copy();

    site.route("/good", {.status = 304});
    refresh();
    EXPECT_EQ(site.hits_to("/good").back().header("If-None-Match"), "\"1\"");
    EXPECT_EQ(page_row("/good")["status"], 200);
    EXPECT_EQ(page_row("/good")["error"], nullptr);
    expect_good_copy();
}

TEST_F(RefreshingAGoodPage, AnErrorPagesWishesAreNotItsOwn) {
    site.route("/good", {.status = 500, .headers = {{"X-Robots-Tag", "noindex"}}});
    refresh({"--purpose", "search"});
    expect_good_copy();
}

TEST_F(RefreshingAGoodPage, ItsCopyGoesOnceItIsGone) {
    for (const int status : {500, 404}) {
        site.route("/good", {.status = status});
        refresh();
    }
    EXPECT_EQ(amble.rows("text").size(), 1);
    EXPECT_EQ(amble.rows("links").size(), 1);
}

TEST_F(Refreshing, ARedirectThatFailsStillLeadsToItsDeadLink) {
    site.route("/", page({"/via"}));
    site.script("/via", {redirect("/dead", 302), {.status = 500}});
    crawl();
    refresh();
    EXPECT_EQ(page_row("/via")["status"], 500);
    EXPECT_EQ(amble.rows("dead-links").at(0)["linked_from"], Json::array({site.url("/")}));
}

TEST_F(Refreshing, WhatChangesAndWhatIsNewGoFirst) {
    site.route("/", page({"/still", "/news"}));
    site.route("/still", page());
    site.handle("*", [](const Hit&) { return page(); });
    crawl();
    EXPECT_THAT(refresh(), ElementsAre("/", "/still", "/news"));
    site.route("/", page({"/still", "/news", "/new"}));
    EXPECT_THAT(refresh(), ElementsAre("/", "/news", "/new", "/still"));
    EXPECT_EQ(page_row("/new")["depth"], 1);
    EXPECT_EQ(page_row("/still")["depth"], 1);
}

TEST_F(Refreshing, DeadEndsAreLeftOutAndFailuresAskedAgain) {
    site.route("/", page({"/lost", "/moved", "/film", "/locked"}));
    site.route("/moved", redirect("/here"));
    site.route("/here", page());
    site.route("/film", {.body = "frames", .type = "video/mp4"});
    site.route("/locked", {.status = 403});
    crawl();
    EXPECT_THAT(refresh(), UnorderedElementsAre("/", "/here", "/locked"));
}

TEST_F(Refreshing, WarnsOnlyIfThereWasARecentCrawl) {
    fan_out(1);
    EXPECT_THAT(crawl({"--refresh"}).err, Not(HasSubstr("recent")));
    EXPECT_THAT(crawl({"--refresh"}).err, HasSubstr("the last crawl was recent"));
    site.forget_hits();
    crawl();
    EXPECT_THAT(site.pages(), IsEmpty());
}

TEST_F(Refreshing, LimitsKeepOutNewPagesAndNoRevisits) {
    site.route("/", page({"/a", "/b", "/c"}));
    site.handle("*", [](const Hit& hit) { return page({hit.path + "/deep"}); });
    crawl({"--max-pages", "3"});
    EXPECT_THAT(refresh({"--max-pages", "3"}), ElementsAre("/", "/a", "/b"));
    EXPECT_THAT(refresh({"--max-depth", "1"}), UnorderedElementsAre("/", "/a", "/b", "/c"));
    EXPECT_EQ(result["ending"], "max_depth");
}

TEST_F(Refreshing, ARoundThatWasCutShortGoesOn) {
    fan_out(3);
    crawl();
    site.script("/1", {refusal(429, "2"), page()});
    site.forget_hits();
    const auto process = start({"--refresh"});
    wait_until([&] { return !site.hits_to("/1").empty(); });
    process->signal(SIGINT);
    ASSERT_EQ(process->wait().status, 130);
    EXPECT_THAT(refresh(), ElementsAre("/1", "/2"));
}

}  // namespace
}  // namespace amble::test
