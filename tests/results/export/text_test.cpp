#include "results/export/language.hpp"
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

}  // namespace
}  // namespace amble::test
