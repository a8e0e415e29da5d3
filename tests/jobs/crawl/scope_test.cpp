#include "jobs/crawl/archiving.hpp"

namespace amble::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Scoping : public Archiving {
protected:
    void crawl_from(std::string_view path, std::string scope) const {
        amble.expect(0, {"crawl", site.url(path), "--delay", "0", "--scope", std::move(scope)});
    }
};

TEST_F(Scoping, APathTakesWhatLiesUnderItsFolderAndAllThatThatEmbeds) {
    site.route("/docs/intro.html",
               {"<a href=a/b>B</a><a href=/docs2>C</a><a href=/>D</a><img src=/l.png>"});
    site.route("/sitemap.xml", sitemap_of({"/docs/listed", "/shop"}));
    site.route("/l.png", file_of("image/png"));
    site.route("*", page());
    crawl_from("/docs/intro.html", "path");
    EXPECT_THAT(asked(), ElementsAre("/docs/intro.html", "/docs/a/b", "/docs/listed", "/l.png"));
}

TEST_F(Scoping, AFolderMayBeNamedWithoutItsSlash) {
    site.route("/3/library", redirect("/3/library/"));
    site.route("/3/library/", page({"os", "../tutorial"}));
    site.route("*", page());
    crawl_from("/3/library", "path");
    EXPECT_THAT(asked(), ElementsAre("/3/library", "/3/library/", "/3/library/os"));
}

TEST_F(Scoping, APageWithoutASuffixStandsForItsFolderToo) {
    site.route("/docs/intro", page({"setup", "/blog"}));
    site.route("/sitemap.xml", sitemap_of({"/docs/listed"}));
    site.route("*", page());
    crawl_from("/docs/intro", "path");
    EXPECT_THAT(asked(), UnorderedElementsAre("/docs/intro", "/docs/setup", "/docs/listed"));
}

TEST_F(Scoping, ARedirectToAProfileBringsInOnlyThatPathInEveryRun) {
    const Site platform({{"/bakery", page({"/bakery/posts", "/bakery-2", "/"})}, {"*", page()}});
    site.route("/", redirect(platform.url("/bakery")));
    EXPECT_THAT(crawl({"--max-pages", "2"}).err, HasSubstr("only that part of"));
    crawl({"--follow-nofollow"});
    EXPECT_THAT(platform.pages(), ElementsAre("/bakery", "/bakery/posts"));
}

TEST_F(Scoping, ASiteThatHasMovedIsTakenWhole) {
    const Site moved({{"/", redirect("/en/")}, {"/en/", page({"/de/"})}, {"/de/", page()}});
    site.route("/", redirect(moved.url("/")));
    crawl();
    EXPECT_THAT(asked_of(moved), ElementsAre("/", "/en/", "/de/"));
}

TEST_F(Scoping, AUrlIsSentAsItIsWrittenAndOnlyOnce) {
    site.route("/", page({"/%D1%87", "/x%7Ey", "/x~y", "/%70rivate"}));
    site.route("/robots.txt", plain("User-agent: *\nDisallow: /private"));
    site.route("/%D1%87", redirect("/%d1%87"));
    site.route("/%d1%87", page({"/%D1%87"}));
    site.route("/x%7Ey", page());
    crawl();
    EXPECT_THAT(asked(), UnorderedElementsAre("/", "/%D1%87", "/%d1%87", "/x%7Ey"));
    EXPECT_EQ(page_row("/%d1%87")["status"], 200);
    EXPECT_EQ(amble.rows("pages").size(), 3);
    amble.expect(0, {"verify"});
}

TEST_F(Scoping, NoSpellingGetsRoundAPatternOrTheBlockList) {
    site.route("/", page({"/%61dmin", "/%73ecret", "/log%6fut"}));
    const Path list = amble.write("blocked.txt", site.url("/secret"));
    crawl({"--exclude-url", "/admin", "--blocklist", list.string()});
    EXPECT_THAT(asked(), ElementsAre("/"));
}

}  // namespace
}  // namespace amble::test
