#include "formats/html/tokenizer.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "formats/html/token_stream.hpp"
#include "support/repeated.hpp"

namespace amble::html {
namespace {

using namespace std::string_view_literals;

std::string describe(const Token& token) {
    if (token.kind == TokenKind::text) {
        return token.text();
    }
    if (token.kind == TokenKind::comment) {
        return fmt::format("[!{}]", token.text());
    }
    if (token.kind == TokenKind::doctype) {
        const Doctype doctype = read_doctype(token);
        return fmt::format("[doctype {}|{}|{}{}]", doctype.name.value_or("-"),
                           doctype.public_identifier.value_or("-"),
                           doctype.system_identifier.value_or("-"),
                           doctype.force_quirks ? " quirks" : "");
    }
    std::string tag = (token.kind == TokenKind::end_tag ? "[/" : "[") + token.name();
    for (const auto& [name, value] : token.decoded_attributes()) {
        tag += fmt::format(" {}={}", name, value);
    }
    return tag + (token.self_closing ? " /]" : "]");
}

/// Text as it is, and any other token in square brackets.
std::string tokens_of(std::string_view input, StreamOptions options = {}) {
    std::string described;
    TokenStream tokens(input, options);
    while (const Token* token = tokens.next()) {
        described += describe(*token);
    }
    return described;
}

/// Pieces that are likely to meet in awkward ways, on both sides of a block's edge.
std::string random_markup(std::mt19937& random) {
    static constexpr auto pieces = std::to_array<std::string_view>(
        {"<",           ">",
         ">",           ">",
         "</",          "/",
         "=",           "\"",
         "'",           " ",
         "\n",          "\r",
         "\0"sv,        "\xff",
         "x",           "<a ",
         "<A>",         "</a>",
         "<p ",         "<p ",
         "<b>",         "</b ",
         " c=\"",       " c='",
         " c= ",        "\">",
         "'>",          "=\"",
         "<i c=\"d\">", "<!--",
         "-->",         "<!",
         "<?",          "<script>",
         "</script>",   "<svg>",
         "</svg>",      "<![CDATA[",
         "]]>",         "<title>",
         "</title>",    "<template>",
         "</template>", "&amp;",
         "&#",          "some text that is long enough to push what follows along"});
    std::string markup;
    for (std::size_t left = random() % 80; left > 0; --left) {
        markup += pieces[random() % pieces.size()];
    }
    return markup;
}

TEST(Tokenizer, ReadsAttributesHoweverTheyAreQuoted) {
    EXPECT_EQ(tokens_of("<A B=\"1>\" c='\"' D = 3/ e f=>x</A >"), "[a b=1> c=\" d=3/ e= f=]x[/a]");
    EXPECT_EQ(tokens_of("<a b=1 B=2 =c d=\"\"e/f/>"), "[a b=1 =c= d= e= f= /]");
    EXPECT_EQ(tokens_of("<a / >"), "[a]");
}

TEST(Tokenizer, DropsATagThatTheInputEndsIn) {
    EXPECT_EQ(tokens_of("x<a href=\"y>z</a>"), "x");
    EXPECT_EQ(tokens_of("x<a href=y"), "x");
    EXPECT_EQ(tokens_of("1 < 2 </> <3 </"), "1 < 2  <3 </");
}

TEST(Tokenizer, EndsCommentsWhereBrowsersDo) {
    EXPECT_EQ(tokens_of("<!-->a<!--->b<!--c>--!>d<!--e--->f<!--g--"), "[!]a[!]b[!c>]d[!e-]f[!g]");
    EXPECT_EQ(tokens_of("<?php a>b<![CDATA[c>d</ e>"), "[!?php a]b[![CDATA[c]d[! e]");
}

TEST(Tokenizer, ReadsDoctypes) {
    EXPECT_EQ(tokens_of("<!doctype HTML>"), "[doctype html|-|-]");
    EXPECT_EQ(tokens_of("<!DOCTYPE a PUBLIC 'b' \"c\" junk>"), "[doctype a|b|c]");
    EXPECT_EQ(tokens_of("<!DOCTYPE a SYSTEM 'b>c"), "[doctype a|-|b quirks]c");
    EXPECT_EQ(tokens_of("<!DOCTYPE>"), "[doctype -|-|- quirks]");
}

TEST(Tokenizer, DecodesCharacterReferences) {
    EXPECT_EQ(tokens_of("&lt;&notit;&notin;&nope;&#65&#x42;&#;&#150;"), "<¬it;∉&nope;AB&#;–");
    EXPECT_EQ(tokens_of("&#0;&#xd800;&#99999999999999999999;"), "\ufffd\ufffd\ufffd");
    EXPECT_EQ(tokens_of("<a b='?c&copy=1&copy;&copy'>"), "[a b=?c&copy=1©©]");
    EXPECT_EQ(tokens_of("a\r\nb\rc<a b='\0'>"sv), "a\nb\nc[a b=\ufffd]");
}

TEST(Tokenizer, GivesEachTokensSourceRange) {
    const std::string_view input = "ab<p c='>'><!--d--></p>";
    std::vector<std::pair<std::size_t, std::string_view>> ranges;
    TokenStream tokens(input);
    while (const Token* token = tokens.next()) {
        ranges.emplace_back(token->offset, token->source);
    }
    using testing::Pair;
    EXPECT_THAT(ranges, testing::ElementsAre(Pair(0, "ab"), Pair(2, "<p c='>'>"),
                                             Pair(11, "<!--d-->"), Pair(19, "</p>")));
}

TEST(Tokenizer, KnowsTagsByTheirWholeNameInAnyCase) {
    for (auto number = std::to_underlying(Tag::a); number <= std::to_underlying(Tag::xmp);
         ++number) {
        const auto tag = static_cast<Tag>(number);
        const std::string name(name_of(tag));
        EXPECT_EQ(tag_named(name), tag);
        EXPECT_EQ(tag_named(name + "x"), Tag::other);
        EXPECT_EQ(tag_named(name + '\0'), Tag::other);
    }
    EXPECT_EQ(tag_named("foreignObject"), Tag::foreign_object);
    EXPECT_EQ(tag_named("foreignObjecz"), Tag::other);
    EXPECT_EQ(tag_named("TemPlate"), Tag::template_element);
    EXPECT_EQ(tag_named("h\x11"), Tag::other);
}

TEST(Tokenizer, CopesWithAHugeTag) {
    std::string tag = "<a";
    for (int i = 0; i < 100'000; ++i) {
        tag += " a" + std::to_string(i);
    }
    tag += " href=x>";
    Tokenizer tokenizer(tag);
    EXPECT_EQ(tokenizer.next().attribute("href"), "x");

    tag = "<a" + repeated(" b", Tokenizer::most_attributes + 1) + ">";
    EXPECT_EQ(Tokenizer(tag).next().attributes.size(), Tokenizer::most_attributes);
}

TEST(TokenStream, ReadsRawTextToItsOwnEndTag) {
    EXPECT_EQ(tokens_of("<title><b>&lt;</titles></TITLE ><b>"), "[title]<b><</titles>[/title][b]");
    EXPECT_EQ(tokens_of("<style/><b>&lt;</style><b>"), "[style /]<b>&lt;[/style][b]");
    EXPECT_EQ(tokens_of("<plaintext></plaintext>"), "[plaintext]</plaintext>");
    EXPECT_EQ(tokens_of("<noscript><b></noscript>"), "[noscript][b][/noscript]");
}

TEST(TokenStream, FollowsAScriptsEscapes) {
    EXPECT_EQ(tokens_of("<script><!--</script>a"), "[script]<!--[/script]a");
    EXPECT_EQ(tokens_of("<script><!--<script></script></script>"),
              "[script]<!--<script></script>[/script]");
    EXPECT_EQ(tokens_of("<script><!--<script>--></script>"), "[script]<!--<script>-->[/script]");
}

TEST(TokenStream, KnowsForeignContent) {
    EXPECT_EQ(tokens_of("<svg><style/><![CDATA[<b>]]></svg><![CDATA[]]>"),
              "[svg][style /]<b>[/svg][![CDATA[]]]");
    EXPECT_EQ(tokens_of("<svg/><xmp><g>"), "[svg /][xmp]<g>");
    EXPECT_EQ(tokens_of("<svg><g></path><xmp><g>"), "[svg][g][/path][xmp][g]");
    EXPECT_EQ(tokens_of("<svg><g><p><xmp><g>"), "[svg][g][p][xmp]<g>");
    EXPECT_EQ(tokens_of("<div><svg></div><xmp><g>"), "[div][svg][/div][xmp]<g>");
    EXPECT_EQ(tokens_of("<svg><desc><xmp><g></xmp></desc><xmp><g>"),
              "[svg][desc][xmp]<g>[/xmp][/desc][xmp][g]");
    EXPECT_EQ(tokens_of("<math><annotation-xml encoding=Text/HTML><xmp><g>"),
              "[math][annotation-xml encoding=Text/HTML][xmp]<g>");
}

TEST(TokenStream, ObeysEmptyElementsInXhtml) {
    EXPECT_EQ(tokens_of("<script/><b><![CDATA[<c>]]>", {.xhtml = true}), "[script /][b]<c>");
}

std::uint64_t places_of(std::string_view wanted, std::string_view block) {
    std::uint64_t places = 0;
    for (std::size_t at = 0; at < block.size(); ++at) {
        places |= static_cast<std::uint64_t>(wanted.contains(block[at])) << at;
    }
    return places;
}

TEST(Scanners, ClassifyEveryByteInEveryPlace) {
    std::string block(block_size, '\0');
    for (int first = 0; first < 256; ++first) {
        std::ranges::generate(block,
                              [byte = first]() mutable { return static_cast<char>(byte++); });
        const Masks expected{places_of("<", block),        places_of(">", block),
                             places_of("/", block),        places_of("=", block),
                             places_of("\"", block),       places_of("'", block),
                             places_of(" \t\n\f\r", block)};
        for (const Scanner scanner : available_scanners()) {
            ASSERT_TRUE(Window(block, scanner).cover(0) == expected) << name_of(scanner);
        }
    }
}

TEST(Scanners, GiveTheSameTokens) {
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        const std::string markup = random_markup(random);
        const std::string expected = tokens_of(markup, {.scanner = Scanner::portable});
        for (const Scanner scanner : available_scanners().subspan(1)) {
            ASSERT_EQ(tokens_of(markup, {.scanner = scanner}), expected) << name_of(scanner);
        }
    }
}

std::vector<std::size_t> anchor_offsets(std::string_view markup, Scanner scanner, bool skips) {
    static const TagFilter filter = TokenStream::filter_for({Tag::a});
    std::vector<std::size_t> offsets;
    TokenStream tokens(markup, {.scanner = scanner});
    while (const Token* token = tokens.next()) {
        if (token->kind == TokenKind::start_tag && token->tag == Tag::a && !tokens.in_template()) {
            offsets.push_back(token->offset);
        }
        if (skips) {
            tokens.skip(filter);
        }
    }
    return offsets;
}

TEST(Skipping, FindsWhatReadingEveryTokenFinds) {
    std::mt19937 random(2);
    for (int round = 0; round < 4000; ++round) {
        const std::string markup = random_markup(random);
        const Scanner scanner = available_scanners()[random() % available_scanners().size()];
        ASSERT_EQ(anchor_offsets(markup, scanner, true), anchor_offsets(markup, scanner, false))
            << name_of(scanner) << ": " << markup;
    }
}

TEST(Skipping, PassesOverPlainMarkupInOneStep) {
    const std::string markup = repeated(R"(<p class="a'b" id='c' x=y>it's "d" > e</p>)", 9) + "<a>";
    TokenStream tokens(markup);
    tokens.skip(TokenStream::filter_for({Tag::a}));
    EXPECT_EQ(tokens.next()->source, "<a>");
}

}  // namespace
}  // namespace amble::html
