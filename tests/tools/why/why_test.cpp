#include <gmock/gmock.h>

#include "support/amble.hpp"
#include "support/site.hpp"
#include "tools/why/question.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class Why : public testing::Test {
protected:
    void crawl(Arguments flags = {}) const {
        flags.insert(flags.begin(),
                     {"crawl", site.url("/"), "--delay", "10ms", "--name", "NoteBot"});
        amble.expect(0, flags);
    }

    Json ask(const std::string& subject, Arguments flags = {}) const {
        flags.insert(flags.begin(), {"why", subject, "--json"});
        return Json::parse(amble.expect(0, flags).out);
    }

    std::string because(std::string_view path) const {
        return ask(site.url(path))["requests"].at(0)["because"];
    }

    /// The first reason why it was never requested.
    std::string never(const std::string& subject) const {
        const Json answer = ask(subject);
        EXPECT_EQ(answer["request_count"], 0) << subject;
        return answer["reasons"].at(0)["reason"];
    }

    Site site{{{"/robots.txt", plain("User-agent: *\nDisallow: /docs/\nAllow: /docs/open")},
               {"/", page({"/list", "/docs/secret", "/old", "/paper.pdf", "/skip/me",
                           "http://other.test/x"},
                          "</head><a rel=nofollow href=/shy>shy</a>")},
               {"/list", page({"/docs/open"})},
               {"/old", redirect("/new")},
               {"*", page()}}};
    Amble amble;
};

TEST_F(Why, SaysWhenAPageWasAskedForWhatLedThereAndWhichRuleAllowedIt) {
    crawl();
    const Json answer = ask(site.url("/docs/%6Fpen#top"));
    const Json& request = answer["requests"].at(0);
    EXPECT_EQ(request["started_at"],
              row_where(amble.rows("requests"), "url", site.url("/docs/open"))["started_at"]);
    EXPECT_EQ(request["user_agent"], site.hits().at(0).header("User-Agent").value());
    EXPECT_EQ(request["because"], "a link on " + site.url("/list"));
    EXPECT_THAT(request["allowed_by"],
                AllOf(StartsWith("line 3 "), HasSubstr("Allow: /docs/open")));
    EXPECT_GE(request["gap_seconds"], 0.01);
    EXPECT_THAT(answer["trail"], ElementsAre(site.url("/"), site.url("/list")));
    EXPECT_EQ(because("/new"), "a redirect from " + site.url("/old"));
    EXPECT_THAT(because("/"), HasSubstr("start"));
    EXPECT_EQ(ask(site.url("/list").substr(7))["subject"], site.url("/list"));
    EXPECT_THAT(amble.expect(0, {"why", site.url("/list")}).out, HasSubstr("no rule for NoteBot"));
}

TEST_F(Why, SaysWhyAPageWasNeverFetched) {
    crawl({"--exclude-url", "/skip/", "--pages-only"});
    EXPECT_EQ(never(site.url("/docs/secret")), "robots");
    EXPECT_EQ(never(site.url("/paper.pdf")), "not-a-page");
    EXPECT_EQ(never(site.url("/shy")), "nofollow");
    EXPECT_EQ(never(site.url("/skip/me")), "filter");
    EXPECT_EQ(never("http://other.test/x"), "scope");
    EXPECT_EQ(never("other.test"), "scope");
    EXPECT_EQ(never(site.url("/nowhere")), "unknown");
    ASSERT_EQ(amble.call({"exclude", "other.test", "--note", "asked by mail"}).status, 0);
    EXPECT_EQ(never("http://www.other.test/"), "excluded");
    EXPECT_THAT(amble.expect(0, {"why", site.url("/docs/secret")}).out,
                AllOf(HasSubstr("never requested"), HasSubstr("Disallow: /docs/")));
}

TEST_F(Why, NamesTheBlocklistAndATrap) {
    site.route("/list", page({"/calendar/2999-01", "/new?utm_source=mail"}));
    for (int month = 1; month < 10; ++month) {
        site.route("/calendar/2999-0" + std::to_string(month),
                   page({"/calendar/2999-0" + std::to_string(month + 1)}));
    }
    crawl({"--trap-limit", "3", "--scope", "any", "--blocklist",
           amble.write("never.txt", "other.test")});
    EXPECT_EQ(never("http://other.test/x"), "blocklist");
    const auto months = std::ranges::count_if(
        site.pages(), [](const auto& path) { return path.starts_with("/calendar"); });
    EXPECT_EQ(never(site.url("/calendar/2999-0" + std::to_string(months + 1))), "trap");
    EXPECT_EQ(ask(site.url("/new?utm_source=mail"))["request_count"], 1);
}

TEST_F(Why, APageBeyondALimitIsStillQueued) {
    crawl({"--max-pages", "1"});
    EXPECT_EQ(never(site.url("/list")), "queued");
}

TEST_F(Why, ARobotsTxtThatCouldNotBeReadKeptItAway) {
    site.route("/robots.txt", {.status = 500});
    amble.expect(3, {"crawl", site.url("/"), "--delay", "0"});
    EXPECT_EQ(never(site.url("/")), "robots-unreachable");
}

TEST_F(Why, SumsUpAHostAndFindsTheRequestsOfAMoment) {
    std::vector<std::string> links;
    links.reserve(30);
    for (int i = 0; i < 30; ++i) {
        links.push_back("/" + std::to_string(i));
    }
    site.route("/", page(links));
    crawl();
    const Rows log = amble.rows("requests");
    const Json latest = ask(site.address());
    EXPECT_EQ(latest["request_count"], site.hits().size());
    EXPECT_EQ(latest["breaches"], 0);
    EXPECT_EQ(latest["requests"].size(), 10);
    EXPECT_EQ(latest["requests"].back()["url"], log.back()["url"]);
    EXPECT_THAT(column(ask(site.address(), {"--at", log.at(12)["started_at"]})["requests"], "url"),
                testing::Contains(log.at(12)["url"]));
    EXPECT_EQ(ask(site.address(), {"--all"})["requests"].size(), log.size());
    EXPECT_THAT(amble.expect(0, {"why", site.address(), "--at", "3h ago"}).out,
                HasSubstr("nothing near"));
}

TEST_F(Why, AnAddressOrAParentDomainFindsItsHostsRequests) {
    amble.expect(0, {"crawl", "http://www.shop.test:" + std::to_string(site.port()), "--delay", "0",
                     "--max-pages", "1", "--pages-only", "--resolve", "*.test=" + site.address()});
    EXPECT_EQ(ask(site.address())["request_count"], 2);
    EXPECT_EQ(ask("Shop.test.")["request_count"], 2);
    EXPECT_EQ(ask("hop.test")["request_count"], 0);
}

TEST_F(Why, AWatchNamesTheSitemap) {
    site.route("/sitemap.xml", plain(site.url("/list\n") + site.url("/docs/secret\n")));
    amble.expect(0, {"watch", site.url(), "--delay", "0"});
    EXPECT_EQ(because("/list"), "it is listed in " + site.url("/sitemap.xml"));
    EXPECT_EQ(never(site.url("/docs/secret")), "robots");
    EXPECT_EQ(never(site.url("/docs/open")), "unlisted");
}

TEST_F(Why, AnAuditNamesThePageThatUsesAFile) {
    site.route("/list", page({}, "<link rel=stylesheet href=/look.css>"));
    amble.expect(0, {"audit", site.url(), "--no-render"});
    EXPECT_EQ(because("/look.css"), "it is a file of " + site.url("/list"));
    EXPECT_EQ(because("/new"), "a redirect from " + site.url("/old"));
    EXPECT_EQ(never("http://other.test/x"), "scope");
}

TEST_F(Why, BadQuestionsAreBadUsage) {
    crawl({"--max-pages", "1"});
    for (const char* subject : {"/list", "ftp://a.test/", "a b", ""}) {
        EXPECT_EQ(amble.run({"why", subject}).status, 2) << subject;
    }
    EXPECT_THAT(amble.expect(2, {"why", "a.test", "--at", "teatime"}).err, HasSubstr("--at"));
}

TEST(Moment, MayBePastedFromAServersLog) {
    for (const char* text :
         {"[31/Jan/2026:09:05:00 +0100]", "31/jan/2026:08:05:00 +0000", "2026-01-31T08:05:00Z"}) {
        EXPECT_EQ(format_time(or_throw(why::parse_moment(text))), "2026-01-31T08:05:00.000Z")
            << text;
    }
    EXPECT_FALSE(why::parse_moment("31/Anf/2026:09:05:00 +0100"));
}

TEST_F(Why, AnArchivesPastIsNoTrapHoweverManyMonthsItHas) {
    site.route("/", page({"/archive/2020-09"}));
    for (int month = 2; month < 10; ++month) {
        site.route("/archive/2020-0" + std::to_string(month),
                   page({"/archive/2020-0" + std::to_string(month - 1)}));
    }
    crawl({"--trap-limit", "3", "--max-pages", "7"});
    EXPECT_EQ(never(site.url("/archive/2020-03")), "queued");
}

}  // namespace
}  // namespace amble::test
