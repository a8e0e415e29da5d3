#include "tools/fsck/damage.hpp"

namespace amble::test {
namespace {

class RebuildCrawl : public Damaging {
protected:
    Json everything() const {
        Json all = tables({{"pages", "--with-text"}, {"links"}, {"requests"}, {"dead-links"}});
        all["hits"] = amble.expect(0, {"search", "page"}).out;
        for (const Json& row : amble.rows("sites")) {
            all["sites"].push_back({row["site"], row["pages"], row["bytes"]});
        }
        return all;
    }
};

TEST_F(RebuildCrawl, ItGivesWhatItGaveBefore) {
    site.route("/unlisted", {.raw = ""});
    site.route("/gone", {.body = "a file", .type = "application/zip"});
    site.route("/deep", {.body = gzip(page().body), .headers = {{"Content-Encoding", "gzip"}}});
    job("crawl", {"--assets", "--warc-size", "4KB"});
    site.change();
    site.route("/same", {.status = 500});
    job("crawl", {"--assets", "--refresh"});
    const Json before = everything();

    lose_database();
    EXPECT_THAT(problems(), ElementsAre("database"));
    EXPECT_THAT(repair()["not_recovered"].dump(), HasSubstr("amble verify"));
    EXPECT_EQ(everything(), before);
    EXPECT_THAT(amble.expect(0, {"status"}).out, HasSubstr("rebuilt"));
    amble.expect(3, {"verify"});

    // Each run asks again for what failed in passing.
    job("crawl", {"--assets"});
    EXPECT_THAT(site.only_pages(),
                UnorderedElementsAre("/same", "/same", "/unlisted", "/unlisted"));
    job("crawl", {"--assets", "--refresh"});
    EXPECT_TRUE(site.hits_to("/edited").at(0).header("If-None-Match"));
}

TEST_F(RebuildCrawl, ItGoesOnWhereItWasWithoutBeingToldItsStarts) {
    Site unreached({{"/", page()}, {"/robots.txt", {.status = 500}}});
    job("crawl", {unreached.url("/"), "--exclude-url", "twin", "--max-pages", "4"});
    unreached.route("/robots.txt", plain(""));
    site.forget_hits();
    const Amble undamaged;
    std::filesystem::copy(amble.workspace(), undamaged.workspace(),
                          std::filesystem::copy_options::recursive);
    const Json queued = row_where(amble.rows("sites"), "site", site.address())["queued"];
    lose_database();
    repair();
    EXPECT_EQ(row_where(amble.rows("sites"), "site", site.address())["queued"], queued);

    const Arguments resume{"crawl", "--profile", "own", "--exclude-url", "twin"};
    undamaged.expect(0, resume);
    const std::vector<std::string> expected = site.only_pages();
    site.forget_hits();
    amble.expect(0, resume);
    EXPECT_THAT(site.only_pages(), testing::UnorderedElementsAreArray(expected));
    EXPECT_THAT(unreached.only_pages(), ElementsAre("/", "/"));
}

TEST_F(RebuildCrawl, AStartThatRedirectsToAnotherHostStillLeadsThere) {
    const Site door({{"/", redirect(site.url("/"))}});
    amble.expect(0, {"crawl", door.url("/"), "--profile", "own", "--max-pages", "1"});
    lose_database();
    repair();
    amble.expect(0, {"crawl", "--profile", "own", "--allow-net", "127.0.0.0/8"});
    EXPECT_THAT(site.pages(), Contains("/deep"));
    EXPECT_THAT(door.only_pages(), ElementsAre("/"));
}

TEST_F(RebuildCrawl, DamagedRecordsAreSkippedAndNamed) {
    job("crawl");
    const std::vector<Json> urls = column(amble.rows("pages"), "url");
    damage_record("/same");
    damage_record("/twin-1");
    damage_record("/edited", true);
    amble.write(database(), "nonsense");

    const Json done = repair();
    EXPECT_THAT(done["not_recovered"].dump(), HasSubstr(site.url("/same")));
    EXPECT_EQ(read_file(Path(done["kept_aside"]) / "amble.sqlite"), "nonsense");
    job("crawl");
    // The second twin's body lay in the first one's record.
    EXPECT_THAT(site.only_pages(), UnorderedElementsAre("/same", "/twin-1", "/twin-2"));
    EXPECT_THAT(column(amble.rows("pages"), "url"), testing::UnorderedElementsAreArray(urls));
    EXPECT_EQ(row_where(amble.rows("pages"), "url", site.url("/edited"))["depth"], 1);
}

TEST_F(RebuildCrawl, ItKeepsItsDepthAndSaysThatOtherSettingsAreLost) {
    job("crawl", {"--max-depth", "0"});
    lose_database();
    EXPECT_THAT(repair()["not_recovered"].dump(), HasSubstr("give the others again"));
    EXPECT_THAT(job("crawl").err, HasSubstr("--max-depth=0"));
    EXPECT_THAT(site.pages(), IsEmpty());
}

TEST_F(RebuildCrawl, AWaitStillHolds) {
    site.route("/edited", {.status = 429, .headers = {{"Retry-After", "7200"}}});
    job("crawl", {}, 3);
    lose_database();
    repair();
    job("crawl", {}, 3);
    EXPECT_THAT(site.paths(), IsEmpty());
}

TEST_F(RebuildCrawl, OwnersWishesAndPasswordsAreStillRespected) {
    site.route("/same", page({"/deep"}, "<meta name=robots content=noai>"));
    job("crawl", {"--purpose", "ai-train", "--basic-auth", "user:secret"});
    const Json before = tables({{"pages", "--with-text"}});
    lose_database();
    repair();
    EXPECT_EQ(tables({{"pages", "--with-text"}}), before);
    EXPECT_THAT(amble.expect(2, {"crawl"}).err, testing::HasSubstr("logged in"));
    job("crawl", {"--refresh", "--forget=basic-auth"});
    EXPECT_EQ(row_where(amble.rows("pages", {"--with-text"}), "url", site.url("/same"))["text"],
              nullptr);
    const auto workspace = Workspace::open_to_read(amble.workspace());
    EXPECT_EQ(workspace->database().value<std::string>("SELECT host FROM credentialed_hosts"),
              site.address());
}

TEST_F(RebuildCrawl, APurgedSiteStaysPurged) {
    const Site other({{"/", page()}});
    job("crawl", {other.url("/")});
    amble.expect(0, {"exclude", other.address(), "--purge"});
    fsck(0);
    const Json before = tables({{"pages", "--with-text"}, {"links"}});
    lose_database();
    repair();
    EXPECT_EQ(tables({{"pages", "--with-text"}, {"links"}}), before);
}

TEST_F(RebuildCrawl, APurgeSaysWhatARepairKeptAside) {
    job("crawl");
    damage_table("pages");
    repair();
    EXPECT_THAT(amble.expect(0, {"exclude", site.address(), "--purge"}).err,
                HasSubstr("before-repair-"));
}

class RebuildWatch : public Damaging {
protected:
    void SetUp() override {
        visit();
        site.change();
        EXPECT_EQ(visit().size(), 5);
    }

    /// Gives its changes, such as "changed /a".
    std::vector<std::string> visit(Arguments flags = {}) {
        flags.insert(flags.end(), {"--json", "--ignore", ".clock"});
        const Json digest = Json::parse(job("watch", flags).out);
        std::vector<std::string> news;
        for (const Json& change : digest["changes"]) {
            news.push_back(change["kind"].get<std::string>() + " " +
                           change["url"].get<std::string>().substr(site.url().size()));
        }
        return news;
    }

    Json history() const {
        Json all = tables({{"pages", "--with-text"}, {"changes", "--all"}, {"requests"}});
        for (Json& change : all["changes"]) {
            change["detected_at"] = change["kind"] == "removed" ? Json() : change["detected_at"];
        }
        all["versions"] = amble.expect(0, {"history", site.url("/edited")}).out;
        return all;
    }
};

TEST_F(RebuildWatch, ItsHistoryComesBackAndNothingIsReportedTwice) {
    const std::string body = page({"/deep", "/"}).body;
    site.route("/same", {body + "<p>Said<p class=clock>12:00"});
    EXPECT_THAT(visit(), ElementsAre("changed /same"));
    site.route("/same", {body + "<p>Said<p class=clock>13:00"});
    EXPECT_THAT(visit(), IsEmpty());
    const Json before = history();
    lose_database();
    EXPECT_THAT(repair()["not_recovered"].dump(), HasSubstr("not yet delivered"));
    EXPECT_EQ(history(), before);
    EXPECT_THAT(visit(), IsEmpty());
    EXPECT_TRUE(site.hits_to("/edited").at(0).header("If-None-Match"));
}

using RebuildBaseline = Damaging;

TEST_F(RebuildBaseline, APageThatTheSelectorMissesIsStillAProblem) {
    const auto problems = [this] {
        return Json::parse(job("watch", {"--json", "--only", "#nowhere"}).out)["problems"];
    };
    problems();
    const Json before = problems();
    ASSERT_THAT(before.dump(), HasSubstr("unmatched"));
    lose_database();
    repair();
    EXPECT_EQ(problems(), before);
}

TEST_F(RebuildBaseline, ARedirectLoopIsStillOne) {
    site.route("/loop", redirect("/loop"));
    job("watch", {"--urls", amble.write("pages.txt", site.url("/loop"))});
    lose_database();
    repair();
    EXPECT_EQ(row_where(amble.rows("pages"), "url", site.url("/loop"))["error"],
              "too many redirects");
}

TEST_F(RebuildWatch, WhatChangesMeanwhileIsReported) {
    lose_database();
    repair();
    site.route("/same", page());
    site.route("/second.xml",
               plain(site.url("/moved") + "\n" + site.url("/added") + "\n" + site.url("/twin-1")));
    EXPECT_THAT(visit(), UnorderedElementsAre("changed /same", "removed /deep", "added /twin-1"));
    EXPECT_EQ(amble.rows("changes").at(0)["visit"], 3);
}

TEST_F(RebuildWatch, APrunedWorkspaceIsSoundAndInventsNoNews) {
    visit();
    amble.expect(0, {"prune", "--keep", "0"});
    fsck(0);
    lose_database();
    repair();
    EXPECT_THAT(visit(), IsEmpty());
}

TEST_F(RebuildWatch, ASecondPruneKeepsWhatTheFirstKept) {
    const Json before = tables({{"pages", "--with-text"}});
    amble.expect(0, {"prune", "--keep", "0"});
    amble.expect(0, {"prune", "--keep", "0"});
    fsck(0);
    EXPECT_EQ(tables({{"pages", "--with-text"}}), before);
}

TEST_F(RebuildWatch, UndamagedTablesAreKeptWithTheirOutbox) {
    const Site hook({{"/", {.status = 400}}});
    site.route("/same", page());
    visit({"--webhook", hook.url("/")});
    const Json before = tables({{"changes", "--all"}});
    damage_table("requests");
    EXPECT_THAT(repair()["done"].dump(), HasSubstr("kept the old database's history"));
    EXPECT_EQ(tables({{"changes", "--all"}}), before);
    EXPECT_THAT(visit({"--webhook", hook.url("/")}), IsEmpty());
    EXPECT_EQ(hook.hits().back().body, hook.hits().front().body);
    EXPECT_EQ(hook.hits().size(), 2);
}

TEST_F(RebuildWatch, APageWhoseCopyIsDamagedIsReadAgainQuietly) {
    damage_record("/edited");
    repair();
    EXPECT_THAT(visit(), IsEmpty());
    EXPECT_FALSE(site.hits_to("/edited").at(0).header("If-None-Match"));
    site.route("/edited", page());
    EXPECT_THAT(visit(), ElementsAre("changed /edited"));
}

using ClosedPipe = Damaging;

TEST_F(ClosedPipe, DoesNotKeepAVisitFromEnding) {
    amble.shell("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; \"$AMBLE\" watch " + site.url("/") +
                " --delay 0 --json --dir work.amble >&4");
    EXPECT_EQ(Json::parse(job("watch", {"--json"}).out)["visit"], 2);
}

/// This finding depends on how busy the machine is.
constexpr const char* untimed = "--check=response-slow=off";

class RebuildAudit : public Damaging {
protected:
    void SetUp() override {
        job("audit", {"--no-render", untimed});
        site.change();
        job("audit", {"--no-render", untimed});
    }

    Json pages() const {
        Json all;
        for (const Json& row : amble.rows("pages")) {
            all[row["url"].get<std::string>()] = {row["status"], row["title"], row["redirect_to"]};
        }
        return all;
    }
};

TEST_F(RebuildAudit, ItsPagesComeBackAndTheNextAuditGivesItsFindings) {
    const Json pages_before = pages();
    const std::vector<Json> checks = column(amble.rows("findings"), "check");
    lose_database();
    EXPECT_THAT(repair()["not_recovered"].dump(), HasSubstr("run `amble audit` again"));
    EXPECT_EQ(pages(), pages_before);
    amble.expect(0, {"audit", "--no-render", untimed});
    EXPECT_THAT(column(amble.rows("findings"), "check"),
                testing::UnorderedElementsAreArray(checks));
}

TEST_F(RebuildAudit, UndamagedFindingsAreKeptToCompareWith) {
    damage_table("pages");
    repair();
    site.route("/same", {.status = 404});
    job("audit", {"--no-render", untimed});
    EXPECT_THAT(column(amble.rows("findings"), "state"),
                testing::AllOf(Contains("new"), Contains("known")));
}

}  // namespace
}  // namespace amble::test
