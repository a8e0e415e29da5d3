#include "jobs/watch/watching.hpp"
#include "support/repeated.hpp"

namespace amble::test {
namespace {

/// One page, /a, which every visit fetches.
class Changes : public Watching {
protected:
    Strings after_edit(Response before, Response after, const Arguments& flags = {}) {
        list({"/a"});
        site.route("/a", std::move(before));
        visit(flags);
        site.route("/a", std::move(after));
        return news(flags);
    }
    std::string diff() const { return amble.rows("changes").at(0)["diff"]; }
};

TEST_F(Changes, AnEditGivesAUnifiedDiffOfTheText) {
    EXPECT_THAT(after_edit(article("It costs <b>9</b> euros"), article("It costs <b>12</b> euros")),
                ElementsAre("changed /a"));
    EXPECT_THAT(diff(), HasSubstr(" Title: Notes\n-It costs 9 euros\n+It costs 12 euros\n"));
    const Json change = amble.rows("changes").at(0);
    EXPECT_LT(change["previous_at"], change["detected_at"]);
    EXPECT_THAT(news(), IsEmpty());
    EXPECT_THAT(amble.rows("changes"), IsEmpty());
}

TEST_F(Changes, ATitleAloneIsOne) {
    EXPECT_THAT(after_edit(article("text", "Old"), article("text", "New")),
                ElementsAre("changed /a"));
}

TEST_F(Changes, MarkupAndEncodingAreNone) {
    EXPECT_THAT(after_edit({"<script nonce=1>a()</script><p class=x>caf\xC3\xA9 au   lait"},
                           {"<link href=2.css><div>caf\xE9 <i>au</i>\nlait</div><p hidden>token",
                            200, "text/html; charset=latin1"}),
                IsEmpty());
}

TEST_F(Changes, FiltersLeaveOutWhatTheyMatch) {
    EXPECT_THAT(after_edit({"<p>Menu 1<main><p>Seen 3 times<p class=ad>Tea</main>"},
                           {"<p>Menu 2<main><p>Seen 45 times<p class=ad>Cake</main>"},
                           {"--only", "main", "--ignore", ".ad", "--ignore-text", R"(\d+ times)"}),
                IsEmpty());
}

TEST_F(Changes, AValueThatMovesToAnotherColumnIsOne) {
    EXPECT_THAT(after_edit({"<table><tr><td>Seen<td>3 times<tr><td>Tea<td>yes<td></table>"},
                           {"<table><tr><td>Seen<td>4 times<tr><td>Tea<td><td>yes</table>"},
                           {"--ignore-text", R"(Seen \d+ times)"}),
                ElementsAre("changed /a"));
    EXPECT_THAT(diff(),
                testing::AllOf(HasSubstr("-Tea\tyes\t\n+Tea\t\tyes\n"), Not(HasSubstr("Seen"))));
}

TEST_F(Changes, AnEditInAStreamedChunkIsOne) {
    const auto streamed = [](const std::string& price) {
        return Response{R"(<main><!--$?--><template id="B:0"></template>Loading<!--/$--></main>)"
                        R"(<div hidden id="S:0">)" +
                        price + "</div>"};
    };
    EXPECT_THAT(after_edit(streamed("4 euros"), streamed("5 euros"), {"--only", "main"}),
                ElementsAre("changed /a"));
    EXPECT_THAT(diff(), HasSubstr("-4 euros\n+5 euros\n"));
}

TEST_F(Changes, MainLeavesOutMenus) {
    const std::string story = "<article><p>" + repeated("Some words, and more. ", 30);
    EXPECT_THAT(after_edit({"<nav><a href=/x>Old</a></nav>" + story},
                           {"<nav><a href=/x>New</a></nav>" + story}, {"--main"}),
                IsEmpty());
}

TEST_F(Changes, ANewFilterIsNoneAndHidesNone) {
    list({"/a"});
    site.route("/a", {"<p>Old<p class=ad>Tea"});
    visit();
    site.route("/a", {"<p id=1>Old<p class=ad>Tea"});
    EXPECT_THAT(news({"--ignore", ".ad"}), IsEmpty());
    site.route("/a", {"<p>New<p class=ad>Tea"});
    EXPECT_THAT(news({"--forget"}), ElementsAre("changed /a"));
    EXPECT_THAT(diff(), HasSubstr("-Old\n+New\n Tea\n"));
}

TEST_F(Changes, ASelectorThatMatchesNothingIsReported) {
    list({"/a"});
    site.route("/a", article("text"));
    EXPECT_THAT(problems(visit({"--only", "#price"})), ElementsAre("unmatched"));
}

TEST_F(Changes, OtherFilesCompareByTheirBytes) {
    EXPECT_THAT(after_edit({"%PDF-1", 200, "application/pdf"}, {"%PDF-2", 200, "application/pdf"}),
                ElementsAre("changed /a"));
    EXPECT_THAT(news(), IsEmpty());
}

TEST_F(Changes, AnErrorPageOrABotCheckIsNoneAndNorIsTheWayBack) {
    const std::vector<Response> outages = {
        {"<p>Oops", 500},
        {"<p>No", 403},
        {""},
        {"<html><body></body></html>"},
        {"<title>Shop</title><h1>404 Not Found</h1>"},
        article("Back soon", "Maintenance"),
        article("Try later", "Service Unavailable"),
        {"<script id=anubis_challenge>{}</script><p>Making sure you are not a bot"},
        {.body = "<p>Wait", .status = 404, .headers = {{"cf-mitigated", "challenge"}}}};
    list({"/a"});
    site.route("/a", article("text"));
    visit();
    for (const Response& outage : outages) {
        site.route("/a", outage);
        const Json digest = visit();
        EXPECT_THAT(digest["changes"], IsEmpty()) << outage.body;
        EXPECT_EQ(digest["problems"].size(), 1) << outage.body;
    }
    site.route("/a", article("text"));
    EXPECT_THAT(news(), IsEmpty());
}

TEST_F(Changes, TheEndOfAnOutageThatTheBaselineMetIsNone) {
    EXPECT_THAT(after_edit(article("Try later", "503 Service Unavailable"), article("text")),
                IsEmpty());
}

TEST_F(Changes, AProductThatIsUnavailableIsNoErrorPage) {
    EXPECT_THAT(after_edit(article("In stock", "Kettle | Shop"),
                           article("Sold out", "Kettle | Unavailable | Shop")),
                ElementsAre("changed /a"));
}

TEST_F(Changes, APageThatIsListedBeforeItIsThereIsAskedForAgain) {
    site.route("/a", article("text"));
    list({"/a"});
    visit();
    list({"/a", "/early 2026-01-01"});
    EXPECT_THAT(problems(visit()), ElementsAre("failing"));
    site.route("/early", article("here now"));
    EXPECT_THAT(news(), ElementsAre("added /early"));
}

TEST_F(Changes, APageIsGoneOnceAndAddedWhenItReturns) {
    EXPECT_THAT(after_edit(article("text"), {.status = 410}), ElementsAre("gone /a"));
    EXPECT_THAT(news(), IsEmpty());
    site.route("/a", article("text"));
    EXPECT_THAT(news(), ElementsAre("added /a"));
}

TEST_F(Changes, APageMovesOnceAndIsWatchedWhereItWent) {
    site.route("/b", article("text"));
    EXPECT_THAT(after_edit(article("text"), redirect("/b")), ElementsAre("moved /a"));
    EXPECT_EQ(amble.rows("changes").at(0)["moved_to"], site.url("/b"));
    EXPECT_THAT(news(), IsEmpty());
    site.route("/b", article("more"));
    EXPECT_THAT(news(), ElementsAre("changed /a"));
}

TEST_F(Changes, APassingRedirectToALoginPageIsNone) {
    site.route("/login", article("Sign in"));
    EXPECT_THAT(after_edit(article("text"), redirect("/login", 302)), IsEmpty());
    site.route("/a", article("text"));
    EXPECT_THAT(news(), IsEmpty());
}

TEST_F(Changes, WhereAPageIsCutIsNone) {
    std::string lines;
    for (int i = 0; i < 300; ++i) {
        lines += "<p>Line number " + std::to_string(i);
    }
    EXPECT_THAT(after_edit({lines}, {"<!-- a longer token -->" + lines}, {"--max-body", "2KB"}),
                IsEmpty());
    EXPECT_THAT(problems(visit({"--max-body", "2KB"})), ElementsAre("cut"));
}

TEST_F(Changes, AStandInThatStaysForThreeVisitsIsOneAndSoIsItsEnd) {
    const Response real{"<h1>Hours</h1><p>" + repeated("We open at nine. ", 20)};
    const auto refusal = [](int id) {
        return article("Reference 1234500" + std::to_string(id), "Abgelehnt");
    };
    EXPECT_THAT(after_edit(real, refusal(1)), IsEmpty());
    EXPECT_THAT(amble.rows("pages", {"--with-text"}).at(0)["text"], HasSubstr("We open at nine"));
    site.route("/a", refusal(2));
    EXPECT_THAT(problems(visit({"--fail-on", "unreachable"}, 1)), ElementsAre("stand_in"));
    site.route("/a", refusal(3));
    EXPECT_THAT(news(), ElementsAre("changed /a"));
    EXPECT_THAT(diff(), HasSubstr("-Hours\n"));
    site.route("/a", refusal(4));
    EXPECT_THAT(news(), IsEmpty());
    site.route("/a", real);
    EXPECT_THAT(news(), ElementsAre("changed /a"));
}

TEST_F(Changes, APartThatIsMissingForOneVisitIsNone) {
    const Arguments only{"--only", "#news"};
    EXPECT_THAT(after_edit({"<p>Shop<p id=news>Friday"}, {"<p>Shop"}, only), IsEmpty());
    site.route("/a", {"<p>Shop<p id=news>Monday"});
    EXPECT_THAT(news(only), ElementsAre("changed /a"));
    EXPECT_THAT(diff(), HasSubstr("-Friday\n+Monday\n"));
}

TEST_F(Changes, ARedirectToAnotherSpellingOfItselfIsNone) {
    list({"/%D1%87"});
    site.route("/%D1%87", article("text"));
    visit();
    site.route("/%D1%87", redirect("/%d1%87"));
    site.route("/%d1%87", article("text"));
    const Json digest = visit();
    EXPECT_THAT(site.pages(), ElementsAre("/sitemap.xml", "/%D1%87", "/%d1%87"));
    EXPECT_EQ(digest["changes"].size() + digest["problems"].size(), 0);
}

TEST_F(Changes, APageThatAScriptBuildsIsOneWithABrowser) {
    const Response shell{
        "<div id=root></div><script>fetch('/price').then(r => r.text())"
        ".then(t => root.textContent = `Pro costs ${t}`)</script>"};
    list({"/a"});
    site.route("/a", shell);
    site.route("/price", plain("49"));
    EXPECT_THAT(problems(visit()), ElementsAre("empty_shell"));
    const Json first = visit({"--render"});
    EXPECT_EQ(first["changes"].size() + first["problems"].size(), 0);
    site.route("/price", plain("59"));
    EXPECT_THAT(news(), ElementsAre("changed /a"));
    EXPECT_THAT(amble.expect(0, {"diff", site.url("/a")}).out, HasSubstr("[-49-]{+59+}"));
}

TEST_F(Changes, TheSameEditOnManyPagesIsShownOnce) {
    const auto serve = [&](const std::string& footer) {
        for (const std::string name : {"a", "b", "c", "d", "e"}) {
            site.route("/" + name, article(name + footer));
        }
    };
    list({"/a", "/b", "/c", "/d", "/e"});
    serve("<footer>Since 1998");
    visit();
    serve("<footer>Since 1999");
    const std::string shown =
        amble.expect(1, command({"--fail-on", "change", "--notify-on", "any"})).err;
    EXPECT_THAT(shown, HasSubstr("1999"));
    EXPECT_EQ(shown.find("1999"), shown.rfind("1999"));
    EXPECT_EQ(amble.rows("changes").size(), 5);
}

}  // namespace
}  // namespace amble::test
