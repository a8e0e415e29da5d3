#include "formats/dom/document.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "base/text.hpp"
#include "formats/dom/limits.hpp"
#include "formats/dom/page.hpp"
#include "formats/dom/text.hpp"

namespace amble::dom {
namespace {

using testing::HasSubstr;

std::string outline(Node root) {
    std::string text;
    const auto enter = [&](Node node) {
        text += node.is_text() ? std::string(node.data()) : fmt::format("{}(", node.tag());
        return node.is_element();
    };
    walk(root, enter, [&](Node) { text += ')'; });
    return text;
}

std::string refusal_of(std::string_view html) {
    const Result<Document> document = Document::parse(html);
    return document ? "parsed" : document.error().cause;
}

std::string numbered(std::string_view pattern, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) {
        all += fmt::format(fmt::runtime(pattern), i);
    }
    return all;
}

TEST(Document, BuildsTheTreeThatABrowserWould) {
    EXPECT_EQ(outline(page("").root()), "html(head()body())");
    EXPECT_EQ(outline(page("<p>a<b>b<p>c</b>d").body()), "body(p(ab(b))p(b(c)d))");
    EXPECT_EQ(outline(page("<table>x<td>y").body()), "body(xtable(tbody(tr(td(y)))))");
    EXPECT_EQ(outline(page("a<!-- b --><template><p>c</template>").body()), "body(atemplate())");
    EXPECT_FALSE(page("<frameset><frame src=a></frameset>").body());
}

TEST(Document, AReferencePastUnicodeIsTheReplacementCharacter) {
    EXPECT_EQ(outline(page("&#x100000041;&#4294967295;&#XBBBBBBBB1g&#99999999999a").body()),
              "body(\uFFFD\uFFFD\uFFFDg\uFFFDa)");
    EXPECT_EQ(outline(page("&#x0000000000041;&#-99999999999;&#x").body()),
              "body(A&#-99999999999;&#x)");
    EXPECT_EQ(page("<body id='&#x100000041;'>").body().value_of("id"), "\uFFFD");
}

TEST(Document, NamesAreInLowerCase) {
    const Document document =
        page("<My-Tag DATA-X=Y></My-Tag></><x-y/><svg viewBox=1 xlink:href=2>");
    EXPECT_EQ(outline(document.body()), "body(my-tag()x-y(svg()))");
    EXPECT_EQ(document.body().first_child().value_of("data-x"), "Y");
    const Node svg = css_selector("svg").select(document).at(0);
    EXPECT_EQ(svg.kind(), NodeKind::svg);
    EXPECT_EQ(svg.value_of("viewbox"), "1");
    EXPECT_EQ(svg.value_of("xlink:href"), "2");
}

TEST(Document, TheFirstOfRepeatedAttributesCounts) {
    const Document document = page("<input a=1 a=2 checked CHECKED name='&lt;' b='' b='' c>");
    std::string all;
    for (const Attribute& attribute : document.elements("input").at(0).attributes()) {
        all += fmt::format("{}={} ", attribute.name, attribute.value);
    }
    EXPECT_EQ(all, "a=1 checked= name=< b= c= ");
}

TEST(Document, TitleIsTheFirstInHtml) {
    EXPECT_EQ(page("<title> A\n &amp; b </title><title>c</title>").title(), "A & b");
    EXPECT_EQ(page("<svg><title>icon</title></svg><title>late</title>").title(), "late");
    EXPECT_EQ(page("<p>none").title(), "");
}

TEST(Node, KnowsItsPlace) {
    const Document document = page("<ul>\n<li>a</li>\n<li id=x>b<i>c</i></li>\n</ul>");
    const std::vector<Node> items = document.elements("li");
    ASSERT_EQ(items.size(), 2U);
    EXPECT_EQ(items[1].depth(), 3U);
    EXPECT_EQ(items[1].text(), "bc");
    EXPECT_EQ(items[1].previous_element(), items[0]);
    EXPECT_EQ(items[0].next_element(), items[1]);
    EXPECT_FALSE(items[1].next_element());
    EXPECT_EQ(items[0].next_sibling().data(), "\n");
    EXPECT_EQ(items[0].attribute("id"), std::nullopt);
    EXPECT_EQ(std::ranges::distance(items[0].parent().children()), 5);
    EXPECT_TRUE(items[1].contains(document.elements("i").at(0)));
    EXPECT_FALSE(items[0].contains(items[1]));
    EXPECT_TRUE(items[0].is(html::Tag::li));
}

TEST(Limits, SloppyPagesKeepAllTheirWords) {
    constexpr int count = 5200;
    static_assert(count > deepest_nesting);
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "<p>{} "},
        {"<ul>", "<li><span>{} "},
        {"<dl>", "<dt><dd>{} "},
        {"<table><tr>", "<td><div><font>{} "},
        {"<table>", "<tr><td>{} "},
        {"<select>", "<option>{} "},
        {"", "<font color=#{0}>{0} "},
        {"", "<p><font color=#{0}>{0} "},
        {"", "<b><i>{} "},
        {"", "<a href={0}>{0} "},
        {"", "<h2>{} </h3>"},
        {"", "<form><br>{} "},
        {"", "<b><p>{} </b></p>"},
        {"<svg>", "<path/><text>{}</text>"},
    };
    for (const auto& [start, item] : cases) {
        const Result<Document> document = Document::parse(start + numbered(item, count));
        ASSERT_TRUE(document) << item << ": " << document.error().cause;
        EXPECT_EQ(split(visible_text(*document), " \t\n").size(), count) << item;
    }
}

TEST(Limits, DeepNestingWithinTheLimitIsKept) {
    const Document document = page(repeated("<span>", deepest_nesting - 2) + "<b>deep");
    EXPECT_EQ(document.elements("b").at(0).depth(), deepest_nesting);
    EXPECT_EQ(main_text(document), "deep");
}

TEST(Limits, DeeperElementsBecomeSiblingsAndKeepTheirTextInOrder) {
    const Document document =
        page(repeated("<div>", deepest_nesting - 3) +
             "<main><p>a<b>b<script>hidden</script>c</b>d</p><p>e</p></main>after");
    EXPECT_EQ(outline(document.elements("main").at(0)), "main(p(a)b(b)script(hidden)cdp(e))");
    EXPECT_EQ(document.elements("main").at(0).next_sibling().data(), "after");
}

/// Each takes the standard's algorithms quadratic time or worse, or makes a tree of such a size.
TEST(Limits, HostilePagesKeepTheirTextInATreeOfLinearSize) {
    constexpr int count = 20'000;
    const std::string deep = repeated("<div>", count);
    for (const std::string& html : {
             deep + repeated("</p></x></li><li></h1>", count),
             repeated("<span>", count) + repeated("</b></x>", count),
             repeated("<table><tr><td>", count) + repeated("</table>", count),
             deep + repeated("<table></table>", count),
             "<table>" + repeated("<br><!---->", count),
             "<svg>" + repeated("<g>", count) + repeated("</x>", count) + "</svg>",
             numbered("<b id={}>", count) + deep + repeated("</b>", count),
             "<p>" + numbered("<b id={}>", count) + repeated("<p><br>", count),
             repeated("<a><div>", count) + repeated("<nobr><div>", count),
             repeated("<template>", count) + repeated("</template>", count),
             repeated("<form><div></form>", count),
             numbered("<body a{0}><html a{0}><x{0}>", count),
         }) {
        const Document document = page(html + "<p>words");
        EXPECT_EQ(visible_text(document), "words") << html.substr(0, 40);
        EXPECT_LT(document.size(), html.size()) << html.substr(0, 40);
        EXPECT_LE(std::ranges::max(document.nodes(), {}, &Node::depth).depth(),
                  deepest_nesting + 1);
    }
}

TEST(Limits, FurtherAttributesAreIgnored) {
    const Document document =
        page("<p " + numbered("a{0}={0} ", 5000) + ">" + numbered("<body b{0} b0=late>", 5000) +
             "<i " + numbered("c{0}=first c{0}=second ", 100) + ">");
    EXPECT_EQ(document.elements("p").at(0).attributes().size(), most_attributes);
    EXPECT_EQ(document.elements("p").at(0).value_of("a999"), "999");
    EXPECT_EQ(document.body().attributes().size(), most_attributes);
    EXPECT_EQ(document.body().attribute("b0"), "");
    EXPECT_EQ(document.elements("i").at(0).attributes().size(), 100U);
}

TEST(Limits, AHugeTagIsCopiedOnlySoOften) {
    const std::string html =
        "<p><b title=" + std::string(100'000, 'x') + ">" + repeated("<p>x", 2000);
    const Document document = page(html);
    EXPECT_EQ(document.elements("b").size(), 48U);
    EXPECT_EQ(document.body().text(), std::string(2000, 'x'));
}

TEST(Limits, APageTooLargeForATreeIsStillReadable) {
    EXPECT_THAT(refusal_of(std::string(largest_document.count + 1, ' ')), HasSubstr("larger than"));
    const std::string tag = "<br " + repeated("a ", most_attributes) + ">";
    const std::string html = "first" + repeated(tag, most_nodes / most_attributes) + "last";
    EXPECT_THAT(refusal_of(html), HasSubstr("more than 3,000,000 elements"));
    EXPECT_EQ(text_without_tree(html), "first\nlast");
}

TEST(Document, OutlivesItsSource) {
    std::string source = "<p title=kept>words";
    const Document document = page(source);
    source.assign(source.size(), '-');
    EXPECT_EQ(document.elements("p").at(0).value_of("title"), "kept");
    EXPECT_EQ(document.body().text(), "words");
}

TEST(Document, ATemplatesContentIsApartFromThePage) {
    const Document document = page("<template><p>a<template><b>b</template></template><template>");
    const std::vector<Node> templates = document.elements("template");
    ASSERT_EQ(templates.size(), 2U);
    EXPECT_TRUE(document.elements("p").empty());
    const Node content = templates[0].template_content();
    EXPECT_EQ(outline(content), "template(p(atemplate()))");
    EXPECT_FALSE(content.parent());
    EXPECT_EQ(content.first_child().first_child().next_sibling().template_content().text(), "b");
    EXPECT_FALSE(templates[1].template_content());
}

TEST(Document, ADeclarativeShadowRootIsPartOfThePage) {
    EXPECT_EQ(outline(page("<x-y><template shadowrootmode=OPEN><p>a</template>b</x-y>"
                           "<template shadowrootmode=other><p>c</template>")
                          .body()),
              "body(x-y(template(p(a))b)template())");
}

TEST(Document, NullsAndCarriageReturnsAreDecodedByTheirPlace) {
    using namespace std::string_literals;
    EXPECT_EQ(outline(page("a\0b\r\nc<svg>\0</svg><textarea>\r\n\0&lt;</textarea>"
                           "<xmp>&lt;\r</xmp><table>\0 </table><x\0>"s)
                          .body()),
              "body(ab\ncsvg(\uFFFD)textarea(\uFFFD<)xmp(&lt;\n)table( )x\uFFFD())");
}

TEST(Document, TagSoupGivesASoundTree) {
    const std::vector<std::string_view> pieces = split(
        "<table> <tr> <td> </td> </table> <select> <option> <svg> </svg> <math> <mi> <desc> <b> "
        "</b> "
        "<a> <p> </p> <li> <template> </template> <frameset> <form> <x-y> </> <![CDATA[y]]> x",
        " ");
    std::mt19937 random(1);
    for (int round = 0; round < 2000; ++round) {
        std::string html;
        for (int i = 0; i < 16; ++i) {
            html += pieces[random() % pieces.size()];
        }
        const Document document = page(html);
        ASSERT_TRUE(document.head()) << html;
        for (const Node node : document.nodes()) {
            Node previous;
            for (const Node child : node.children()) {
                ASSERT_TRUE(child.parent() == node && child.previous_sibling() == previous) << html;
                previous = child;
            }
        }
    }
}

}  // namespace
}  // namespace amble::dom
