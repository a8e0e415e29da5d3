#include "results/search/search.hpp"

#include <random>

#include "engine/store/sqlite.hpp"
#include "results/export/pdf.hpp"
#include "results/results.hpp"
#include "support/repeated.hpp"

namespace amble::test {
namespace {

class Searching : public Results {
protected:
    /// Crawls a site that has these pages as /0, /1 and so on.
    void store(const Strings& bodies) {
        fan_out(static_cast<int>(bodies.size()));
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            site.route("/" + std::to_string(i), {bodies[i]});
        }
        crawl();
    }
    std::vector<search::Hit> hits(const std::string& query) const {
        std::vector<search::Hit> all;
        search::find(amble.workspace(), {query}, [&](const auto& hit) { all.push_back(hit); });
        return all;
    }
    Strings paths(const std::string& query) const {
        Strings all;
        for (const search::Hit& hit : hits(query)) {
            all.push_back(hit.url.substr(site.url().size()));
        }
        return all;
    }
};

TEST_F(Searching, AHitIsALineWithUrlTitleAndSnippetBestFirst) {
    store({"<title>Toast</title><p>Have it with some\n<b>marmalade</b>\x1b[2J, or without.",
           "<title>Marmalade</title><p>Oranges.", "<script>marmalade</script><p>Jam."});
    EXPECT_EQ(amble.expect(0, {"search", "MARMALADE"}).out,
              site.url("/1") + "\tMarmalade\tOranges.\n" + site.url("/0") +
                  "\tToast\tHave it with some marmalade[2J, or without.\n");
    const Finished limited = amble.expect(0, {"search", "marmalade", "--limit", "1", "--json"});
    EXPECT_THAT(column(parse_json_lines(limited.out), "title"), ElementsAre("Marmalade"));
    EXPECT_THAT(limited.err, HasSubstr("1 of 2 hits"));
    EXPECT_EQ(amble.expect(0, {"search", "honey"}).out, "");
    amble.expect(2, {"search"});
}

TEST_F(Searching, TheMainTextRanksAboveTheTemplate) {
    const std::string sidebar =
        "<aside>" + repeated("<a href=/1>Quince jelly</a> ", 9) + "</aside>";
    store({sidebar + "<main>Toast</main>",
           "<main><p>" + repeated("Stir it for a long while. ", 2000) + "Then add quince.</main>"});
    EXPECT_THAT(paths("quince"), ElementsAre("/1", "/0"));
    EXPECT_THAT(hits("quince").at(1).snippet, Contains("Quince"));
}

TEST_F(Searching, DocumentsAreSearchedOrSaidNotToBe) {
    site.route("/", {"<embed src=/minutes><embed src=/torn><link rel=stylesheet href=/style>"});
    site.route("/minutes", {.body = pdf_saying("Medlar"), .type = "application/octet-stream"});
    site.route("/torn", {.body = "%PDF-1.4\n", .type = "application/pdf"});
    site.route("/style", {.body = ".medlar {}", .type = "text/css"});
    crawl({"--assets"});
    EXPECT_THAT(paths("medlar"), ElementsAre("/minutes"));
    EXPECT_THAT(amble.expect(0, {"search", "sloe"}).err,
                HasSubstr("1 document could not be searched, such as " + site.url("/torn")));
}

TEST_F(Searching, AnIndexOfAnEarlierFormatIsMadeAgain) {
    store({"damson"});
    std::filesystem::create_directory(amble.workspace() / "search");
    sql::Database(amble.workspace() / "search/index.fts", sql::Database::Access::create)
        .run_script("CREATE VIRTUAL TABLE words USING fts5(title, text); PRAGMA user_version = 1");
    EXPECT_THAT(paths("damson"), ElementsAre("/0"));
}

TEST_F(Searching, TheOperatorsOfASearchBox) {
    store({"bitter orange marmalade", "orange, not bitter", "<html lang=fr>lime jelly"});
    EXPECT_THAT(paths("orange bitter"), UnorderedElementsAre("/0", "/1"));
    EXPECT_THAT(paths("“bitter orange”"), ElementsAre("/0"));
    EXPECT_THAT(paths("orange -marmal*"), ElementsAre("/1"));
    EXPECT_THAT(paths("orange AND bitter NOT marmalade"), ElementsAre("/1"));
    EXPECT_THAT(paths("marmalade OR jelly"), UnorderedElementsAre("/0", "/2"));
    EXPECT_THAT(paths("marmalade OR jelly lang:fr"), ElementsAre("/2"));
    EXPECT_THAT(paths("jelly — site:" + site.address()), ElementsAre("/2"));
    EXPECT_THAT(paths("jelly site:other.test"), IsEmpty());
    EXPECT_THAT(paths("NOT"), ElementsAre("/1"));
}

TEST_F(Searching, NoQueryIsASyntaxError) {
    store({"c++ and e-mail"});
    EXPECT_THAT(paths("c++ e-mail"), ElementsAre("/0"));
    const Strings pieces{"\"",    "*",     "(",    ")",      "-",    "^",  ":",
                         "'",     " ",     " ",    "a",      "\xff", "{",  " OR ",
                         " NOT ", " AND ", "NEAR", "title:", "+",    "字", std::string(1, '\0')};
    std::mt19937 random(1);
    for (int round = 0; round < 200; ++round) {
        std::string query = "mail ";
        for (int i = 0; i < 6; ++i) {
            query += pieces[random() % pieces.size()];
        }
        EXPECT_NO_THROW(hits(query)) << query;
    }
}

TEST_F(Searching, FindsWordsInEveryScript) {
    store({"Crème brû&shy;lée", "東京都の天気は晴れです", "हिन्दी भाषा", "ภาษาไทยง่าย", "ПРИВЕТ",
           "서울에서 만나요"});
    EXPECT_THAT(paths("creme brulee"), ElementsAre("/0"));
    EXPECT_THAT(hits("天気").at(0).snippet, ElementsAre("東京都の", "天気", "は晴れです"));
    EXPECT_THAT(paths("気天"), IsEmpty());
    EXPECT_THAT(paths("हिन्दी"), ElementsAre("/2"));
    EXPECT_THAT(paths("ไทย"), ElementsAre("/3"));
    EXPECT_THAT(paths("привет"), ElementsAre("/4"));
    EXPECT_THAT(paths("서울"), ElementsAre("/5"));
}

TEST_F(Searching, TheSnippetIsWhereTheWordsMeet) {
    std::string filler;
    for (int i = 0; i < 300; ++i) {
        filler += "und über ";
    }
    store({"tea " + filler + "tea with milk " + filler});
    const Strings snippet = hits("milk tea").at(0).snippet;
    ASSERT_THAT(snippet, SizeIs(5));
    EXPECT_THAT(snippet, ElementsAre(testing::StartsWith("…"), "tea", " with ", "milk",
                                     testing::EndsWith("…")));
    EXPECT_LT(snippet[0].size() + snippet[4].size(), 250U);
}

TEST_F(Searching, APhraseIsOneMatchAndSoArePhrasesThatOverlap) {
    store({"<title>Tea</title><p>Tea, hot tea with cold milk, and Crème"});
    EXPECT_THAT(hits(R"("hot tea" "with cold" "cold milk" creme)").at(0).snippet,
                ElementsAre("Tea, ", "hot tea", " ", "with cold milk", ", and ", "Crème", ""));
    EXPECT_THAT(hits(R"(tea "hot tea with" mil*)").at(0).snippet,
                ElementsAre("", "Tea", ", ", "hot tea with", " cold ", "milk", ", and Crème"));
}

TEST_F(Searching, APageThatIsFullOfTheWordHasASnippet) {
    std::string text;
    for (int i = 0; i < 500'000; ++i) {
        text += "tea ";
    }
    store({text});
    const Strings snippet = hits("tea").at(0).snippet;
    ASSERT_THAT(snippet, SizeIs(testing::AllOf(testing::Gt(50), testing::Lt(100))));
    EXPECT_THAT(Strings(snippet.begin(), snippet.begin() + 4), ElementsAre("", "tea", " ", "tea"));
    EXPECT_EQ(snippet.back(), "…");
}

TEST_F(Searching, FollowsChangesWithoutReadingOldPagesAgain) {
    store({"apple", "banana", "cherry"});
    EXPECT_THAT(paths("apple OR banana OR cherry"), SizeIs(3));
    site.route("/0", {"apricot"});
    site.route("/1", {.body = "banana", .status = 404});
    crawl({"--refresh"});
    output_of("rm work.amble/warc/*-00001.warc.gz");
    EXPECT_THAT(paths("apple OR banana"), IsEmpty());
    EXPECT_THAT(paths("apricot OR cherry"), UnorderedElementsAre("/0", "/2"));
}

TEST_F(Searching, WorksWhileTheJobRunsAndBesideOtherSearches) {
    site.route("/", page({"/quick", "/slow"}));
    site.route("/quick", {"quince"});
    site.route("/slow", {.hold = 15s});
    const auto running = start();
    wait_until([&] { return amble.run({"search", "quince"}).out.contains("/quick"); });
    search::delete_index(amble.workspace());
    EXPECT_EQ(output_of("for i in 1 2 3 4; do \"$AMBLE\" search quince & done | wc -l"), "4\n");
}

TEST_F(Searching, ADamagedIndexIsMadeAgainAndALostArchiveIsNamed) {
    store({"damson"});
    hits("damson");
    amble.write("work.amble/search/index.fts", std::string(5000, 'x'));
    EXPECT_THAT(paths("damson"), ElementsAre("/0"));
    output_of("rm -r work.amble/search work.amble/warc");
    EXPECT_THAT(amble.expect(0, {"search", "damson"}).err, HasSubstr("2 pages could not be"));
}

TEST_F(Searching, APurgeLeavesNoWordInTheIndex) {
    store({"elderberry"});
    EXPECT_THAT(paths("elderberry"), SizeIs(1));
    amble.expect(0, {"exclude", site.address(), "--purge"});
    EXPECT_EQ(amble.shell("grep -r elderberry work.amble").status, 1);
    EXPECT_THAT(paths("elderberry"), IsEmpty());
}

TEST_F(Searching, ShortOfTimeItSearchesWhatItHas) {
    store({"fig one", "fig two"});
    const search::Request hasty{.query = "fig", .most_indexing = 0s};
    for (const std::uint64_t matches : {0U, 1U, 2U}) {
        const auto outcome = search::find(amble.workspace(), hasty, [](const auto& /*hit*/) {});
        EXPECT_EQ(outcome.matches, matches);
        EXPECT_EQ(outcome.is_current, matches == 2);
    }
}

TEST_F(Searching, AWatchGivesTheLatestVersion) {
    for (const int day : {1, 2}) {
        list_in_sitemap({"/a"}, day);
        site.route("/a", {day == 1 ? "grape" : "guava"});
        amble.expect(0, {"watch", site.url(), "--delay", "0"});
        EXPECT_THAT(paths("grape"), SizeIs(day == 1 ? 1 : 0));
    }
    EXPECT_THAT(paths("guava"), ElementsAre("/a"));
}

TEST_F(Searching, AnAuditGivesTheRenderedText) {
    site.route("/", {"<body><script>document.body.append('ki' + 'wi')</script>"});
    amble.expect(0, {"audit", site.url()});
    EXPECT_THAT(paths("kiwi"), ElementsAre("/"));
}

}  // namespace
}  // namespace amble::test
