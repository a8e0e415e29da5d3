

#include "results/results.hpp"
#include "support/name_server.hpp"

namespace amble::test {
namespace {

using DeadLinks = Results;

TEST_F(DeadLinks, OnlyWhatIsConfirmedDeadWithThePagesThatLinkThere) {
    site.route("/", page({"/a", "/lost", "/lost#again", "/gone", "/old", "/401", "/403", "/500",
                          "/check", "/silent"}));
    site.route("/a", page({"/lost?utm_source=a"}));
    site.route("/gone", {.status = 410});
    site.route("/old", redirect("/new?utm_source=old"));
    for (const int status : {401, 403, 500}) {
        site.route("/" + std::to_string(status), {.status = status});
    }
    site.route("/check", {.status = 404, .headers = {{"cf-mitigated", "challenge"}}});
    site.route("/silent", {.raw = ""});
    crawl();
    const Rows rows = amble.rows("dead-links");
    EXPECT_THAT(column(rows, "url"),
                ElementsAre(site.url("/lost"), site.url("/gone"), site.url("/new")));
    EXPECT_THAT(column(rows, "status"), ElementsAre(404, 410, 404));
    EXPECT_THAT(rows.at(0)["linked_from"], ElementsAre(site.url("/"), site.url("/a")));
    EXPECT_THAT(rows.at(2)["linked_from"], ElementsAre(site.url("/")));
    EXPECT_THAT(rows.at(2)["via"], ElementsAre(site.url("/old")));
}

TEST_F(DeadLinks, AMissingHostIsDeadUntilItIsFoundAndAFailingResolverProvesNothing) {
    NameServer dns;
    const Site revived({{"*", page()}});
    const std::string gone = fmt::format("http://gone.test:{}/x", revived.port());
    site.route("/", page({gone, "http://flaky.test/"}));
    crawl({"--scope", "any", "--dns-server", dns.address(), "--allow-net", "127.0.0.0/8"});
    const Rows rows = amble.rows("dead-links");
    ASSERT_THAT(column(rows, "url"), ElementsAre(gone));
    EXPECT_EQ(rows[0]["status"], nullptr);
    EXPECT_EQ(rows[0]["error"], "no such host");
    EXPECT_THAT(rows[0]["linked_from"], ElementsAre(site.url("/")));

    EXPECT_EQ(Json::parse(amble.expect(0, {"recheck", "--json"}).out)["still_dead"], 1);
    dns.answer_all_with(NameServer::Code::no_such_name);
    EXPECT_THAT(amble.expect(3, {"recheck", "--max-wait", "0s"}).err,
                testing::HasSubstr("the resolver does not work"));
    EXPECT_EQ(amble.rows("dead-links").size(), 1);
    amble.expect(0, {"recheck", "--resolve", "gone.test=" + revived.address()});
    EXPECT_THAT(revived.paths(), ElementsAre("/robots.txt", "/x"));
    EXPECT_THAT(amble.rows("dead-links"), IsEmpty());
}

TEST_F(DeadLinks, ARecheckAsksOnlyForThemAsTheJobWould) {
    site.route("/", page({"/back", "/barred", "/down", "/lost", "/moved"}));
    crawl({"--delay", "100ms", "--name", "Librarian"});
    site.route("/robots.txt", plain("User-agent: Librarian\nDisallow: /barred"));
    site.route("/back", page({"/unseen"}));
    site.route("/down", {.status = 403});
    site.route("/moved", redirect("/back"));
    site.forget_hits();

    const Json summary = Json::parse(amble.expect(0, {"recheck", "--json"}).out);
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt", "/back", "/down", "/lost", "/moved"));
    EXPECT_GE(shortest_gap(site.hits()), 100ms);
    for (const char* outcome : {"still_dead", "alive", "moved", "unclear", "not_asked"}) {
        EXPECT_EQ(summary[outcome], 1) << outcome;
    }
    EXPECT_THAT(column(amble.rows("dead-links"), "url"),
                ElementsAre(site.url("/barred"), site.url("/lost")));
    EXPECT_EQ(page_row("/back")["status"], 200);
    amble.expect(0, {"verify"});

    site.route("/down", {.status = 410});
    amble.expect(0, {"recheck", "--delay", "0"});
    EXPECT_THAT(column(amble.rows("dead-links"), "url"), Contains(site.url("/down")));
    crawl({"--refresh"});
    EXPECT_THAT(site.pages(), Contains("/unseen"));
}

TEST_F(DeadLinks, ARedirectThatWasMendedIsNoLongerALinkToTheDead) {
    site.route("/", page({"/old"}));
    site.route("/old", redirect("/lost"));
    crawl();
    site.route("/old", redirect("/"));
    amble.expect(0, {"recheck"});
    EXPECT_THAT(amble.rows("dead-links").at(0)["linked_from"], IsEmpty());
    EXPECT_THAT(amble.rows("text"), SizeIs(1));
}

TEST_F(DeadLinks, ARecheckDoesNotAskAsAStrangerNorAskExcludedSites) {
    site.route("/", page({"/lost"}));
    crawl({"--basic-auth", "me:secret"});
    site.forget_hits();
    EXPECT_THAT(amble.expect(0, {"recheck"}).err, HasSubstr("--basic-auth"));
    EXPECT_THAT(site.hits(), IsEmpty());
    amble.expect(0, {"recheck", "--basic-auth", "me:secret"});
    EXPECT_TRUE(site.hits_to("/lost").at(0).header("Authorization"));

    site.forget_hits();
    amble.call({"exclude", site.address()});
    amble.run({"recheck", "--basic-auth", "me:secret"});
    EXPECT_THAT(site.hits(), IsEmpty());
}

TEST_F(DeadLinks, AnAuditsIncludeMissingFilesButNotItsProbes) {
    site.route("/", page({"/lost"}, "<img src=/lost.png>"));
    amble.expect(0, {"audit", site.url(), "--no-render"});
    EXPECT_THAT(column(amble.rows("dead-links"), "url"),
                ElementsAre(site.url("/lost"), site.url("/lost.png")));
    site.route("/lost", page());
    amble.expect(0, {"recheck"});
    EXPECT_THAT(amble.rows("dead-links"), SizeIs(1));
}

}  // namespace
}  // namespace amble::test
