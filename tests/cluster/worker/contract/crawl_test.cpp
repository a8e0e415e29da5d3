// What a crawl may count on from its store, whichever it is.

#include <gmock/gmock.h>

#include <csignal>

#include "cluster/worker/contract/either_store.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using namespace std::string_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class CrawlStore : public EitherStore {
protected:
    Arguments command(const Arguments& flags) const {
        Arguments arguments{"crawl", site.url("/"), "--delay", "0", "--allow-net", "127.0.0.0/8"};
        if (!takes_whole_site) {
            arguments.emplace_back("--pages-only");
        }
        arguments.insert(arguments.end(), flags.begin(), flags.end());
        return arguments;
    }
    Finished crawl(const Arguments& flags = {}, int status = 0) {
        return run(command(flags), status);
    }

    bool takes_whole_site = false;

    void plant_tree() {
        site.route("/", page({"/a", "/b"}));
        site.route("/a", page({"/a/1", "/b", "/"}));
        site.route("/b", page({"/b/1"}));
        site.route("*", page());
    }

    Site site;
};
INSTANTIATE_TEST_SUITE_P(Both, CrawlStore, both_stores(), name_of_store);

TEST_P(CrawlStore, KeepsPagesLinksRequestsAndSites) {
    site.route("/",
               {.body = "<title>Home</title><a href=/old rel=help>Moved</a><a href=/no>x</a>"});
    site.route("/old", redirect("/new"));
    site.route("/new", page());
    crawl();

    EXPECT_THAT(column(rows("pages"), "status"), UnorderedElementsAre(200, 301, 200, 404));
    EXPECT_EQ(page_at(site.url("/"))["title"], "Home");
    EXPECT_EQ(page_at(site.url("/old"))["redirect_to"], site.url("/new"));
    EXPECT_EQ(page_at(site.url("/new"))["depth"], 1);
    const Json link = row_where(rows("links"), "to", site.url("/old"));
    EXPECT_EQ(link["text"], "Moved");
    EXPECT_EQ(link["rel"], "help");
    EXPECT_THAT(column(rows("requests"), "url"),
                ElementsAre(site.url("/robots.txt"), site.url("/"), site.url("/old"),
                            site.url("/new"), site.url("/no")));
    const Json row = rows("sites").at(0);
    EXPECT_EQ(row["pages"], 4);
    EXPECT_EQ(row["queued"], 0);
}

TEST_P(CrawlStore, GoesOnWhereALimitEndedItShallowestFirstAndNothingTwice) {
    plant_tree();
    EXPECT_THAT(crawl({"--max-pages", "2"}).err, HasSubstr("reached --max-pages"));
    EXPECT_EQ(rows("sites").at(0)["queued"], 2);
    crawl({"--max-pages", "2"});
    EXPECT_EQ(rows("pages").size(), 2);
    crawl({"--max-depth", "1"});
    EXPECT_THAT(site.pages(), ElementsAre("/", "/a", "/b"));
    EXPECT_THAT(crawl({"--max-depth", "none"}).err, HasSubstr("is complete"));
    EXPECT_THAT(site.pages(), ElementsAre("/", "/a", "/b", "/a/1", "/b/1"));

    site.forget_hits();
    crawl({"--max-depth", "none"});
    EXPECT_THAT(site.hits(), IsEmpty());
}

TEST_P(CrawlStore, LosesNothingInACrash) {
    plant_tree();
    Response slow = page({"/b/1"});
    slow.hold = 30s;
    site.script("/b", {slow, page({"/b/1"})});
    const auto first = start(command({}));
    wait_until([&] { return site.hits_to("/b").size() == 1; });
    wait_until([&] { return rows("pages").size() == 2; });
    first->signal(SIGKILL);
    first->wait();

    crawl();
    EXPECT_THAT(site.pages(), ElementsAre("/", "/a", "/b", "/b", "/a/1", "/b/1"));
    EXPECT_EQ(rows("pages").size(), 5);
}

TEST_P(CrawlStore, RemembersACrawlDelay) {
    plant_tree();
    site.route("/robots.txt", plain("User-agent: *\nCrawl-delay: 1"));
    crawl({"--max-pages", "1"});
    crawl({"--max-pages", "2"});
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt", "/", "/robots.txt", "/a"));
    EXPECT_GE(shortest_gap(site.hits()), 1s);
}

TEST_P(CrawlStore, RemembersAWaitThatWasTooLongForOneRun) {
    site.route("/", {.status = 429, .headers = {{"Retry-After", "7200"}}});
    crawl({}, 3);
    site.forget_hits();
    EXPECT_THAT(crawl({}, 3).err, HasSubstr("--max-wait"));
    EXPECT_THAT(site.hits(), IsEmpty());
}

TEST_P(CrawlStore, RemembersTheBytesOfTheLastHour) {
    site.route("/", {.body = "<a href=/next>" + std::string(5000, 'x')});
    crawl({"--site-bytes", "2KB", "--max-pages", "1"});
    site.forget_hits();
    crawl({"--site-bytes", "2KB", "--max-time", "2s"});
    EXPECT_THAT(site.hits(), IsEmpty());
}

TEST_P(CrawlStore, TakesTextThatIsNoUtf8) {
    site.route("/", {.body = "<title>a\xff\x01z</title><a href=/odd>\0\xc3</a>"s});
    site.route("/odd", {.raw = "HTTP/1.1 200 OK\r\nContent-Type: text/\xfe\xff\r\n"
                               "ETag: \"\xff\"\r\nContent-Length: 0\r\n\r\n"});
    crawl();
    EXPECT_THAT(page_at(site.url("/"))["title"].get<std::string>(), HasSubstr("a\uFFFD"));
    EXPECT_EQ(page_at(site.url("/odd"))["status"], 200);
    EXPECT_EQ(rows("links").size(), 1);
}

TEST_P(CrawlStore, AsksAgainForWhatFailedInPassingAndWhenToldForWhatWasRefused) {
    site.route("/", page({"/flaky", "/shut"}));
    site.route("/flaky", {.status = 500});
    site.route("/shut", {.status = 403});
    crawl();
    site.route("/flaky", page({"/behind"}));
    site.route("/shut", page());
    site.forget_hits();
    crawl();
    EXPECT_THAT(site.pages(), ElementsAre("/flaky", "/behind"));
    EXPECT_EQ(page_at(site.url("/flaky"))["status"], 200);

    site.forget_hits();
    crawl({"--retry-failed"});
    EXPECT_THAT(site.pages(), ElementsAre("/shut"));
    EXPECT_EQ(rows("sites").at(0)["pages"], 4);
}

TEST_P(CrawlStore, TriesASiteAgainThatCouldNotBeRead) {
    site.route("/robots.txt", {.status = 500});
    site.route("/", page());
    EXPECT_THAT(crawl({}, 3).err, HasSubstr("robots.txt could not be read"));
    site.route("/robots.txt", plain(""));
    crawl();
    EXPECT_THAT(site.pages(), ElementsAre("/"));
}

TEST_P(CrawlStore, ARefreshAsksWhetherPagesChangedAndKeepsWhatFails) {
    std::atomic<bool> is_down = false;
    site.handle("/", [&](const Hit& hit) -> Response {
        if (is_down) {
            return {.status = 500};
        }
        if (hit.header("If-None-Match") == "\"\xe9\"") {
            return {.status = 304};
        }
        return {.body = "<title>Same</title><a href=/news>n</a>",
                .headers = {{"ETag", "\"\xe9\""}}};
    });
    site.script("/news", {page(), page({"/story"})});
    crawl();
    crawl({"--refresh"});
    EXPECT_THAT(column(rows("requests"), "status"), Contains(304));
    EXPECT_THAT(site.pages(), ElementsAre("/", "/news", "/", "/news", "/story"));
    EXPECT_EQ(page_at(site.url("/"))["title"], "Same");

    is_down = true;
    crawl({"--refresh"});
    EXPECT_EQ(page_at(site.url("/"))["status"], 500);
    EXPECT_THAT(column(rows("links"), "to"), Contains(site.url("/news")));

    is_down = false;
    crawl({"--refresh"});
    EXPECT_EQ(page_at(site.url("/"))["status"], 200);
    EXPECT_EQ(page_at(site.url("/"))["title"], "Same");
    EXPECT_THAT(column(rows("links"), "to"), Contains(site.url("/news")));
}

TEST_P(CrawlStore, TheHostThatAStartLedToStaysInScope) {
    Site landing({{"/", page({"/a"})}, {"/a", page({"/b"})}, {"/b", page()}});
    site.route("/", redirect(landing.url("/")));
    crawl({"--max-pages", "2"});
    crawl();
    EXPECT_THAT(landing.pages(), ElementsAre("/", "/a", "/b"));
}

TEST_P(CrawlStore, FetchesWhatRobotsTxtNoLongerForbids) {
    site.route("/", page({"/secret"}));
    site.route("/robots.txt", plain("User-agent: *\nDisallow: /secret"));
    crawl();
    site.route("/robots.txt", plain(""));
    crawl();
    EXPECT_THAT(site.pages(), ElementsAre("/", "/secret"));
}

TEST_P(CrawlStore, KeepsAWholeSiteItsGapsAndWhatARefreshFinds) {
    takes_whole_site = true;
    const Site cdn({{"*", {.body = "picture", .type = "image/png"}}});
    site.route("/", {"<img src=" + cdn.url("/i.png") + "><a href=a.pdf>A</a><a href=b.zip>B</a>"});
    site.route("/sitemap.xml", plain(site.url("/lonely")));
    site.route("/lonely", page());
    site.route("/a.pdf", {.body = std::string(3000, 'x'), .type = "application/pdf"});
    const auto gaps = [this](Arguments flags) {
        flags.emplace_back("--json");
        return column(Json::parse(crawl(flags).out)["gaps"], "kind");
    };
    EXPECT_THAT(gaps({"--max-body", "2KB"}), ElementsAre("truncated", "file-type"));
    EXPECT_THAT(column(rows("assets"), "kind"), UnorderedElementsAre("image", "document"));
    EXPECT_EQ(page_at(site.url("/lonely"))["status"], 200);
    EXPECT_THAT(gaps({}), ElementsAre("file-type"));
    EXPECT_EQ(row_where(rows("assets"), "kind", "document")["bytes"], 3000);

    site.route("/lonely", {.status = 404});
    crawl({"--refresh"});
    EXPECT_THAT(column(rows("changes"), "kind"), ElementsAre("gone"));
}

TEST_P(CrawlStore, RendersWithScriptsFromAnotherHost) {
    takes_whole_site = true;
    const Site cdn({{"/app.js",
                     {.body = "document.body.innerHTML = '<a href=/made>Made</a>'",
                      .type = "text/javascript"}}});
    site.route("/", {"<body><script src=" + cdn.url("/app.js") + "></script>"});
    site.route("/made", page());
    EXPECT_THAT(crawl({"--render"}).err, HasSubstr("is complete"));
    EXPECT_EQ(page_at(site.url("/made"))["status"], 200);
    EXPECT_THAT(column(rows("assets"), "url"), ElementsAre(cdn.url("/app.js")));
    EXPECT_THAT(cdn.paths(), ElementsAre("/robots.txt", "/app.js"));
    EXPECT_EQ(verify(), 0);
}

TEST_P(CrawlStore, ATrapThatWasEndedStaysEnded) {
    site.route("/", page({"/x/x/x/"}));
    site.handle("*", [](const Hit& hit) { return page({hit.path + "x/"}); });
    EXPECT_THAT(crawl({"--trap-limit", "5"}).err, HasSubstr("Traps"));
    site.route("/new", page({"/x/x/x/x/x/x/x/x/x/x/"}));
    site.forget_hits();
    crawl({"--trap-limit", "5", site.url("/new")});
    EXPECT_THAT(site.pages(), ElementsAre("/new"));
}

}  // namespace
}  // namespace amble::test
