#include <gmock/gmock.h>

#include "engine/gate/profiles.hpp"
#include "engine/settings/common_options.hpp"
#include "tools/plan/plan.hpp"

namespace amble::plan {
namespace {

using testing::Contains;
using testing::Field;
using testing::IsEmpty;
using testing::Not;

Outline sites_of(std::uint64_t pages, std::uint64_t count = 1, Policy policy = profiles::site) {
    return {.job = "crawl",
            .sites = {{.count = count, .policy = policy, .pages = pages}},
            .costs = {.page = kilobytes(10), .disk_a_byte = 1, .response = 500ms}};
}

auto has_note(std::string_view id) {
    return Contains(Field(&Note::id, id));
}

TEST(Estimate, EveryRequestButTheFirstWaitsForTheGap) {
    const Estimate run = estimate(sites_of(1000));
    EXPECT_NEAR(run.load.requests, 1001, 1e-3);
    EXPECT_NEAR(to_seconds(run.time), 1000 + (1001 * 0.5), 1e-3);
    EXPECT_NEAR(to_seconds(run.least_time), 1000, 1e-3);
    EXPECT_NEAR(run.load.bytes, 10'002'000, 1);
    EXPECT_EQ(run.ends_at, EndsAt::done);
}

TEST(Estimate, ItWarnsOfWhatOneAddressWouldAllow) {
    // 16 lanes, each with a response of 500 ms and a rest of 250 ms.
    EXPECT_THAT(make_plan(sites_of(9, 6400)).warnings,
                Contains(Field(&Note::text, testing::ContainsRegex("21 requests.*50 min"))));
    EXPECT_THAT(make_plan(sites_of(9, 100, profiles::broad)).warnings,
                Not(has_note("shared_address")));
}

TEST(Estimate, SitesGoSideBySideAndTheSlowestSetsTheTime) {
    Outline outline = sites_of(100, 50);
    EXPECT_NEAR(to_seconds(estimate(outline).time), 150.5, 1e-3);
    outline.sites.push_back({.crawl_delay = 30s, .pages = 100});
    EXPECT_NEAR(to_seconds(estimate(outline).time), 3050.5, 1e-3);
    EXPECT_EQ(estimate(outline).brake, Brake::crawl_delay);
    outline.sites.back().policy = profiles::watch;
    EXPECT_NEAR(to_seconds(estimate(outline).time), 1050.5, 1e-3);
}

TEST(Estimate, WithoutAGapRequestsOverlap) {
    EXPECT_NEAR(to_seconds(estimate(sites_of(1599, 1, profiles::own(profiles::site))).time), 50,
                1e-3);
}

TEST(Estimate, ABroadCrawlIsHeldByItsMeanGapOrItsHourlyBytes) {
    Outline outline = sites_of(1000, 100, profiles::broad);
    outline.limits.time = 3h;
    EXPECT_NEAR(estimate(outline).load.pages, 100 * 59.8, 10);
    EXPECT_EQ(estimate(outline).brake, Brake::gap);
    outline.costs.page = kilobytes(100);
    EXPECT_NEAR(estimate(outline).load.pages, 100 * 15, 1e-3);
    EXPECT_EQ(estimate(outline).brake, Brake::site_bytes);
}

TEST(Estimate, BandwidthHoldsAllSitesTogether) {
    Outline outline = sites_of(100, 1000);
    outline.config = Config({{{{&option::max_bandwidth, {{"100KB"}}}}}});
    EXPECT_NEAR(to_seconds(estimate(outline).time), 10'020, 1e-2);
    EXPECT_EQ(estimate(outline).brake, Brake::bandwidth);
}

TEST(Estimate, FilesCountUpToTheirCap) {
    Outline outline = sites_of(500);
    outline.workload.fetches_files = true;
    outline.workload.max_files = 300;
    EXPECT_NEAR(estimate(outline).load.requests, 801, 1e-3);
}

TEST(Plan, SaysWhenAJobCannotFinishOrFit) {
    Outline outline = sites_of(1000);
    outline.limits.pages = 10;
    EXPECT_THAT(make_plan(outline).warnings, IsEmpty());
    EXPECT_EQ(make_plan(outline).run.ends_at, EndsAt::max_pages);

    outline.limits = {.time = 1min};
    EXPECT_FALSE(make_plan(outline).finishes());
    EXPECT_THAT(make_plan(outline).warnings, has_note("max_time"));

    outline.limits = {.disk = megabytes(1)};
    EXPECT_THAT(make_plan(outline).warnings, has_note("max_disk"));
    outline.free_disk = kilobytes(502);
    EXPECT_FALSE(make_plan(outline).fits());
    EXPECT_NEAR(make_plan(outline).run.load.pages, 50, 1e-3);
    EXPECT_NEAR(make_plan(outline).whole.load.pages, 1000, 1e-3);
}

TEST(Plan, AWatchMustEndBeforeItsNextVisit) {
    Outline outline = sites_of(1'000'000);
    outline.routine = {.share_read = 0.01};
    EXPECT_THAT(make_plan(outline).warnings, Not(has_note("schedule")));
    outline.routine = {.share_read = 0.1};
    EXPECT_THAT(make_plan(outline).warnings, has_note("schedule"));
}

TEST(Plan, PointsToCommonCrawlOnlyForLargePublicCrawls) {
    EXPECT_THAT(make_plan(sites_of(1000)).advice, Not(has_note("common_crawl")));
    Outline outline = sites_of(10, 5000);
    EXPECT_THAT(make_plan(outline).advice, has_note("common_crawl"));
    outline.is_public = false;
    EXPECT_THAT(make_plan(outline).advice, Not(has_note("common_crawl")));
}

TEST(Plan, NothingToDoAndFarTooMuchAreBothPlain) {
    EXPECT_THAT(to_text(make_plan(sites_of(0))), testing::HasSubstr("0 pages, 0 requests"));
    const Plan hopeless = make_plan(sites_of(UINT64_MAX, 1'000'000'000, profiles::broad));
    EXPECT_THAT(hopeless.warnings, has_note("very_long"));
    EXPECT_THAT(to_text(hopeless), testing::HasSubstr("years"));
}

TEST(Estimate, AMillionSitesAreBoundByTheCoresAndItSaysHowManyABillionNeed) {
    Outline outline = sites_of(1000);
    outline.sites.front().count = 1'000'000;
    outline.sites.front().policy.gap = 180s;
    const Plan on_one = make_plan(outline);
    outline.cores = 4;
    EXPECT_NEAR(to_seconds(on_one.run.time) / to_seconds(make_plan(outline).run.time), 4, 0.01);
    EXPECT_THAT(to_text(on_one), testing::HasSubstr("43 cores"));
}

}  // namespace
}  // namespace amble::plan
