#include "jobs/crawl/archiving.hpp"

namespace amble::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Taking : public Archiving {};

TEST_F(Taking, PagesGoFirstThenEmbedsThenDocuments) {
    site.route("/", {"<a href=a.pdf>A</a><img src=i.png><a href=b>B</a><link rel=next href=c>"});
    site.route("/b", page({"/d"}));
    site.route("/c",
               {.body = "C", .headers = {{"Link", "</e>; rel=\"next\", </f>; rel=shortlink"}}});
    site.route("/sitemap.xml", sitemap_of({"/lonely", "/d"}));
    site.route("/a.pdf", file_of("application/pdf"));
    site.route("/i.png", file_of("image/png"));
    site.route("*", page());
    EXPECT_THAT(gaps(), IsEmpty());
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt", "/sitemap.xml", "/", "/b", "/c", "/d",
                                          "/e", "/lonely", "/i.png", "/a.pdf"));
    EXPECT_EQ(page_row("/d")["depth"], 2);
    EXPECT_EQ(page_row("/lonely")["depth"], 1);
    EXPECT_EQ(asset_row("/a.pdf")["kind"], "document");
    EXPECT_EQ(asset_row("/a.pdf")["bytes"], 10);
    EXPECT_EQ(asset_row("/i.png")["kind"], "image");
    EXPECT_EQ(result["complete"], true);
    EXPECT_EQ(result["documents"], 1);
    EXPECT_EQ(result["pages"], 6);
    EXPECT_THAT(gaps(), IsEmpty());
    EXPECT_THAT(site.paths(), IsEmpty());
}

TEST_F(Taking, AUrlIsWhatItGivesWhateverItsName) {
    site.route("/", page({"/wiki/Node.js", "/get?id=7", "/docs/cli/logout.html", "/?q=about"}));
    site.route("/wiki/Node.js", page({"/behind"}));
    site.script("/get?id=7", {refusal(503, "0"), file_of("application/pdf")});
    site.route("*", page());
    EXPECT_THAT(gaps(), IsEmpty());
    EXPECT_THAT(column(amble.rows("pages"), "url"),
                UnorderedElementsAre(site.url("/"), site.url("/wiki/Node.js"), site.url("/behind"),
                                     site.url("/docs/cli/logout.html"), site.url("/?q=about")));
    EXPECT_EQ(asset_row("/get?id=7")["kind"], "document");
    EXPECT_EQ(amble.rows("sites").at(0)["pages"], 5);
}

TEST_F(Taking, ADocumentMayBeTheStartAndFarLargerThanAPage) {
    const std::string large(megabytes(11).count, 'x');
    site.route("/", file_of("application/pdf", large));
    EXPECT_THAT(gaps(), IsEmpty());
    EXPECT_EQ(body_of("/").size(), large.size());
    amble.expect(0, {"verify"});
}

TEST_F(Taking, ADownloadGoesOnWhileBytesComeButNotForEver) {
    site.route("/", page({"/slow.pdf", "/endless.pdf", "/slow"}));
    const auto dripping = [](std::size_t size, std::string type) {
        return Response{.body = std::string(size, 'x'), .type = std::move(type), .drip = 20ms};
    };
    site.route("/slow.pdf", dripping(40, "application/pdf"));
    site.route("/endless.pdf", dripping(10'000, "application/pdf"));
    site.route("/slow", dripping(40, "text/html"));
    EXPECT_EQ(gaps({"--timeout", "400ms", "--profile", "own"}), (Gaps{{"truncated", 2}}));
    EXPECT_EQ(asset_row("/slow.pdf")["truncated"], false);
    EXPECT_EQ(asset_row("/endless.pdf")["truncated"], true);
    EXPECT_EQ(page_row("/slow")["truncated"], true);
}

TEST_F(Taking, EmbedsComeFromAnyHostButItsLinksAndTrackersDoNot) {
    Site cdn({{"/s.css", file_of("text/css", "p{background:url(b.png)}")},
              {"/map", {"<img src=pin.png><a href=elsewhere>More</a><iframe src=inner></iframe>"}},
              {"/robots.txt", plain("User-agent: *\nDisallow: /closed")},
              {"*", file_of("image/png")}});
    site.route("/", {fmt::format("<link rel=stylesheet href={0}/s.css><iframe src={0}/map></iframe>"
                                 "<img src={0}/closed.png><img src=/logout><img data-src=/late.png>"
                                 "<script src=https://www.google-analytics.com/a.js></script>"
                                 "<script type=module>import '/a.js'</script>Words",
                                 cdn.url())});
    site.route("/a.js", script_of("export * from './b.js'"));
    site.route("*", file_of("image/png"));
    EXPECT_EQ(gaps({"--scope", "page"}), (Gaps{{"disallowed", 1}}));
    EXPECT_THAT(site.pages(), UnorderedElementsAre("/", "/late.png", "/a.js", "/b.js"));
    EXPECT_THAT(cdn.pages(),
                UnorderedElementsAre("/s.css", "/b.png", "/map", "/pin.png", "/inner"));
    EXPECT_EQ(result["skipped"]["tracker"], 1);
}

TEST_F(Taking, ADeadHostOfAnEmbedIsOnlyAGap) {
    site.route("/", {"<img src=http://127.200.0.1:1/a.png><a href=b>B</a>"});
    site.route("/b", page());
    EXPECT_EQ(gaps(), (Gaps{{"failed", 1}}));
    EXPECT_EQ(result["gaps"][0]["example"], "http://127.200.0.1:1/a.png");
    EXPECT_THAT(asked(), ElementsAre("/", "/b"));
    EXPECT_EQ(gaps(), (Gaps{{"failed", 1}}));
}

TEST_F(Taking, ADownloadThatIsKeptElsewhereIsFollowedThere) {
    const Site store({{"*", file_of("application/pdf")}});
    site.route("/", page({"/get", "/out", store.url("/other.pdf")}));
    site.route("/get", redirect(store.url("/plan.pdf"), 302));
    site.route("/out", redirect(store.url("/page"), 302));
    crawl();
    EXPECT_THAT(store.pages(), ElementsAre("/plan.pdf"));
}

TEST_F(Taking, AFrameIsAPageOfTheSiteAndIsKeptWhateverTheLimits) {
    site.route("/", {"<iframe src=frame></iframe>"});
    site.route("/frame", {"<img src=i.png><a href=next>Next</a>"});
    site.route("/i.png", file_of("image/png"));
    site.route("/next", page());
    crawl({"--max-pages", "1"});
    EXPECT_THAT(asked(), ElementsAre("/", "/frame", "/i.png"));
    EXPECT_EQ(asset_row("/frame")["kind"], "frame");
    crawl({"--max-pages", "none"});
    EXPECT_EQ(page_row("/next")["depth"], 2);
}

TEST_F(Taking, FramesWithinFramesEnd) {
    site.handle("*", [](const Hit& hit) {
        return Response{fmt::format("<iframe src={}x></iframe>", hit.path)};
    });
    EXPECT_EQ(gaps({"--scope", "page"}), (Gaps{{"trap", 1}}));
    EXPECT_EQ(asked().size(), 22);
}

TEST_F(Taking, ACrawlThatIsCutShortFinishesTheEmbedsOfItsPages) {
    site.handle("*", [](const Hit& hit) {
        if (hit.path.ends_with(".png") || hit.path.contains("sitemap")) {
            return file_of("image/png", hit.path);
        }
        const int number = std::atoi(hit.path.c_str() + 1);  // NOLINT(cert-err34-c): "/" is 0.
        return page({fmt::format("/{}", number + 1)}, fmt::format("<img src=/{}.png>", number));
    });
    crawl({"--max-pages", "3"});
    EXPECT_THAT(asked(), ElementsAre("/", "/1", "/2", "/0.png", "/1.png", "/2.png"));
    EXPECT_EQ(summary({"--delay", "100ms", "--max-time", "3s"})["ending"], "max_time");
    EXPECT_GT(amble.rows("pages").size(), 3);
    EXPECT_EQ(amble.rows("assets").size(), amble.rows("pages").size());
}

TEST_F(Taking, PagesOnlyTakesNothingElseUntilItIsLifted) {
    site.route("/", {"<img src=a.png><a href=b.pdf>B</a><a href=get>C</a><link rel=next href=d>"});
    site.route("/sitemap.xml", sitemap_of({"/lonely"}));
    site.route("/get", file_of("application/pdf"));
    site.route("*", file_of("image/png"));
    EXPECT_EQ(gaps({"--pages-only"}), (Gaps{{"file-type", 2}}));
    EXPECT_THAT(site.pages(), ElementsAre("/", "/get"));
    gaps({"--assets"});
    EXPECT_THAT(site.pages(), ElementsAre("/a.png"));
    EXPECT_THAT(gaps({"--pages-only=false"}), IsEmpty());
    EXPECT_THAT(asked(), UnorderedElementsAre("/get", "/d", "/lonely", "/b.pdf"));
    EXPECT_EQ(body_of("/get"), "some bytes");
}

TEST_F(Taking, ArchivesAndVideoWaitToBeAskedFor) {
    site.route("/", page({"/a.ZIP", "/b.tar.gz", "/film"}));
    site.route("/film", file_of("video/mp4"));
    site.route("*", file_of("application/octet-stream"));
    EXPECT_EQ(gaps(), (Gaps{{"file-type", 3}}));
    EXPECT_THAT(asked(), ElementsAre("/", "/film"));
    EXPECT_TRUE(asset_row("/film")["bytes"].is_null());
    EXPECT_EQ(gaps({"--files", "*.zip, MP4"}), (Gaps{{"file-type", 1}}));
    EXPECT_THAT(asked(), UnorderedElementsAre("/a.ZIP", "/film"));
    EXPECT_THAT(gaps({"--files", "all"}), IsEmpty());
    EXPECT_THAT(crawl({"--files", "a/b"}, 2).err, HasSubstr("is not a file's suffix"));
}

TEST_F(Taking, ANamedSitemapIsReadBesideTheSitesOwn) {
    site.route("/", page());
    site.route("/sitemap.xml", sitemap_of({"/own"}));
    site.route("/more.xml", sitemap_of({"/named"}));
    site.route("*", page());
    crawl({"--sitemap", site.url("/more.xml"), "--max-depth", "1"});
    EXPECT_THAT(asked(), ElementsAre("/more.xml", "/", "/named"));
    crawl({"--max-depth", "none"});
    EXPECT_THAT(asked(), Contains("/own"));
}

TEST_F(Taking, ASitemapThatFailsIsAGapUntilItIsRead) {
    site.route("/robots.txt", plain("Sitemap: " + site.url("/map.xml")));
    site.route("/map.xml", {.status = 500});
    site.route("*", page());
    EXPECT_EQ(gaps(), (Gaps{{"failed", 1}}));
    site.route("/map.xml", sitemap_of({"/lonely"}));
    EXPECT_THAT(gaps(), IsEmpty());
    EXPECT_THAT(site.pages(), ElementsAre("/map.xml", "/lonely"));
}

TEST_F(Taking, ARebuiltDatabaseTellsPagesDocumentsAndEmbedsApart) {
    site.route("/", {"<img src=i.png><a href=a.pdf>A</a><a href=get>B</a><iframe src=f></iframe>"});
    site.route("/f", page());
    site.route("/i.png", file_of("image/png"));
    site.route("*", file_of("application/pdf", "%PDF-"));
    crawl();
    const auto tables = [this] {
        return std::vector{amble.rows("pages"), amble.rows("assets"), amble.rows("requests")};
    };
    const auto before = tables();
    EXPECT_EQ(amble.shell("rm work.amble/amble.sqlite*").status, 0);
    amble.run({"fsck", "--repair"});
    EXPECT_EQ(tables(), before);
    EXPECT_THAT(gaps(), IsEmpty());
    EXPECT_THAT(asked(), IsEmpty());
}

}  // namespace
}  // namespace amble::test
