#include "jobs/watch/watching.hpp"
#include "support/repeated.hpp"

namespace amble::test {
namespace {

/// What only other pages, or earlier visits, can tell.
class Ranking : public Watching {
protected:
    /// Nothing in its markup says that the banner is template.
    void serve(const std::string& path, const std::string& banner, const std::string& more = "") {
        site.route(path,
                   {"<div>" + banner + "</div><main><h1>About " + path + "</h1><p>" +
                    repeated("Some words about it, and more. ", 10) + "<p>" + more + "</main>"});
    }

    void serve_all(const std::string& banner) {
        for (const char* path : {"/a", "/b", "/c", "/d"}) {
            serve(path, banner);
        }
    }
};

TEST_F(Ranking, AnEditBesideTheContentIsMinorOnlyIfPagesShareIt) {
    list({"/a", "/b", "/c", "/d"});
    serve_all("Summer");
    visit();
    serve("/a", "Spring");
    EXPECT_THAT(news(), ElementsAre("changed /a"));
    serve_all("Winter");
    serve("/d", "Winter", "No refunds.");
    const std::string shown = amble.expect(0, command()).err;
    EXPECT_THAT(shown, testing::AllOf(HasSubstr(": 2 changed\n"), HasSubstr("No refunds."),
                                      HasSubstr("Minor changes on 2 pages")));
    EXPECT_THAT(column(amble.rows("changes"), "weight"),
                ElementsAre("major", "major", "minor", "minor"));
}

TEST_F(Ranking, TheSameEditToTheContentOfAllPagesIsMajor) {
    list({"/a", "/b", "/c", "/d"});
    serve_all("Summer");
    visit();
    for (const char* path : {"/a", "/b", "/c", "/d"}) {
        serve(path, "Summer", "No refunds.");
    }
    EXPECT_EQ(visit()["counts"]["changed"], 4);
}

TEST_F(Ranking, AnEditToTheTemplateIsToldOnceThoughLaterVisitsFindMoreOfIt) {
    const Arguments any{"--notify-on", "any", "--fail-on", "change"};
    list({"/a", "/b", "/c", "/d 2020-01-01"});
    serve_all("Summer");
    visit();
    serve_all("Winter");
    EXPECT_EQ(visit(any, 1)["counts"]["changed"], 3);
    EXPECT_THAT(news({"--recheck", "1ms", "--fail-on", "change"}),
                ElementsAre("changed /d (minor)"));
}

TEST_F(Ranking, ALineThatKeepsFlippingBecomesMinorUnlessItIsAPrice) {
    list({"/a", "/b"});
    Strings last;
    for (int round = 0; round < 5; ++round) {
        serve("/a", "Shop", round % 2 == 0 ? "Try our buns" : "Try our rolls");
        serve("/b", "Shop", round % 2 == 0 ? "$4" : "$5");
        last = news();
        EXPECT_EQ(std::ranges::count(last, "changed /a"), round > 0 && round < 4 ? 1 : 0);
    }
    EXPECT_THAT(last, ElementsAre("changed /b", "changed /a (minor)"));
}

TEST_F(Ranking, AListThatOnlyAnnouncesANewPageIsMinor) {
    const auto teaser = [](const std::string& name) {
        return "<article><h2><a href=/" + name + ">On " + name + "</a></h2><p>All about " + name +
               "</article>";
    };
    list({"/blog", "/tea", "/jam"});
    site.route("*", article("text"));
    site.route("/blog", {"<main>" + teaser("tea") + teaser("jam")});
    visit();
    list({"/blog", "/tea", "/jam", "/rye"});
    site.route("/blog", {"<main>" + teaser("rye") + teaser("tea")});
    EXPECT_THAT(news(), ElementsAre("added /rye", "changed /blog (minor)"));
    site.route("/blog", {"<main>" + teaser("unlisted") + teaser("rye")});
    EXPECT_THAT(news(), ElementsAre("changed /blog"));
}

TEST_F(Ranking, ARepairRanksAsTheVisitsDid) {
    list({"/a", "/b", "/c", "/d"});
    serve_all("Summer");
    visit();
    serve_all("Winter");
    serve("/d", "Winter", "No refunds.");
    visit();
    const Rows before = amble.rows("changes");
    std::filesystem::remove(amble.workspace() / "amble.sqlite");
    amble.run({"fsck", "--repair"});
    EXPECT_EQ(amble.rows("changes"), before);
    EXPECT_THAT(news(), IsEmpty());
}

}  // namespace
}  // namespace amble::test
