#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "jobs/watch/digest/render.hpp"
#include "jobs/watch/digest/visits.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace amble {
namespace {

using nlohmann::json;
using test::busy_visit;
using test::hostile_visit;
using test::quiet_visit;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::size_t occurrences(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

std::string terminal(const Digest& digest) {
    return digest_for_terminal(digest, TerminalColor::off);
}

std::string slack(const Digest& digest) {
    return json::parse(digest_for_slack(digest)).at("text");
}

std::string discord(const Digest& digest) {
    return json::parse(digest_for_discord(digest)).at("content");
}

/// Many long changes and problems, no two alike.
Digest oversized_visit() {
    Digest digest = quiet_visit(12);
    digest.sites.assign(2, std::string(500, '_'));
    for (int i = 0; i < 100; ++i) {
        const std::string long_text = fmt::format("{0}{1:&>2000}{0}", i, "é");
        for (const ChangeKind kind : change_kinds) {
            digest.changes.push_back(test::edited("https://a.example/" + long_text, long_text,
                                                  "start\n", "start\n" + long_text + "\n"));
            digest.changes.back().kind = kind;
        }
        digest.problems.push_back(
            {.site = long_text, .examples = {long_text}, .detail = long_text});
    }
    return digest;
}

/// The feed as a feed reader's library sees it. It fails unless the XML is well formed.
json read_feed(const VisitHistory& history) {
    const test::TempDir folder;
    const Path feed = folder.write("feed", render_changes_feed(history));
    const auto run =
        test::Process(
            {"/usr/bin/python3", test::in_checkout("tests/jobs/watch/digest/read_feed.py"), feed})
            .wait();
    EXPECT_EQ(run.status, 0) << run.err;
    return json::parse(run.out);
}

struct Medium {
    const char* name;
    std::string (*render)(const Digest&);
    std::size_t most_bytes;
};

class ForPeople : public testing::TestWithParam<Medium> {};

INSTANTIATE_TEST_SUITE_P(Digest, ForPeople,
                         testing::Values(Medium{"terminal", terminal, 40'000},
                                         Medium{"mail_text", digest_as_mail_text, 41'000},
                                         Medium{"mail_html", digest_as_mail_html, 90'000},
                                         Medium{"slack", slack, 4'000},
                                         Medium{"discord", discord, 2'000},
                                         Medium{"ntfy", digest_for_ntfy, 4'096}),
                         [](const auto& medium) { return medium.param.name; });

TEST_P(ForPeople, ShowsASharedEditOnceAndEverythingElse) {
    const std::string text = GetParam().render(busy_visit());
    EXPECT_EQ(occurrences(text, "0199"), 1) << text;
    for (const char* part :
         {"The same edit on 6 pages", "Single sign-on", "handbook.pdf", "docs.example/v2/start",
          "Winter sale", "/jobs/7", "Lisbon", "docs.example: 4 pages failed to load", "HTTP 503"}) {
        EXPECT_THAT(text, HasSubstr(part));
    }
}

TEST_P(ForPeople, StaysWithinItsLimitAndStillCountsEverything) {
    const std::string text = GetParam().render(oversized_visit());
    EXPECT_LE(text.size(), GetParam().most_bytes);
    EXPECT_TRUE(is_valid_utf8(text));
    EXPECT_THAT(text, AllOf(HasSubstr("Could not be watched (100)"), HasSubstr("Gone (100)")));
}

TEST_P(ForPeople, SaysHowManyMoreThereAre) {
    Digest digest = quiet_visit(2);
    digest.changes.assign(500, {.url = "http://a.example/new", .kind = ChangeKind::added});
    digest.not_loaded[ChangeKind::added] = 100;
    const std::string text = GetParam().render(digest);
    const std::size_t shown = occurrences(text, "/new") - occurrences(text, "href=");
    EXPECT_GE(shown, 10);
    EXPECT_THAT(text, HasSubstr(fmt::format("and {} more", 600 - shown)));
}

TEST_P(ForPeople, PassesOnNoControlCharacterOrBadUtf8) {
    const std::string text = GetParam().render(hostile_visit());
    EXPECT_TRUE(is_valid_utf8(text));
    EXPECT_TRUE(std::ranges::none_of(text, [](char c) { return is_control(c) && c != '\n'; }));
    EXPECT_THAT(text, AllOf(HasSubstr("onerror"), Not(HasSubstr("\nBcc"))));
}

TEST_P(ForPeople, LeadsWithTheMajorLinesUnderTheirHeadingAndFoldsTheRest) {
    Digest digest = quiet_visit(2);
    digest.changes = {
        {.url = "http://a.example/plans",
         .diff = "@@ -1 +1 @@\n-Shop\n+Store\n@@ -5 +5 @@ Team\n-49\n+59\n",
         .evidence = " f-1:a f+1:b"},
        {.url = "http://a.example/about", .weight = Weight::minor, .is_folded = true}};
    EXPECT_THAT(
        GetParam().render(digest),
        AllOf(HasSubstr("Changed (1)"), HasSubstr("Team"), HasSubstr("59"), Not(HasSubstr("Store")),
              Not(HasSubstr("/about")), HasSubstr("Minor changes on 1 page")));
    digest.changes.erase(digest.changes.begin());
    EXPECT_THAT(headline(digest), testing::EndsWith(": no major changes"));
}

TEST(Digest, KindsKeepTheirNames) {
    for (const char* name : {"added", "changed", "removed", "gone", "moved"}) {
        EXPECT_EQ(name_of(parse_change_kind(name).value()), name);
    }
    EXPECT_EQ(parse_change_kind("gone"), ChangeKind::gone);
    EXPECT_EQ(parse_change_kind("lost"), std::nullopt);
    EXPECT_EQ(name_of(ProblemKind::not_reached), "not_reached");
    EXPECT_EQ(parse_problem_kind("bot_check"), ProblemKind::bot_check);
}

TEST(Digest, TheHeadlineNeverPassesTroubleOffAsNoChange) {
    Digest digest = quiet_visit(2);
    digest.sites = {"a.example", "b.example", "c.example"};
    EXPECT_EQ(headline(digest), "a.example and 2 other sites: no changes");
    digest.problems = {{.site = "a.example"}};
    EXPECT_EQ(headline(digest), "a.example and 2 other sites: 1 problem");
    EXPECT_EQ(headline(quiet_visit(1)), "shop.example and docs.example: baseline of 1,204 pages");
}

TEST(Digest, ALastingProblemIsNewsOnce) {
    Digest digest = quiet_visit(2);
    EXPECT_FALSE(has_news(digest, {}));
    digest.problems = {{.site = "a.example", .kind = ProblemKind::cut}};
    EXPECT_TRUE(has_news(digest, {}));
    EXPECT_FALSE(has_news(digest, digest.problems));
    EXPECT_TRUE(has_news(digest, {{.site = "a.example", .kind = ProblemKind::failing}}));
    EXPECT_TRUE(has_news(busy_visit(), busy_visit().problems));
}

TEST(Terminal, ReadsLikeThis) {
    Digest digest = busy_visit();
    digest.changes = {digest.changes[2], digest.changes[4]};
    EXPECT_EQ(terminal(digest), R"(shop.example and docs.example: 1 changed, 1 moved, 1 problem
Visit 12, 2026-01-31 02:30 UTC, 3 min 20 s: 1,204 pages listed, 37 fetched, 1,190 unchanged.

Changed (1)
  Data retention
    https://docs.example/legal/retention
    ~ We keep deleted projects for [-90-]{+30+} days, after which they [-are-]{+may be+} erased.
    - [-You may ask for a copy at any time.-]

Moved (1)
  Getting started
    https://docs.example/v1/start
    now at https://docs.example/v2/start

Could not be watched (1)
  docs.example: 4 pages failed to load
    HTTP 503
    https://docs.example/api/search
    and 3 more
)");
    EXPECT_THAT(digest_for_terminal(digest, TerminalColor::on),
                AllOf(HasSubstr("\x1b[1mMoved (1)\x1b[0m"), Not(HasSubstr("[-90-]"))));
}

TEST(Terminal, FindsTheEditInAHugeLineAndCutsALongDiff) {
    std::string filler;
    std::string new_lines;
    for (int i = 0; i < 1000; ++i) {
        filler += fmt::format("wörd{} ", i);
        new_lines += fmt::format("line {}\n", i);
    }
    Digest digest = quiet_visit(2);
    digest.changes = {test::edited("http://a.example/", "", filler + "before " + filler + "\nend\n",
                                   filler + "after " + filler + "\nend\n" + new_lines)};
    const std::string text = terminal(digest);
    EXPECT_THAT(text, HasSubstr("wörd999 [-before-]{+after+} wörd0"));
    EXPECT_THAT(text, HasSubstr("and 989 more changed lines"));
    EXPECT_LT(text.size(), 1500);
}

TEST(Terminal, CountsASiteWideEditInFull) {
    EXPECT_THAT(terminal(test::flooded_visit(20'000)),
                AllOf(HasSubstr("The same edit on 20,000 pages"), HasSubstr("and 19,997 more"),
                      HasSubstr("/last"), Not(HasSubstr("Changed"))));
}

TEST(Terminal, ListsAPageWhoseDiffIsMalformed) {
    Digest digest = quiet_visit(2);
    digest.changes.assign(3, {.url = "http://a.example/odd", .diff = "@@ -9 nonsense"});
    EXPECT_EQ(occurrences(terminal(digest), "/odd"), 3);
}

TEST(Chat, ASiteCanPingNobodyAndEndNoBlock) {
    for (const std::string& text : {slack(hostile_visit()), discord(hostile_visit())}) {
        EXPECT_THAT(text, AllOf(Not(HasSubstr("@everyone")), Not(HasSubstr("<@U")),
                                Not(HasSubstr("<javascript")),
                                HasSubstr("<https://a.example/\"%3E%3Cb%3E%7C%40everyone>")));
        EXPECT_EQ(occurrences(text, "```"), 2);
    }
    EXPECT_THAT(slack(hostile_visit()), Not(HasSubstr("<!")));
    EXPECT_THAT(discord(hostile_visit()), HasSubstr(R"(\[a\](http://evil.test) \*b\*)"));
    EXPECT_EQ(json::parse(digest_for_discord(busy_visit())).at("allowed_mentions").dump(),
              R"({"parse":[]})");
}

TEST(MailHtml, ASiteAddsNoMarkup) {
    EXPECT_THAT(digest_as_mail_html(hostile_visit()),
                AllOf(HasSubstr("&lt;img"), Not(HasSubstr("<img")), Not(HasSubstr("<b>")),
                      Not(HasSubstr("<!--")), Not(HasSubstr("href=\"javascript"))));
}

TEST(Json, HoldsTheRowsOfTheChangesTable) {
    const Digest digest = busy_visit();
    const json object = json::parse(digest_as_json(digest));
    EXPECT_EQ(object.at("schema"), 1);
    EXPECT_EQ(object.at("counts").at("changed"), 8);
    EXPECT_EQ(object.at("changes").at(1), json({{"visit", 12},
                                                {"url", "https://www.shop.example/pricing"},
                                                {"kind", "changed"},
                                                {"diff", digest.changes[1].diff},
                                                {"detected_at", "2026-01-31T02:31:00.000Z"},
                                                {"previous_at", "2026-01-30T02:31:00.000Z"},
                                                {"title", "Plans and pricing"},
                                                {"moved_to", nullptr},
                                                {"weight", "major"}}));
    EXPECT_EQ(object.at("changes").at(0).at("previous_at"), nullptr);
    EXPECT_EQ(object.at("problems").at(0).at("kind"), "failing");
}

TEST(Json, IsOneValidLineWithEveryRow) {
    for (const Digest& digest : {quiet_visit(2), hostile_visit(), test::flooded_visit(2'000)}) {
        const std::string text = digest_as_json(digest);
        EXPECT_THAT(text, Not(HasSubstr("\n")));
        EXPECT_EQ(json::parse(text).at("changes").size(), digest.changes.size());
    }
}

TEST(Feed, HasAnEntryWithAStableIdForEachVisitWithNews) {
    Digest still_failing = quiet_visit(13);
    still_failing.problems = busy_visit().problems;
    VisitHistory history{.seed = 7, .visits = {still_failing, busy_visit(), quiet_visit(1)}};
    const json before = read_feed(history);
    EXPECT_EQ(before.at("version"), "atom10");
    ASSERT_EQ(before.at("entries").size(), 1);
    EXPECT_EQ(before.at("entries")[0].at("title"), headline(busy_visit()));
    EXPECT_EQ(before.at("entries")[0].at("link"), "changes.html#visit-12");
    EXPECT_EQ(before.at("updated"), "2026-01-31T02:33:20.000Z");

    history.visits.insert(history.visits.begin(), busy_visit(14));
    const json after = read_feed(history);
    ASSERT_EQ(after.at("entries").size(), 2);
    EXPECT_EQ(after.at("id"), before.at("id"));
    EXPECT_EQ(after.at("entries")[1], before.at("entries")[0]);
    EXPECT_NE(after.at("entries")[0].at("id"), after.at("entries")[1].at("id"));
    EXPECT_NE(read_feed({.seed = 8}).at("id"), before.at("id"));
}

TEST(Feed, StaysWellFormedWhateverASiteSays) {
    const json entry = read_feed({.visits = {hostile_visit()}}).at("entries").at(0);
    EXPECT_THAT(entry.at("content").get<std::string>(),
                AllOf(HasSubstr("&lt;img src=x"), Not(HasSubstr("<img"))));
}

}  // namespace
}  // namespace amble
