#include "formats/markdown/markdown.hpp"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "base/handle.hpp"
#include "base/text.hpp"
#include "formats/dom/article/article.hpp"
#include "formats/dom/text.hpp"
#include "support/repeated.hpp"

namespace amble::markdown {
namespace {

dom::Document tree_of(std::string_view html) {
    return or_throw(dom::Document::parse(html));
}

std::string markdown_of(std::string_view html) {
    return from_html(dom::Excerpt(tree_of(html).root()), Url::parse("https://a.test/x/"));
}

/// As GitHub's own parser reads it. Any HTML in the Markdown becomes a comment.
std::string parsed_back(const std::string& markdown) {
    cmark_gfm_core_extensions_ensure_registered();
    const Handle<cmark_parser, cmark_parser_free> parser(cmark_parser_new(CMARK_OPT_FOOTNOTES));
    for (const char* name : {"table", "strikethrough", "autolink", "tasklist"}) {
        cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
    }
    cmark_parser_feed(parser.get(), markdown.data(), markdown.size());
    const Handle<cmark_node, cmark_node_free> root(cmark_parser_finish(parser.get()));
    const Handle<char, std::free> html(cmark_render_html(
        root.get(), CMARK_OPT_DEFAULT, cmark_parser_get_syntax_extensions(parser.get())));
    return html.get();
}

void expect_markdown(const std::vector<std::pair<std::string_view, std::string_view>>& cases) {
    for (const auto& [html, wanted] : cases) {
        EXPECT_EQ(markdown_of(html), wanted) << html;
    }
}

TEST(Markdown, ParsesBackToTheSameStructure) {
    const std::string html =
        "<h1>Rye <em>bread</em></h1>\n"
        "<p>See <a href=\"https://a.test/f_(1)#top\"><strong>our</strong> "
        "<code>`flour`</code></a><br />\n"
        "<del>or</del> <img src=\"https://a.test/i.png\" alt=\"a [b]\" /></p>\n"
        "<ol "
        "start=\"9\">\n<li>Mix\n<ul>\n<li>slowly</li>\n</ul>\n</li>\n<li>Bake\n<ol>\n<li>hot</"
        "li>\n</ol>\n</li>\n</ol>\n"
        "<ol>\n<li>\n<p>Again</p>\n<pre><code class=\"language-python\">if warm:\n\n    "
        "```\n</code></pre>\n</li>\n</ol>\n"
        "<hr />\n<blockquote>\n<p>One</p>\n<blockquote>\n<p>Two</p>\n</blockquote>\n</blockquote>\n"
        "<table>\n<thead>\n<tr>\n<th>Size</th>\n<th>Price</th>\n</tr>\n</thead>\n<tbody>\n"
        "<tr>\n<td><code>a|b</code> | c</td>\n<td></td>\n</tr>\n</tbody>\n</table>\n";
    EXPECT_EQ(parsed_back(markdown_of(html)), html);
}

TEST(Markdown, EscapesOnlyWhatCouldBeMarkup) {
    expect_markdown({
        {"snake_case, a < b & c > d, 1.5 - 2! #1 | https://b.test/a_b",
         "snake_case, a < b & c > d, 1.5 - 2! #1 | https://b.test/a_b"},
        {"2*3 _a_ [x](y) &lt;b> &amp;lt;", R"(2\*3 \_a\_ \[x\](y) \<b> \&lt;)"},
        {"<p>1. a<p># b<p>- c<br>===", "1\\. a\n\n\\# b\n\n\\- c  \n\\==="},
        {"<h2>7. a</h2><h2>7\\. a</h2>", "## 7. a\n\n## 7\\\\. a"},
        {"<h2>C #</h2>Look!<a href=y>z</a>", "## C \\#\n\nLook\\![z](https://a.test/x/y)"},
    });
}

TEST(Markdown, EmphasisIsWrittenOnlyWhereItWouldBeRead) {
    expect_markdown({{"a<b> b </b>c<i></i>", "a **b** c"},
                     {"<b>a</b><strong>b</strong> <i><b>c</b></i>", "**ab** _**c**_"},
                     {"a<b>(b)</b>c", "a(b)c"},
                     {"<b>a<p>b</p></b>", "**a**\n\n**b**"},
                     {"2<sup>32</sup> on the 1<sup>st</sup>", "2^32 on the 1st"}});
}

TEST(Markdown, AddressesAreAbsoluteAndSafe) {
    expect_markdown({
        {"<a href=javascript:x()>a</a> <a href=mailto:b@a.test>b</a><a href=/c></a>",
         "a [b](mailto:b@a.test)"},
        {"<img src=data:,x data-src=i.png alt=I><img src=t.gif width=1>",
         "![I](https://a.test/x/i.png)"},
        {"<a href='/#a b)'><h2>a</h2>b</a>", "## [a](https://a.test/#a%20b\\))\n\nb"},
        {"<h2><a href=#a>a</a></h2>", "## a"},
    });
    EXPECT_EQ(from_html(dom::Excerpt(tree_of("<a href=b>a</a>").root()), std::nullopt), "a");
}

TEST(Markdown, TablesKeepTheirColumns) {
    expect_markdown({
        {"<table><caption>T</caption><tr><td rowspan=2>a<td "
         "colspan=2>b<tr><td><p>c<p>d<td>e</table>",
         "T\n\n|  |  |  |\n| --- | --- | --- |\n| a | b |  |\n|  | c d | e |"},
        {"<table><tr><td><h2>a</h2><td><p>b</table>", "## a\n\nb"},
    });
}

TEST(Markdown, CodeHasItsLanguage) {
    expect_markdown({{"<div class=highlight-c><div class=highlight><pre>a</pre>", "```c\na\n```"},
                     {"<pre class='brush: sql;'>a</pre>", "```sql\na\n```"},
                     {"<pre data-lang='`x'>a</pre>", "```\na\n```"}});
}

TEST(Markdown, OfAManual) {
    expect_markdown(
        {{"<dl><dt class='sig py'>f(<em>*a</em>)<dt>Term<dd>b</dl>", "`f(*a)`\n\n**Term**\n\nb"},
         {"<div class='admonition note'><p class=admonition-title>Note<p>a</div>",
          "> **Note**\n>\n> a"},
         {"<aside class=sidebar><p class=sidebar-title>Tip<p>a</aside>", "> **Tip**\n>\n> a"},
         {"<table><tr><th>a<td><ul><li>b<li>c</ul></table>",
          "|  |  |\n| --- | --- |\n| a | b, c |"}});
}

TEST(Markdown, APictureKeepsItsCaption) {
    const dom::Document tree = tree_of(
        "<main><h1>Rye</h1><figure><img src=//a.test/i><figcaption>A loaf</figcaption></figure>");
    EXPECT_EQ(
        from_html(dom::find_article(dom::Excerpt(tree.root()), ""), Url::parse("https://a.test")),
        "# Rye\n\n![](https://a.test/i)\n\n*A loaf*");
}

TEST(Markdown, OfADocument) {
    using Role = document::Block::Role;
    EXPECT_EQ(from_document({.blocks = {{Role::heading, 2, "A*"},
                                        {Role::list_item, 1, "b"},
                                        {Role::list_item, 3, "c"},
                                        {Role::list_item, 1, "d"},
                                        {Role::table_row, 1, "e\tf"},
                                        {Role::table_row, 2, "\tg"},
                                        {Role::paragraph, 0, "<h>"}}}),
              "## A\\*\n\n- b\n  - c\n- d\n\n| e | f |\n| --- | --- |\n|  | g |\n\n\\<h>");
    EXPECT_EQ(from_document({.text = "<a>\n  b"}), "```\n<a>\n  b\n```");
}

TEST(Markdown, GrowsOnlyInProportionToThePage) {
    const std::string lines = repeated("<p>a", 5000);
    for (const std::string& html :
         {repeated("<blockquote><ul><li>", 2000) + lines,
          "<a href=" + std::string(3000, 'x') + "><div>" + lines,
          "<a href=" + std::string(3000, 'x') + "><div>" + repeated("<p><img src=a>", 5000),
          "<table><tr>" + repeated("<th colspan=999 rowspan=9999>a", 2000) +
              repeated("<tr><td>b", 2000)}) {
        EXPECT_LT(markdown_of(html).size(), 30 * html.size());
    }
}

std::string without_spaces(std::string text) {
    // A list in a cell or a heading gains commas.
    std::erase_if(text, [](char c) { return is_space(c) || c == ','; });
    return text;
}

TEST(Markdown, AnyTextInAnyMarkupStaysThatText) {
    const std::vector<std::string_view> pieces = split(
        "a,b,é,字,。,€,1,1.,2),*,**,_,__,`,```,~,~~,[,],(,),![,!,[ "
        "],[^1]:,\\,|,#,-,---,+,=,:,:-:,>,.,\",&amp;,&amp;lt;,"
        "&lt;,&lt;i>,&lt;!--,&#32;,&#32;,&#32;,&#10;,&#9;,&nbsp;,http://c.test,www.c.test,<b>,</"
        "b>,<i>,</i>,<s>,</s>,<code>,</code>,"
        "<a href='/l(`&amp;lt;|'>,</a>,<img src=/i "
        "alt='*]`'>,<br>,<p>,<h2>,</h2>,<ul><li>,<li>,<ol start=7><li>,</ul>,</ol>,"
        "<blockquote>,</blockquote>,<pre>,</pre>,<hr>,<table><tr><th>,<td>,<tr><td>,</table>",
        ",");
    std::mt19937 random(1);
    for (int round = 0; round < 20'000; ++round) {
        std::string html;
        for (auto left = 1 + (random() % 16); left > 0; --left) {
            html += pieces[random() % pieces.size()];
        }
        const std::string markdown = markdown_of(html);
        const dom::Document before = tree_of(html);
        const dom::Document after = tree_of(parsed_back(markdown));
        ASSERT_EQ(without_spaces(dom::visible_text(after)),
                  without_spaces(dom::visible_text(before)))
            << html << "\n"
            << markdown;
        for (const dom::Node link : after.elements("a")) {
            ASSERT_THAT(link.value_of("href"),
                        testing::AnyOf("https://a.test/l(%60&lt;%7C", testing::HasSubstr("c.test")))
                << html << "\n"
                << markdown;
        }
    }
}

}  // namespace
}  // namespace amble::markdown
