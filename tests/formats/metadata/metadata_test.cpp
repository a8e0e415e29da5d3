#include "formats/metadata/metadata.hpp"

#include <gmock/gmock.h>

#include "support/repeated.hpp"

namespace amble::metadata {
namespace {

Metadata of(const std::string& html, std::string_view url = "https://a.test/x/y") {
    return read(or_throw(dom::Document::parse(html)), Url::parse(url));
}

std::string linked(const std::string& json) {
    return "<script type=application/ld+json>" + json + "</script>";
}

TEST(Metadata, FromLinkedData) {
    EXPECT_EQ(of(linked(R"({"@graph": [
        {"@type": "WebSite", "description": "The site", "author": "Nobody"},
        {"@type": "WebPage", "datePublished": "2020-01-01", "description": "Tea &amp;
          toast"},
        {"@type": ["NewsArticle"], "author": [{"@id": "#ann"}, {"name": "Bo"}, "By Cy", "Bo"],
         "datePublished": "2024-05-01T00:30:00+02:00"},
        {"@type": "Person", "@id": "#ann", "name": "Ann"}]})") +
                 "<meta name=author content=Other>"),
              (Metadata{"Ann; Bo; Cy", "2024-05-01", "Tea & toast"}));
}

TEST(Metadata, FromMetaElements) {
    EXPECT_EQ(
        of("<base href=/z/><meta property=og:description content=Second>"
           "<meta name=Description content=' On\n rye '><link rel=canonical href='rye#top'>"
           "<meta property=article:author content=https://social.test/ann>"
           "<meta name=DC.creator content=Ann><meta name=date content=2020-01-01>"
           "<meta property=article:published_time content='Wed, 01 May 2024 23:30:00 -0700'>"),
        (Metadata{"Ann", "2024-05-01", "On rye", "https://a.test/z/rye"}));
    EXPECT_EQ(of("<link rel=canonical href=javascript:x><meta property=og:url content=//b.test>")
                  .canonical,
              "https://b.test/");
}

TEST(Metadata, FromThePageButNotItsComments) {
    const std::string comments =
        "<div id=comments><b class=author>Troll</b><time datetime=2025-01-01></time></div>";
    EXPECT_EQ(of(comments +
                 "<time class=updated datetime=2024-06-01></time>"
                 "<p class=byline>By <a href=/ann>Ann</a>, <span class=date>May 1, 2024</span>"),
              (Metadata{"Ann", "2024-05-01"}));
    EXPECT_EQ(of(comments), Metadata{});
    EXPECT_EQ(of("<i class=author-label>Article by</i><a rel=author>View all posts by Ann</a>"),
              Metadata{"Ann"});
    EXPECT_EQ(of("", "https://a.test/2024/05/01/rye").published, "2024-05-01");
}

TEST(Metadata, FromLinkedDataInACdataSection) {
    EXPECT_EQ(of(linked(R"(/*<![CDATA[*/ [{"@type": "Article", "author": "Ann"}] /*]]>*/)")),
              Metadata{"Ann"});
}

TEST(Metadata, FromMicrodataInAnArticlesOwnAside) {
    const std::string aside = "<aside><b itemprop=author>Ann</b></aside>";
    EXPECT_EQ(of("<article>" + aside), Metadata{"Ann"});
    EXPECT_EQ(of("<div>" + aside), Metadata{});
}

TEST(Metadata, ADayIsFoundAmongOtherWords) {
    for (const std::string line : {"Published on: June 25, 2024", "Posted 25 June 2024 by Ann",
                                   "Ann | 25.06.2024 | Updated 01.07.2024"}) {
        EXPECT_EQ(of("<p class=date>" + line).published, "2024-06-25") << line;
    }
    for (const std::string line : {"Updated on June 25, 2024", "Since June 2024", "No. 20240625"}) {
        EXPECT_EQ(of("<p class=date>" + line).published, "") << line;
    }
}

TEST(Metadata, ADayIsNeverMadeUp) {
    for (const std::string_view written :
         {"2024", "2024-05", "05/01/2024", "0001-01-01T00:00:00Z", "1970-01-01", "2024-13-01",
          "September 2024", "yesterday at 9:00"}) {
        EXPECT_EQ(day_of(written), "") << written;
    }
}

TEST(Metadata, BadLinkedDataIsPassedOver) {
    for (const std::string& json :
         {std::string("{"), std::string("}{"), std::string("null"),
          repeated("[", 100'000) + repeated("]", 100'000),
          std::string(
              R"({"@type": "Article", "author": [[7], {"name": {}}], "datePublished": 5})")}) {
        EXPECT_EQ(of(linked(json) + "<meta name=author content=Ann>"), Metadata{"Ann"});
    }
}

}  // namespace
}  // namespace amble::metadata
