#include "formats/sitemap/reader.hpp"

#include <gtest/gtest.h>

#include <random>

#include "formats/sitemap/date.hpp"
#include "support/files.hpp"
#include "support/repeated.hpp"

namespace amble::sitemap {
namespace {

using Targets = std::vector<std::string>;

struct Reading {
    Summary summary;
    std::vector<Entry> entries;
    Targets targets;
    /// "whole" if there is no error.
    std::string verdict;
};

Reading read_all(std::string_view bytes, std::string_view base = "") {
    Reading reading;
    reading.summary = read(bytes, Url::parse(base), [&](Entry&& entry) {
        reading.targets.emplace_back(entry.url.target());
        reading.entries.push_back(std::move(entry));
    });
    reading.verdict = reading.summary.error ? reading.summary.error->cause : "whole";
    return reading;
}

std::string url(const std::string& target, const std::string& more = "") {
    return "<url><loc>http://a.test" + target + "</loc>" + more + "</url>\n";
}

std::string urlset(const std::string& entries) {
    return "<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>\n" + entries + "</urlset>";
}

void expect_whole(const std::string& file, const Targets& targets) {
    SCOPED_TRACE(file.substr(0, 300));
    const Reading reading = read_all(file);
    EXPECT_EQ(reading.verdict, "whole");
    EXPECT_EQ(reading.targets, targets);
}

void expect_doubted(const std::string& file, std::string_view cause, const Targets& targets = {}) {
    SCOPED_TRACE(file.substr(0, 300));
    const Reading reading = read_all(file);
    EXPECT_TRUE(reading.verdict.contains(cause)) << reading.verdict;
    EXPECT_EQ(reading.targets, targets);
}

std::string time_of(std::string_view date) {
    const std::optional<Time> time = parse_date(date);
    return time ? format_time(*time) : "none";
}

TEST(Dates, AMonthAndAYearAreNoDay) {
    EXPECT_EQ(parse_date("September 2024"), std::nullopt);
    EXPECT_EQ(parse_date("September 20, 2024"), parse_date("2024-09-20"));
}

TEST(Formats, AUrlSetGivesPagesAndDates) {
    const Reading reading = read_all(urlset(url("/a", "<lastmod> 2024-01-05\n</lastmod>") +
                                            url("/b", "<lastmod>soon</lastmod>") + url("/c")));
    EXPECT_EQ(reading.summary.kind, Kind::urlset);
    EXPECT_EQ(reading.summary.entries, 3);
    ASSERT_EQ(reading.targets, (Targets{"/a", "/b", "/c"}));
    EXPECT_EQ(reading.entries[0].kind, Entry::Kind::page);
    EXPECT_EQ(reading.entries[0].date, "2024-01-05");
    EXPECT_EQ(reading.entries[0].time, parse_date("2024-01-05"));
    EXPECT_EQ(reading.entries[1].date, "soon");
    EXPECT_EQ(reading.entries[1].time, std::nullopt);
    EXPECT_EQ(reading.entries[2].date, "");
}

TEST(Formats, AnIndexGivesSitemaps) {
    const Reading reading = read_all(
        "<sitemapindex><sitemap><loc>http://a.test/1</loc></sitemap>"
        "<sitemap> http://a.test/2 </sitemap><loc>http://a.test/3</loc></sitemapindex>");
    EXPECT_EQ(reading.summary.kind, Kind::index);
    EXPECT_EQ(reading.targets, (Targets{"/1", "/2", "/3"}));
    for (const Entry& entry : reading.entries) {
        EXPECT_EQ(entry.kind, Entry::Kind::sitemap);
    }
}

TEST(Formats, ExtensionsAreNeverPages) {
    const Reading reading = read_all(urlset(
        "<url><i:image><i:loc>http://a.test/1.png</i:loc></i:image>"
        "<image><loc>http://a.test/2.png</loc><url>http://a.test/3.png</url></image>"
        "<video:loc>http://a.test/v</video:loc><loc>http://a.test/a</loc>"
        "<xhtml:link rel='alternate' hreflang='de' href='http://a.test/de?a&b'/>"
        "<n:news><n:publication><n:name>Daily</n:name><n:language>en</n:language></n:publication>"
        "<n:publication_date>2024-01</n:publication_date><n:title>A &ndash; B</n:title></n:news>"
        "</url>" +
        url("/b")));
    ASSERT_EQ(reading.targets, (Targets{"/a", "/b"}));
    const Entry& entry = reading.entries[0];
    ASSERT_EQ(entry.images.size(), 2);
    EXPECT_EQ(entry.images[1].path(), "/2.png");
    EXPECT_EQ(entry.alternates.at(0).hreflang, "de");
    EXPECT_EQ(entry.alternates.at(0).url.target(), "/de?a&b");
    EXPECT_EQ(entry.news.value().publication, "Daily");
    EXPECT_EQ(entry.news->language, "en");
    EXPECT_EQ(entry.news->title, "A – B");
    EXPECT_EQ(entry.news->published, parse_date("2024-01-01"));
    EXPECT_TRUE(reading.entries[1].images.empty());
    EXPECT_FALSE(reading.entries[1].news.has_value());
}

TEST(Formats, RssGivesItsItems) {
    const Reading reading = read_all(
        "<rss><channel><link>http://a.test/</link><image><url>http://a.test/i</url></image>"
        "<item><guid>http://a.test/guid</guid><link>http://a.test/a</link>"
        "<pubDate>Fri, 05 Jan 2024 09:30:00 GMT</pubDate></item>"
        "<item><guid>http://a.test/b</guid></item>"
        "<item><guid isPermaLink='false'>http://a.test/c</guid></item></channel></rss>");
    EXPECT_EQ(reading.summary.kind, Kind::rss);
    ASSERT_EQ(reading.targets, (Targets{"/a", "/b"}));
    EXPECT_EQ(reading.entries[0].time, parse_date("2024-01-05T09:30Z"));
    expect_whole("<rdf:RDF><item><link>http://a.test/a</link></item></rdf:RDF>", {"/a"});
}

TEST(Formats, AtomGivesEachEntrysPage) {
    const Reading reading = read_all(
        "<feed xml:base='http://a.test/blog/'><link href='/'/><entry><link rel='edit' href='/e'/>"
        "<link type='application/pdf' href='a.pdf'/><link href='a.html'/><link href='b.html'/>"
        "<source><updated>2001</updated></source><published>2023</published><updated>2024</updated>"
        "</entry><entry xml:base='/old/'><link href='c'/></entry></feed>");
    EXPECT_EQ(reading.summary.kind, Kind::atom);
    ASSERT_EQ(reading.targets, (Targets{"/blog/a.html", "/old/c"}));
    EXPECT_EQ(reading.entries[0].date, "2024");
}

TEST(Formats, ATextListMayHaveATitleAndBlankRows) {
    const Reading reading = read_all(
        "\xef\xbb\xbfOur pages\r\n\r\n http://a.test/a \r\nhttp://a.test/b\t2024\r# note\noops\n"
        "http://a.test/c?d&amp;");
    EXPECT_EQ(reading.summary.kind, Kind::text);
    EXPECT_EQ(reading.verdict, "whole");
    ASSERT_EQ(reading.targets, (Targets{"/a", "/b", "/c?d&amp;"}));
    EXPECT_EQ(reading.entries[1].date, "2024");
    EXPECT_EQ(reading.summary.bad_entries, 1);
    EXPECT_EQ(reading.summary.problems.at(0).line, 6);
}

TEST(Formats, GzipIsKnownByItsBytes) {
    expect_whole(test::gzip(urlset(url("/a"))), {"/a"});
    expect_whole(test::gzip(test::gzip("http://a.test/a")), {"/a"});
}

TEST(Leniency, IgnoresWhatSurroundsTheRoot) {
    const std::string file = "<?xml version='1.0'?><?xml-stylesheet href='a'?>" + urlset(url("/a"));
    for (const char* before :
         {"\xef\xbb\xbf\n\n ", "<br />\n<b>Warning</b>: a & b<br>", "Notice: undefined index\n",
          "<!-- -- <html> <rss> <!ENTITY -->", "<!DOCTYPE urlset SYSTEM 'a.dtd'>"}) {
        expect_whole(before + file, {"/a"});
    }
    expect_whole(file + "0\n<html><link rel=a><script>if (a<b) <!-- cached", {"/a"});
    expect_whole(file + file, {"/a", "/a"});
    expect_whole(urlset(url("/a")) + url("/b") + "</urlset>", {"/a", "/b"});
}

TEST(Leniency, IgnoresNamespacesAndCase) {
    expect_whole("<s:urlset><s:url><s:loc>http://a.test/A</s:loc></s:url></s:urlset>", {"/A"});
    expect_whole("<URLSET><Url><LOC>http://a.test/A</loc></URL></urlset>", {"/A"});
    expect_whole("<urlset a='1'b=2 a='3'>" + url("/a") + "</urlset>", {"/a"});
}

TEST(Leniency, RepairsText) {
    expect_whole(urlset(url("/?a=1&copy=2&amp;b&c;")), {"/?a=1&copy=2&b&c;"});
    expect_whole(urlset(url("/caf&eacute;&#x41;&#66;&#1;&yuml;&nbsp;")), {"/caf%C3%A9AB%C3%BF"});
    expect_whole(urlset(url("/a\x01\x0b<!-- b -->c[[]]>< 1")), {"/ac[[]]%3E%3C%201"});
    expect_whole(urlset(url("/<![CDATA[?a&b=<]]>") + url("/<![CDATA[c") + url("/<![CDATA[d]]>")),
                 {"/?a&b=%3C", "/c", "/d"});
}

TEST(Leniency, ReadsOtherEncodings) {
    const auto declared = [](const std::string& encoding, const std::string& target) {
        return "<?xml version='1.0' encoding='" + encoding + "'?>" + urlset(url(target));
    };
    for (const char* encoding : {"UTF-8", "ISO-8859-1", "utf-16", "no-such"}) {
        expect_whole(declared(encoding, "/\xe9-é"), {"/%C3%A9-%C3%A9"});
    }
    expect_whole(declared("windows-1251", "/\xff"), {"/%D1%8F"});
    expect_whole(declared("Shift_JIS", "/\x83\x63"), {"/%E3%83%84"});
    std::string little = "\xff\xfe";
    std::string big;
    for (const char c : urlset(repeated(url("/\xe9"), 2000))) {
        little += {c, '\0'};
        big += {'\0', c};
    }
    expect_whole(little, Targets(2000, "/%C3%A9"));
    expect_whole(big, Targets(2000, "/%C3%A9"));
}

TEST(Leniency, ResolvesOnlyWhatLooksLikeAnAddress) {
    std::string entries;
    for (const std::string text :
         {"/a", "b.html", "//a.test/c", "a.test/d", "www.a.test/e", "undefined", "not a url."}) {
        entries += "<url><loc>" + text + "</loc></url>";
    }
    EXPECT_EQ(read_all(urlset(entries), "https://a.test/maps/1.xml").targets,
              (Targets{"/a", "/maps/b.html", "/c", "/d", "/e"}));
    expect_doubted(urlset(entries), "no entry holds a usable address");
}

TEST(BadEntries, CostOnlyThemselves) {
    const Reading reading =
        read_all("<!--\n-->" + urlset(url("/a") + "<url><loc>mailto:x</loc></url>\n" +
                                      url("/" + std::string(9000, 'a')) + repeated("<url/>", 20) +
                                      url("/b", "<loc>http://a.test/second</loc>")));
    EXPECT_EQ(reading.verdict, "whole");
    EXPECT_EQ(reading.targets, (Targets{"/a", "/b"}));
    EXPECT_EQ(reading.summary.bad_entries, 22);
    ASSERT_EQ(reading.summary.problems.size(), most_problems);
    EXPECT_EQ(reading.summary.problems[0].line, 4);
    EXPECT_EQ(reading.summary.problems[0].reason,
              "\"mailto:x\" is not a full http or https address");
    EXPECT_EQ(reading.summary.problems[1].reason, "the address is over 8 KiB long");
}

TEST(BadEntries, BrokenMarkupThatLosesNoAddressLeavesTheFileWhole) {
    for (const std::string& broken :
         {url("/b", "<title>a<br>b</title>"), url("/b", "<link href=a>"), url("/b") + "</p>",
          url("/b", "<t><![CDATA[a</t>"), std::string("<url><loc>http://a.test/b</loc>"),
          std::string("<url><loc>http://a.test/b</loc><lastmod>20")}) {
        expect_whole(urlset(url("/a") + broken + url("/c")), {"/a", "/b", "/c"});
        expect_whole(urlset(broken), {"/b"});
    }
}

TEST(BadEntries, BrokenMarkupThatLosesAnAddressIsReported) {
    for (const char* broken :
         {"<url><loc>http://a.test/b</url>", "<url x><loc>http://a.test/b</loc></url>",
          "<url><a></b><loc>http://a.test/b</loc></url>", "<url><loc>http://a.te"}) {
        const std::string file = urlset(url("/a") + broken + url("/c"));
        expect_doubted(file, "line 3 has malformed XML", {"/a", "/c"});
        EXPECT_EQ(read_all(file).summary.bad_entries, 1) << broken;
    }
}

TEST(Completeness, AListOfNothingIsWhole) {
    expect_whole("<urlset/>", {});
    expect_whole(urlset(""), {});
}

TEST(Completeness, OtherFilesAreNoSitemaps) {
    expect_doubted("", "empty");
    expect_doubted(test::gzip(" \n"), "empty");
    expect_doubted("<!doctype HTML><pre>" + urlset(url("/a")), "HTML page");
    expect_doubted("<h1>Back soon</h1>\nhttp://a.test/\n", "no sitemap");
    expect_doubted("Not found", "neither");
    expect_doubted("Down for now, see\nhttp://a.test/status\n", "neither", {"/status"});
}

TEST(Completeness, SignsOfMissingEntriesAreReported) {
    expect_doubted("http://a.test/a\nhttp://a.test/b\nFatal error: out of memory", "line 3",
                   {"/a", "/b"});
    expect_doubted(urlset(url("/a") + "<page>http://a.test/b</page>"), "outside any", {"/a"});
}

TEST(Completeness, NoPartOfAFileIsWholeOrGivesAPartOfAnAddress) {
    const std::string entries =
        url("/page", "<a>x<br></a>") + url("/page") + url("/page", "<b></a>");
    for (const std::string& file : {urlset(entries), test::gzip(urlset(entries)),
                                    test::gzip("http://a.test/page\nhttp://a.test/page")}) {
        for (std::size_t size = 0; size < file.size(); ++size) {
            const Reading reading = read_all(file.substr(0, size));
            EXPECT_NE(reading.verdict, "whole") << file.substr(0, size);
            EXPECT_EQ(reading.targets, Targets(reading.targets.size(), "/page"));
        }
    }
    expect_doubted("<urlset>" + url("/a") + "<url><lo", "cut short", {"/a"});
}

TEST(Completeness, ABadChecksumIsNoticed) {
    std::string file = test::gzip(urlset(url("/a")));
    file[file.size() - 6] ^= 1;
    expect_doubted(file, "corrupt", {"/a"});
}

TEST(Completeness, DoesNotDependOnWherePiecesEnd) {
    const std::string entries =
        "<URL><loc>http://a.test/é&eacute;<![CDATA[&]]><!-- -->\xe9</loc>"
        "<a><b></a></url>" +
        url("/b");
    for (std::size_t before = 0; before < entries.size() + 20; ++before) {
        expect_whole("<urlset>" + std::string(65536 - before, ' ') + entries + "</urlset>",
                     {"/%C3%A9%C3%A9&%C3%A9", "/b"});
    }
}

TEST(Completeness, DamageToOneEntrySparesTheOthers) {
    std::mt19937 random(1);
    constexpr std::string_view junk = "<>&/\"' =]!?\xff\x01";
    for (int round = 0; round < 2000; ++round) {
        std::string damaged = url("/b", "<lastmod>2024</lastmod><link href='a'/>");
        for (int edits = 0; edits < 2; ++edits) {
            const std::size_t at = random() % damaged.size();
            const std::size_t size = random() % 4;
            damaged.replace(at, size, 1, junk[random() % junk.size()]);
        }
        const Reading reading = read_all(urlset(url("/a") + damaged + url("/c") + url("/d")));
        ASSERT_GE(reading.targets.size(), 3) << damaged;
        ASSERT_EQ(reading.targets[reading.targets.size() - 2], "/c") << damaged;
        // The loss of an entry never goes unnoticed.
        ASSERT_TRUE(reading.targets.size() > 3 || reading.summary.bad_entries > 0 ||
                    reading.summary.error)
            << damaged;
    }
}

TEST(Leniency, ALongTagThatIsLeftOpenHidesNoLaterEntry) {
    const std::string open_tag = std::string(5000, ' ') + "<a b='" + std::string(5000, 'c');
    expect_whole(urlset(url("/a") + open_tag + url("/b") + url("/c")), {"/a", "/b", "/c"});
}

TEST(Limits, EntitiesAreRefused) {
    for (const std::string declaration : {"<!ENTITY a 'b'>", "<!ENTITY % a SYSTEM 'b'>"}) {
        expect_doubted("<!DOCTYPE urlset [" + declaration + "]>" + urlset(url("/&a;")), "entities");
    }
}

TEST(Limits, EntriesBeforeAnEntityStillCount) {
    expect_doubted(urlset(url("/a") + "<!ENTITY a 'b'>" + url("/b")), "entities", {"/a"});
}

TEST(Limits, ShortReferencesToALongBaseCannotFillTheMemory) {
    const auto base = Url::parse("http://a.test/" + std::string(mebibytes(1).count, 'a') + "/");
    const std::string feed =
        "<feed>" + repeated("<entry><link href='x'/></entry>", 300) + "</feed>";
    const Summary summary = read(feed, base, [](const Entry& /*entry*/) {});
    EXPECT_EQ(summary.entries, 255);
    EXPECT_EQ(summary.error.value().cause, "its addresses come to more than 256 MiB");
}

TEST(Limits, AbsurdXmlIsRefused) {
    expect_doubted(urlset(url("/a") + repeated("<a>", 1000)), "nested", {"/a"});
    expect_doubted(urlset(url("/a") + std::string(5'000'000, 'a')), "no tag", {"/a"});
    std::string names;
    for (int number = 0; number < 600'000; ++number) {
        names += "<n" + std::to_string(number) + "/>";
    }
    expect_doubted(urlset(url("/a") + names), "too intricate", {"/a"});
}

TEST(Limits, ReadingEndsAt50MiB) {
    const std::string mebibyte = test::gzip(std::string(mebibytes(1).count, ' '));
    const Reading reading = read_all(test::gzip("http://a.test/a\n") + repeated(mebibyte, 5000));
    EXPECT_TRUE(reading.summary.too_large);
    EXPECT_TRUE(reading.verdict.contains("50 MiB"));
    EXPECT_EQ(reading.targets, Targets{"/a"});
}

TEST(Sink, MayThrow) {
    const Sink refuse = [](Entry&&) { throw Failure(cannot_do("the disk is full")); };
    EXPECT_THROW(read(urlset(url("/a")), std::nullopt, refuse), Failure);
}

TEST(Dates, EveryW3cForm) {
    const std::vector<std::pair<std::string_view, std::string_view>> cases{
        {"2024", "2024-01-01T00:00:00.000Z"},
        {"2024-02", "2024-02-01T00:00:00.000Z"},
        {"2024-02-29", "2024-02-29T00:00:00.000Z"},
        {"2024-02-29T09:30+01:00", "2024-02-29T08:30:00.000Z"},
        {"2024-02-29T23:30:15-05:30", "2024-03-01T05:00:15.000Z"},
        {"2024-02-29T09:30:15.123456789012Z", "2024-02-29T09:30:15.123Z"}};
    for (const auto& [date, time] : cases) {
        EXPECT_EQ(time_of(date), time);
        EXPECT_TRUE(is_w3c_date(date)) << date;
    }
}

TEST(Dates, FeedAndSloppyForms) {
    for (const std::string_view date :
         {"Fri, 05 Jan 2024 09:30:00 GMT", "5 Jan 24 04:30 EST",
          "Friday, 05-Jan-24 10:30 +0100 (CET)", "January 5, 2024 9:30 AM", "2024-01-05 09:30:00",
          "2024/1/5 9:30 UTC", "5.1.2024 09:30", "2024-01-05t10:30:00+0100",
          "2024-01-05T11:30:00 GMT+2", "20240105T093000Z", "1704447000", "1704447000000",
          "2024-01-05-09:30"}) {
        EXPECT_EQ(time_of(date), "2024-01-05T09:30:00.000Z") << date;
        EXPECT_FALSE(is_w3c_date(date)) << date;
    }
}

TEST(Dates, NonsenseIsNoDate) {
    for (const std::string_view date :
         {"", "yesterday", "2023-02-29", "2024-13-01", "0000-00-00", "05/01/2024",
          "2024-01-05T25:00Z", "2024-01-05T09:61Z", "2024-01-05 and on", "2024-01-055", "12345",
          "5 2024", "2024-"}) {
        EXPECT_EQ(time_of(date), "none") << date;
        EXPECT_FALSE(is_w3c_date(date)) << date;
    }
}

TEST(SavedSitemap, Windows1252IsReadAsThat) {
    expect_whole(urlset(url("/it\x92s-\x80-caf\xe9")), {"/it%E2%80%99s-%E2%82%AC-caf%C3%A9"});
}

TEST(SavedSitemap, AListFromASheetLosesItsQuotesAndEmptyColumns) {
    expect_whole("http://a.test/a;;\r\n;;\r\n\"http://a.test/b,c\",\r\n“http://a.test/d”\r\n",
                 {"/a", "/b,c", "/d"});
}

TEST(SavedSitemap, AFileOfAnotherKindIsNamedAsThat) {
    expect_doubted("{\\rtf1\\ansi\nhttp://a.test/a\\\nhttp://a.test/b\\\n}", "an RTF document");
    expect_doubted("PK\x03\x04" + urlset(url("/a")), "a workbook");
}

}  // namespace
}  // namespace amble::sitemap
