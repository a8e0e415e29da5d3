// What an audit requests, and what it leaves alone.

#include <csignal>
#include <set>

#include "jobs/audit/auditing.hpp"

namespace amble::test {
namespace {

using Fetching = Auditing;

TEST_F(Fetching, FollowsNoLinkThatActs) {
    site.route("/", page({"/logout", "/shop?add-to-cart=7", "/leave", "/about"}));
    site.route("/leave", redirect("/account/sign-out"));
    audit();
    for (const char* path : {"/logout", "/shop?add-to-cart=7", "/account/sign-out"}) {
        EXPECT_THAT(site.hits_to(path), IsEmpty()) << path;
    }
    EXPECT_THAT(site.hits_to("/about"), SizeIs(1));
}

TEST_F(Fetching, ReadsEachKindOfFileOnce) {
    site.route("/", {R"(<link rel=stylesheet href=/a.css><script src=/a.js></script>
        <img src=/a.svg srcset="/b.svg 2x"><iframe src=/frame></iframe><a href=/a.pdf>Terms</a>)"});
    site.route("/frame", {"<img src=/a.svg><link rel=stylesheet href=/a.css>"});
    site.route("/a.css", file("text/css", "@import 'b.css';"));
    site.route("/b.css", file("text/css", "@font-face { src: url(a.woff2) }"));
    audit();
    for (const char* path :
         {"/", "/a.css", "/b.css", "/a.woff2", "/a.js", "/a.svg", "/b.svg", "/frame", "/a.pdf"}) {
        EXPECT_THAT(site.hits_to(path), SizeIs(1)) << path;
    }
    EXPECT_EQ(site.paths().front(), "/robots.txt");
    EXPECT_THAT(found("resource-broken"), Contains("/b.css"));
}

TEST_F(Fetching, FollowsLinksAsTheyAreWritten) {
    site.route("/", {"<a href='/a?utm_source=mail'>A</a> <a rel=nofollow href=/b>B</a>"});
    site.route("*", page());
    audit();
    EXPECT_THAT(site.pages(), testing::IsSupersetOf({"/a?utm_source=mail", "/b"}));
    EXPECT_THAT(found("link-internal-nofollow"), ElementsAre("/"));
}

TEST_F(Fetching, AsksForMediaWithHeadAndConfirmsAFailure) {
    site.route("/", {"<video src=/good.mp4></video><video src=/shy.mp4></video>"
                     "<audio src=/lost.mp3></audio>"});
    site.route("/good.mp4", file("video/mp4", ""));
    site.handle("/shy.mp4", [](const Hit& hit) {
        return Response{.status = hit.method == "HEAD" ? 405 : 200, .type = "video/mp4"};
    });
    audit();
    EXPECT_THAT(methods_of(site.hits_to("/good.mp4")), ElementsAre("HEAD"));
    EXPECT_THAT(methods_of(site.hits_to("/shy.mp4")), ElementsAre("HEAD", "GET"));
    EXPECT_THAT(found("status-4xx"), ElementsAre("/lost.mp3"));
}

TEST_F(Fetching, ChecksOutsideLinksOnlyWhenAskedAndThenAsAGuest) {
    Site other({{"/robots.txt", plain("User-agent: *\nDisallow: /closed")}});
    site.route("/", page({other.url("/lost"), other.url("/closed")}));
    EXPECT_TRUE(
        summary({"--allow-net", "127.0.0.0/8"})["not_measured"].contains("link-external-broken"));
    EXPECT_THAT(other.hits(), IsEmpty());

    audit({"--allow-net", "127.0.0.0/8", "--external"});
    EXPECT_THAT(other.paths(), ElementsAre("/robots.txt", "/lost", "/lost"));
    EXPECT_THAT(methods_of(other.hits_to("/lost")), ElementsAre("HEAD", "GET"));
    EXPECT_GE(shortest_gap(other.hits()), 1s);
    EXPECT_THAT(found("link-external-broken"), ElementsAre("/"));
}

TEST_F(Fetching, TheAddressGuardHoldsForOutsideLinks) {
    const Site other;
    site.route("/", page({other.url("/")}));
    EXPECT_THAT(audit({"--external"}).err, HasSubstr("--allow-net"));
    EXPECT_THAT(other.hits(), IsEmpty());
    EXPECT_THAT(found("link-external-broken"), IsEmpty());
}

TEST_F(Fetching, AnAssetHostGivesFilesButNoPages) {
    const Site cdn;
    site.route("/", {"<img src=" + cdn.url("/a.png") + "><a href=" + cdn.url("/page") + ">B</a>"});
    audit();
    EXPECT_THAT(cdn.hits(), IsEmpty());
    audit({"--asset-host", cdn.address()});
    EXPECT_THAT(cdn.paths(), ElementsAre("/robots.txt", "/a.png"));
    EXPECT_THAT(found("resource-broken"), ElementsAre("/"));
}

TEST_F(Fetching, ThePageCapStopsNeitherFilesNorSitemaps) {
    site.route("/", {"<a href=/a>A</a><img src=/a.svg>"});
    site.route("/a.svg", image());
    site.route("/sitemap.xml", plain(site.url("/listed")));
    const Json result = summary({"--max-pages", "1"});
    EXPECT_THAT(site.pages(), UnorderedElementsAre("/", "/a.svg", "/sitemap.xml", made_up_path));
    EXPECT_EQ(result["ending"], "max_pages");
    EXPECT_EQ(result["unread_pages"], 2);
    EXPECT_EQ(amble.rows("sites").at(0)["state"], "queued");
    EXPECT_EQ(amble.rows("sites").at(0)["queued"], 2);
    EXPECT_TRUE(result["not_measured"].contains("page-orphan"));
    EXPECT_THAT(report(), HasSubstr("--max-pages"));
}

TEST_F(Fetching, ASitemapIsMissingOnlyIfEveryPlaceForItAnswered) {
    site.route("/", {"<p>Home"});
    for (const char* path : {"/robots.txt", "/sitemap_index.xml"}) {
        site.route(path, {.status = 500});
        EXPECT_TRUE(summary({})["not_measured"].contains("sitemap-missing")) << path;
        EXPECT_THAT(found("sitemap-missing"), IsEmpty()) << path;
        site.route(path, {.status = 404});
    }
    audit({});
    EXPECT_THAT(found("sitemap-missing"), ElementsAre("/"));
}

TEST_F(Fetching, TheFileCapNamesItsFlag) {
    site.route("/", {"<img src=/a.svg><img src=/b.svg><img src=/c.svg>"});
    EXPECT_THAT(audit({"--max-assets", "2"}).err, HasSubstr("--max-assets"));
    EXPECT_THAT(amble.rows("assets"), SizeIs(2));
}

TEST_F(Fetching, ACapThatLeavesNothingOutIsNoCap) {
    site.route("/robots.txt", plain("User-agent: *\nDisallow: /closed"));
    site.route("/", page({"/a", "/closed"}));
    site.route("/a", page({"/"}));
    const Json result = summary({"--max-pages", "2"});
    EXPECT_EQ(result["ending"], "done");
    EXPECT_THAT(found("robots-blocks-page"), ElementsAre("/closed"));
}

TEST_F(Fetching, AListGivesTheOnlyPages) {
    site.route("/a", {"<a href=/unlisted>More</a><img src=/a.svg>"});
    site.route("/b", redirect("/c"));
    site.route("/c", page({"/"}));
    amble.write("list.txt", "\xEF\xBB\xBF" + site.url("/a") + "\r\n\r\n" + site.url("/b") + "\r\n");
    audit({"--urls", "list.txt"});
    EXPECT_THAT(site.pages(), UnorderedElementsAre("/a", "/a.svg", "/b", "/c"));
}

TEST_F(Fetching, AListMayHoldPaths) {
    site.route("*", page());
    amble.write("list.txt", "/a\n/b?c=d\n");
    audit({"--urls", "list.txt"});
    EXPECT_THAT(site.pages(), UnorderedElementsAre("/a", "/b?c=d"));
}

TEST_F(Fetching, AnEmptyListIsRefused) {
    amble.write("list.txt", "\n");
    EXPECT_THAT(audit({"--urls", "list.txt"}, 2).err, HasSubstr("list.txt"));
    EXPECT_THAT(site.hits(), IsEmpty());
}

TEST_F(Fetching, TheSiteIsWhereItsStartLeads) {
    const Site moved({{"/", page({"/lost"})}});
    site.route("/", redirect(moved.url("/")));
    audit({"--allow-net", "127.0.0.0/8"});
    EXPECT_THAT(found("status-4xx"), ElementsAre(moved.url("/lost")));
}

TEST_F(Fetching, AServerErrorGetsOneMoreTry) {
    site.route("/", page({"/flaky", "/down"}));
    site.script("/flaky", {{.status = 500}, page()});
    site.route("/down", {.status = 500});
    audit();
    EXPECT_THAT(site.hits_to("/down"), SizeIs(2));
    EXPECT_THAT(found("status-5xx"), ElementsAre("/down"));
}

TEST_F(Fetching, ASiteThatCannotBeReadStillGetsAReport) {
    site.route("/", {.status = 500});
    EXPECT_THAT(audit({}, 3).err, HasSubstr("500"));
    EXPECT_THAT(found("status-5xx"), ElementsAre("/"));
    EXPECT_THAT(report(), HasSubstr("could not be completed"));
}

TEST_F(Fetching, AnInterruptedAuditStillGetsAReport) {
    site.route("/", page({"/slow"}));
    site.route("/slow", {.body = std::string(600, ' '), .drip = 100ms});
    const auto process = amble.start({"audit", site.url("/"), "--no-render", "--timeout", "5m"});
    wait_until([&] { return !site.hits_to("/slow").empty(); });
    process->signal(SIGINT);
    EXPECT_EQ(process->wait().status, 130);
    EXPECT_THAT(found("viewport-missing"), ElementsAre("/"));
    EXPECT_THAT(found("fetch-failed"), IsEmpty());
    EXPECT_THAT(report(), HasSubstr("was interrupted"));
}

TEST_F(Fetching, AnInterruptedAuditGoesOnAndTheNextStartsAfresh) {
    site.route("/", page({"/untitled"}));
    site.route("/untitled", {"<a href=/slow>Slow</a>"});
    site.script("/slow", {{.hold = 1h}, {"<p>No title either"}});
    const auto process = amble.start({"audit", site.url("/"), "--no-render", "--timeout", "5m"});
    wait_until([&] { return !site.hits_to("/slow").empty(); });
    process->signal(SIGINT);
    process->wait();

    EXPECT_THAT(audit().err, HasSubstr("going on with the audit"));
    EXPECT_THAT(site.hits_to("/"), SizeIs(2));
    EXPECT_THAT(site.hits_to("/untitled"), SizeIs(1));
    EXPECT_THAT(found("title-missing"), ElementsAre("/slow", "/untitled"));
    audit();
    EXPECT_THAT(site.hits_to("/untitled"), SizeIs(2));
}

TEST_F(Fetching, ABackOffLastsUntilTheAuditsEndInWhateverRun) {
    const auto gap = [&] { return amble.rows("sites").at(0)["gap_seconds"]; };
    site.script("/", {{.status = 429}, page()});
    const auto process = amble.start({"audit", site.url("/"), "--no-render"});
    wait_until([&] { return !site.hits_to("/").empty(); });
    process->signal(SIGINT);
    process->wait();
    audit();
    EXPECT_EQ(gap(), 2);
    audit();
    EXPECT_EQ(gap(), 0);
}

TEST_F(Fetching, DeepNestingCostsOnePageItsChecksAndNotItsLinks) {
    std::string deep;
    for (int level = 0; level < 100'000; ++level) {
        deep += "<div>";
    }
    site.route("/", {deep + "<a href=/after>After</a>"});
    site.route("/after", {"<p>No title"});
    audit();
    EXPECT_THAT(found("dom-large"), ElementsAre("/"));
    EXPECT_THAT(found("title-missing"), Contains("/after"));
}

TEST_F(Fetching, FollowsNoLinkWhoseWordsShowThatItActs) {
    site.route("/", {"<a href=/account/exit>Log out</a> <a href='/shop?sku=7'>Add to basket</a>"
                     "<a href=/help/buying>Add to basket</a> <iframe src=/logout></iframe>"});
    audit();
    for (const char* path : {"/account/exit", "/shop?sku=7", "/logout"}) {
        EXPECT_THAT(site.hits_to(path), IsEmpty()) << path;
    }
    EXPECT_THAT(site.hits_to("/help/buying"), SizeIs(1));
}

TEST_F(Fetching, AsksForAUrlAsItIsSpeltAndTakesARespellingForNoRedirect) {
    site.route("/", page({"/%d1%8e", "/%D1%87"}));
    site.route("/%d1%8e", page());
    site.route("/%D1%87", redirect("/%d1%87"));
    site.route("/%d1%87", page());
    audit();
    EXPECT_THAT(column(amble.rows("pages"), "status"), ElementsAre(200, 200, 200));
    EXPECT_THAT(site.hits_to("/%D1%87"), SizeIs(1));
    EXPECT_THAT(found("redirect-loop"), IsEmpty());
    EXPECT_THAT(amble.rows("redirects"), IsEmpty());
}

TEST_F(Fetching, AsksOnceForAMadeUpUrlWhichIsNoPage) {
    site.route("/", page());
    site.route(std::string(made_up_path), {.status = 500});
    EXPECT_EQ(summary({"--max-pages", "1"})["ending"], "done");
    EXPECT_THAT(site.hits_to(made_up_path), SizeIs(1));
    EXPECT_THAT(amble.rows("pages"), SizeIs(1));
    EXPECT_THAT(found("status-5xx"), IsEmpty());
}

TEST_F(Fetching, AsksAgainForFiveSlowPagesAloneAndAtTheEnd) {
    site.route("/", page({"/1", "/2", "/3", "/4", "/5", "/6", "/7"}));
    site.handle("*", [](const Hit& /*hit*/) {
        Response slow = page();
        slow.hold = 30ms;
        return slow;
    });
    audit({"--threshold", "first-byte-max=10ms"});
    std::vector<Hit> hits = site.hits();
    hits.erase(hits.begin(), hits.end() - 5);
    EXPECT_GE(shortest_gap(hits), 0s);
    const Strings paths = site.pages();
    EXPECT_EQ(paths.size(), std::set(paths.begin(), paths.end()).size() + 5);
    EXPECT_THAT(amble.rows("pages"), SizeIs(8));
}

TEST_F(Fetching, RenderOverridesARememberedNoRender) {
    site.route("/", page());
    audit();
    EXPECT_THAT(render({"--render", "--browser", "/no/such/browser"}, 2).err,
                HasSubstr("/no/such/browser"));
    EXPECT_THAT(audit({"--render"}, 2).err, HasSubstr("--no-render is given too"));
    EXPECT_THAT(audit({"--measure", "5"}, 2).err, HasSubstr("needs the browser"));
}

}  // namespace
}  // namespace amble::test
