#include "engine/settings/seed_file.hpp"

#include <gmock/gmock.h>

#include "support/files.hpp"

namespace amble {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;
using Strings = std::vector<std::string>;

Strings starts_in(std::string_view file) {
    Strings texts;
    for (const Start& start : or_throw(parse_seeds(file, "seeds")).starts) {
        texts.push_back(start.to_string());
    }
    return texts;
}

std::string as_utf16(std::string_view ascii) {
    std::string wide = "\xff\xfe";
    for (const char c : ascii) {
        wide.append({c, '\0'});
    }
    return wide;
}

TEST(Start, ABareNameTriesHttpsThenWwwThenHttp) {
    const auto candidates = [](std::string_view text) {
        Strings urls;
        for (const Url& url : Start::parse(text).value().candidates()) {
            urls.push_back(url.href());
        }
        return urls;
    };
    EXPECT_THAT(candidates("A.test/x"),
                ElementsAre("https://a.test/x", "https://www.a.test/x", "http://a.test/x"));
    EXPECT_THAT(candidates("localhost:81"),
                ElementsAre("https://localhost:81/", "http://localhost:81/"));
    EXPECT_THAT(candidates("[::1]"), ElementsAre("https://[::1]/", "http://[::1]/"));
    EXPECT_THAT(candidates("http://a.test/%61#b"), ElementsAre("http://a.test/%61"));
}

TEST(Start, AWordOrANumberIsNoSite) {
    for (const auto* text : {"", "url", "2026", "1.5", "me@a.test", "/a", "./a.html", "a b.test",
                             "ftp://a.test", "http://", "mailto:me@a.test"}) {
        EXPECT_FALSE(Start::parse(text)) << text;
    }
}

TEST(SeedFile, IsReadAsPeopleSaveIt) {
    const std::string clean = "http://a.test/x\nb.test\n";
    for (const std::string& file : Strings{
             clean,
             as_utf16(clean),
             test::gzip(clean),
             "\xef\xbb\xbf# mine\r\n\r\n  HTTP://A.TEST/x  \r\nb.test # old\r\n\x1a",
             "http://a.test/x\rb.test",
             "http://a.test/x\u00a0\n\ufeffb.test",
             "My sites\n\nurl\nhttp://a.test/x\nb.test",
             "rank,site,note\n1,http://a.test/x,c.test\n,,\n2,b.test,\"so, so\"\n",
             "\"http://a.test/x\";1,5\n\"b.test\";2,5\n",
             "#N/A,http://a.test/x\n2,b.test\n",
             "A\thttp://a.test/x\nB\tb.test\n",
             "| http://a.test/x | A |\n| b.test | B |\n",
             "- http://a.test/x\nb.test",
         }) {
        EXPECT_THAT(starts_in(file), ElementsAre("http://a.test/x", "b.test/")) << file;
    }
}

TEST(SeedFile, TheHeaderSaysWhichColumnHasTheAddresses) {
    for (const auto* file : {
             "name,site\nJ.Doe,shop.test\n",
             "rank,file,Domain\n1,top.csv,shop.test\n",
             "Our sites;;\n\nOwner;Address;Web site\nJ.Doe;St.Ives;shop.test\n",
             "#,name,host_name\n1,J.Doe,shop.test\n",
             "Logo URL\tDomain\nhttp://cdn.test/a.png\tshop.test\n",
             "name,site\nJ.Doe,\nJ.Roe\nShop #1,shop.test\n",
             "url,domain\n,shop.test\n",
             "name,site\nJ.\tDoe,shop.test\n",
             "My sites,,\n1,shop.test,\n",
         }) {
        EXPECT_THAT(starts_in(file), ElementsAre("shop.test/")) << file;
    }
    EXPECT_THAT(parse_seeds("name,site\nJ.Doe,\nA,a.test", "seeds").value().warnings,
                ElementsAre(StartsWith("seeds:2: ")));
}

TEST(SeedFile, AListMayHaveNumbersOrBullets) {
    for (const auto* file : {"1 shop.test", "  12.  shop.test", "3) shop.test The shop",
                             "- shop.test", "\u2022 shop.test", "* <shop.test>", "'shop.test'"}) {
        EXPECT_THAT(starts_in(file), ElementsAre("shop.test/")) << file;
    }
}

TEST(SeedFile, AQuotedCellMaySpanLines) {
    const std::string file =
        "note,url\r\n\"see\nc.test\n\n# \"\"old\"\"\nones\",a.test\r\nx,y\r\nB,b.test";
    EXPECT_THAT(starts_in(file), ElementsAre("a.test/", "b.test/"));
    EXPECT_THAT(parse_seeds(file, "seeds").value().warnings, ElementsAre(StartsWith("seeds:7: ")));
}

TEST(SeedFile, AStrayQuoteCostsNoOtherLine) {
    for (const auto* file :
         {"\"oops,c.test\n1,a.test\n2,b.test", "\"oops,c.test\n1,a.test\n2,\"b.test\"",
          "5\" disk,a.test\n3\" disk,b.test", "\"a.test\nb.test\""}) {
        EXPECT_THAT(starts_in(file), ElementsAre("a.test/", "b.test/")) << file;
    }
}

TEST(SeedFile, TellsAUrlsOwnMarksFromSeparators) {
    EXPECT_THAT(
        starts_in("http://a.test/1,2\nhttp://a.test/?p=3,4;5\nhttp://a.test/my page"),
        ElementsAre("http://a.test/1,2", "http://a.test/?p=3,4;5", "http://a.test/my%20page"));
    EXPECT_THAT(starts_in("http://a.test/ The shop\nhttp://b.test The blog"),
                ElementsAre("http://a.test/", "http://b.test/"));
}

TEST(SeedFile, SaysOnceThatItReadsOneAddressALine) {
    EXPECT_THAT(parse_seeds("http://a.test/x http://b.test/\nhttp://c.test\thttp://d.test", "seeds")
                    .value()
                    .warnings,
                ElementsAre("seeds:1: of several addresses on a line, only the first is read"));
    EXPECT_THAT(parse_seeds("a.test\nb.test", "seeds").value().warnings, IsEmpty());
}

TEST(SeedFile, OneWithNoGoodLineIsRefused) {
    for (const auto& [file, cause] : std::vector<std::pair<std::string, std::string>>{
             {"just words", "seeds:1: "},
             {"# nothing\n", "seeds lists nothing"},
             {"PK\x03\x04", "seeds is a workbook"},
             {test::gzip("a.test").substr(0, 14), "seeds is a damaged gzip file"},
         }) {
        const Result<Seeds> seeds = parse_seeds(file, "seeds");
        ASSERT_FALSE(seeds) << file;
        EXPECT_THAT(seeds.error().cause, StartsWith(cause));
    }
}

TEST(SeedFile, ABadLineIsNamedByNumberAndSkipped) {
    const std::string file = "a.test\n\nnot a site\nhtp://me:hunter2@c.test\nb.test";
    EXPECT_THAT(starts_in(file), ElementsAre("a.test/", "b.test/"));
    EXPECT_THAT(parse_seeds(file, "seeds").value().warnings,
                ElementsAre("seeds:3: \"not a site\" is not a web address; skipped",
                            StartsWith("seeds:4: \"c.test\" is not")));
}

TEST(SeedFile, AnAddressMayStandInQuotesOfAnyStyleOrInALink) {
    for (const char* file : {"“https://a.test/”\n„b.test“", "‘https://a.test/’\n«b.test»",
                             "- [Site A](https://a.test/)\n- `b.test`",
                             "Ours\nof May\n\"https://a.test/\",\n\"b.test\""}) {
        EXPECT_THAT(starts_in(file), ElementsAre("https://a.test/", "b.test/")) << file;
    }
    EXPECT_FALSE(Start::parse("“a.test"));
}

TEST(SeedFile, Windows1252IsReadAndSaidOnlyWhereItMatters) {
    const Seeds seeds =
        or_throw(parse_seeds("name;url\nCaf\xe9;a.test\xa0\nB;b\xfc"
                             "cher.test/\x80\n",
                             "seeds"));
    EXPECT_EQ(seeds.starts.at(0).to_string(), "a.test/");
    EXPECT_EQ(seeds.starts.at(1).to_string(), "xn--bcher-kva.test/%E2%82%AC");
    EXPECT_THAT(seeds.warnings, ElementsAre(StartsWith("seeds:3: this is not UTF-8")));
}

TEST(SeedFile, AFileOfAnotherKindIsNamedAsThat) {
    for (const auto& [file, kind] : std::vector<std::pair<std::string, std::string>>{
             {"{\\rtf1\\ansi\nhttps://a.test/\\\n}", "an RTF document"},
             {"\xd0\xcf\x11\xe0\nhttps://a.test/", "an Excel or Word document"},
             {"%PDF-1.4\nhttps://a.test/", "a PDF document"},
             {R"(["https://a.test/", "https://b.test/"])", "JSON"},
             {"<?xml version='1.0'?>\n<urlset>", "HTML or XML"},
             {as_utf16(std::string("\0a\0.\0t\0", 7)), "not text in UTF-8 or UTF-16"},
         }) {
        EXPECT_EQ(parse_seeds(file, "seeds").error().cause, "seeds is " + kind);
    }
    EXPECT_THAT(starts_in("[::1]:8080"), ElementsAre("[::1]:8080/"));
}

}  // namespace
}  // namespace amble
