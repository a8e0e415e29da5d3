#include "formats/robots/rules.hpp"

#include <gtest/gtest.h>

#include <random>

#include "formats/robots/directives.hpp"
#include "formats/robots/problems.hpp"
#include "support/files.hpp"

namespace amble::robots {
namespace {

Rules parse(std::string_view file, NameMatch match = NameMatch::leading_token) {
    return Rules::parse(file, "Amble", match);
}

Url at(std::string_view target) {
    return Url::parse("http://site.test" + std::string(target)).value();
}

bool allows(std::string_view file, std::string_view target) {
    return parse(file).check(at(target)).allowed;
}

bool matches(const std::string& pattern, std::string_view target) {
    return !allows("User-agent: *\nDisallow: " + pattern, target);
}

std::optional<Duration> delay_of(const std::string& value) {
    return parse("User-agent: *\nCrawl-delay: " + value).crawl_delay();
}

TEST(Rules, ThousandsOfWildcardsJudgeALongUrlRightly) {
    std::string file = "User-agent: *\n";
    for (int number = 10'000; number < 15'000; ++number) {
        file += "Disallow: /*-" + std::to_string(number) + "-*.pdf\n";
    }
    const Rules rules = parse(file);
    const std::string filler(3000, 'a');
    EXPECT_EQ(rules.check(at("/" + filler + "-10000-" + filler + ".pdf")).line, 2);
    EXPECT_EQ(rules.check(at("/" + filler + "-14999-" + filler + ".pdf")).line, 5001);
    EXPECT_TRUE(rules.check(at("/" + filler + ".pdf-10000-" + filler)).allowed);
}

TEST(Rules, AllowEverythingWhenEmpty) {
    const Rules rules;
    EXPECT_TRUE(rules.check(at("/")).allowed);
    EXPECT_EQ(rules.check(at("/")).line, 0);
    EXPECT_EQ(rules.crawl_delay(), std::nullopt);
    EXPECT_TRUE(rules.sitemaps().empty());
}

TEST(Rules, NameTheDecidingLine) {
    const Rules rules = parse("# hi\r\nUser-agent: *\r\r  Disallow: /%61 # why\nDisallow: /a\n");
    EXPECT_EQ(rules.check(at("/a")).line, 4);
    EXPECT_EQ(rules.check(at("/a")).rule, "Disallow: /%61");
}

TEST(Rfc9309Section221, OurGroupsMergeAndReplaceTheStarGroup) {
    constexpr std::string_view file =
        "User-agent: *\nDisallow: /all\n"
        "User-agent: AMBLE\n\nUser-agent: other\nDisallow: /a\n"
        "User-agent: other\nDisallow: /other\n"
        "User-agent: amble\nDisallow: /b\n";
    EXPECT_FALSE(allows(file, "/a"));
    EXPECT_FALSE(allows(file, "/b"));
    EXPECT_TRUE(allows(file, "/other"));
    EXPECT_TRUE(allows("User-agent: *\nDisallow: /\nUser-agent: Amble", "/"));
    EXPECT_TRUE(allows("User-agent: Amble\nDisallow:\nUser-agent: *\nDisallow: /", "/"));
}

TEST(Rfc9309Section221, ANameIsAWholeToken) {
    const auto applies = [](const std::string& name, NameMatch match) {
        return !parse("User-agent: " + name + "\nDisallow: /", match).check(at("/")).allowed;
    };
    EXPECT_TRUE(applies("Amble/1.0", NameMatch::leading_token));
    EXPECT_FALSE(applies("Amble/1.0", NameMatch::whole_value));
    EXPECT_TRUE(applies("aMBLE", NameMatch::whole_value));
    EXPECT_TRUE(applies("*", NameMatch::whole_value));
    for (const char* other : {"Ambler", "Amble-News", "Amble2", "Amb", "Ramble", "*bot", ""}) {
        EXPECT_FALSE(applies(other, NameMatch::leading_token)) << other;
    }
}

TEST(Rfc9309Section222, TheLongestMatchDecidesAndAllowWinsATie) {
    EXPECT_TRUE(allows("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b"));
    EXPECT_FALSE(allows("User-agent: *\nAllow: /a\nDisallow: /a/b", "/a/b"));
    EXPECT_TRUE(allows("User-agent: *\nDisallow: /%61\nAllow: /a", "/a"));
}

TEST(Rfc9309Section222, RulesOutsideAGroupAreIgnored) {
    EXPECT_TRUE(allows("Disallow: /\nUser-agent: *\nDisallow: /a", "/b"));
}

TEST(Rfc9309Section222, RobotsTxtItselfIsAllowed) {
    EXPECT_FALSE(matches("/", "/robots.txt"));
    EXPECT_TRUE(matches("/", "/robots.txt.old"));
}

TEST(Rfc9309Section222, EquivalentSpellingsMatch) {
    EXPECT_TRUE(matches("/a/ツ", "/a/%e3%83%84"));
    EXPECT_TRUE(matches("/a/%e3%83%84", "/a/ツ"));
    EXPECT_TRUE(matches("/%62%61%7A", "/baz"));
    EXPECT_TRUE(matches("/baz", "/%62%61%7A"));
    EXPECT_TRUE(matches("/a?b=https://c.test", "/a?b=https%3A%2F%2Fc.test"));
    EXPECT_TRUE(matches("/a?b=https%3A%2F%2Fc.test", "/a?b=https://c.test"));
    EXPECT_TRUE(matches("/a b|?c='[", "/a%20b%7C?c='%5b"));
    EXPECT_TRUE(matches("/*to=%2F", "/a?to=%2f"));
}

TEST(Rfc9309Section222, ADelimiterIsNotItsEscape) {
    EXPECT_FALSE(matches("/a/b", "/a%2Fb"));
    EXPECT_FALSE(matches("/a%2Fb", "/a/b"));
    EXPECT_FALSE(matches("/*?", "/a%3F"));
    EXPECT_FALSE(matches("/*&b", "/?a=%26b"));
    EXPECT_FALSE(matches("/A", "/a"));
}

TEST(Rfc9309Section223, SpecialCharacters) {
    EXPECT_TRUE(matches("/a*c*.gif$", "/abc/d.gif.gif"));
    EXPECT_FALSE(matches("/*.gif$", "/a.gif?b"));
    EXPECT_FALSE(matches("/ab*b$", "/ab"));
    EXPECT_TRUE(matches("*b", "/ab"));
    EXPECT_TRUE(matches("/a$b", "/a$b"));
    EXPECT_TRUE(matches("/a-%2A.html", "/a-*.html"));
    EXPECT_FALSE(matches("/a-%2A.html", "/a-b.html"));
    EXPECT_TRUE(matches("/a-%24", "/a-$"));
    EXPECT_FALSE(matches("/a-%24", "/a-"));
}

TEST(Rfc9309Section223, ManyWildcardsCauseNoBacktracking) {
    std::string pattern = "/";
    for (int stars = 0; stars < 50000; ++stars) {
        pattern += "*a";
    }
    const std::string path = "/" + std::string(500000, 'a');
    EXPECT_FALSE(matches(pattern + "*b", path));
    EXPECT_TRUE(matches(pattern + "*b", path + "b"));
}

TEST(Rfc9309Section224, OtherRecordsEndNoGroup) {
    for (const std::string record : {"Sitemap: /s.xml", "Crawl-delay: 5", "Host: a.test"}) {
        EXPECT_FALSE(allows("User-agent: Amble\n" + record + "\nUser-agent: b\nDisallow: /", "/"));
        EXPECT_FALSE(allows("User-agent: *\nAllow: /a\n" + record + "\nDisallow: /", "/"));
    }
}

TEST(Rfc9309Section224, SitemapsBelongToNoGroup) {
    const Rules rules = parse("Sitemap: /a\nUser-agent: b\nSitemap:\nsite-map http://a.test/b # c");
    EXPECT_EQ(rules.sitemaps(), (std::vector<std::string>{"/a", "http://a.test/b"}));
}

TEST(Rfc9309Section25, OnlyWholeLinesWithinTheLimitCount) {
    const std::string last = "\nDisallow: /a";
    std::string file = "User-agent: *\n#";
    file.resize(most_read.count - last.size(), '#');
    file += last;
    EXPECT_FALSE(allows(file, "/a"));
    EXPECT_FALSE(allows(file + "\nDisallow: /b\n", "/a"));
    EXPECT_TRUE(allows(file + "\nDisallow: /b\n", "/b"));
    EXPECT_TRUE(allows(file + "b\n", "/ab"));
}

/// The definition of a match: which lengths of `text` each start of the pattern can cover.
bool plainly_matches(std::string_view pattern, std::string_view text) {
    std::vector<bool> covers(text.size() + 1);
    covers[0] = true;
    for (const char c : pattern) {
        if (c == '$') {
            return covers.back();
        }
        std::vector<bool> next(covers.size());
        for (std::size_t size = 1; size < next.size(); ++size) {
            next[size] =
                c == '*' ? covers[size] || next[size - 1] : covers[size - 1] && text[size - 1] == c;
        }
        covers = next;
    }
    return covers != std::vector<bool>(covers.size());
}

std::string random_path(std::mt19937& random, std::string_view alphabet) {
    std::string path = "/";
    for (auto left = random() % 6; left > 0; --left) {
        path += alphabet[random() % alphabet.size()];
    }
    return path;
}

TEST(Rules, AgreeWithTryingEveryRuleOnRandomFiles) {
    std::mt19937 random(1);
    for (int round = 0; round < 1000; ++round) {
        const std::string target = random_path(random, "ab?");
        std::string file = "User-agent: *";
        std::pair<std::size_t, bool> best{0, true};
        for (int rules = 0; rules < 12; ++rules) {
            const std::string path = random_path(random, "aab?*");
            const std::string pattern = path + (random() % 4 == 0 ? "$" : "");
            const bool allow = random() % 2 == 0;
            file += (allow ? "\nAllow: " : "\nDisallow: ") + pattern;
            if (plainly_matches(pattern, target)) {
                best = std::max(best, {pattern.size(), allow});
            }
        }
        ASSERT_EQ(allows(file, target), best.second) << file << "\n" << target;
    }
}

TEST(Leniency, ForgivesCommonMistakes) {
    for (const std::string_view file :
         {"useragent: *\ndissallow: /", "User agent : *\nDisalow:/", "User-agent *\nDisallow\t/",
          "\xef\xbb\xbfUser-agent: *\rDisallow: /", "\xef\xbbUser-agent: *\nDisallow: /",
          "User-agent:\xc2\xa0*\nDisallow:\xc2\xa0/"}) {
        EXPECT_FALSE(allows(file, "/")) << file;
    }
    EXPECT_TRUE(allows("User-agent: *\nDisallow / and more\nDisallow/\nDisallow: a", "/a"));
}

TEST(Leniency, ReadsUtf16) {
    std::string file = "\xff\xfe";
    for (const char c : std::string_view("User-agent: *\r\nDisallow: /a\r\n")) {
        file += {c, '\0'};
    }
    EXPECT_FALSE(allows(file, "/a"));
}

TEST(CrawlDelay, IsADecimalNumberOfSeconds) {
    EXPECT_EQ(delay_of("1.5"), 1500ms);
    EXPECT_EQ(delay_of("0,3"), 300ms);
    EXPECT_EQ(delay_of("10 seconds"), 10s);
    EXPECT_EQ(delay_of("0"), 0s);
    EXPECT_EQ(delay_of("99999999999999999999"), longest_crawl_delay);
    EXPECT_EQ(delay_of(std::string(400, '9')), longest_crawl_delay);
    for (const char* senseless : {"", "-5", "soon", "nan", "inf", "1.2.3", "1/5", "."}) {
        EXPECT_EQ(delay_of(senseless), std::nullopt) << senseless;
    }
}

TEST(CrawlDelay, BelongsToTheNamesAboveIt) {
    const auto delay = [](std::string_view file) { return parse(file).crawl_delay(); };
    EXPECT_EQ(delay("User-agent: *\nUser-agent: b\nAllow: /\nCrawl-delay: 2"), 2s);
    EXPECT_EQ(delay("User-agent: *\nCrawl-delay: 2\nUser-agent: b\nCrawl-delay: 9"), 2s);
    EXPECT_EQ(delay("User-agent: b\nCrawl-delay: 9\nUser-agent: *\nAllow: /"), std::nullopt);
    EXPECT_EQ(delay("User-agent: *\nCrawl-delay: 9\nUser-agent: Amble\nCrawl-delay: 2"), 2s);
    EXPECT_EQ(delay("User-agent: *\nCrawl-delay: 3\nUser-agent: *\nCrawl-delay: 2"), 3s);
    EXPECT_EQ(delay("Crawl-delay: 9\nUser-agent: *\nAllow: /"), std::nullopt);
}

TEST(Problems, AreReportedByLine) {
    std::vector<int> lines;
    for (const Problem& problem :
         find_problems("Disallow: /\nUser-agent: *\nDisalow: /\nAllow /\n<p>\nHost: a.test\n"
                       "Allow: a\nDisallow:\nCrawl-delay: soon\nSitemap:\n# fine\nAllow: /a")) {
        lines.push_back(problem.line);
    }
    EXPECT_EQ(lines, (std::vector{1, 3, 4, 5, 7, 9, 10}));
    EXPECT_EQ(find_problems("a\x1b").at(0).description, "\"a \" is not understood");
    EXPECT_EQ(find_problems(std::string(most_read.count + 1, '\n')).at(0).line, 0);
}

Directives from_header(std::string_view value) {
    Directives directives;
    directives.add_header(value, "Amble");
    return directives;
}

TEST(Directives, ReadAHeader) {
    EXPECT_EQ(from_header("NoIndex,noarchive"), (Directives{.noindex = true, .noarchive = true}));
    EXPECT_EQ(from_header("none"), (Directives{.nofollow = true, .noindex = true}));
    for (const std::string_view value :
         {"nofollow", "AMBLE : nofollow", "otherbot: noindex, amble: nofollow", "index nofollow",
          "nofollow, otherbot: none", "max-snippet: 20, nofollow", "nofollow, follow",
          "unavailable_after: Friday, 25-Jun-30 15:00:00 GMT, nofollow",
          "unavailable_after: 2030-06-25T15:00:00+01:00, nofollow"}) {
        EXPECT_EQ(from_header(value), Directives{.nofollow = true}) << value;
    }
    for (const std::string_view value : {"", "all", "otherbot: noindex, nofollow", "nofollowing",
                                         "max-image-preview: none", "amble-news: none", ":"}) {
        EXPECT_EQ(from_header(value), Directives{}) << value;
    }
}

TEST(Directives, ReadMetaTagsAddressedToUs) {
    Directives directives;
    directives.add_meta("otherbot", "none", "Amble");
    directives.add_meta("ROBOTS", "noarchive, max-image-preview:none", "Amble");
    directives.add_meta(" amble", " nofollow ", "Amble");
    EXPECT_EQ(directives, (Directives{.nofollow = true, .noarchive = true}));
}

TEST(Directives, ReadRel) {
    EXPECT_TRUE(rel_is_nofollow("noopener\tNoFollow"));
    EXPECT_TRUE(rel_is_nofollow("ugc,nofollow"));
    EXPECT_FALSE(rel_is_nofollow("nofollowing none"));
    EXPECT_FALSE(rel_is_nofollow(""));
}

TEST(Rules, AFileInWindows1252CoversBothSpellingsOfAPath) {
    constexpr std::string_view file = "User-agent: *\r\nDisallow: /caf\xe9\r\nAllow: /caf\xe9/\x80";
    EXPECT_FALSE(allows(file, "/café"));
    EXPECT_FALSE(allows(file, "/caf%E9"));
    EXPECT_TRUE(allows(file, "/café/€"));
}

TEST(Rules, AFileMayBeGzipped) {
    EXPECT_FALSE(allows(test::gzip("User-agent: *\nDisallow: /a"), "/a"));
}

TEST(Problems, AByteOrderMarkInTheMiddleIsNamed) {
    const auto problems = find_problems("\ufeffUser-agent: *\n\ufeffDisallow: /a");
    EXPECT_EQ(problems.at(0).line, 2);
    EXPECT_TRUE(problems.at(0).description.contains("byte order mark"));
}

TEST(Problems, AFileOfAnotherKindIsNamedAsThat) {
    EXPECT_EQ(find_problems("{\\rtf1\\ansi\nUser-agent: *\\\n").at(0).description,
              "the file is an RTF document");
}

}  // namespace
}  // namespace amble::robots
