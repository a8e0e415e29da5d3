#include "formats/dom/selector.hpp"

#include <gmock/gmock.h>

#include <future>

#include "formats/dom/page.hpp"

namespace amble::dom {
namespace {

using testing::HasSubstr;

constexpr std::string_view sample = R"(<html id=root><body>
<div id=a class="box  wide" lang=en-GB data-x="One Two">
  <h2 id=b class="md:flex 1st café">Title</h2>
  <p id=c class=note>text</p>
  <p id=d><!-- nothing --></p>
  <ul id=e><li id=f class=on><li id=g><a id=h href="/x.PDF" rel=NoFollow>x</a><li id=i class=on></ul>
</div>
<section id=j><p id=k title='say "hi"'> </p></section>)";

using Cases = std::vector<std::pair<std::string_view, std::string_view>>;

/// Each case is a selector and the ids of what it selects, run together.
void expect_selections(const Cases& cases) {
    const Document document = page(sample);
    for (const auto& [text, wanted] : cases) {
        const Selector selector = css_selector(text);
        std::string selected;
        for (const Node node : selector.select(document)) {
            selected += node.value_of("id");
        }
        std::string matched;
        for (const Node node : document.nodes()) {
            matched += selector.matches(node) ? node.value_of("id") : "";
        }
        EXPECT_EQ(selected, wanted) << text;
        EXPECT_EQ(matched, wanted) << text;
    }
}

TEST(Selector, TypesIdsClassesAndLists) {
    expect_selections({{"P", "cdk"},
                       {"ul *", "fghi"},
                       {"#c", "c"},
                       {"#C", ""},
                       {"div.wide.box#a", "a"},
                       {".wid", ""},
                       {" #k , h2,#k ", "bk"},
                       {"h2 /* why */ + p", "c"}});
}

TEST(Selector, Escapes) {
    expect_selections({{R"(.md\:flex)", "b"},
                       {R"(.\31 st)", "b"},
                       {R"(.caf\0000e9)", "b"},
                       {".café", "b"},
                       {R"([title="say \"hi\""])", "k"}});
}

TEST(Selector, Attributes) {
    expect_selections({{"[HREF]", "h"},
                       {"[data-x='One Two']", "a"},
                       {"[data-x~=Two]", "a"},
                       {"[data-x~='One Two']", ""},
                       {"[lang|=en]", "a"},
                       {"[lang|=e]", ""},
                       {"[href^='/x']", "h"},
                       {"[href$='.pdf']", ""},
                       {"[ href $= '.pdf' i ]", "h"},
                       {"[data-x*='e T']", "a"},
                       {"[href^=''], [href$=''], [href*=''], [class~='']", ""},
                       {"[rel=nofollow]", "h"},
                       {"[rel=nofollow s]", ""}});
}

TEST(Selector, Combinators) {
    expect_selections({{"div a", "h"},
                       {"div>a", ""},
                       {"div > p", "cd"},
                       {"h2+p", "c"},
                       {"h2 ~ p", "cd"},
                       {"h2 ~ * > .on + li a", "h"},
                       {"body > * p", "cdk"}});
}

TEST(Selector, Logic) {
    expect_selections({{"p:not(.note, section *)", "d"},
                       {":is(h2, ul) + :where(p)", "c"},
                       {"li:has(a)", "g"},
                       {"body :has(> a)", "g"},
                       {"body :has(a)", "aeg"},
                       {":has(+ ul)", "d"},
                       {":has(~ ul a)", "bcd"},
                       {"ul:has(div a)", ""},
                       {"li:not(:has(a, + li))", "i"}});
}

TEST(Selector, Positions) {
    expect_selections({{":root", "root"},
                       {"p:empty", "d"},
                       {"li:first-child, li:last-child", "fi"},
                       {"body :only-child", "hk"},
                       {"p:first-of-type", "ck"},
                       {"p:last-of-type", "dk"},
                       {"div > :only-of-type", "be"},
                       {"li:nth-child(odd)", "fi"},
                       {"li:nth-child(EVEN)", "g"},
                       {"li:nth-child(+3)", "i"},
                       {"li:nth-child(-n + 2)", "fg"},
                       {"li:nth-child( n+2 )", "gi"},
                       {"li:nth-child(3n-1)", "g"},
                       {"li:nth-child(99999999999999999999n)", ""},
                       {"div > :nth-last-child(2)", "d"},
                       {"p:nth-of-type(2)", "d"},
                       {"p:nth-last-of-type(2)", "c"},
                       {":nth-child(2 of .on)", "i"},
                       {":nth-last-child(2 of .on, h2)", "f"}});
}

TEST(Selector, SelectsWithinAnElement) {
    const Document document = page(sample);
    EXPECT_EQ(css_selector("body p").select(document.elements("section").at(0)).size(), 1U);
}

TEST(Selector, ErrorsNameThePlaceAndARemedy) {
    const std::string deep = repeated(":not(", 1000);
    const std::string long_chain = repeated("a ", 1000);
    const Cases cases{{"", "at its end: expected a tag name"},
                      {"a,", "at its end"},
                      {"a > > b", "at character 5"},
                      {"é)", "at character 2"},
                      {"div[", "expected an attribute name"},
                      {"[a!=b]", "an operator"},
                      {"[a=]", "expected a value"},
                      {"[a=b/c]", "put the value in quotes"},
                      {"[a='b]", "at character 4: the quote is not closed"},
                      {"#1st", "cannot start with a digit"},
                      {"a:hover", "\":hover\" is not supported"},
                      {"a::before", "pseudo-element"},
                      {":not(a", "close the bracket"},
                      {":nth-child(x)", "2n+1"},
                      {":nth-child(2n+)", "expected a number"},
                      {"a\\", "backslash"},
                      {"a /* b", "comment is not closed"},
                      {"//div", "write CSS"},
                      {deep, "nested too deeply"},
                      {long_chain, "more than 512 parts"}};
    for (const auto& [text, wanted] : cases) {
        const Result<Selector> selector = Selector::parse(text);
        ASSERT_FALSE(selector) << text;
        EXPECT_THAT(selector.error().message(), HasSubstr(wanted));
        EXPECT_FALSE(selector.error().remedy.empty()) << text;
    }
}

// A matcher that backtracks would never finish these.
TEST(Selector, LongChainsOnDeepAndWideTrees) {
    const Document deep = page(repeated("<span>", 2000));
    EXPECT_EQ(css_selector("p " + repeated("span ", 20)).select(deep).size(), 0U);
    EXPECT_EQ(css_selector(repeated("span ", 20)).select(deep).size(), 1981U);
    EXPECT_EQ(css_selector(":has(span span span p) span").select(deep).size(), 0U);

    const Document wide = page(repeated("<br>", 20'000));
    EXPECT_EQ(css_selector("p ~ br ~ br ~ br, br:has(~ br ~ p)").select(wide).size(), 0U);
    EXPECT_EQ(css_selector("br:nth-last-child(2n of br)").select(wide).size(), 10'000U);
}

TEST(Selector, IsSharedBetweenThreads) {
    const Document document = page(repeated("<p><b></b></p><p></p>", 500));
    const Selector selector = css_selector("body p:has(b) + p");
    const auto count = [&] { return selector.select(document).size(); };
    auto other = std::async(std::launch::async, count);
    EXPECT_EQ(count(), 500U);
    EXPECT_EQ(other.get(), 500U);
}

}  // namespace
}  // namespace amble::dom
