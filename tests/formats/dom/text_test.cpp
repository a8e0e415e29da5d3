#include "formats/dom/text.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "formats/dom/page.hpp"
#include "formats/dom/streamed.hpp"

namespace amble::dom {
namespace {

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
                  {"<select><option>a<option>b</select>", "a\nb"}});
}

TEST(VisibleText, KeepsTheSpacingOfPreformattedText) {
    expect_texts({{"<pre>a   b\r\n\n <b>c\nd</b></pre>e\nf", "a   b\n\n c\nd\ne f"},
                  {"a<pre>\n\n\tb  \n&nbsp; c<br><br>d\n\n</pre> e", "a\n\tb\n  c\n\nd\ne"},
                  {"<pre><div>if a:</div><div>  b</div></pre>", "if a:\n  b"}});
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

TEST(VisibleText, KeepsARowOnOneLineAndItsCellsApart) {
    expect_texts({{"<table><tr><th>a<th>b<tr><td>1<td><td>2</table>c", "a\tb\n1\t\t2\nc"},
                  {"<table><tr><td><p>a</p><td><div>b</div><tr><td><td><p>c</table>", "a\tb\n\tc"},
                  {"<table><tr><td> a <td> <tr><td><td></table>b", "a\t\nb"},
                  {"<table><tr><td><p>a<p>b<td>c</table>", "a\nb\tc"},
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

TEST(VisibleText, OpensAccordionsAndTabs) {
    expect_texts({
        {"<button aria-expanded=false aria-controls=p>Q</button><p>x<div id=p hidden>A</div>",
         "Q\nx\nA"},
        {"<h3><button aria-expanded=false><b>Q</b></button></h3><div hidden>A</div>", "Q\nA"},
        {"<div role=tabpanel>a</div><div role=tabpanel style=display:none>b</div>", "a\nb"},
        {"<div class='faq-answer' hidden>a</div><div class=table-error hidden>b</div>", "a"},
        {"<button aria-expanded=false aria-haspopup=true aria-controls=p>a</button><p id=p "
         "hidden>b",
         "a"},
        {"<button aria-expanded=false aria-controls=p>a</button><p id=p role=dialog hidden>b", "a"},
    });
}

TEST(VisibleText, ShowsAShadowRootWithItsSlotsFilled) {
    const auto card = [](std::string_view shadow, std::string_view light) {
        return fmt::format("<x-card><template shadowrootmode=open>{}</template>{}</x-card>", shadow,
                           light);
    };
    const auto text = [](const std::string& html) { return visible_text(page(html)); };
    EXPECT_EQ(text(card("<h2><slot name=t>Untitled</slot></h2>Price <slot>none</slot>!",
                        "4<b slot=t>Rye</b>0")),
              "Rye\nPrice 40!");
    EXPECT_EQ(text(card("<slot name=t>Untitled</slot>", "<p>no slot<p slot=u>nor this")),
              "Untitled");
    EXPECT_EQ(text(card("<p hidden><slot></slot></p>a", "b")), "a");
    EXPECT_EQ(text(card("1" + card("3<slot></slot>5", "<slot></slot>") + "6", "4")), "13456");
    EXPECT_EQ(visible_text(page(card("a<slot></slot>", "<i>b</i>c")),
                           {.only = {css_selector("x-card > i")}}),
              "b");
}

TEST(StreamedChunks, ReplaceTheirPlaceholders) {
    const auto text = [](std::string html) {
        return visible_text(page(with_chunks_in_place(std::move(html))));
    };
    const std::string waiting =
        R"(a<!--$?--><template id="B:0"></template><p>Loading<!--$-->.<!--/$--></p><!--/$-->z)";
    EXPECT_EQ(text(waiting), "a\nLoading.\nz");
    EXPECT_EQ(text(waiting + R"(<div hidden id="S:0"><div>b</div></div>)"), "a\nb\nz");
    EXPECT_EQ(
        text(
            waiting +
            R"(<div hidden id="S:1"><table><tr><td>b</tr><template id="P:2"></template></table></div>)"
            R"(<table hidden><tbody id="S:2"><tr><td>c</td></tr></tbody></table>)"
            R"(<script>$RS("S:2","P:2");$RC("B:0","S:1")</script>)"),
        "a\nb\nc\nz");
    // A chunk that names itself, or has no placeholder, is read where it stands.
    EXPECT_EQ(text(R"(a<div hidden id="S:0">b<template id="P:0"></template></div>)"), "a\nb");
    EXPECT_EQ(text(waiting + R"(<div hidden id="S:0">cut off)"), "a\nLoading.\nz\ncut off");
}

}  // namespace
}  // namespace amble::dom
