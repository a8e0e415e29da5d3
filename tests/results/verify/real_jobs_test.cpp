// `amble verify` on the logs of the real jobs.

#include <gmock/gmock.h>

#include <csignal>

#include "engine/store/sqlite.hpp"
#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Verifying : public testing::Test {
protected:
    void crawl(Arguments flags = {}) const {
        flags.insert(flags.begin(), {"crawl", site.url("/"), "--delay", "20ms"});
        amble.expect(0, flags);
    }

    Json verdict(int status, Arguments flags = {}) const {
        flags.insert(flags.begin(), {"verify", "--json"});
        return Json::parse(amble.expect(status, flags).out);
    }

    void tamper(const std::string& statement) const {
        sql::Database(amble.workspace() / "amble.sqlite", sql::Database::Access::create)
            .run_script(statement);
    }

    Site site{{{"/robots.txt",
                plain("User-agent: *\nDisallow: /private\n\nUser-agent: Shy\nDisallow: /b")},
               {"/", page({"/a", "/b", "/private", "/old"})},
               {"/old", redirect("/new")},
               {"*", page()}}};
    Amble amble;
};

TEST_F(Verifying, ACrawlThatWasRefusedKilledAndResumedAtOtherPacesHasNoBreach) {
    site.script("/a", {{.status = 429, .headers = {{"Retry-After", "1"}}}, page()});
    const auto first = amble.start({"crawl", site.url("/"), "--profile", "own"});
    wait_until([&] {
        return !site.hits_to("/a").empty() &&
               amble.run({"export", "requests"}).out.contains("\"status\":429");
    });
    first->signal(SIGKILL);
    first->wait();
    crawl();
    const Json found = verdict(0);
    EXPECT_EQ(found["kept"], true);
    EXPECT_EQ(found["requests"], amble.rows("requests").size());
    EXPECT_THAT(amble.expect(0, {"verify"}).out, HasSubstr("Every promise was kept"));
}

TEST_F(Verifying, AWatchHasNoBreachBeforeOrAfterPruning) {
    site.route("/sitemap.xml",
               plain(site.url("/a\n") + site.url("/private\n") + site.url("/old\n")));
    for (const char* delay : {"30ms", "0"}) {
        amble.expect(0, {"watch", site.url(), "--delay", delay});
    }
    const Json found = verdict(0);
    EXPECT_EQ(found["runs"], 2);
    EXPECT_EQ(found["requests"], site.hits().size());
    amble.expect(0, {"watch", site.url(), "--delay", "0"});
    amble.expect(0, {"prune", "--keep", "1ms"});
    EXPECT_EQ(verdict(0)["kept"], true);
}

TEST_F(Verifying, AnAuditHasNoBreachOnItsSiteOrOthers) {
    Site scripts({{"/robots.txt", {.status = 500}}, {"*", {.type = "text/javascript"}}});
    site.route("/b", page({scripts.url("/outside")},
                          "<script src=" + scripts.url("/a.js") + "></script>"));
    amble.expect(0, {"audit", site.url(), "--external", "--allow-net", "127.0.0.0/8"});
    const Json found = verdict(0);
    EXPECT_EQ(found["sites"], 2);
    EXPECT_EQ(found["requests"], site.hits().size() + scripts.hits().size());
    EXPECT_EQ(scripts.hits_to("/a.js").size(), 1);
}

TEST_F(Verifying, AStagingSitesOwnRulesAreNotHeldAgainstItsAudit) {
    site.route("/robots.txt", plain("User-agent: *\nDisallow: /"));
    amble.expect(0, {"audit", site.url(), "--no-render", "--robots-file",
                     amble.write("robots.txt", "User-agent: *\nDisallow: /private")});
    EXPECT_EQ(site.hits_to("/a").size(), 1);
    EXPECT_EQ(verdict(0)["kept"], true);
}

TEST_F(Verifying, FlagsTestTheLogAgainstAnotherPromise) {
    crawl();
    const std::size_t gaps = site.hits().size() - 1;
    EXPECT_EQ(verdict(0, {"--delay", "20ms"})["counts"]["gap"], 0);
    EXPECT_EQ(verdict(1, {"--delay", "1h"})["counts"]["gap"], gaps);
    EXPECT_EQ(verdict(1, {"--profile", "broad"})["counts"]["gap"], gaps);
    EXPECT_EQ(verdict(1, {"--site-bytes", "1"})["counts"]["site-bytes"], gaps);
    EXPECT_EQ(verdict(1, {"--name", "Shy"})["breaches"][0]["request"]["url"], site.url("/b"));
    EXPECT_EQ(
        verdict(1, {"--window", format_time(wall_time() + 72h, "%a UTC")})["counts"]["window"],
        gaps + 1);
    const Path config =
        amble.write("slow.toml", "[site.\"" + site.address() + "\"]\ndelay = \"1h\"");
    EXPECT_EQ(verdict(1, {"--config", config})["counts"]["gap"], gaps);
    EXPECT_EQ(verdict(0, {"other.test", "--delay", "1h"})["requests"], 0);
    EXPECT_THAT(amble.expect(2, {"verify", "--delay", "soon"}).err, HasSubstr("--delay"));
}

TEST_F(Verifying, TodaysSettingsAndExclusionsDoNotJudgeYesterdaysRequests) {
    crawl();
    amble.write(amble.config_folder() / "config.toml", "delay = \"1h\"");
    ASSERT_EQ(amble.call({"exclude", site.address()}).status, 0);
    EXPECT_EQ(verdict(0)["kept"], true);
}

TEST_F(Verifying, AnExclusionThatTheJobNeverNoticedIsFound) {
    crawl();
    ASSERT_EQ(amble.call({"exclude", site.address()}).status, 0);
    tamper(
        "UPDATE requests SET started_at = started_at + 3600000000, ended_at = ended_at + "
        "3600000000 "
        "WHERE url LIKE '%/new'");
    EXPECT_EQ(verdict(1)["counts"]["exclusion"], 1);
}

TEST_F(Verifying, ABreachIsShownWithItsRequestAndCannotMoveTheCursor) {
    crawl();
    tamper("UPDATE requests SET url = replace(url, '/a', '/private' || char(27) || '[2J')");
    const std::string out = amble.expect(1, {"verify"}).out;
    EXPECT_THAT(out, AllOf(HasSubstr("GET " + site.url("/private")),
                           HasSubstr("line 2: Disallow: /private")));
    EXPECT_FALSE(out.contains('\x1b'));
}

TEST_F(Verifying, WhatCannotBeCheckedDoesNotPass) {
    crawl();
    for (const auto& file : std::filesystem::recursive_directory_iterator(amble.workspace())) {
        if (file.path().extension() == ".gz") {
            resize_file(file.path(), 10);
        }
    }
    const Json found = verdict(3);
    EXPECT_EQ(found["kept"], false);
    EXPECT_EQ(found["unchecked"]["no_robots_txt"], site.pages().size());
    tamper("DELETE FROM promises");
    EXPECT_THAT(amble.expect(3, {"verify"}).out, HasSubstr("recorded no policy"));
}

}  // namespace
}  // namespace amble::test
