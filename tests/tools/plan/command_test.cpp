#include <fmt/core.h>

#include "jobs/crawl/crawling.hpp"

namespace amble::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class Planning : public Crawling {
protected:
    Json plan(const std::string& job, Arguments flags = {}) const {
        flags.insert(flags.begin(), {"plan", job, site.url("/"), "--json"});
        return Json::parse(amble.expect(0, flags).out);
    }
};

TEST_F(Planning, SendsNothingAndMakesNothing) {
    EXPECT_EQ(plan("crawl", {"--max-pages", "200", "--pages-only"})["requests"], 201);
    // With a sitemap, and two embeds a page.
    EXPECT_EQ(plan("crawl", {"--max-pages", "200"})["requests"], 602);
    EXPECT_EQ(plan("audit", {"--no-render"})["pages"], 500);
    EXPECT_EQ(plan("watch", {"--site-pages", "700", "--recheck", "none"})["later_visit"]["pages"],
              7);
    EXPECT_THAT(amble.expect(0, {"plan", "crawl", site.url()}).out, HasSubstr("1,000 pages"));
    EXPECT_THAT(site.hits(), IsEmpty());
    EXPECT_FALSE(exists(amble.workspace()));
}

TEST_F(Planning, ABroadCrawlCountsDomainsAndHasItsOwnLimits) {
    std::string seeds;
    for (int i = 0; i < 300; ++i) {
        seeds += fmt::format("{0},site{0}.test\n{0},shop.site{0}.test\n", i);
    }
    amble.write("top.csv", seeds);
    const Json found = Json::parse(
        amble.expect(0, {"plan", "crawl", "--profile", "broad", "--seeds", "top.csv", "--json"})
            .out);
    EXPECT_EQ(found["sites"], 300);
    EXPECT_EQ(found["seconds"], 10'800);
    EXPECT_EQ(found["per_site"]["gap_seconds"], 180);
    EXPECT_EQ(found["advice"].back()["id"], "common_crawl");
}

TEST_F(Planning, ACappedAuditCountsThePagesThatItLeftOut) {
    fan_out(40, page());
    amble.expect(0, {"audit", site.url(), "--no-render", "--max-pages", "5"});
    EXPECT_EQ(plan("audit", {"--max-pages", "none"})["pages"], 41);
}

TEST_F(Planning, ATrialGivesSizesCountsAndCrawlDelay) {
    fan_out(40, {"<p>" + std::string(50'000, 'x')});
    site.route("/robots.txt", plain("User-agent: *\nCrawl-delay: 0.05"));
    crawl({"--max-pages", "10"});
    const Json rest = plan("crawl", {"--delay", "0"});
    EXPECT_EQ(rest["pages"], 31);
    EXPECT_EQ(rest["basis"]["site_pages"], "trial_so_far");
    EXPECT_NEAR(rest["basis"]["page_bytes"], 45'300, 500);
    EXPECT_EQ(rest["paced_by"], "crawl_delay");
    EXPECT_EQ(plan("crawl", {"--max-pages", "25"})["pages"], 15);

    const Finished elsewhere = amble.call(
        {"plan", "crawl", site.url(), "--trial", amble.workspace(), "--sites", "10", "--json"});
    EXPECT_EQ(Json::parse(elsewhere.out)["pages"], 410);
}

TEST_F(Planning, ASiteTableAndAWindowCount) {
    amble.write("slow.toml", fmt::format("[site.\"{}\"]\ndelay = \"10s\"\n", site.address()));
    EXPECT_EQ(plan("crawl", {"--config", "slow.toml", "--pages-only"})["least_seconds"], 10'000);
    const Json nights =
        plan("crawl", {"--pages-only", "--site-pages", "100000", "--window", "00:00-06:00 UTC"});
    EXPECT_NEAR(nights["least_seconds"], 400'000, 10);
}

TEST_F(Planning, ExcludedSitesAreLeftOut) {
    amble.call({"exclude", site.address()});
    EXPECT_EQ(plan("crawl", {"other.test"})["sites"], 1);
    EXPECT_THAT(amble.expect(3, {"plan", "crawl", site.url()}).err, HasSubstr("excluded"));
}

TEST_F(Planning, MistakesAreNamed) {
    EXPECT_THAT(amble.expect(2, {"plan", site.url()}).err, HasSubstr("crawl"));
    EXPECT_THAT(amble.expect(2, {"plan", "crawl", site.url(), "--no-render"}).err,
                HasSubstr("--no-render"));
    EXPECT_THAT(amble.expect(2, {"plan", "crawl", site.url(), "--trial", "none"}).err,
                HasSubstr("--trial"));
    amble.expect(2, {"plan", "crawl", site.url(), "--sites", "0"});
}

}  // namespace
}  // namespace amble::test
