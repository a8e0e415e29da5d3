#include <amble/robots.hpp>
#include <amble/sitemap.hpp>
#include <gmock/gmock.h>

#include "support/files.hpp"

namespace amble::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::ThrowsMessage;

constexpr std::string_view robots_file =
    "\xEF\xBB\xBFUser-agent: *\r\nDisallow: /\r\n\r\n"
    "User-agent: notebot/2\r\nDisallow: /caf\xC3\xA9\r\nDisallow: /*.pdf$\r\nCrawl-delay: 2.5\r\n"
    "Sitemap: https://a.test/map.xml\r\n";

TEST(RobotsTxt, AnswersForPathsAndUrlsWithTheDecidingLine) {
    const RobotsTxt robots(robots_file, "NoteBot");
    EXPECT_TRUE(robots.allows("/menu"));
    EXPECT_TRUE(robots.allows("//caf%C3%A9/is/a/path"));
    EXPECT_FALSE(robots.allows("https://other.test/caf%c3%a9/x"));
    EXPECT_THAT(robots.check("/a.pdf#top"), FieldsAre(false, 6, "Disallow: /*.pdf$"));
    EXPECT_THAT(robots.check("/a.pdf?x"), FieldsAre(true, 0, ""));
    EXPECT_EQ(robots.crawl_delay(), 2500ms);
    EXPECT_THAT(robots.sitemaps(), ElementsAre("https://a.test/map.xml"));

    const RobotsTxt other(robots_file, "Other");
    EXPECT_FALSE(other.allows("/menu"));
    EXPECT_EQ(other.crawl_delay(), std::nullopt);
}

TEST(RobotsTxt, RefusesWhatItWouldAnswerWrongly) {
    EXPECT_THAT([] { return RobotsTxt(robots_file, "NoteBot/1.0"); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("one word")));
    EXPECT_THROW(RobotsTxt(robots_file, ""), std::invalid_argument);
    for (const char* url : {"", "a.test/menu", "ftp://a.test/"}) {
        EXPECT_THROW((void)RobotsTxt("", "NoteBot").allows(url), std::invalid_argument) << url;
    }
}

TEST(ReadSitemap, GivesEntriesWithTheirDates) {
    const Sitemap file = read_sitemap(
        gzip(
            "<urlset><url><loc>/a</loc><lastmod>2999-01-02</lastmod></url>"
            "<url><loc>mailto:a@a.test</loc></url><url><loc>https://a.test/b</loc></url></urlset>"),
        "https://a.test/map.xml.gz");
    EXPECT_THAT(file.entries, ElementsAre(FieldsAre("https://a.test/a", false, "2999-01-02",
                                                    std::chrono::sys_days(2999y / 1 / 2)),
                                          FieldsAre("https://a.test/b", false, "", std::nullopt)));
    EXPECT_EQ(file.skipped, 1);
    EXPECT_EQ(file.error, "");
}

TEST(ReadSitemap, SaysWhenItsListIsNotWhole) {
    const Sitemap cut = read_sitemap(
        "<sitemapindex><sitemap><loc>https://a.test/1.xml</loc></sitemap><sitemap><lo");
    EXPECT_THAT(cut.entries,
                ElementsAre(FieldsAre("https://a.test/1.xml", true, "", std::nullopt)));
    EXPECT_THAT(cut.error, Not(IsEmpty()));
    EXPECT_THAT(read_sitemap("<!doctype html><title>Not found</title>").error, Not(IsEmpty()));
    EXPECT_THROW((void)read_sitemap("", "map.xml"), std::invalid_argument);
}

}  // namespace
}  // namespace amble::test
