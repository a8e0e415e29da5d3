#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <map>

#include "base/handle.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/dom/page.hpp"
#include "formats/dom/text.hpp"
#include "formats/html/charset.hpp"
#include "support/files.hpp"

namespace amble::dom {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string prose(std::string_view subject, std::size_t paragraphs) {
    return repeated(
        fmt::format("<p>The {} was, by all accounts, a surprise to the town, and people "
                    "spoke of little else for the rest of that long winter.</p>",
                    subject),
        paragraphs);
}

std::string news_page() {
    return fmt::format(
        "<title>The flood | Gazette</title><nav><a href=/>NOISE</a></nav><div class=wrap>"
        "<div class=story><h1>The flood</h1><p class=byline>By NOISE</p>{}<h2>Afterwards</h2>"
        "<div class=share-bar>NOISE</div><div><a href=/a>NOISE</a> <a href=/b>NOISE</a></div>"
        "<table><tr><th>Depth<td><a href=/m>2 m</a></table><aside>NOISE</aside>"
        "<p id=update>Updated at noon.</p>{}</div>"
        "<div id=comments>{}</div></div><footer>NOISE</footer>",
        prose("flood", 3), prose("repair", 3), prose("NOISE", 12));
}

TEST(MainText, IsTheArticleWithoutWhatSurroundsIt) {
    const std::string text = main_text(page(news_page()));
    EXPECT_THAT(text, testing::StartsWith("The flood\nThe flood was"));
    EXPECT_THAT(text, HasSubstr("Afterwards\nDepth\t2 m\nUpdated at noon.\nThe repair was"));
    EXPECT_THAT(text, Not(HasSubstr("NOISE")));
}

TEST(MainText, ComposesWithTheOtherFilters) {
    const Document document = page(news_page());
    EXPECT_THAT(visible_text(document, {.ignore = {css_selector("#update")}, .main = true}),
                HasSubstr("Depth\t2 m\nThe repair was"));
    EXPECT_EQ(visible_text(document, {.only = {css_selector("#update")}, .main = true}),
              "Updated at noon.");
}

TEST(MainText, JoinsAnArticleThatIsCutIntoParts) {
    const std::string part = "<div><div>" + prose("flood", 3) + "</div><img></div>";
    const std::string html = "<div><a href=/>NOISE</a></div><div>" + repeated(part, 5) + "</div>";
    EXPECT_EQ(main_text(page(html)), visible_text(page(prose("flood", 15))));
}

TEST(MainText, FindsParagraphsMadeOfLineBreaks) {
    const std::string lines =
        repeated("洪水は、町の人々を驚かせ、冬の間ずっと話題になった。<br><br>", 12);
    const std::string html = "<p><a href=/>NOISE</a></p><center>" + lines + "</center>";
    EXPECT_EQ(main_text(page(html)), visible_text(page(lines)));
}

TEST(MainText, DistrustsNamesThatWouldLeaveNothing) {
    const std::string html = "<a href=/>NOISE</a><div class=has-sidebar>" + prose("flood", 6);
    EXPECT_EQ(main_text(page(html)), visible_text(page(prose("flood", 6))));
}

TEST(MainText, OfAShortPageIsAllButItsTemplate) {
    EXPECT_EQ(main_text(page("<nav>Home</nav><h1>Tea</h1><p>Sold out.")), "Tea\nSold out.");
    EXPECT_EQ(main_text(page("<nav>Home</nav>")), "Home");
    EXPECT_EQ(main_text(page("<nav>Home</nav><main><h1>Tea</h1><p>Sold out.")), "Tea\nSold out.");
    EXPECT_EQ(main_text(page("")), "");
}

/// The main text of `content` in a site's template, which has more prose than most pages do.
std::string main_text_in_template(const std::string& content) {
    return main_text(
        page(fmt::format("<title>Terms | Shop</title><a class=skip-link href=#c>NOISE</a><div "
                         "class=cookie-banner>{0}</div>"
                         "<header><a href=/>NOISE</a></header>{1}<div id=footer>{0}</div>",
                         prose("NOISE", 2), content)));
}

TEST(MainText, OfAContractHasEveryClause) {
    std::string clauses;
    for (const std::string_view subject :
         {"cookies", "comments", "advertising", "sharing", "date"}) {
        clauses += fmt::format(
            "<section id={0}><h2><button>On {0}</button></h2><div aria-hidden=true>{1}"
            "<p>See: <a href=/x>https://shop.test/policies/all-about-{0}</a></div></section>",
            subject, prose(subject, subject == "sharing" ? 30 : 1));
    }
    const std::string contract = "<div><h1>Terms</h1>" + clauses + "</div>";
    EXPECT_EQ(main_text_in_template(contract), visible_text(page(contract)));
}

TEST(MainText, OfAContractHasItsDatesAndPreamble) {
    const auto opening = [](std::string_view name, std::string_view noise) {
        return fmt::format(
            "<main>{1}<div><p class=meta>Effective: <time class=date>1 May 2024</time></div>"
            "<div><p>Introduction</p>{2}<h1>{0}</h1><p>Revised 2024-06-01<h3>In short</h3>{2}</div>"
            "<div>{3}</div></main>",
            name, noise, prose("summary", 1), prose("clause", 60));
    };
    EXPECT_EQ(main_text_in_template(opening("Terms", "<nav><p>NOISE of 2024</nav><p>NOISE</p>")),
              visible_text(page(opening("Terms", ""))));
    EXPECT_THAT(main_text(page(opening("The flood", ""))), testing::StartsWith("The flood\n"));
}

TEST(MainText, HasBlocksThatASiteBuilderWraps) {
    const std::string policy =
        "<div><h1>Terms</h1>" + repeated("<div class=cell>" + prose("rule", 1) + "</div>", 4) +
        "<div id=managing-cookies><h2>Managing cookies</h2></div><div class=cell>" +
        prose("choice", 1) +
        "</div><div class=cell><ul><li><a href=/a>Firefox</a><li><a "
        "href=/b>Edge</a></ul></div></div>";
    EXPECT_EQ(main_text_in_template(policy), visible_text(page(policy)));
}

TEST(MainText, OfAManualHasTheSidebarsAmongItsParagraphs) {
    const std::string text =
        "<section><h1>Terms</h1>" + prose("module", 6) +
        "<aside class=sidebar><p class=sidebar-title>Example<pre>run()</pre></aside>" +
        prose("call", 2) + "<div class=sidebar>" + prose("tutorial", 1) +
        "<ul><li><a href=/t>Tutorial</a></ul></div>";
    EXPECT_EQ(main_text_in_template(text + "<aside class=sidebar><h3>NOISE</h3>" +
                                    prose("NOISE", 1) + "</aside></section>"),
              visible_text(page(text)));
}

TEST(MainText, HasTheLooseTextRoundALongList) {
    const std::string loose = "<span>" + repeated("You agree to all of this. ", 6) + "</span>";
    const std::string policy = "<div><h1>Terms</h1>" + loose + "<div><ul><li>" + prose("rule", 40) +
                               "</ul></div>" + loose + "</div>";
    EXPECT_EQ(main_text_in_template(policy), visible_text(page(policy)));
}

TEST(MainText, OfAManualHasItsShortestSections) {
    const std::string manual =
        "<div><h1>Terms</h1><div class=sect id=a><h2>Upgrading</h2><p>Nothing needs doing for this "
        "release.</div>"
        "<div class=sect id=COMMENTS><h2>Comments</h2>" +
        prose("change", 40) + "</div></div>";
    EXPECT_EQ(main_text_in_template(manual), visible_text(page(manual)));
}

TEST(MainText, OfAManualHasASectionOfAFewWords) {
    const std::string manual = "<div><h1>Terms</h1><div class=sect id=a><h2>Use</h2>" +
                               prose("call", 40) +
                               "</div><div class=sect id=b><h2>Author</h2><p>Ann</div></div>";
    EXPECT_EQ(main_text_in_template(manual), visible_text(page(manual)));
}

TEST(MainText, OfAnIndexIsItsLinks) {
    const std::string links = repeated("<li><a href=/a>Some chapter or other</a>", 20);
    for (const std::string& index : {"<h1>Terms</h1><ul>" + links + "</ul>",
                                     "<main><h1>Terms</h1><div><ul>" + links + "</ul></div></main>",
                                     "<div><h1>Terms</h1>" + prose("book", 3) +
                                         "<div class=toc><ul>" + links + "</ul></div></div>"}) {
        EXPECT_EQ(main_text_in_template(index), visible_text(page(index)));
    }
}

TEST(MainText, IsNeverJustTheFooter) {
    EXPECT_EQ(
        main_text(page("<div><a href=/a>Index</a></div><div class=footer>" + prose("NOISE", 9))),
        "Index");
}

TEST(MainText, OfAProductHasItsPrice) {
    const std::string product =
        "<div><div><h1>Terms</h1><div>4 euros</div></div><div>" + prose("loaf", 3) + "</div></div>";
    EXPECT_EQ(main_text_in_template(product), visible_text(page(product)));
}

TEST(MainText, OfAForumIsItsComments) {
    const std::string thread = "<main><h1>Terms</h1>" +
                               repeated("<div class=comment>" + prose("reply", 8) + "</div>", 3) +
                               "</main>";
    EXPECT_EQ(main_text_in_template(thread), visible_text(page(thread)));
}

TEST(MainText, LeavesOutMarksFormsAndLabels) {
    const std::string html = fmt::format(
        "<article><h1>Terms<a href=#t>¶</a></h1>{0}<h2>Two<span class=editsection>[<a "
        "href=/e>edit</a>]</span></h2>"
        "<p>- Advertisement -<figure><img src=a><figcaption>NOISE</figcaption></figure>"
        "<p>Read also: <a href=/o>NOISE, and another story with a long headline</a>{0}"
        "<h2>NOISE</h2><form><p>NOISE<textarea></textarea></form></article>",
        prose("flood", 4));
    EXPECT_EQ(
        main_text_in_template(html),
        visible_text(page(fmt::format("<h1>Terms</h1>{0}<h2>Two</h2>{0}", prose("flood", 4)))));
}

TEST(MainText, TakesCodeAsItIs) {
    const std::string html =
        "<div><h1>Terms</h1>" + prose("flood", 3) +
        "<pre><span class=comment># why</span>\n  <a href=/f>f</a>()</pre></div>";
    EXPECT_THAT(main_text_in_template(html), testing::EndsWith("\n# why\n  f()"));
}

TEST(TextBlocks, MarkEveryLineAsContentOrTemplate) {
    EXPECT_THAT(
        text_blocks(
            page("<nav>Home</nav><main><h1>Tea <a href=#t>#</a></h1><pre>a\n\nb</pre></main>"
                 "<footer>Legal<p id=clock>9:00</footer>"),
            {.ignore = {css_selector("#clock")}}),
        testing::ElementsAre(TextBlock{"Home", false}, TextBlock{"Tea #", true},
                             TextBlock{"a", true}, TextBlock{"", true}, TextBlock{"b", true},
                             TextBlock{"Legal", false}));
}

std::map<std::string, int> count_words(std::string_view text) {
    std::map<std::string, int> counts;
    const std::string lower = lowercase(text);
    for (const std::string_view word : split(lower, " \t\n!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~")) {
        ++counts[std::string(word)];
    }
    return counts;
}

double f1_of_words(std::string_view found, std::string_view reference) {
    std::map<std::string, int> wanted = count_words(reference);
    int total = 0;
    for (const auto& [word, count] : wanted) {
        total += count;
    }
    int common = 0;
    for (const auto& [word, count] : count_words(found)) {
        total += count;
        common += std::min(count, wanted[word]);
    }
    return 2.0 * common / total;
}

TEST(Corpus, MainTextAgreesWithReadability) {
    const std::optional<Path> folder = test::corpus("html/pages");
    if (!folder) {
        GTEST_SKIP() << "AMBLE_CORPUS is not set";
    }
    double sum = 0;
    int pages = 0;
    for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
        if (!entry.is_directory()) {
            continue;
        }
        const std::string source =
            decode_text_file(or_throw(read_file(entry.path() / "source.html")));
        const Document document = page(source);
        // Readability gives the headline apart from the text.
        const auto about =
            nlohmann::json::parse(or_throw(read_file(entry.path() / "expected-metadata.json")));
        const std::string reference =
            about["title"].get<std::string>() + "\n" +
            text_without_tree(or_throw(read_file(entry.path() / "expected.html")));
        const double f1 = f1_of_words(main_text(document), reference);
        // Most of this one's reference is the column of links beside the story.
        if (entry.path().filename() == "hukumusume") {
            EXPECT_THAT(main_text(document), testing::AllOf(HasSubstr("肉をくわえたイヌが"),
                                                            testing::EndsWith("おしまい")));
        } else {
            EXPECT_GT(f1, 0.75) << entry;
        }
        sum += f1;
        ++pages;
    }
    ASSERT_GT(pages, 0);
    EXPECT_GT(sum / pages, 0.97);
}

std::map<std::string, std::string> files_in(const Path& packed) {
    std::map<std::string, std::string> files;
    const Handle<archive, archive_read_free> reader(archive_read_new());
    archive_read_support_filter_xz(reader.get());
    archive_read_support_format_tar(reader.get());
    archive_read_open_filename(reader.get(), packed.c_str(), 1 << 16);
    for (archive_entry* entry = nullptr;
         archive_read_next_header(reader.get(), &entry) == ARCHIVE_OK;) {
        std::string& bytes = files[Path(archive_entry_pathname(entry)).filename()];
        bytes.resize(static_cast<std::size_t>(archive_entry_size(entry)));
        archive_read_data(reader.get(), bytes.data(), bytes.size());
    }
    return files;
}

TEST(Corpus, MainTextHasThePassagesThatItShouldAndFewOthers) {
    const std::optional<Path> packed = test::corpus("main-text/pages.tar.xz");
    if (!packed) {
        GTEST_SKIP() << "AMBLE_CORPUS is not set";
    }
    const auto files = files_in(*packed);
    double hits = 0;
    double mistakes = 0;
    for (const auto& entry : nlohmann::json::parse(files.at("index.json"))) {
        const std::string text = collapse_spaces(
            main_text(page(html::decode_document(files.at(entry["file"]), "").text)));
        const auto has = [&](const std::string& passage) {
            return text.contains(collapse_spaces(passage));
        };
        for (const auto& passage : entry["with"]) {
            ++(has(passage) ? hits : mistakes);
        }
        for (const auto& passage : entry["without"]) {
            mistakes += has(passage) ? 1 : 0;
        }
    }
    EXPECT_GE(2 * hits / (2 * hits + mistakes), 0.925);
}

}  // namespace
}  // namespace amble::dom
