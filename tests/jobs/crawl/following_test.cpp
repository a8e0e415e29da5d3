#include <fmt/core.h>

#include "jobs/crawl/crawling.hpp"
#include "support/warc.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;
using testing::UnorderedElementsAre;

using Links = Crawling;
using Redirects = Crawling;
using Replies = Crawling;
using Limits = Crawling;

TEST_F(Links, EachPageIsFetchedOnceAndNothingElse) {
    site.route("/", {"<a href=a><a href='/%61#top'><a href=' ./x/../a '><a href='/a?'>"
                     "<area href=/area><iframe src=/frame></iframe>"
                     "<meta http-equiv=refresh content='5; url=/refresh'>"
                     "<a href=/file.PDF><a href=mailto:me@a.test><a href=http://a.test/>"
                     "<form action=/form></form><img src=/image><!-- <a href=/comment> -->"});
    site.route("*", page({"/"}));
    const Json skipped = summary()["skipped"];
    EXPECT_THAT(site.pages(), ElementsAre("/", "/a", "/area", "/frame", "/refresh"));
    EXPECT_EQ(skipped["not_a_page"], 1);
    EXPECT_EQ(skipped["scope"], 1);
}

TEST_F(Links, EachRequestSaysWhoAsksAndWhatLedThere) {
    site.route("/", page({"/old"}));
    site.route("/old", redirect("/new"));
    crawl({"--name", "NoteBot", "--contact", "me@a.test", "--info-url", "https://a.test/bot"});
    for (const Hit& hit : site.hits()) {
        EXPECT_THAT(hit.head, testing::ContainsRegex(
                                  R"(User-Agent: NoteBot/[0-9.]+ \(\+https://a.test/bot\))"));
        EXPECT_EQ(hit.header("From"), "me@a.test");
    }
    EXPECT_EQ(site.hits_to("/").at(0).header("Referer"), std::nullopt);
    EXPECT_EQ(site.hits_to("/new").at(0).header("Referer"), site.url("/"));
}

TEST_F(Links, FiltersSpareTheStartAndHoldForRedirects) {
    site.route("/", page({"/docs/a", "/docs/old/b", "/blog", "/docs/moved"}));
    site.route("/docs/moved", redirect("/docs/old/c"));
    crawl({"--include-url", "/docs/", "--exclude-url", "/old/"});
    EXPECT_THAT(site.pages(), ElementsAre("/", "/docs/a", "/docs/moved"));
}

TEST_F(Links, AssetsAreArchivedOnRequestAndAreNoPages) {
    site.route("/", page({}, "<link rel=stylesheet href=/a.css><img src=/a.png>"));
    site.route("/a.css", {"p { background: url(b.png) }", 200, "text/css"});
    site.route("/a.png", {"dots", 200, "image/png"});
    site.route("/b.png", {"pixels", 200, "image/png"});
    crawl({"--assets", "--max-pages", "1", "--max-depth", "0"});
    EXPECT_EQ(archived(amble.workspace()).at(site.url("/b.png")).payload(), "pixels");
    EXPECT_THAT(amble.rows("pages"), SizeIs(1));
    EXPECT_THAT(amble.rows("assets"), SizeIs(3));
}

TEST_F(Redirects, TenAreFollowed) {
    for (int hop = 0; hop < 12; ++hop) {
        site.route(fmt::format("/{}", hop), redirect(fmt::format("/{}", hop + 1)));
    }
    site.route("/", page({"/0"}));
    crawl();
    EXPECT_EQ(site.pages().back(), "/10");
    EXPECT_EQ(page_row("/9")["redirect_to"], site.url("/10"));
    EXPECT_EQ(page_row("/10")["error"], "too many redirects");
    EXPECT_EQ(page_row("/10")["depth"], 1);
}

TEST_F(Redirects, ALoopEndsAndDoesNotComeBackInTheNextRun) {
    site.route("/", page({"/a"}));
    site.route("/a", redirect("/b"));
    site.route("/b", redirect("/a"));
    EXPECT_EQ(summary()["failures"], Json({{"too many redirects", 1}}));
    crawl();
    EXPECT_THAT(site.pages(), SizeIs(1 + 11));
    EXPECT_THAT(amble.rows("pages"), SizeIs(3));
}

TEST_F(Redirects, ADetourThatSetsACookieLeadsBackToThePage) {
    site.handle("/", [](const Hit& hit) {
        return hit.header("Cookie") ? Response{"<title>In</title>"} : redirect("/consent", 302);
    });
    site.route("/consent", {.status = 302, .headers = {{"Location", "/"}, {"Set-Cookie", "a=1"}}});
    crawl({"--max-pages", "2"});
    EXPECT_EQ(page_row("/")["title"], "In");
    EXPECT_EQ(page_row("/")["redirect_to"], nullptr);
}

TEST_F(Redirects, PagesThatAllLeadToOneFetchItOnce) {
    fan_out(9, redirect("/login#form"));
    site.route("/login", page());
    crawl({"--profile", "own"});
    EXPECT_THAT(site.hits_to("/login"), SizeIs(1));
}

TEST_F(Redirects, OnlyTheStartsOwnWidensTheScopeAndThatLasts) {
    const Site outside({{"*", page()}});
    const Site landing({{"/", page({"/away", "/later"})}, {"/away", redirect(outside.url("/"))}});
    site.route("/", redirect(landing.url("/")));
    crawl({"--allow-net", "127.0.0.0/8", "--max-pages", "3"});
    crawl({"--allow-net", "127.0.0.0/8"});
    EXPECT_THAT(landing.pages(), ElementsAre("/", "/away", "/later"));
    EXPECT_THAT(outside.paths(), ElementsAre());
}

TEST_F(Redirects, OneThatLeadsNowhereIsRecorded) {
    site.route("/", page({"/none", "/file", "/latin"}));
    site.route("/none", {.status = 302});
    site.route("/file", redirect("ftp://a.test/"));
    site.route("/latin", redirect("/caf\xe9"));
    EXPECT_EQ(summary()["failed"], 3);
    EXPECT_EQ(page_row("/file")["redirect_to"], nullptr);
    EXPECT_EQ(site.pages().back(), "/caf%E9");
}

TEST_F(Replies, AnEncodedPageIsReadAndArchivedAsItWasSent) {
    const std::string packed = gzip("<title>Cr\xe8me</title><a href='/cr\xe8me'>");
    site.route("/", {packed, 200, "text/html; charset=latin1", {{"Content-Encoding", "gzip"}}});
    crawl();
    EXPECT_EQ(page_row("/")["title"], "Crème");
    EXPECT_EQ(site.pages().back(), "/cr%C3%A8me");
    EXPECT_EQ(archived(amble.workspace()).at(site.url("/")).payload(), packed);
    EXPECT_EQ(archived(amble.workspace(), "request").at(site.url("/")).block,
              site.hits_to("/").at(0).head);
}

TEST_F(Replies, WhatIsNoPageIsDroppedAndAnUntypedPageIsRead) {
    site.route("/", page({"/video", "/untyped", "/error"}));
    site.route(
        "/video",
        {.body = "<a href=/no>" + std::string(9000, 'a'), .type = "video/mp4", .drip = 20ms});
    site.route("/untyped", {"<!doctype html><a href=/yes>", 200, ""});
    site.route("/error", {"<a href=/no>", 404});
    EXPECT_EQ(summary()["not_html"], 1);
    EXPECT_THAT(site.pages(), ElementsAre("/", "/video", "/untyped", "/error", "/yes"));
    EXPECT_EQ(page_row("/video")["content_type"], "video/mp4");
}

TEST_F(Replies, EndlessOnesAreCutAndTheirLinksKept) {
    const std::string filler(3'000'000, ' ');
    site.route("/", page({"/big", "/bomb", "/slow", "/silent"}));
    site.route("/big", {"<a href=/early>" + filler + "<a href=/late>"});
    site.route("/bomb", {.body = gzip(filler + "<a href=/late>"),
                         .headers = {{"Content-Encoding", "gzip"}}});
    site.route("/slow", {.body = filler, .drip = 20ms});
    site.route("/silent", {.hold = 1h});
    crawl({"--max-body", "100KB", "--timeout", "2s", "--per-host", "4"});

    EXPECT_THAT(site.pages(), AllOf(testing::Contains("/early"), Not(testing::Contains("/late"))));
    for (const auto* path : {"/big", "/bomb", "/slow"}) {
        EXPECT_EQ(page_row(path)["truncated"], true) << path;
    }
    EXPECT_EQ(page_row("/silent")["status"], nullptr);
    const auto records = archived(amble.workspace());
    EXPECT_THAT(records.at(site.url("/big")).payload(), SizeIs(100'000));
    EXPECT_EQ(records.at(site.url("/slow")).fields.at("WARC-Truncated"), "time");
}

TEST_F(Replies, MalformedOnesAreRecordedAndTheCrawlGoesOn) {
    site.route("/", page({"/noise", "/damaged", "/half", "/fine"}));
    site.route("/noise", {.raw = "\x1b[2J\xff"});
    site.route("/damaged",
               {.body = "\x1f\x8b noise and more", .headers = {{"Content-Encoding", "gzip"}}});
    site.script("/half", {{.raw = "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<p>"}, page()});
    site.route("/fine", page());
    EXPECT_EQ(summary()["archived"], 3);
    EXPECT_EQ(page_row("/noise")["error"], "the reply is not HTTP");
    EXPECT_EQ(page_row("/damaged")["error"], "the compressed body is damaged");
    EXPECT_EQ(page_row("/half")["truncated"], false);
}

TEST_F(Replies, AServerThatHangsUpUnannouncedLosesNoPage) {
    fan_out(300, {.raw = "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\n<p>"});
    crawl({"--profile", "own", "--trap-limit", "none"});
    EXPECT_THAT(column(amble.rows("pages"), "status"), AllOf(SizeIs(301), Each(200)));
}

TEST_F(Limits, PagesAreNeverOvershotAcrossSitesAndRuns) {
    const Site other({{"/", page({"/a", "/b", "/c", "/d", "/e"})}, {"*", redirect("/z")}});
    fan_out(30);
    site.route("/robots.txt", plain("User-agent: *\nDisallow: /1\n"));
    for (const std::size_t most : {1U, 7U, 7U, 20U}) {
        EXPECT_EQ(summary({other.url(), "--profile", "own", "--max-pages",
                           std::to_string(most)})["ending"],
                  "max_pages");
        EXPECT_THAT(amble.rows("pages"), SizeIs(most));
    }
}

TEST_F(Limits, ASitesTableCanGiveItALimitOfItsOwn) {
    const Site other({{"/", page({"/a", "/b"})}});
    fan_out(5);
    crawl({other.url(), "--config",
           amble.write("a.toml", "[site.'" + site.address() + "']\nmax-pages = 2")});
    EXPECT_THAT(site.pages(), SizeIs(2));
    EXPECT_THAT(other.pages(), SizeIs(3));
}

TEST_F(Limits, DepthIsTheShortestWayEvenIfThatIsSlow) {
    site.route("/", page({"/slow", "/a"}));
    site.route("/slow", {.body = "<a href=/c>", .hold = 500ms});
    site.route("/a", page({"/b"}));
    site.route("/b", page({"/c"}));
    site.route("/c", page({"/d"}));
    site.route("/d", page({"/e"}));
    EXPECT_EQ(summary({"--profile", "own", "--max-depth", "3"})["ending"], "max_depth");
    EXPECT_THAT(site.pages(), UnorderedElementsAre("/", "/slow", "/a", "/b", "/c", "/d"));
    EXPECT_EQ(page_row("/c")["depth"], 2);
    crawl({"--max-depth", "none"});
    EXPECT_EQ(site.pages().back(), "/e");
}

TEST_F(Limits, RunningOutOfTimeIsANormalEndAndLosesNoUrl) {
    site.script("/", {{.hold = 1h}, page()});
    EXPECT_THAT(crawl({"--max-time", "2s"}).err, HasSubstr("reached --max-time"));
    crawl();
    EXPECT_EQ(page_row("/")["status"], 200);
}

TEST_F(Limits, ArchivesRotateBetweenWholeRecords) {
    fan_out(8);
    crawl({"--warc-size", "3KB"});
    const std::vector<Path> files = warc_files(amble.workspace());
    EXPECT_GT(files.size(), 2);
    for (const Path& file : files) {
        EXPECT_EQ(parse_warc(*read_file(file)).at(0).fields.at("WARC-Filename"), file.filename());
    }
    EXPECT_THAT(archived(amble.workspace()), SizeIs(10));
}

}  // namespace
}  // namespace amble::test
