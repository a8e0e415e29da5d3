#include <gmock/gmock.h>
#include <httplib.h>

#include <csignal>

#include "app/demo/site.hpp"
#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::StartsWith;

/// Each test has a network of its own, so the usual port is free.
const std::string usual_origin = "http://127.0.0.1:8418";

httplib::Response fetch(const std::string& path) {
    const httplib::Result result = httplib::Client(usual_origin).Get(path);
    return result ? *result : throw std::runtime_error("the site does not answer");
}

Rows demo_rows(const Amble& amble, const std::string& job, const std::string& table) {
    return parse_json_lines(
        amble.call({"export", table, "--dir", "amble-demo/demo." + job + ".amble"}).out);
}

std::vector<std::string> texts(const Rows& rows, const std::string& field) {
    return Json(column(rows, field)).get<std::vector<std::string>>();
}

TEST(Demo, RunsAllThreeJobsAndNamesTheirReports) {
    const Amble amble;
    const Site bystander;
    amble.write("config/amble/config.toml",
                "max-pages = 1\nwebhook = \"" + bystander.url("/") + "\"\n");

    const Finished demo = amble.call({"demo"});

    ASSERT_EQ(demo.status, 0) << demo.err;
    for (const char* report :
         {"amble-demo/demo.audit.amble/report.html", "amble-demo/demo.watch.amble/changes.html",
          "amble-demo/demo.crawl.amble/report.html"}) {
        EXPECT_THAT(demo.out, HasSubstr(report));
        EXPECT_TRUE(exists(amble.folder() / report)) << report;
    }
    EXPECT_THAT(demo.err,
                AllOf(HasSubstr("every promise was kept"), HasSubstr("none of them where")));
    EXPECT_THAT(bystander.hits(), IsEmpty());
    EXPECT_THAT(texts(demo_rows(amble, "crawl", "requests"), "url"),
                Each(AllOf(StartsWith(usual_origin), Not(HasSubstr("/members/")))));
    EXPECT_THAT(texts(demo_rows(amble, "watch", "changes"), "kind"),
                IsSupersetOf({"changed", "added", "moved", "gone"}));
    EXPECT_THAT(
        texts(demo_rows(amble, "audit", "findings"), "check"),
        IsSupersetOf({"link-internal-broken", "status-5xx", "resource-broken", "redirect-chain",
                      "title-missing", "title-duplicate", "description-missing", "h1-missing",
                      "image-alt-missing", "content-placeholder", "link-fragment-missing",
                      "page-orphan", "sitemap-url-not-indexable", "render-script-error"}));
    EXPECT_THAT(amble.call({"search", "kingfisher", "--dir", "amble-demo/demo.crawl.amble"}).out,
                HasSubstr("/walks/river"));
}

TEST(Demo, ReplacesTheLastDemoAndCanDoWithoutChromiumAndGoOnServing) {
    Amble amble;
    amble.write("work.amble/demo.watch.amble/made-by-demo.txt", "");
    const Path stale = amble.write("work.amble/demo.watch.amble/amble.sqlite", "not a database");
    const Path mine = amble.write("work.amble/notes.txt", "mine");
    amble.set_variable("PATH", "/nonexistent");

    const auto demo = amble.start({"demo", "--serve"});
    wait_until([&] { return demo->out().contains("stays up") || demo->err().contains("amble: "); });

    EXPECT_THAT(demo->out(), HasSubstr(usual_origin));
    EXPECT_THAT(fetch("/").body, HasSubstr("Walk Fernhill Valley"));
    demo->signal(SIGINT);
    const Finished finished = demo->wait();
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_THAT(finished.err, HasSubstr("Going on without a browser"));
    EXPECT_THAT(read_file(stale).value(), StartsWith("SQLite"));
    EXPECT_TRUE(exists(mine));
}

TEST(Demo, NeverDeletesWhatItDidNotMake) {
    const Amble amble;
    const Path mine = amble.write("amble-demo/demo.audit.amble/report.html", "mine");

    const Finished demo = amble.call({"demo"});

    EXPECT_EQ(demo.status, 2);
    EXPECT_THAT(demo.err, HasSubstr("was not made by the demo"));
    EXPECT_EQ(read_file(mine).value(), "mine");
    EXPECT_FALSE(exists(amble.folder() / "amble-demo/demo.crawl.amble"));
}

TEST(Demo, BadUsageChangesNothing) {
    const Amble amble;
    const demo::Site holds_the_port;
    EXPECT_EQ(amble.call({"demo", "example.com"}).status, 2);
    EXPECT_EQ(amble.call({"demo", "--port", "70000"}).status, 2);
    const Finished busy = amble.call({"demo", "--port", "8418"});
    EXPECT_EQ(busy.status, 3);
    EXPECT_THAT(busy.err, HasSubstr("choose another port"));
    EXPECT_FALSE(exists(amble.folder() / "amble-demo"));
}

TEST(Demo, AnInterruptEndsItAndItsJob) {
    const Amble amble;
    const auto demo = amble.start({"demo"});
    wait_until([&] { return demo->err().contains("$ amble crawl"); });
    demo->signal(SIGTERM);
    EXPECT_EQ(demo->wait().status, 130);
    EXPECT_NE(amble.call({"pause", "--dir", amble.workspace() / "demo.crawl.amble"}).status, 0);
}

TEST(DemoSite, TakesAnotherPortIfTheUsualOneIsInUse) {
    const demo::Site first;
    const demo::Site second;
    EXPECT_EQ(first.url(), usual_origin + "/");
    EXPECT_NE(second.url(), first.url());
}

TEST(DemoSite, LimitsTheForecastsAndNotesWhoDisobeys) {
    demo::Site site;
    httplib::Response last;
    wait_until([&] { return (last = fetch("/forecast/pass")).status == 429; });
    EXPECT_THAT((std::vector<std::string>{"1", "2", "3"}),
                Contains(last.get_header_value("Retry-After")));
    wait_until([&] {
        fetch("/forecast/pass");
        return site.observations().too_early > 0;
    });
    EXPECT_EQ(site.observations().disallowed, 0);
    fetch("/members/minutes");
    EXPECT_EQ(site.observations().disallowed, 1);
    site.limit_rate(false);
    EXPECT_EQ(fetch("/forecast/pass").status, 200);
}

TEST(DemoSite, ChangesByItself) {
    demo::Site site;
    EXPECT_THAT(fetch("/guided").body, HasSubstr("£12"));
    EXPECT_EQ(fetch("/news/bridge-open").status, 404);
    site.keep_changing(0s);
    EXPECT_THAT(fetch("/guided").body, HasSubstr("£15"));
    EXPECT_THAT(fetch("/guided").body, HasSubstr("£18"));
    EXPECT_EQ(fetch("/news/bridge-open").status, 200);
}

}  // namespace
}  // namespace amble::test
