#include "engine/control/steered.hpp"
#include "engine/store/restrictions.hpp"
#include "engine/store/workspace.hpp"

namespace amble::test {
namespace {

using testing::ElementsAre;

TEST_P(EachJob, LeavesASiteThatIsExcludedMeanwhileAndDoesNotComeBack) {
    const auto job = start(GetParam());
    amble.expect(0, {"slow", site.address(), "1h"});
    amble.expect(0, {"exclude", site.address(), "--note", "asked by mail"});
    const Finished ended = job->wait();
    EXPECT_EQ(ended.status, 3);
    EXPECT_THAT(ended.err, HasSubstr(site.address() + " is excluded (asked by mail)"));
    site.forget_hits();
    EXPECT_THAT(amble.expect(3, command(GetParam())).err, HasSubstr("is excluded"));
    EXPECT_TRUE(site.hits().empty());
}

TEST_P(EachJob, FetchesNothingButTheHomePageOfAHomeOnlySite) {
    amble.expect(0, {"exclude", site.address(), "--home-only"});
    amble.run(command(GetParam()));
    EXPECT_THAT(site.paths(), testing::IsSubsetOf({"/robots.txt", "/"}));
    EXPECT_EQ(site.hits_to("/").size(), GetParam() == "watch" ? 0U : 1U);
}

TEST_F(Steered, AnAuditDoesNotBlameASiteForWhatIsExcluded) {
    amble.expect(0, {"exclude", site.address(), "--home-only"});
    EXPECT_THAT(amble.expect(0, command("audit")).err, HasSubstr("Not every page was read"));
    EXPECT_THAT(column(amble.rows("findings"), "check"), Not(testing::Contains("sitemap-missing")));
}

TEST_P(EachJob, StopsForADamagedList) {
    const auto job = start(GetParam());
    amble.write(amble.config_folder() / "exclusions.toml", "[site.\"a.te");
    const Finished ended = job->wait();
    EXPECT_EQ(ended.status, 3);
    EXPECT_THAT(ended.err, HasSubstr("exclusions.toml:1"));
    EXPECT_EQ(amble.rows("requests").size(), site.hits().size()) << "nothing is lost";
    site.forget_hits();
    EXPECT_THAT(amble.expect(2, command(GetParam())).err, HasSubstr("damaged"));
    EXPECT_TRUE(site.hits().empty());
}

TEST_F(Steered, NoWayLeadsToAnExcludedSubdomain) {
    Site barred({{"*", page()}});
    const std::string there = fmt::format("http://www.barred.test:{}", barred.port());
    site.route("/", page({there + "/linked", "/hop", "/last"}));
    site.route("/hop", redirect(there + "/redirected"));
    amble.expect(0, {"exclude", "barred.test"});
    const Arguments flags{"--resolve", "*.test=" + barred.address(), "--allow-net", "127.0.0.0/8"};
    Arguments crawl = command("crawl", flags);
    crawl.insert(crawl.end(), {"--scope", "any"});
    amble.expect(0, crawl);
    for (const char* lone : {"inspect", "robots", "sitemap"}) {
        Arguments arguments{lone, there + "/"};
        arguments.insert(arguments.end(), flags.begin(), flags.end());
        if (arguments.front() == "robots") {
            arguments.emplace_back(there + "/");
        }
        EXPECT_THAT(amble.call(arguments).err, HasSubstr("barred.test is excluded")) << lone;
    }
    EXPECT_TRUE(barred.hits().empty());

    amble.expect(0, {"exclude", "barred.test", "--remove"});
    amble.expect(0, crawl);
    EXPECT_THAT(barred.pages(), testing::UnorderedElementsAre("/linked", "/redirected"));
}

TEST_F(Steered, TheListIsShownAndEdited) {
    amble.expect(0, {"exclude", "b.test", "https://A.test/", "--note", "too busy"});
    amble.expect(0, {"exclude", "b.test", "--home-only"});
    EXPECT_THAT(amble.expect(0, {"exclude", "--list"}).out,
                testing::MatchesRegex("a.test\tall\t[0-9-]{10}\ttoo busy\n"
                                      "b.test\thome-only\t[0-9-]{10}\ttoo busy\n"));
    EXPECT_THAT(amble.expect(2, {"exclude", "--remove", "b.test", "www.a.test"}).err,
                HasSubstr("it falls under a.test"));
    for (const Arguments& bad :
         std::vector<Arguments>{{"exclude"},
                                {"exclude", "c.test", "not a host"},
                                {"exclude", "c.test", "--purge"},
                                {"exclude", "a.test", "--remove", "--purge"}}) {
        amble.expect(2, bad);
    }
    amble.expect(0, {"exclude", "--remove", "a.test"});
    const Rows rows = parse_json_lines(amble.expect(0, {"exclude", "--list", "--json"}).out);
    EXPECT_THAT(column(rows, "host"), ElementsAre("b.test"));
    EXPECT_EQ(rows.at(0)["home_only"], true);
}

TEST_F(Steered, TheWorkspaceRecordsWhatHeldTheJobBack) {
    using Kind = Restriction::Kind;
    amble.expect(0, {"exclude", "a.test", "--note", "why"});
    const auto job = start("crawl", {"--window", "daily UTC"});
    amble.expect(0, {"pause"});
    await_state("paused");
    amble.expect(0, {"slow", "b.test", "5s"});
    amble.expect(0, {"stop"});
    amble.expect(0, {"exclude", "a.test", "--remove"});
    amble.expect(0, command("crawl", {"--max-pages", "1", "--forget=window"}));

    std::map<Kind, Restriction> recorded;
    for (const Restriction& row :
         load_restrictions(Workspace::open_to_read(amble.workspace())->database())) {
        EXPECT_TRUE(recorded.emplace(row.kind, row).second);
    }
    ASSERT_EQ(recorded.size(), 4U);
    EXPECT_EQ(recorded.at(Kind::exclusion).text, "why");
    EXPECT_EQ(recorded.at(Kind::window).text, "00:00-24:00 UTC");
    EXPECT_EQ(recorded.at(Kind::slow).gap, 5s);
    for (const auto& [kind, row] : recorded) {
        EXPECT_EQ(row.until.has_value(), kind != Kind::slow);
    }
}

TEST_F(Steered, JobsOfOneUserShareTheSitesPace) {
    {
        std::vector<std::jthread> jobs;
        for (const char* job : {"crawl", "watch", "audit"}) {
            jobs.emplace_back([this, job] {
                EXPECT_EQ(amble.call(command(job, {"--dir", job, "--max-pages", "6"})).status, 0);
            });
        }
    }
    EXPECT_GE(site.hits().size(), 21U);
    EXPECT_GE(shortest_gap(site.hits()), 50ms);
}

TEST_F(Steered, AGarbledOrUnwritablePaceFileStopsNothing) {
    amble.write(amble.state_folder() / "shared-pace-1", std::string(100'000, '\x7f'));
    EXPECT_THAT(amble.expect(0, command("crawl", {"--max-pages", "1"})).err,
                Not(HasSubstr("share")));
    amble.set_variable("XDG_STATE_HOME", amble.write("a-file", ""));
    EXPECT_THAT(amble.expect(0, command("crawl", {"--max-pages", "2"})).err,
                HasSubstr("cannot share a site's pace"));
    EXPECT_EQ(site.pages().size(), 2U);
}

}  // namespace
}  // namespace amble::test
