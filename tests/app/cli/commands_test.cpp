// `amble export`, `amble robots` and `amble inspect`.

#include <gmock/gmock.h>

#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::MatchesRegex;
using testing::StartsWith;

class Commands : public testing::Test {
protected:
    Site site;
    Amble amble;
};

class Export : public Commands {
protected:
    Export() {
        site.route("/", {"<title>=1+1</title><p>Tea <a href=/old rel=Next>old  page</a>"
                         "<a href='http://a.test/#x'></a>"});
        site.route("/old", redirect("/silent"));
        site.route("/silent", {.raw = ""});
        amble.expect(0, {"crawl", site.url(), "--delay", "10ms", "--pages-only"});
    }
};

TEST_F(Export, PagesHaveTheirLatestState) {
    Rows rows = amble.rows("pages", {"--with-text"});
    ASSERT_EQ(rows.size(), 3);
    EXPECT_THAT(rows[0]["fetched_at"].get<std::string>(),
                MatchesRegex("[-0-9]{10}T[:0-9]{8}\\.[0-9]{3}Z"));
    EXPECT_EQ(rows[0]["text_fetched_at"], rows[0]["fetched_at"]);
    rows[0].erase("text_fetched_at");
    rows[0].erase("fetched_at");
    EXPECT_EQ(rows[0].erase("language"), 1);
    EXPECT_EQ(rows[0], Json({{"url", site.url("/")},
                             {"status", 200},
                             {"error", nullptr},
                             {"content_type", "text/html"},
                             {"title", "=1+1"},
                             {"truncated", false},
                             {"depth", 0},
                             {"redirect_to", nullptr},
                             {"wishes", Json::array()},
                             {"withheld", false},
                             {"text", "Tea old page"}}));
    EXPECT_EQ(rows[1]["redirect_to"], site.url("/silent"));
    EXPECT_TRUE(rows[2]["status"].is_null() && rows[2]["text"].is_null() &&
                rows[2]["error"].is_string());
    EXPECT_FALSE(amble.rows("pages").at(0).contains("text"));
}

TEST_F(Export, LinksIncludeThoseNotFollowed) {
    const Rows rows = amble.rows("links");
    EXPECT_EQ(rows.at(0), Json({{"from", site.url("/")},
                                {"to", site.url("/old")},
                                {"text", "old page"},
                                {"rel", "next"},
                                {"kind", "anchor"}}));
    EXPECT_EQ(rows.at(1)["to"], "http://a.test/");
}

TEST_F(Export, RequestsAreWhatTheServerSawAndAddUpToTheSite) {
    const Rows rows = amble.rows("requests");
    const std::vector<Hit> hits = site.hits();
    ASSERT_EQ(rows.size(), hits.size());
    int bytes = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        EXPECT_EQ(rows[i]["url"], site.url(hits[i].path));
        EXPECT_EQ(rows[i]["address"], site.address());
        EXPECT_LE(rows[i]["started_at"], rows[i]["ended_at"]);
        bytes += rows[i]["bytes"].get<int>();
    }
    EXPECT_EQ(column(rows, "status"), (Rows{404, 200, 301, nullptr, nullptr}));
    EXPECT_EQ(amble.rows("sites").at(0), Json({{"site", site.address()},
                                               {"state", "done"},
                                               {"reason", nullptr},
                                               {"pages", 3},
                                               {"queued", 0},
                                               {"bytes", bytes},
                                               {"gap_seconds", 0.01}}));
}

TEST_F(Export, CsvHasAHeaderAndNoFormula) {
    EXPECT_THAT(amble.expect(0, {"export", "pages", "--format", "csv"}).out,
                StartsWith("url,status,error,content_type,title,truncated,fetched_at,depth,"
                           "redirect_to,wishes,withheld\r\n" +
                           site.url("/") + ",200,,text/html,'=1+1,false,"));
}

TEST_F(Export, AFailedWriteIsAnError) {
    const Finished full = amble.shell(R"("$AMBLE" export pages > /dev/full)");
    EXPECT_EQ(full.status, 3);
    EXPECT_THAT(full.err, HasSubstr("No space left"));
}

TEST_F(Commands, RobotsGivesEachVerdictWithItsLine) {
    amble.write("robots.txt",
                "\xef\xbb\xbfUser-agent: *\r\nDisallow: /a\r\nAllow: /a/b\r\n\r\n"
                "User-agent: NoteBot\r\nDisallow: /c\r\n");
    EXPECT_EQ(amble.expect(1, {"robots", "robots.txt", "http://a.test/%61", "/a/b", "/c"}).out,
              "deny\thttp://a.test/%61\tDisallow: /a\nallow\t/a/b\tAllow: /a/b\n"
              "allow\t/c\t(no rule applies)\n");
    amble.expect(0, {"robots", "robots.txt", "--name", "NoteBot", "/a"});
}

TEST_F(Commands, RobotsAsksASiteForNothingElse) {
    site.route("/robots.txt", plain("User-agent: *\nDisallow: /a\n"));
    amble.expect(1, {"robots", site.url("/a")});
    amble.expect(0, {"robots", site.url("/robots.txt"), site.url("/b")});
    site.route("/robots.txt", {.status = 500});
    EXPECT_THAT(amble.expect(1, {"robots", site.url("/b"), "--delay", "0"}).out,
                AllOf(StartsWith("deny"), HasSubstr("status 500")));
    EXPECT_THAT(site.pages(), IsEmpty());
}

TEST_F(Commands, InspectReadsAFile) {
    amble.write("a.html",
                "<meta charset=latin1><title>Cr\xe8me</title><script>no</script><p>Tea"
                "<a href='b#top'></a><area href=//b.test><a href=mailto:me@a.test></a>");
    const Json page =
        Json::parse(amble.expect(0, {"inspect", "a.html", "--url", "https://a.test/x/"}).out);
    EXPECT_EQ(page,
              Json({{"title", "Crème"},
                    {"charset", "windows-1252"},
                    {"text", "Tea"},
                    {"main_text", "Tea"},
                    {"links", {"https://a.test/x/b", "https://b.test/"}},
                    {"markdown", "Tea"},
                    {"language", nullptr},
                    {"declared_language", nullptr},
                    {"author", nullptr},
                    {"published", nullptr},
                    {"description", nullptr},
                    {"canonical", nullptr},
                    {"content_type", "text/html"},
                    {"digest", "017979e8299034d8c481af1f282eb32af0ca7e39553664ba27289257b01d49c1"},
                    {"error", nullptr}}));
    EXPECT_THAT(amble.expect(0, {"inspect", "a.html"}).err, HasSubstr("--url"));
}

TEST_F(Commands, InspectReadsADocumentOrSaysWhyNot) {
    amble.write("notes.txt", "<b>Tea</b>\n  at four");
    EXPECT_EQ(Json::parse(amble.expect(0, {"inspect", "notes.txt"}).out)["text"],
              "<b>Tea</b>\n  at four");
    amble.write("torn.pdf", "%PDF-1.4\n");
    const Finished torn = amble.expect(0, {"inspect", "torn.pdf"});
    EXPECT_THAT(Json::parse(torn.out)["error"].get<std::string>(), HasSubstr("damaged"));
    EXPECT_THAT(torn.err, HasSubstr("no text"));
}

TEST_F(Commands, InspectFetchesThroughTheGateAndKeepsNothing) {
    site.route("/robots.txt", plain("User-agent: *\nDisallow: /hidden\n"));
    site.route("/old", redirect("/new/"));
    site.route("/new/", page({"a"}));
    site.route("/sly", redirect("/hidden"));
    const Finished done = amble.expect(0, {"inspect", site.url("/old"), "--delay", "100ms"});
    EXPECT_EQ(Json::parse(done.out)["links"], Json::array({site.url("/new/a")}));
    EXPECT_GE(shortest_gap(site.hits()), 100ms);
    EXPECT_THAT(amble.expect(3, {"inspect", site.url("/sly"), "--delay", "0"}).err,
                HasSubstr("Disallow: /hidden"));
    EXPECT_THAT(amble.expect(3, {"inspect", site.url("/none"), "--delay", "0"}).err,
                HasSubstr("status 404"));
    EXPECT_THAT(site.pages(), ElementsAre("/old", "/new/", "/sly", "/none"));
    EXPECT_EQ(amble.shell("find . -type f").out, "./state/amble/shared-pace-1\n");
}

TEST_F(Commands, RobotsNamesWhatItCannotReadInAFile) {
    amble.write("a.txt", "User-agent: *\n\"Disallow: /a\"\n");
    EXPECT_THAT(amble.call({"robots", "a.txt", "/a"}).err,
                AllOf(HasSubstr("a.txt:2: "), HasSubstr("is not understood")));
    amble.write("b.txt", "{\\rtf1\\ansi\nUser-agent: *\\\nDisallow: /a\\\n}");
    const Finished refused = amble.call({"robots", "b.txt", "/a"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("b.txt is an RTF document"));
}

}  // namespace
}  // namespace amble::test
