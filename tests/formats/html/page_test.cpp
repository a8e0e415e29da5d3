#include "formats/html/page.hpp"

#include <gmock/gmock.h>

#include <random>

#include "base/utf8.hpp"
#include "formats/html/css.hpp"
#include "formats/html/refresh.hpp"
#include "support/repeated.hpp"

namespace amble::html {
namespace {

using namespace std::string_view_literals;

Url page_url() {
    return Url::parse("http://site.test/dir/page?q").value();
}

Page read(std::string_view html, ReadOptions options = {}) {
    return read_page(html, "text/html; charset=utf-8", page_url(), options);
}

/// Without what it shares with the page's own address.
std::string brief(const Url& url) {
    constexpr std::string_view folder = "http://site.test/dir/";
    return url.href().substr(url.href().starts_with(folder) ? folder.size() : 0);
}

/// With a space between each.
std::string targets(const Page& page, LinkKind kind = LinkKind::anchor) {
    std::string list;
    for (const Link& link : page.links) {
        if (link.kind == kind) {
            list += (list.empty() ? "" : " ") + brief(page.targets.at(link.target));
        }
    }
    return list;
}

std::string links(std::string_view html) {
    return targets(read(html));
}

std::string embeds(std::string_view html) {
    return targets(read(html, {.with_embeds = true}), LinkKind::embed);
}

std::string link_text(std::string_view html) {
    return read(html).links.at(0).text;
}

std::string css(std::string_view sheet) {
    std::string list;
    for (const Url& url : read_stylesheet(sheet, page_url())) {
        list += (list.empty() ? "" : " ") + brief(url);
    }
    return list;
}

TEST(Title, IsTheFirstHtmlOne) {
    EXPECT_EQ(read("<title>\n A &amp;\t<b>B </title><title>C</title>").title, "A & <b>B");
    EXPECT_EQ(read("<svg><title>A</title></svg><title>B</title>").title, "B");
    EXPECT_EQ(read("<template><title>A</title></template><title>B").title, "B");
    EXPECT_EQ(read("<title></title>A<title>B</title>").title, "");
    EXPECT_EQ(read("<title>a" + repeated("é", longest_title)).title,
              "a" + repeated("é", (longest_title / 2) - 1));
}

TEST(Links, AreResolvedAsBrowsersDo) {
    EXPECT_EQ(links("<a href=a><A HREF=' ../b\n.html '><area href=//other.test><a name=c>"),
              "a http://site.test/b.html http://other.test/");
    EXPECT_EQ(links("<a href=''><a href=#x><a href>"), "page?q page?q page?q");
    EXPECT_EQ(links("<a href='a?b&amp;c&copy=1#d'><a href='&#101;&num;f'><a href='g #h'>"),
              "a?b&c&copy=1 e g%20");
    EXPECT_EQ(links("<a data-href=a href=b href=c>"), "b");
}

TEST(Links, AreNeverFormsOrOtherSchemes) {
    const Page page = read(
        "<form action=a><button formaction=b></form><a href=mailto:c><a href=' JavaScript:d'>"
        "<a href=http://[><a href=e>f</a><a href=ftp://g/><link rel=next href=h><img src=i>");
    ASSERT_EQ(page.links.size(), 1);
    EXPECT_EQ(targets(page), "e");
    EXPECT_EQ(page.links[0].text, "f");
    EXPECT_EQ(page.targets.size(), 1);
}

TEST(Links, ShareATargetIfSpelledAlike) {
    std::string html;
    for (int i = 0; i < 3000; ++i) {
        html += "<a href=" + std::to_string(i % 1000) + "#" + std::to_string(i) + ">";
    }
    const Page page = read(html);
    EXPECT_EQ(page.targets.size(), 1000);
    ASSERT_EQ(page.links.size(), 3000);
    for (std::size_t i = 0; i < page.links.size(); ++i) {
        ASSERT_EQ(brief(page.targets.at(page.links[i].target)), std::to_string(i % 1000));
    }
}

TEST(Links, UseTheFirstBaseWhereverItStands) {
    EXPECT_EQ(links("<a href=a><base target=x><base href=v2/i#f><base href=/v3/><a href=#b>"),
              "v2/a v2/i");
    EXPECT_EQ(links("<template><base href=/x/></template><svg><base href=/y/></svg><a href=a>"),
              "a");
    EXPECT_EQ(links("<base href='http://['><base href=/x/><a href=a>"), "a");
    EXPECT_EQ(links("<base href=javascript:x><a href=a>"), "a");
    EXPECT_EQ(links("<base href=ftp://x/><a href=a><a href=http://b.test>"), "http://b.test/");
}

TEST(Links, AreNotFoundInWhatIsNoMarkup) {
    for (const std::string element : {"script", "style", "textarea", "title", "xmp", "iframe",
                                      "noembed", "noframes", "template"}) {
        std::string html = "<p><" + element;
        html += "><a href=no></" + element + "><a href=yes>";
        EXPECT_EQ(links(html), "yes") << element;
    }
    EXPECT_EQ(links("<p><!-- > <a href=no> --><p title='><a href=no>'><a href=yes>"), "yes");
    EXPECT_EQ(links("<p><p title= \"><a href=no>\"><p <a href=no><a href=yes>"), "yes");
    EXPECT_EQ(links("<template><template></template><a href=no></template><a href=yes>"), "yes");
    EXPECT_EQ(links("<x-y><template shadowrootmode=open><a href=a><template><a href=no></template>"
                    "</template><template><template shadowrootmode=open></template><a href=no>"),
              "a");
    EXPECT_EQ(links("<noscript><a href=yes></noscript>"), "yes");
}

TEST(Links, SurviveBrokenMarkupAsInBrowsers) {
    EXPECT_EQ(links("<a href=\"a>b</a><a href=\"c\">d</a><a href=e>"),
              "a%3Eb%3C/a%3E%3Ca%20href= e");
    EXPECT_EQ(links("<p><p a=b\"c><a href=d><p e\"><a href=f>"), "d f");
    EXPECT_EQ(links("1 < 2 <a/href=a><a href='b"), "a");
}

TEST(Links, AreFoundInSvg) {
    EXPECT_EQ(links("<svg><script/><a xlink:href=a /><![CDATA[><a href=no>]]><a href=b></svg>"),
              "a b");
    EXPECT_EQ(links("<math><a href=no /><mi><a href=a></a></mi></math><a xlink:href=no>"), "a");
}

TEST(Links, HaveQueriesInThePagesEncoding) {
    const Page page =
        read_page("<a href='\xe9?\xe9&#x4e2d;'>\xe9", "text/html;charset=l1", page_url());
    EXPECT_EQ(page.charset, "windows-1252");
    EXPECT_EQ(targets(page), "%C3%A9?%E9%26%2320013%3B");
    EXPECT_EQ(page.links.at(0).text, "é");
    EXPECT_EQ(links("<a href='é?é\xff'>"), "%C3%A9?%C3%A9%EF%BF%BD");
}

TEST(Links, IncludeFramesAndRefreshes) {
    const Page page = read(
        "<meta http-equiv=Refresh content='0;URL=a?b&amp;c'><meta name=refresh content='0;no'>"
        "<frameset><frame src=d></frameset><iframe src=e></iframe><iframe src=''></iframe>");
    EXPECT_EQ(targets(page, LinkKind::refresh), "a?b&c");
    EXPECT_EQ(targets(page, LinkKind::frame), "d e");
}

TEST(Links, AreCapped) {
    const Page crowded = read(repeated("<a href>", most_links + 1));
    EXPECT_EQ(crowded.links.size(), most_links);
    EXPECT_TRUE(crowded.has_unread_links);
    EXPECT_FALSE(read(repeated("<a href>", most_links)).has_unread_links);

    std::string html = "<base href=/" + std::string(1'000'000, 'x') + "/>";
    for (int i = 0; i < 1000; ++i) {
        html += "<a href=" + std::to_string(i) + ">";
    }
    EXPECT_THAT(read(html).targets.size(), testing::AllOf(testing::Gt(0), testing::Le(32)));
}

TEST(LinkText, IsWhatAReaderSees) {
    EXPECT_EQ(link_text("<a href> A<b>b</b>\n &lt;c\0<br>d<script>e</script> </a>f"sv), "Ab <c d");
    EXPECT_EQ(link_text("<a href>a<a name=b>c"), "a");
    EXPECT_EQ(link_text("<td><a href>a</td><td>b"), "a");
    EXPECT_EQ(link_text("<a href><svg><style>a</style><title>b</title></svg></a>"), "b");
    EXPECT_EQ(link_text("<a href>" + repeated("<i>中</i>", 100)), repeated("中", 66));
}

TEST(LinkText, FallsBackOnAnImagesAlt) {
    EXPECT_EQ(link_text("<a href> <img alt=''><img alt='A &amp; b'><img alt=c> </a>"), "A & b");
    EXPECT_EQ(link_text("<a href><img alt=a>b</a>"), "b");
    EXPECT_EQ(link_text("<img alt=a><a href></a>"), "");
    EXPECT_EQ(link_text("<area href alt=a>b"), "a");
}

TEST(Page, KeepsRelAndMetas) {
    const Page page = read(
        "<meta charset=utf-8><meta NAME=' Robots' content='NoFollow, &lt;'><meta name=a>"
        "<a rel=' NoFollow\tUGC ' href>");
    EXPECT_EQ(page.links.at(0).rel, "nofollow ugc");
    EXPECT_THAT(page.metas, testing::ElementsAre(testing::FieldsAre("robots", "NoFollow, <"),
                                                 testing::FieldsAre("a", "")));
    EXPECT_EQ(read(repeated("<meta name=a>", most_metas + 1)).metas.size(), most_metas);
}

TEST(Page, ReadsXhtmlsEmptyElements) {
    const std::string html = "<title/><script src='a'/><a href='b'/>c<a href='d'>e</a>";
    const Page page = read_page(html, "application/xhtml+xml", page_url());
    EXPECT_EQ(targets(page), "b d");
    EXPECT_EQ(page.links.at(0).text, "");
}

bool has_only_valid_text(const Page& page) {
    std::string text = page.title;
    for (const Link& link : page.links) {
        text += " " + link.text + " " + link.rel;
    }
    for (const Meta& meta : page.metas) {
        text += " " + meta.name + " " + meta.content;
    }
    return is_valid_utf8(text);
}

TEST(Page, HasValidTextAndTheSameLinksWithEmbedsWhateverTheBytes) {
    constexpr auto pieces = std::to_array<std::string_view>({"<a href=",   "<a href=x rel=",
                                                             "</a>",       "<meta name=",
                                                             " content=",  "<title>",
                                                             "</title>",   "<img alt=",
                                                             "<p style=",  "url(",
                                                             ")",          "\\",
                                                             ">",          ">",
                                                             "'",          " ",
                                                             "\xc3",       "\xa9",
                                                             "\xff",       "\0"sv,
                                                             "&#xe9",      "#",
                                                             "?",          "<svg>",
                                                             "<base href="});
    std::mt19937 random(3);
    for (int round = 0; round < 1000; ++round) {
        std::string html;
        for (std::size_t left = random() % 60; left > 0; --left) {
            html += pieces[random() % pieces.size()];
        }
        const Page page = read(html);
        ASSERT_TRUE(has_only_valid_text(page)) << html;
        ASSERT_EQ(targets(page), targets(read(html, {.with_embeds = true}))) << html;
    }
}

TEST(Refresh, IsParsedAsTheStandardSays) {
    for (const char* content : {"0;a", " 1.5 , URL = a ", "0 url='a'b", ".5;url=\"a", "0;'a'"}) {
        EXPECT_EQ(refresh_target(content), "a") << content;
    }
    for (const char* content : {"", "5", "5;", "0;url=", "url=a", "-1;a", "0a", ";a"}) {
        EXPECT_EQ(refresh_target(content), std::nullopt) << content;
    }
    EXPECT_EQ(refresh_target("0;urls;b"), "urls;b");
}

TEST(Embeds, ComeFromEveryElementThatLoads) {
    EXPECT_EQ(embeds("<img src=a><script src=b></script><video src=c poster=d><source src=e>"
                     "<track src=f></video><audio src=g><object data=h><embed src=i>"
                     "<input type=IMAGE src=j><input src=no><td background=k>"),
              "a b c d e f g h i j k");
    EXPECT_EQ(embeds("<link rel='alternate StyleSheet' href=a><link rel='shortcut icon' href=b>"
                     "<link rel=preload imagesrcset='c 2x'><link rel=modulepreload href=d>"
                     "<link rel=manifest href=e><link rel=canonical href=no>"),
              "a b c d e");
    EXPECT_EQ(embeds("<svg><image xlink:href=a /><use href=b#c /><use href=#no /></svg>"), "a b");
    EXPECT_EQ(embeds("<img src=''><img src=data:,no><template><img src=no></template>"), "");
}

TEST(Embeds, ComeFromSrcset) {
    EXPECT_EQ(embeds("<picture><source srcset=' a 1x,b,c 2x , d,, e (f, g), data:,h 3x'>"),
              "a b,c d e");
}

TEST(Embeds, ComeFromStyles) {
    EXPECT_EQ(embeds("<style>@import 'a'; p { b: url(b&amp;) }</style>url(no)"
                     "<p style='c: url(&quot;c&quot;)'><svg><style>p { d: url(d) }</style>"),
              "a b&amp; c d");
}

TEST(Stylesheet, FindsUrlsImportsAndImageSets) {
    EXPECT_EQ(
        css("@import 'a' print; @IMPORT/**/url(b); p { x: URL( c ), url( \"d\" ), url(c#e) }"),
        "a b c d");
    EXPECT_EQ(css("p { x: image-set('a' type('no') 1x, url(b) 2x, 'c' 3x) 'no' }"), "a b c");
    EXPECT_EQ(css("@font-face { src: url(a?#iefix) format('no') } @media x { p { y: url(b"),
              "a? b");
}

TEST(Stylesheet, IgnoresWhatOnlyLooksLikeAUrl) {
    EXPECT_EQ(css("/* url(no) */ p { a: 'url(no) \\' url(no)'; b: myurl(no) url (no) url(a) }"),
              "a");
    EXPECT_EQ(css("@namespace url(no); @supports (a: url(no)) { p { b: url(a) } }"), "a");
    EXPECT_EQ(css("p { a: url() url(#no) url(data:,no) url(n o) url(n'o) url('no\n); b: url(a) }"),
              "a");
}

TEST(Stylesheet, DecodesEscapesAndCharsets) {
    EXPECT_EQ(css("p { a: \\75rl(a\\)\\62 c) url('d\\\ne\\0') }"), "a)bc de%EF%BF%BD");
    EXPECT_EQ(css("@charset \"latin1\"; p { a: url(\xe9) }"), "%C3%A9");
}

}  // namespace
}  // namespace amble::html
