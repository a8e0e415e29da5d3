#include "formats/diff/diff.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "formats/diff/marks.hpp"
#include "formats/diff/terminal.hpp"
#include "formats/diff/unified.hpp"
#include "support/files.hpp"

namespace amble::diff {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Without the first hunk's heading.
std::string shown(std::string_view before, std::string_view after, TerminalOptions options = {}) {
    const std::string text = for_terminal(compare(before, after), options);
    return text.substr(text.find('\n') + 1);
}

std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words;
    split_words(text, words);
    return words;
}

/// Throws if the diff does not fit `text`.
std::string patched(std::string_view text, const Diff& diff) {
    std::string result;
    std::uint32_t number = 1;
    const auto take = [&] {
        const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size()) + 1);
        text.remove_prefix(line.size());
        ++number;
        return line;
    };
    for (const Hunk& hunk : diff) {
        while (number < hunk.old_start) {
            result += take();
        }
        for (const Line& line : hunk.lines) {
            const std::string whole = line.text + (line.has_line_end ? "\n" : "");
            if (line.kind != LineKind::added && (line.old_number != number || take() != whole)) {
                throw std::runtime_error("the diff does not fit");
            }
            result += line.kind == LineKind::removed ? "" : whole;
        }
    }
    return result.append(text);
}

std::string random_text(std::mt19937& random, std::size_t pieces) {
    constexpr std::array<std::string_view, 14> choices{"\n", "\n", "\n",  "\n",   "a",  "b ", " ",
                                                       "\r", "茶", "-- ", "\xff", "@@", "\\", "+"};
    std::string text;
    for (std::size_t i = 0; i < pieces; ++i) {
        text += choices.at(random() % choices.size());
    }
    return text;
}

std::string mutated(std::mt19937& random, std::string text) {
    for (std::size_t edits = random() % 6; edits > 0; --edits) {
        const std::size_t at = random() % (text.size() + 1);
        const std::size_t length = random() % 6;
        text.replace(at, length, random_text(random, random() % 4));
    }
    return text;
}

std::string joined_spans(const Line& line, bool with_changed) {
    std::string text;
    for (const Span& span : line.spans()) {
        text += with_changed || !span.changed ? span.text : "";
    }
    return text;
}

void expect_sound_rows(const Hunk& hunk) {
    std::size_t lines = 0;
    for (const Row& row : paired_rows(hunk)) {
        const bool has_two = row.left != nullptr && row.right != nullptr && row.left != row.right;
        lines += has_two ? 2 : 1;
        if (has_two && row.is_edit()) {
            EXPECT_EQ(row.left->counterpart, row.right->new_number);
            EXPECT_EQ(row.left->edits.size(), row.right->edits.size());
            EXPECT_EQ(joined_spans(*row.left, false), joined_spans(*row.right, false));
            EXPECT_EQ(joined_spans(*row.left, true), row.left->text);
        }
    }
    EXPECT_EQ(lines, hunk.lines.size());
}

TEST(Unified, HasTheUsualForm) {
    EXPECT_EQ(unified("a\n", "a\n"), "");
    EXPECT_EQ(unified("", "a\n"), "--- old\n+++ new\n@@ -0,0 +1 @@\n+a\n");
    EXPECT_EQ(unified("a\nb\nc\nd\ne\nf", "A\nb\nc\nd\ne\nf\n", {"x\ny", "z", 1}),
              "--- x y\n+++ z\n@@ -1,2 +1,2 @@\n-a\n+A\n b\n"
              "@@ -5,2 +5,2 @@\n e\n-f\n\\ No newline at end of file\n+f\n");
}

TEST(Unified, PatchAcceptsIt) {
    const test::TempDir folder;
    std::mt19937 random(1);
    for (int round = 0; round < 30; ++round) {
        const std::string before = random_text(random, random() % 80);
        const std::string after = mutated(random, before) + "z";
        const Path file = folder.write("text", before);
        const Path changes = folder.write("changes", unified(before, after));
        const std::string command =
            fmt::format("patch -s --binary -F0 '{}' '{}'", file.string(), changes.string());
        // NOLINTNEXTLINE(concurrency-mt-unsafe): this program has one thread
        ASSERT_EQ(std::system(command.c_str()), 0) << round;
        EXPECT_EQ(or_throw(read_file(file)), after) << round;
    }
}

TEST(Unified, DamageIsAnErrorThatNamesTheLine) {
    const std::vector<std::pair<std::string_view, std::string_view>> cases{
        {"hello\n", "line 1 of the diff: expected a header"},
        {"@@ -1 +99999999999 @@\n", "expected a header"},
        {"--- a\n+++ b\n@@ -1,2 +1,2 @@\n a\n", "line 4 of the diff: it ends in the middle"},
        {"@@ -1 +1 @@\n-a\n-b\n", "longer than its header"},
        {"@@ -1 +1 @@\n?a\n", "starts with a space"},
    };
    for (const auto& [text, wanted] : cases) {
        const Result<Diff> diff = parse_unified(text);
        ASSERT_FALSE(diff) << text;
        EXPECT_THAT(diff.error().cause, HasSubstr(wanted));
    }
}

TEST(Compare, ApplyingTheDiffGivesTheNewText) {
    std::mt19937 random(2);
    for (int round = 0; round < 1500; ++round) {
        SCOPED_TRACE(round);
        const std::string before = random_text(random, random() % 100);
        const std::string after =
            round % 4 == 0 ? random_text(random, 60) : mutated(random, before);
        const Diff diff = compare(before, after, random() % 4);
        ASSERT_EQ(patched(before, diff), after);
        for (const Hunk& hunk : diff) {
            expect_sound_rows(hunk);
        }
    }
}

TEST(Compare, ASmallDiffIsTheShortest) {
    const LineCounts counts = count_lines(compare("a\nb\nc\na\nb\nb\na\n", "c\nb\na\nb\na\nc\n"));
    EXPECT_EQ(counts.removed, 3U);
    EXPECT_EQ(counts.added, 2U);
}

TEST(Compare, TooHardForTheShortestItAnchorsOnUniqueLines) {
    std::string before;
    std::string after;
    for (int i = 0; i < 3000; ++i) {
        before += fmt::format("item {}\nx\nx\n", i);
        after += fmt::format("item {}\n{}", i, i % 2 == 0 ? "x\nx\nx\nx\n" : "");
    }
    const Diff diff = compare(before, after);
    EXPECT_EQ(patched(before, diff), after);
    EXPECT_EQ(count_lines(diff).removed, 3000U);
}

TEST(Compare, WithNothingToAnchorOnItIsStillCorrect) {
    std::mt19937 random(3);
    std::string before;
    std::string after;
    for (int i = 0; i < 6000; ++i) {
        before += fmt::format("{}\n", random() % 8);
        after += fmt::format("{}\n", random() % 8);
    }
    EXPECT_EQ(patched(before, compare(before, after)), after);
}

TEST(Words, AreSplitAsAReaderWould) {
    EXPECT_THAT(words_of(" It's  $1,299.50, naïve—да."),
                ElementsAre("It's", "$", "1,299.50", ",", "naïve", "—", "да", "."));
    EXPECT_THAT(words_of("お茶は300円。한국 말"),
                ElementsAre("お", "茶", "は", "300", "円", "。", "한국", "말"));
    EXPECT_THAT(words_of("👍🏽👩\u200d🔬น้ำ"), ElementsAre("👍🏽", "👩\u200d🔬", "น้ำ"));
}

TEST(Marks, CoverJustTheChangedWords) {
    EXPECT_EQ(shown("Tea is cheap today.\n", "Tea is very costly today.\n"),
              "~ Tea is [-cheap-]{+very costly+} today.\n");
    EXPECT_EQ(shown("We ship abroad\n", "We never ship abroad\n"), "~ We {+never +}ship abroad\n");
    EXPECT_EQ(shown("今日は晴れです\n", "今日は雨です\n"), "~ 今日は[-晴れ-]{+雨+}です\n");
    EXPECT_EQ(shown("a b\n", "a  b\n"), "~ a {+ +}b\n");
    EXPECT_THAT(compare("a b c\n", "a x c\n").at(0).lines.at(1).spans(),
                ElementsAre(Span{"a ", false}, Span{"x", true}, Span{" c", false}));
}

TEST(Marks, UnrelatedLinesAreMarkedWhole) {
    EXPECT_EQ(shown("Ask the staff about it.\n", "Closed until the spring.\n"),
              "- [-Ask the staff about it.-]\n+ {+Closed until the spring.+}\n");
}

TEST(Rows, AnEditedLineStandsOppositeItsCounterpart) {
    const Diff diff = compare("Menu\nTea costs 3\nGone\n", "Menu\nNew!\nTea costs 4\n");
    std::vector<std::string> rows;
    for (const Row& row : paired_rows(diff.at(0))) {
        rows.push_back((row.left ? row.left->text : "") + "|" + (row.right ? row.right->text : ""));
    }
    EXPECT_THAT(rows, ElementsAre("Menu|Menu", "|New!", "Tea costs 3|Tea costs 4", "Gone|"));
}

TEST(Terminal, ColoursOnlyItsOwnMarks) {
    EXPECT_EQ(shown("a\x1b[2J b\n", "a\x1b[2J c\n", {.colour = true}),
              "~ a [2J \x1b[31;9mb\x1b[0m\x1b[32;4mc\x1b[0m\n");
}

TEST(WithoutMiddle, KeepsBothEndsAndWholeCharacters) {
    EXPECT_EQ(without_middle("ééééééééé ", {8}), "éé…é ");
}

}  // namespace
}  // namespace amble::diff
