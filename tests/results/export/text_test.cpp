#include "results/export/language.hpp"
#include "results/export/ordered_work.hpp"
#include "results/export/pdf.hpp"
#include "results/results.hpp"

namespace amble::test {
namespace {

using Text = Results;

constexpr std::string_view german =
    "Die Stadtbücherei bleibt wegen Umbauarbeiten bis zum Ende des Monats geschlossen. "
    "Ausgeliehene "
    "Bücher können in dieser Zeit im Rathaus zurückgegeben werden.";

TEST(Language, TheTextOutweighsWhatIsDeclared) {
    EXPECT_EQ(language_of(german, "en-US"), "de");
    EXPECT_EQ(language_of("図書館は改装工事のため、今月末まで休館いたします。", ""), "ja");
    EXPECT_EQ(language_of("הספרייה העירונית תהיה סגורה עד סוף החודש בגלל עבודות שיפוץ", ""), "he");
    EXPECT_EQ(language_of("\x01\xef\xbf\xbf\xff" + std::string(german), ""), "de");
}

TEST(Language, WithTooLittleTextTheDeclarationDecides) {
    EXPECT_EQ(language_of("404", "pt_BR"), "pt");
    EXPECT_EQ(language_of("", "{{ lang }}"), "");
    EXPECT_EQ(language_of("12 + 3", ""), "");
}

TEST_F(Text, ARowForEachServedPageWithItsLanguageAndWishes) {
    site.route("/", page({"/de", "/lost", "/moved", "/file"}));
    site.route("/de", {fmt::format("<html lang=en><meta name=robots content=noai><nav>Menu</nav>"
                                   "<main>{}</main>",
                                   german)});
    site.route("/lost", {.body = "Not here", .status = 404});
    site.route("/moved", redirect("/de"));
    site.route("/file", {.body = "%PDF", .type = "application/pdf"});
    crawl();
    const Rows rows = amble.rows("text");
    EXPECT_THAT(column(rows, "url"), ElementsAre(site.url("/"), site.url("/de")));
    EXPECT_EQ(rows[1]["text"], "Menu\n" + std::string(german));
    EXPECT_EQ(rows[1]["language"], "de");
    EXPECT_EQ(rows[1]["declared_language"], "en");
    EXPECT_THAT(rows[1]["wishes"], ElementsAre("noai"));
    EXPECT_EQ(amble.rows("text", {"--main"})[1]["text"], german);
    EXPECT_EQ(amble.rows("pages", {"--with-text"})[1]["language"], "de");
}

TEST_F(Text, DocumentsAreRowsAndOneWithoutTextSaysWhy) {
    site.route(
        "/",
        {"Files<embed src=/minutes><embed src=/torn><embed src=/fees><script src=/a.js></script>"});
    site.route("/minutes", {.body = pdf_saying("Medlar"), .type = "application/octet-stream"});
    site.route("/torn", {.body = "%PDF-1.4\n", .type = "application/pdf"});
    site.route("/fees", {.body = "a,b\n1,2\n", .type = "text/csv"});
    site.route("/a.js", {.body = "run()", .type = "text/plain"});
    crawl({"--assets"});
    const Rows rows = amble.rows("text");
    EXPECT_THAT(column(rows, "text"), ElementsAre("Files", "Medlar", "", "a,b\n1,2"));
    EXPECT_THAT(column(rows, "content_type"),
                ElementsAre("text/html", "application/pdf", "application/pdf", "text/csv"));
    EXPECT_EQ(rows.at(1)["error"], nullptr);
    EXPECT_THAT(rows.at(2)["error"].get<std::string>(), HasSubstr("damaged"));
}

TEST_F(Text, UniqueKeepsTheCanonicalOfEachMainText) {
    const std::string article =
        "<meta name=author content=Ann><main><h1>Rye</h1><a href=/>Bread</a></main>";
    site.route("/", page({"/a", "/rye-bread", "/b?x", "/b"}));
    site.route("/a", {"<link rel=canonical href=/rye-bread><nav>Print</nav>" + article});
    site.route("/rye-bread", {article});
    site.route("/b?x", {"Barley<footer>1</footer>"});
    site.route("/b", {"Barley<footer>2</footer>"});
    crawl();
    const Rows all = amble.rows("text", {"--markdown"});
    ASSERT_THAT(all, SizeIs(5));
    EXPECT_EQ(all[1]["canonical"], site.url("/rye-bread"));
    EXPECT_EQ(all[1]["digest"], all[2]["digest"]);
    EXPECT_EQ(all[2]["author"], "Ann");
    EXPECT_EQ(all[2]["markdown"], "# Rye\n\n[Bread](" + site.url("/") + ")");
    EXPECT_THAT(amble.rows("text", {"--markdown", "--unique"}),
                ElementsAre(all[0], all[2], all[4]));
    EXPECT_FALSE(amble.rows("text").at(0).contains("markdown"));
    amble.expect(2, {"export", "pages", "--unique"});
}

TEST_F(Text, AllGivesEachStoredVersionOnce) {
    site.route("/", {"Home<a href=/a></a><a href=/b></a><a href=/c></a>"});
    site.route("/a", {"<title>Then</title>Cheap"});
    site.route("/b", {"Mill"});
    site.route("/c", {"Mill"});
    crawl();
    site.route("/a", {"<title>Now</title>Costly"});
    site.route("/b", {.status = 410});
    site.route("/c", {"Ruin"});
    crawl({"--refresh"});
    crawl({"--refresh"});
    Strings versions;
    for (const Json& row : amble.rows("text", {"--all"})) {
        versions.push_back(row["url"].get<std::string>().substr(site.url().size()) + " " +
                           row["text"].get<std::string>());
    }
    EXPECT_THAT(versions,
                ElementsAre("/ Home", "/a Cheap", "/b Mill", "/c Mill", "/a Costly", "/c Ruin"));
    EXPECT_EQ(amble.rows("text", {"--all"}).at(1)["title"], "Then");
    EXPECT_THAT(column(amble.rows("text"), "text"), ElementsAre("Home", "Costly", "Ruin"));
}

TEST_F(Text, AllGivesTheVersionsOfAWatch) {
    for (const int day : {1, 2, 3}) {
        list_in_sitemap({"/a"}, day);
        site.route("/a", {day < 3 ? "Cheap" : "Costly"});
        amble.expect(0, {"watch", site.url("/"), "--delay", "0"});
    }
    EXPECT_THAT(column(amble.rows("text", {"--all"}), "text"), ElementsAre("Cheap", "Costly"));
}

TEST(OrderedWork, DeliversInOrderAndHoldsLittle) {
    std::vector<int> delivered;
    std::promise<void> second_is_done;
    OrderedWork work(2);
    for (int i = 0; i < 100; ++i) {
        work.add(
            [&, i]() -> OrderedWork::Delivery {
                if (i < 2) {
                    i == 0 ? second_is_done.get_future().wait() : second_is_done.set_value();
                }
                return [&, i] { delivered.push_back(i); };
            },
            Bytes{1});
        EXPECT_LE(i - std::ssize(delivered), 16);
    }
    work.add([]() -> OrderedWork::Delivery { throw std::range_error("late"); }, megabytes(100));
    EXPECT_THAT(delivered, SizeIs(100));
    EXPECT_TRUE(std::ranges::is_sorted(delivered));
    EXPECT_THROW(work.finish(), std::range_error);
}

}  // namespace
}  // namespace amble::test
