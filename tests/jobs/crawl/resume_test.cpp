#include <fmt/core.h>

#include <csignal>
#include <random>

#include "jobs/crawl/crawling.hpp"
#include "support/warc.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

class Resuming : public Crawling {
protected:
    void kill_when(const std::function<bool()>& condition, Arguments flags = {}) {
        const auto running = start(std::move(flags));
        wait_until(condition);
        running->signal(SIGKILL);
        running->wait();
    }

    /// Also checks that every archive is whole.
    void expect_every_row_in_an_archive() const {
        const auto records = archived(amble.workspace());
        for (const Json& url : column(amble.rows("pages"), "url")) {
            EXPECT_TRUE(records.contains(url)) << url;
        }
    }
};

Response page_of_noise(std::size_t size) {
    std::mt19937 random(1);
    std::string body(size, 'a');
    std::ranges::generate(body, [&] { return static_cast<char>('a' + (random() % 26)); });
    return {body};
}

TEST_F(Resuming, AFinishedCrawlAsksForNothing) {
    fan_out(2, {.status = 404});
    crawl();
    site.forget_hits();
    EXPECT_EQ(summary()["pages"], 3);
    EXPECT_THAT(site.paths(), IsEmpty());
}

TEST_F(Resuming, AKillLosesNothingAndNothingCommittedIsFetchedAgain) {
    fan_out(200, page_of_noise(30'000));
    // Each new archive is a commit, so the kills also fall around those.
    const Arguments flags = {"--delay", "5ms", "--warc-size", "500KB"};
    std::vector<Json> committed;
    for (const std::size_t requests : {1U, 40U, 3U, 55U, 30U}) {
        kill_when([&] { return site.hits().size() >= requests; }, flags);
        for (const std::string& path : site.pages()) {
            EXPECT_THAT(committed, Not(testing::Contains(site.url(path))));
        }
        committed = column(amble.rows("pages"), "url");
        site.forget_hits();
    }
    EXPECT_EQ(summary(flags)["archived"], 201 - committed.size());
    expect_every_row_in_an_archive();
}

TEST_F(Resuming, TheGapHoldsAfterAnEndAndAfterACrash) {
    fan_out(2);
    crawl({"--delay", "500ms", "--max-pages", "1"});
    kill_when([&] { return site.pages().size() == 2; }, {"--delay", "500ms"});
    crawl({"--delay", "500ms"});
    EXPECT_GE(shortest_gap(site.hits()), 500ms);
}

TEST_F(Resuming, ACrawlDelayHoldsBeforeRobotsIsReadAgain) {
    fan_out(1);
    site.route("/robots.txt", plain("User-agent: *\nCrawl-delay: 0.6\n"));
    crawl({"--max-pages", "1"});
    crawl();
    EXPECT_GE(shortest_gap(site.hits()), 600ms);
}

TEST_F(Resuming, ARetryAfterSurvivesAKill) {
    site.script("/", {refusal(503, "4"), page()});
    kill_when([&] { return !site.pages().empty() && !amble.rows("pages").empty(); });
    crawl();
    const std::vector<Hit> hits = site.hits();
    EXPECT_GE(hits.at(2).start - hits.at(1).end, 4s);
    EXPECT_EQ(page_row("/")["status"], 200);
}

TEST_F(Resuming, ASignalSavesAllThatWasFetched) {
    fan_out(3);
    site.route("/2", {.hold = 1h});
    for (const int signal : {SIGINT, SIGTERM}) {
        site.forget_hits();
        const auto running = start({"--json"});
        wait_until([&] { return !site.hits_to("/2").empty(); });
        running->signal(signal);
        const Finished ended = running->wait();
        EXPECT_EQ(ended.status, 130);
        EXPECT_EQ(Json::parse(ended.out)["queued"], 1);
    }
    EXPECT_THAT(site.pages(), ElementsAre("/2"));
    expect_every_row_in_an_archive();
}

TEST_F(Resuming, ABusyWorkspaceRefusesAJobAndServesReaders) {
    fan_out(1, {.hold = 1h});
    const auto running = start();
    wait_until([&] { return site.pages().size() == 2 && amble.rows("pages").size() == 1; });
    EXPECT_THAT(crawl({}, 3).err, HasSubstr("is busy"));
    EXPECT_THAT(site.hits(), SizeIs(3));
}

TEST_F(Resuming, AFullDiskLeavesTheWorkspaceWhole) {
    fan_out(60, page_of_noise(60'000));
    // A limit on a file's size, in KiB, stands in: too small for the database, then for an archive.
    // ThreadSanitizer would crash on a scratch file of its own, but can do without.
    amble.set_variable("TMPDIR", "none");
    for (const int most : {16, 1200}) {
        const Finished full = amble.shell(fmt::format(
            R"(ulimit -f {}; "$AMBLE" crawl {} --delay 40ms --dir work.amble)", most, site.url()));
        EXPECT_EQ(full.status, 3);
        EXPECT_THAT(full.err, AllOf(HasSubstr("disk"), HasSubstr("full")));
        expect_every_row_in_an_archive();
    }
    EXPECT_EQ(summary()["pages"], 61);
    expect_every_row_in_an_archive();
}

TEST_F(Resuming, AWiderChoiceOfUrlsNeedsNoPageAgain) {
    fan_out(2);
    crawl({"--exclude-url", "/1$"});
    site.forget_hits();
    crawl({"--forget"});
    EXPECT_THAT(site.pages(), ElementsAre("/1"));
}

TEST_F(Resuming, ANarrowerChoiceHoldsForWhatIsQueued) {
    fan_out(2);
    crawl({"--max-pages", "1"});
    crawl({"--exclude-url", "/0$"});
    EXPECT_THAT(site.pages(), ElementsAre("/", "/1"));
}

TEST_F(Resuming, FailedPagesAreAskedForAgainEvenAtALimit) {
    site.route("/", page({"/missing", "/broken", "/fine"}));
    site.route("/broken", {.status = 500});
    site.route("/fine", page({"/deeper"}));
    EXPECT_THAT(crawl({"--max-depth", "1"}).err, HasSubstr("--retry-failed"));
    site.forget_hits();
    site.route("/broken", page());
    crawl({"--max-depth", "1", "--max-pages", "4", "--retry-failed"});
    EXPECT_THAT(site.pages(), ElementsAre("/broken"));
    EXPECT_THAT(crawl({"--forget"}).err,
                AllOf(HasSubstr("status 404"), Not(HasSubstr("--retry-failed"))));
}

TEST_F(Resuming, TheWorkspaceAloneWillDoAndSaysWhichFlagsAreGone) {
    fan_out(1);
    crawl({"--max-pages", "1", "--exclude-url", "a b", "--quiet"});
    EXPECT_THAT(amble.expect(0, {"crawl", "--delay", "1ms"}).err,
                AllOf(HasSubstr("earlier runs: --exclude-url='a b' --pages-only ("),
                      HasSubstr("Not remembered from the last run: --max-pages=1\n")));
    EXPECT_THAT(site.pages(), ElementsAre("/", "/0"));
}

}  // namespace
}  // namespace amble::test
