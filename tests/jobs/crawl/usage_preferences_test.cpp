#include "jobs/crawl/crawling.hpp"
#include "support/warc.hpp"

namespace amble::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Wishing : public Crawling {
protected:
    Wishing() {
        site.route("/robots.txt", plain("User-agent: *\nContent-Signal: search=yes\n"
                                        "Content-Usage: /usage train-ai=n\nAllow: /\n"));
        site.route("/.well-known/tdmrep.json",
                   plain(R"([{"location": "/mined/ok", "tdm-reservation": 0},
                                                         {"location": "/mined", "tdm-reservation": 1}])"));
        site.route("/", page({"/noindex", "/noarchive", "/noai", "/tdm", "/usage", "/mined/no",
                              "/mined/ok"}));
        site.route("/noindex", page({"/behind"}, "<meta name=robots content=noindex>"));
        site.route("/noarchive", {.body = "<title>Secret</title>",
                                  .headers = {{"X-Robots-Tag", "amble: noarchive"}}});
        site.route("/noai", page({}, "<meta name=robots content='noai, noimageai'>"));
        site.route("/tdm", {.body = "<p>Reserved", .headers = {{"TDM-Reservation", "1"}}});
        site.handle("*", [](const Hit&) { return page(); });
    }

    /// The pages of which the archives hold no record.
    Strings left_out() const {
        const auto kept = archived(amble.workspace());
        Strings paths;
        for (const auto* path : {"/", "/noindex", "/behind", "/noarchive", "/noai", "/tdm",
                                 "/usage", "/mined/no", "/mined/ok"}) {
            if (!kept.contains(site.url(path))) {
                paths.emplace_back(path);
            }
        }
        return paths;
    }
};

TEST_F(Wishing, WithoutAPurposeTheyAreOnlyRecorded) {
    crawl();
    EXPECT_THAT(left_out(), IsEmpty());
    EXPECT_THAT(site.hits_to("/.well-known/tdmrep.json"), IsEmpty());
    EXPECT_EQ(page_row("/")["wishes"], Json({"search=yes"}));
    EXPECT_EQ(page_row("/noai")["wishes"], Json({"noai", "noimageai", "search=yes"}));
    EXPECT_EQ(page_row("/tdm")["wishes"], Json({"tdm-reservation", "search=yes"}));
    EXPECT_EQ(page_row("/usage")["wishes"], Json({"search=yes", "ai-train=no"}));
}

TEST_F(Wishing, AnArchiveKeepsNothingOfANoarchivePage) {
    EXPECT_EQ(summary({"--purpose", "archive"})["skipped"]["withheld"], 1);
    EXPECT_THAT(left_out(), ElementsAre("/noarchive"));
    const Json row = row_where(amble.rows("pages", {"--with-text"}), "url", site.url("/noarchive"));
    EXPECT_EQ(row["withheld"], true);
    EXPECT_EQ(row["title"], nullptr);
    EXPECT_EQ(row["text"], nullptr);
}

TEST_F(Wishing, ASearchLeavesOutNoindexButFollowsItsLinks) {
    crawl({"--purpose", "search"});
    EXPECT_THAT(left_out(), ElementsAre("/noindex"));
}

TEST_F(Wishing, TrainingDoesNotEvenAskForWhatASiteWideFileWithholds) {
    crawl({"--purpose", "ai-train", "--profile", "own"});
    EXPECT_THAT(left_out(), UnorderedElementsAre("/noai", "/tdm", "/usage", "/mined/no"));
    EXPECT_THAT(site.hits_to("/usage"), IsEmpty());
    EXPECT_THAT(site.hits_to("/mined/no"), IsEmpty());
    EXPECT_EQ(site.hits_to("/.well-known/tdmrep.json").size(), 1);
}

TEST_F(Wishing, AWorkspaceRemembersItsPurposeAndWarnsOfAChange) {
    crawl({"--purpose", "archive", "--max-pages", "1"});
    crawl();
    EXPECT_THAT(left_out(), ElementsAre("/noarchive"));
    EXPECT_THAT(crawl({"--purpose", "none", "--refresh"}).err,
                HasSubstr("under --purpose archive"));
    EXPECT_THAT(left_out(), IsEmpty());
}

TEST_F(Wishing, ARefreshHeedsAnOwnersChangeOfMind) {
    crawl({"--purpose", "search"});
    site.route("/robots.txt", plain("Content-Signal: search=no\n"));
    site.forget_hits();
    EXPECT_THAT(crawl({"--refresh"}).err, HasSubstr("withholds it from --purpose search"));
    EXPECT_THAT(site.pages(), IsEmpty());
    EXPECT_THAT(column(amble.rows("pages"), "withheld"), testing::Each(true));
}

}  // namespace
}  // namespace amble::test
