#include "jobs/watch/watching.hpp"
#include "support/files.hpp"

namespace amble::test {
namespace {

using Sitemaps = Watching;

TEST_F(Sitemaps, ThoseOfRobotsTxtAreReadAndNoneIsGuessed) {
    site.route("/robots.txt",
               plain("Sitemap: " + site.url("/one.xml") + "\nSitemap: " + site.url("/two.txt")));
    site.route("/one.xml", urlset({"/a"}));
    site.route("/two.txt", plain(site.url("/b") + "\r\n"));
    site.route("*", page({"/linked"}));
    EXPECT_EQ(visit()["baseline"], true);
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt", "/one.xml", "/two.txt", "/a", "/b"));
}

TEST_F(Sitemaps, GuessingStopsAtTheFirstThatWorks) {
    site.route("/sitemap.xml", article("A home page for every address"));
    site.route("/wp-sitemap.xml", urlset({"/a"}));
    site.route("/a", article("a"));
    EXPECT_THAT(problems(visit()), IsEmpty());
    EXPECT_THAT(site.pages(),
                ElementsAre("/sitemap.xml", "/sitemap_index.xml", "/wp-sitemap.xml", "/a"));
}

TEST_F(Sitemaps, ASiteWithNoneIsToldOfTheUrlList) {
    EXPECT_THAT(amble.expect(3, command()).err, HasSubstr("--urls FILE"));
}

TEST_F(Sitemaps, AUrlListStandsInForThem) {
    site.route("*", article("old"));
    amble.write("pages.csv", "\xEF\xBB\xBFURL,Note\r\n" + site.url("/a") + ",first\r\n\r\n" +
                                 site.url("/b") + ",second\r\n");
    visit({"--urls", "pages.csv"});
    EXPECT_THAT(site.pages(), ElementsAre("/a", "/b"));
    site.route("/b", article("new"));
    EXPECT_THAT(news({"--urls", "pages.csv"}), ElementsAre("changed /b"));
}

TEST_F(Sitemaps, ALoopingIndexIsReadOnceAndGzipIsUnpacked) {
    site.route("/sitemap.xml", index({"/inner.xml", "/sitemap.xml"}));
    site.route("/inner.xml", index({"/sitemap.xml", "/pages.xml.gz"}));
    site.route("/pages.xml.gz", {gzip(urlset({"/a"}).body), 200, "application/gzip"});
    site.route("/a", article("a"));
    visit();
    EXPECT_THAT(site.pages(), ElementsAre("/sitemap.xml", "/inner.xml", "/pages.xml.gz", "/a"));
}

TEST_F(Sitemaps, OneThatIsRefusedCostsOnlyItself) {
    site.route("/sitemap.xml", index({"/entities.xml", "/1", "/good.xml"}));
    site.route("/entities.xml", xml("<!DOCTYPE urlset [<!ENTITY a 'b'>]>" + urlset({"/no"}).body));
    for (int level = 1; level < 8; ++level) {
        site.route("/" + std::to_string(level), index({"/" + std::to_string(level + 1)}));
    }
    site.route("/good.xml", urlset({"not-a-url", "/a"}));
    site.route("/a", article("a"));
    const Json digest = visit();
    EXPECT_EQ(digest["counts"]["listed"], 1);
    EXPECT_THAT(digest["problems"].dump(), HasSubstr("/entities.xml"));
    EXPECT_THAT(site.hits_to("/no"), IsEmpty());
    EXPECT_EQ(site.hits_to("/5").size(), 1);
    EXPECT_THAT(site.hits_to("/6"), IsEmpty());
}

TEST_F(Sitemaps, PagesOfAnotherSiteAreNotRead) {
    const Site other({{"*", page()}});
    list({other.url("/theirs"), "/ours"});
    site.route("/ours", article("ours"));
    EXPECT_THAT(problems(visit()), ElementsAre("elsewhere"));
    EXPECT_THAT(other.hits(), IsEmpty());
}

TEST_F(Sitemaps, ABrokenOneRemovesNothing) {
    site.route("/sitemap.xml", index({"/one.xml", "/two.xml"}));
    site.route("/one.xml", urlset({"/a 2026-01-01", "/b 2026-01-01"}));
    site.route("/two.xml", urlset({"/c 2026-01-01"}));
    site.route("*", article("text"));
    visit();

    const std::string whole = urlset({"/a 2026-01-01", "/b 2026-01-01"}).body;
    for (const Response& broken : {xml(whole.substr(0, whole.find("/b"))), Response{.status = 500},
                                   Response{.status = 404}, article("Back soon"), xml("")}) {
        site.route("/one.xml", broken);
        const Json digest = visit();
        EXPECT_THAT(digest["changes"], IsEmpty()) << broken.status << broken.body;
        EXPECT_THAT(problems(digest), ElementsAre("sitemap_broken"));
    }
    site.route("/one.xml", urlset({"/a 2026-01-01"}));
    EXPECT_THAT(news(), ElementsAre("removed /b"));
}

TEST_F(Sitemaps, APageThatMovesToAnotherOneIsNoChange) {
    site.route("/sitemap.xml", index({"/one.xml", "/two.xml"}));
    site.route("/one.xml", urlset({"/a", "/b"}));
    site.route("/two.xml", urlset({"/c"}));
    site.route("*", article("text"));
    visit();
    site.route("/one.xml", urlset({"/a"}));
    site.route("/two.xml", urlset({"/b", "/c"}));
    EXPECT_THAT(news(), IsEmpty());
}

TEST_F(Sitemaps, AnUnchangedIndexStillLeadsToItsChildren) {
    site.handle("/sitemap.xml", with_etag(index({"/one.xml"}), "\"index\""));
    site.route("/one.xml", urlset({"/a 2026-01-01"}));
    site.route("*", article("text"));
    visit();
    site.route("/one.xml", urlset({"/a 2026-01-01", "/b 2026-01-01"}));
    EXPECT_THAT(news(), ElementsAre("added /b"));
    EXPECT_EQ(site.hits_to("/sitemap.xml").at(0).header("If-None-Match"), "\"index\"");
}

TEST_F(Sitemaps, TheCommandPrintsWhatAnIndexLeadsTo) {
    site.route("/sitemap.xml", index({"/one.xml"}));
    site.route("/one.xml", urlset({"/a 2026-01-02", "/b"}));
    EXPECT_EQ(amble.call({"sitemap", site.url("/sitemap.xml")}).out,
              site.url("/a") + "\t2026-01-02\n" + site.url("/b") + "\t\n");
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt", "/sitemap.xml", "/one.xml"));
}

}  // namespace
}  // namespace amble::test
