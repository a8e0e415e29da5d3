#include "formats/dom/document.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "base/text.hpp"
#include "formats/dom/guarded_parser.hpp"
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
    EXPECT_EQ(items[1].line(), 3U);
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
    EXPECT_TRUE(document.head().is_implied());
    EXPECT_FALSE(items[0].is_implied());
}

TEST(Limits, SloppyPagesAreNotRefused) {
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
        EXPECT_EQ(split(visible_text(*document), " \n").size(), count) << item;
    }
}

TEST(Limits, DeepNestingWithinTheLimitIsRead) {
    EXPECT_EQ(main_text(page(repeated("<span>", deepest_nesting - 2) + "deep")), "deep");
}

TEST(Limits, CostlyPagesAreRefusedAndStillReadable) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {repeated("<div>", 110'000), "nested more than 5,000 deep"},
        {repeated("<table><tr><td>", 2000), "nested more than"},
        {"<svg>" + repeated("<g>", 6000), "nested more than"},
        {repeated("<div>", 4900) + repeated("<br>", 50'000), "too much that is deeply nested"},
        {"<p " + numbered("a{} ", 2000) + ">", "more than 1,000 attributes"},
    };
    for (const auto& [html, cause] : cases) {
        EXPECT_THAT(refusal_of(html + "words"), HasSubstr(cause));
        EXPECT_EQ(text_without_tree(html + "words"), "words");
    }
    EXPECT_THAT(refusal_of(std::string(largest_document.count + 1, ' ')), HasSubstr("larger than"));
}

TEST(Limits, CopiesOfAHugeTagRunOutOfMemoryNotTheMachine) {
    const std::string html =
        "<p><b title=" + std::string(100'000, 'x') + ">" + repeated("<p>x", 2000);
    EXPECT_THAT(refusal_of(html), HasSubstr("too much memory"));
}

TEST(Limits, AFailedAssertionInGumboIsAnError) {
    EXPECT_THAT(refusal_of("<table><svg><desc><![CDATA[y]]>x"), HasSubstr("misnested"));
    EXPECT_EQ(refusal_of("<p>The next page is unharmed"), "parsed");
}

TEST(Limits, NestingThatTheScreenMissesIsStillRefused) {
    // A `select` ignores the `style` tag, so what looks like a style sheet is markup.
    EXPECT_THAT(refusal_of("<select><style></select>" + repeated("<span>", 6000)),
                HasSubstr("nested more than"));

    const std::string freed_by_recursion = repeated("<span>", 50'000) + "<frameset>";
    const auto root = GuardedParser(freed_by_recursion).parse();
    ASSERT_FALSE(root);
    EXPECT_THAT(root.error().cause, HasSubstr("nested more than"));
}

TEST(Document, TagSoupGivesASoundTreeOrAnError) {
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
        EXPECT_THAT(text_without_tree(html), testing::Not(HasSubstr("\n\n"))) << html;
        const Result<Document> document = Document::parse(html);
        if (!document) {
            EXPECT_THAT(document.error().cause, HasSubstr("misnested")) << html;
            continue;
        }
        for (const Node node : document->nodes()) {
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
