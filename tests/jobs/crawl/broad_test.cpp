#include <fmt/core.h>

#include <random>

#include "jobs/crawl/crawling.hpp"

namespace amble::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Broad : public Crawling {
protected:
    static Arguments broad(Arguments flags = {}) {
        flags.insert(flags.end(), {"--profile", "broad", "--contact", "me@site.test", "--allow-net",
                                   "127.0.0.0/8"});
        return flags;
    }

    /// 100 pages of 50 KB that do not compress to less than half.
    void serve_bulk() {
        fan_out(100);
        site.handle("*", [random = std::mt19937(1)](const Hit&) mutable {
            std::string body(50'000, ' ');
            std::ranges::generate(body, [&] { return static_cast<char>('a' + (random() % 26)); });
            return Response{body};
        });
    }
};

TEST_F(Broad, NeedsAContactAndCreatesNothingWithout) {
    EXPECT_THAT(crawl({"--profile", "broad"}, 2).err, HasSubstr("--contact"));
    EXPECT_FALSE(std::filesystem::exists(amble.workspace()));
}

TEST_F(Broad, GoesAnywhereToDepthFiveAndFollowsQueriesOnlyIfAsked) {
    Site other;
    other.handle("*", [](const Hit& hit) { return page({hit.path + "x"}); });
    site.route("/", page({other.url("/x"), "/list?page=2", "/find?q=cats", "/old"}));
    site.route("/old", redirect("/new?lang=en"));
    EXPECT_EQ(summary(broad())["ending"], "max_depth");
    EXPECT_EQ(other.pages().back(), "/xxxxx");
    EXPECT_THAT(site.pages(), ElementsAre("/", "/old", "/new?lang=en"));
    site.forget_hits();
    crawl(broad({"--queries"}));
    EXPECT_THAT(site.pages(), ElementsAre("/list?page=2"));
}

TEST_F(Broad, EachSiteGivesNoMoreThanItsShareOfPages) {
    const Site other({{"/", page({"/a", "/b", "/c"})}});
    site.route("/", page({other.url("/"), "/a", "/b", "/c"}));
    EXPECT_EQ(summary(broad({"--max-pages-per-site", "2"}))["ending"], "max_pages_per_site");
    EXPECT_THAT(site.pages(), ElementsAre("/", "/a"));
    EXPECT_THAT(other.pages(), ElementsAre("/", "/a"));
}

TEST_F(Broad, NothingOnTheBlocklistIsAskedByLinkRedirectOrAddress) {
    const Site named({{"*", page()}});
    const Site addressed({{"*", page()}});
    const std::string by_name = fmt::format("http://cdn.bad.test:{}/", named.port());
    site.route("/robots.txt", plain(""));
    site.route("/", page({by_name, "/go", "/private/a",
                          fmt::format("http://alias.test:{}/", addressed.port())}));
    site.route("/go", redirect(by_name + "x"));
    const Path list = amble.write(
        "block.txt",
        fmt::format("bad.test\n{}\n{}/32\n", site.url("/private/"), addressed.address()));
    const Json result =
        summary(broad({"--blocklist", list, "--resolve", "alias.test=" + addressed.address(),
                       "--resolve", "*.test=" + named.address()}));
    EXPECT_EQ(result["skipped"]["blocklist"], 4);
    EXPECT_THAT(site.pages(), UnorderedElementsAre("/", "/go"));
    EXPECT_THAT(named.hits(), IsEmpty());
    EXPECT_THAT(addressed.hits(), IsEmpty());
}

TEST_F(Broad, SitesThatRestOnDiskBetweenTheirTurnsAreAllDone) {
    // More than keep a request in memory, each at a loopback address of its own.
    constexpr int sites = 1200;
    Response home = page({"/a"});
    home.headers = {{"Connection", "close"}};
    const Site everywhere({{"*", home}, {"/robots.txt", {.status = 404, .headers = home.headers}}},
                          "0.0.0.0");
    std::string ranking = "rank,site\n";
    for (int i = 0; i < sites; ++i) {
        ranking += fmt::format("{},http://127.10.{}.{}:{}/\n", i, i / 250, (i % 250) + 1,
                               everywhere.port());
    }
    const Path seeds = amble.write("top.csv.gz", gzip(ranking));
    const Finished run =
        amble.expect(0, broad({"crawl", "--seeds", seeds, "--delay", "2.5s", "--json"}));
    EXPECT_EQ(Json::parse(run.out)["ending"], "done");
    EXPECT_EQ(everywhere.hits_to("/a").size(), sites);
}

TEST_F(Broad, BandwidthIsKeptTo) {
    serve_bulk();
    crawl({"--profile", "own", "--max-bandwidth", "8Mbit/s", "--max-pages", "21"});
    // 1 MB at 1 MB a second, less what the last few requests had yet to pay.
    EXPECT_GE(site.hits().back().start - site.hits().front().start, 600ms);
}

TEST_F(Broad, MaxDiskIsANormalEndThatCanBeRaised) {
    serve_bulk();
    EXPECT_EQ(summary({"--max-disk", "1MB"})["ending"], "max_disk");
    std::uintmax_t size = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(amble.workspace())) {
        size += entry.is_regular_file() ? entry.file_size() : 0;
    }
    EXPECT_THAT(size, testing::AllOf(testing::Gt(800'000), testing::Le(1'020'000)));
    EXPECT_EQ(summary({"--max-disk", "none"})["ending"], "done");
    EXPECT_EQ(site.pages().size(), 101);
}

TEST_F(Broad, ADiskThatIsNearlyFullEndsTheRunWithAllOfItKept) {
    serve_bulk();
    if (amble.shell("mkdir disk && unshare -rm mount -t tmpfs none disk").status != 0) {
        GTEST_SKIP() << "this user cannot mount a small disk";
    }
    const Finished run = amble.shell(fmt::format(
        R"(unshare -rm sh -c 'mount -t tmpfs -o size=3m none disk; "$AMBLE" crawl {} --pages-only --delay 0 --dir disk/w; )"
        R"(status=$?; cp -r disk/w work.amble; exit $status')",
        site.url("/")));
    EXPECT_EQ(run.status, 3);
    EXPECT_THAT(run.err, HasSubstr("is nearly full"));
    EXPECT_EQ(amble.rows("pages").size(), site.pages().size());
    crawl();
    EXPECT_EQ(site.pages().size(), 101);
}

}  // namespace
}  // namespace amble::test
