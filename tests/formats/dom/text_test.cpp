#include "formats/dom/text.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/dom/page.hpp"
#include "support/files.hpp"

namespace amble::dom {
namespace {

using testing::HasSubstr;
using testing::Not;

/// With a tree and without.
void expect_texts(const std::vector<std::pair<std::string_view, std::string_view>>& cases) {
    for (const auto& [html, wanted] : cases) {
        EXPECT_EQ(visible_text(page(html)), wanted) << html;
        EXPECT_EQ(text_without_tree(html), wanted) << html;
    }
}

TEST(VisibleText, HasALineForEachBlock) {
    expect_texts({{"", ""},
                  {"<h1>A</h1>b<p>c<br><br>d<ul><li>e<li>f</ul>g</p>h", "A\nb\nc\nd\ne\nf\ng\nh"},
                  {"<select><option>a<option>b</select>", "a\nb"},
                  {"<pre>a   b\r\n\n <b>c\nd</b></pre>e\nf", "a b\nc\nd\ne f"}});
}

TEST(VisibleText, CollapsesWhiteSpace) {
    expect_texts({{"<p>\n a \t&nbsp; b&#x202f;c&#x3000;</p><p>&nbsp;</p>", "a b c"},
                  {"co&shy;op&#x200b;er<wbr>ate", "cooperate"}});
}

TEST(VisibleText, InlineMarkupNeitherSplitsNorJoinsWords) {
    expect_texts({{"un<b>believ</b><x-y>ab</x-y><!-- c -->le", "unbelievable"},
                  {"<b>one</b> <i>two </i><a>three</a>", "one two three"},
                  {"<button>Yes</button><button>No</button>", "Yes No"}});
}

TEST(VisibleText, KeepsARowOnOneLine) {
    expect_texts({{"<table><tr><th>a<th>b<tr><td>1<td><td>2</table>c", "a b\n1 2\nc"},
                  {"<table><tr><td><p>a</p><td><div>b</div><tr><td><td><p>c</table>", "a b\nc"},
                  {"<table><tr><td><p>a<p>b<td>c</table>", "a\nb c"},
                  {"<table><tr><td>a<td><table><tr><td>b</table><td>c</table>", "a\nb\nc"}});
}

TEST(VisibleText, LeavesOutWhatIsNotShown) {
    expect_texts({
        {"<title>t</title><style>s</style><script>'<p>'</script>a<template><p>b</template>", "a"},
        {"a<input type=hidden value=b><iframe>c</iframe><video>d</video>", "a"},
        {"a<div hidden><div>b</div>c</div>d", "ad"},
        {"<p hidden>a<p>b<ul><li hidden>c<li>d</ul>", "b\nd"},
        {"<p style='color:red; DISPLAY : None !important; display:block'>a</p>b", "b"},
        {"<p style='visibility:hidden'>a</p><img style='display:none'>b", "b"},
        {"<svg><title>a</title><style>b</style><text>c</text></svg>", "c"},
        {"<dialog>a</dialog><dialog open>b</dialog>", "b"},
    });
}

TEST(VisibleText, KeepsWhatOnlySeemsHidden) {
    expect_texts({{"<p style='display:none;display:block'>a", "a"},
                  {"<p style='--display:none; backface-visibility:hidden'>a", "a"},
                  {"<p hidden=until-found>a<details><summary>b</summary>c</details>", "a\nb\nc"},
                  {"<body style='display:none'><noscript>a</noscript>", "a"}});
}

TEST(VisibleText, OfOneElement) {
    const Document document = page("a<h1> b <span hidden>c</span><i>d</i></h1>e");
    EXPECT_EQ(visible_text(document.elements("h1").at(0)), "b d");
}

TEST(TextFilter, AnIgnoredBlockMayComeAndGo) {
    const TextFilter filter{.ignore = {css_selector(".ad"), css_selector("#clock")}};
    EXPECT_EQ(visible_text(page("a <div class=ad>b</div>c<p id=clock>9:00"), filter), "a c");
    EXPECT_EQ(visible_text(page("a c"), filter), "a c");
}

TEST(TextFilter, OnlyGivesEachMatchOnceInDocumentOrder) {
    const Document document =
        page("x<b>1</b>x<i>2<b>3</b><s>x</s></i><b hidden>x</b><pre>x<b>4\n5</b></pre>");
    const TextFilter filter{.ignore = {css_selector("s")},
                            .only = {css_selector("i"), css_selector("b")}};
    EXPECT_EQ(visible_text(document, filter), "1\n23\n4\n5");
}

TEST(TextFilter, TellsNoMatchFromAnEmptyMatch) {
    const TextFilter filter{.ignore = {css_selector("aside")}, .only = {css_selector("b")}};
    EXPECT_FALSE(only_matches_nothing(page("a<b></b>"), filter));
    EXPECT_TRUE(only_matches_nothing(page("a"), filter));
    EXPECT_TRUE(only_matches_nothing(page("<aside><b>a</b></aside>"), filter));
    EXPECT_FALSE(only_matches_nothing(page("a"), {}));
    EXPECT_EQ(visible_text(page("a"), filter), "");
}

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
    EXPECT_THAT(text, testing::StartsWith("The flood was"));
    EXPECT_THAT(text, HasSubstr("Afterwards\nDepth 2 m\nUpdated at noon.\nThe repair was"));
    EXPECT_THAT(text, Not(HasSubstr("NOISE")));
}

TEST(MainText, ComposesWithTheOtherFilters) {
    const Document document = page(news_page());
    EXPECT_THAT(visible_text(document, {.ignore = {css_selector("#update")}, .main = true}),
                HasSubstr("Depth 2 m\nThe repair was"));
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

TEST(MainText, OfAShortPageIsItsMainElementOrAllOfIt) {
    EXPECT_EQ(main_text(page("<nav>Home</nav><h1>Tea</h1><p>Sold out.")), "Home\nTea\nSold out.");
    EXPECT_EQ(main_text(page("<nav>Home</nav><main><h1>Tea</h1><p>Sold out.")), "Tea\nSold out.");
    EXPECT_EQ(main_text(page("")), "");
}

std::map<std::string, int> count_words(std::string_view text) {
    std::map<std::string, int> counts;
    const std::string lower = lowercase(text);
    for (const std::string_view word : split(lower, " \n!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~")) {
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

TEST(Corpus, MainTextAgreesWithReadabilityAndBothReadersWithEachOther) {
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
        const std::string reference =
            text_without_tree(or_throw(read_file(entry.path() / "expected.html")));
        const double f1 = f1_of_words(main_text(document), reference);
        EXPECT_GT(f1, 0.75) << entry;
        EXPECT_TRUE(visible_text(document) == text_without_tree(source)) << entry;
        sum += f1;
        ++pages;
    }
    ASSERT_GT(pages, 0);
    EXPECT_GT(sum / pages, 0.97);
}

}  // namespace
}  // namespace amble::dom
