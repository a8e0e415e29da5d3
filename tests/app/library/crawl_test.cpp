#include <amble/crawl.hpp>
#include <gmock/gmock.h>

#include <cstdlib>
#include <future>

#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;
using Ending = CrawlResult::Ending;

class LibraryCrawl : public testing::Test {
protected:
    LibraryCrawl() {
        // NOLINTBEGIN(concurrency-mt-unsafe): the site's threads never read the environment
        setenv("XDG_CONFIG_HOME", amble.config_folder().parent_path().c_str(), 1);
        setenv("XDG_STATE_HOME", amble.state_folder().parent_path().c_str(), 1);
        // NOLINTEND(concurrency-mt-unsafe)
    }

    CrawlResult run() {
        return crawl(options, [this](const Page& found) { pages.push_back(found); });
    }

    std::vector<std::string> paths_given() const {
        std::vector<std::string> paths;
        paths.reserve(pages.size());
        for (const Page& found : pages) {
            paths.push_back(found.url.substr(site.url().size()));
        }
        return paths;
    }

    Site site{{{"/", page({"/a", "/b"})}, {"/a", page()}, {"/b", page()}}};
    Amble amble;
    CrawlOptions options{.start = {site.url("/")}, .delay = 0ms};
    std::vector<Page> pages;
};

TEST_F(LibraryCrawl, GivesEachPageOnceWithWhatWasServed) {
    const std::string home =
        "<title>Caf\xE9</title><a href=/old>1</a><a href=./old>2</a>"
        "<a href=/gone>3</a><a href=http://other.test/>4</a>";
    site.route("/", {.body = gzip(home),
                     .type = "text/html; charset=latin1",
                     .headers = {{"Content-Encoding", "gzip"}}});
    site.route("/old", redirect("/a"));
    EXPECT_THAT(run(), testing::FieldsAre(Ending::finished, 4, 0, 5));
    ASSERT_THAT(paths_given(), UnorderedElementsAre("/", "/old", "/a", "/gone"));
    EXPECT_THAT(pages.front(),
                testing::FieldsAre(
                    site.url("/"), 200, "", "text/html; charset=latin1", home, false, "Café",
                    ElementsAre(site.url("/old"), site.url("/gone"), "http://other.test/"), "", 0));
    EXPECT_THAT(pages, Contains(AllOf(Field(&Page::status, 301), Field(&Page::depth, 1),
                                      Field(&Page::redirect_to, site.url("/a")))));
    EXPECT_THAT(pages, Contains(Field(&Page::status, 404)));
}

TEST_F(LibraryCrawl, PassesTheGate) {
    site.route("/robots.txt", plain("User-agent: NoteBot\nDisallow: /b\nCrawl-delay: 0.2"));
    site.script("/a", {{.status = 429, .headers = {{"Retry-After", "1"}}}, page()});
    options.name = "NoteBot";
    options.contact = "me@a.test";
    options.info_url = "https://a.test/bot";
    run();
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt", "/", "/a", "/a"));
    EXPECT_THAT(paths_given(), ElementsAre("/", "/a"));
    EXPECT_GE(shortest_gap(site.hits()), 200ms);
    EXPECT_GE(shortest_gap(site.hits_to("/a")), 1s);
    EXPECT_THAT(site.hits().back().head,
                AllOf(HasSubstr("User-Agent: NoteBot/"), HasSubstr("(+https://a.test/bot)"),
                      HasSubstr("From: me@a.test")));
}

TEST_F(LibraryCrawl, WaitsASecondUnlessToldOtherwise) {
    options.delay.reset();
    options.max_depth = 0;
    EXPECT_EQ(run().ending, Ending::at_limit);
    EXPECT_GE(shortest_gap(site.hits()), 1s);
}

TEST_F(LibraryCrawl, StaysOffExcludedHosts) {
    ASSERT_EQ(amble.call({"exclude", site.address()}).status, 0);
    EXPECT_THAT([&] { run(); }, ThrowsMessage<CrawlError>(HasSubstr("excluded")));
    EXPECT_THAT(site.paths(), IsEmpty());
}

TEST_F(LibraryCrawl, ResumesInAWorkspaceThatTheProgramReads) {
    options.dir = amble.workspace();
    options.max_pages = 2;
    EXPECT_THAT(run(), testing::FieldsAre(Ending::at_limit, 2, 1, 3));
    options.max_pages.reset();
    EXPECT_THAT(run(), testing::FieldsAre(Ending::finished, 3, 0, 2));
    EXPECT_THAT(paths_given(), ElementsAre("/", "/a", "/b"));
    EXPECT_EQ(amble.rows("pages").size(), 3);
    amble.expect(0, {"verify"});
}

TEST_F(LibraryCrawl, LeavesAClusterWorkersFolderAlone) {
    options.dir = amble.workspace();
    options.max_pages = 1;
    run();
    amble.write("enrol.py", R"py(import sqlite3
with sqlite3.connect("work.amble/amble.sqlite") as db:
    db.execute("INSERT INTO facts VALUES ('cluster', 7)")
)py");
    ASSERT_EQ(amble.shell("python3 enrol.py").status, 0);
    EXPECT_THAT([&] { run(); }, ThrowsMessage<std::invalid_argument>(HasSubstr("cluster worker")));
}

TEST_F(LibraryCrawl, StopsWhenTheCallbackSaysSo) {
    std::atomic<bool> stop = false;
    options.stop = &stop;
    const CrawlResult result = crawl(options, [&stop](const Page&) { stop = true; });
    EXPECT_EQ(result.ending, Ending::stopped);
    EXPECT_THAT(site.pages(), ElementsAre("/"));
}

TEST_F(LibraryCrawl, StopsInALongWaitForAnotherThreadOrTheProgram) {
    site.route("/robots.txt", plain("User-agent: *\nCrawl-delay: 600"));
    std::atomic<bool> stop = false;
    options.stop = &stop;
    options.dir = amble.workspace();
    auto first = std::async(std::launch::async, [this] { return run(); });
    wait_until([&] { return !site.hits().empty(); });
    EXPECT_THAT([&] { run(); }, ThrowsMessage<CrawlError>(HasSubstr(options.dir.string())));
    stop = true;
    EXPECT_EQ(first.get().ending, Ending::stopped);

    stop = false;
    auto second = std::async(std::launch::async, [this] { return run(); });
    wait_until([&] { return amble.run({"stop"}).status == 0; });
    EXPECT_EQ(second.get().ending, Ending::stopped);
}

TEST_F(LibraryCrawl, GivesAPageAgainWhoseCallbackThrew) {
    options.dir = amble.workspace();
    const auto refuse_a = [](const Page& found) {
        if (found.url.ends_with("/a")) {
            throw std::range_error("ours");
        }
    };
    EXPECT_THROW(crawl(options, refuse_a), std::range_error);
    EXPECT_EQ(run().pages, 3);
    EXPECT_THAT(paths_given(), Contains("/a"));
}

TEST_F(LibraryCrawl, TakesOtherFlagsAsSettings) {
    site.route("/b", page({}, "<meta name=robots content=noai>"));
    options.settings = {{"exclude-url", "/x"}, {"exclude-url", "/a$"}, {"purpose", "ai-train"}};
    run();
    EXPECT_THAT(site.pages(), ElementsAre("/.well-known/tdmrep.json", "/", "/b"));
    EXPECT_THAT(paths_given(), ElementsAre("/"));
}

TEST_F(LibraryCrawl, RefusesBadOptionsBeforeItSendsOrWrites) {
    const std::string url = site.url();
    for (const auto& [bad, words] : std::vector<std::pair<CrawlOptions, std::string>>{
             {{}, "nothing to crawl"},
             {{.start = {"ftp://a.test"}}, "is not a web address"},
             {{.start = {url}, .name = "Note Bot"}, "name: "},
             {{.start = {url}, .delay = -1s}, "delay: "},
             {{.start = {url}, .max_depth = -1}, "max-depth: "},
             {{.start = {url}, .settings = {{"scop", "any"}}}, "did you mean scope?"},
             {{.start = {url}, .settings = {{"cluster", "postgresql://"}}},
              "only the amble program"},
             {{.start = {url}, .settings = {{"profile", "broad"}}}, "contact"},
         }) {
        options = bad;
        options.dir = amble.workspace();
        EXPECT_THAT([&] { run(); }, ThrowsMessage<std::invalid_argument>(HasSubstr(words)));
    }
    EXPECT_THAT(site.paths(), IsEmpty());
    EXPECT_FALSE(exists(amble.workspace()));
}

TEST_F(LibraryCrawl, WarnsOfAMissingStartAndThrowsIfNoneCanBeRead) {
    site.route("/", {.status = 404});
    std::vector<std::string> warnings;
    options.on_warning = [&](std::string_view text) { warnings.emplace_back(text); };
    run();
    EXPECT_THAT(warnings, Contains(HasSubstr("gave: status 404")));
    site.route("/robots.txt", {.status = 500});
    EXPECT_THAT([&] { run(); }, ThrowsMessage<CrawlError>(HasSubstr("robots.txt")));
}

TEST_F(LibraryCrawl, AWorkspaceRemembersItsPatternsAndThatItLoggedIn) {
    options.dir = amble.workspace();
    options.max_pages = 1;
    options.settings = {{"exclude-url", "/b"}, {"basic-auth", "me:pw"}};
    run();
    EXPECT_EQ(status(options.dir).permissions(), std::filesystem::perms::owner_all);
    options.max_pages = std::nullopt;
    options.settings = {};
    EXPECT_THAT([&] { run(); }, ThrowsMessage<std::invalid_argument>(HasSubstr("logged in")));
    options.settings = {{"basic-auth", "me:pw"}};
    run();
    EXPECT_THAT(site.pages(), ElementsAre("/", "/a"));
}

}  // namespace
}  // namespace amble::test
