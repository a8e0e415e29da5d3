#include "formats/diff/shared_edits.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "formats/diff/terminal.hpp"

namespace amble::diff {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string shown(const Diff& diff) {
    return for_terminal(diff);
}

TEST(SharedEdits, AMenuIsShownOnceAndPagesKeepTheirOwn) {
    const std::vector<Diff> pages{
        compare("Home\nTea\n", "Home\nJobs\nPress\nTea\n"),
        compare("x\ny\nHome\nCake costs 3\nEnd\n", "x\ny\nHome\nJobs\nPress\nCake costs 4\nEnd\n"),
        compare("Alone\n", "Alone\nAgain\n"),
    };
    const SortedEdits sorted = find_shared_edits(pages);
    ASSERT_EQ(sorted.shared.size(), 1U);
    EXPECT_THAT(sorted.shared[0].pages, ElementsAre(0, 1));
    EXPECT_EQ(shown(sorted.shared[0].example), "@@ line 2 @@\n+ {+Jobs+}\n+ {+Press+}\n");
    EXPECT_THAT(sorted.own.at(0), IsEmpty());
    EXPECT_EQ(shown(sorted.own.at(1)),
              "@@ line 1 @@\n  x\n  y\n  Home\n~ Cake costs [-3-]{+4+}\n  End\n");
    EXPECT_EQ(sorted.own.at(2), pages[2]);
}

TEST(SharedEdits, TheSameWordsInDifferentLinesAreEachPagesOwn) {
    const std::vector<Diff> pages{compare("Tea costs 3 euros\n", "Tea costs 4 euros\n"),
                                  compare("Cake costs 3 euros\n", "Cake costs 4 euros\n")};
    const SortedEdits sorted = find_shared_edits(pages);
    EXPECT_THAT(sorted.shared, IsEmpty());
    EXPECT_EQ(sorted.own, pages);
}

TEST(SharedEdits, ChanceAndRepeatsOnOnePageAreNotShared) {
    const std::vector<Diff> pages{
        compare("We saw a dog run home\n", "We saw the dog walk home\n"),
        compare("Buy a ticket here today\nm\n", "Buy the ticket here now\nAd\nm\nAd\n"),
    };
    const SortedEdits sorted = find_shared_edits(pages);
    EXPECT_THAT(sorted.shared, IsEmpty());
    EXPECT_EQ(sorted.own, pages);
}

TEST(SharedEdits, TheWidestComeFirstAndTheThresholdHolds) {
    std::vector<Diff> pages;
    pages.reserve(500);
    for (int i = 0; i < 500; ++i) {
        pages.push_back(compare(fmt::format("{}Page {}\n© 2025\n", i < 2 ? "Sale\n" : "", i),
                                fmt::format("Page {}\n© 2026\n", i)));
    }
    const SortedEdits sorted = find_shared_edits(pages);
    ASSERT_EQ(sorted.shared.size(), 2U);
    EXPECT_EQ(sorted.shared[0].pages.size(), 500U);
    EXPECT_EQ(shown(sorted.shared[1].example), "@@ line 1 @@\n- [-Sale-]\n");
    EXPECT_THAT(sorted.own, testing::Each(IsEmpty()));

    const SortedEdits stricter = find_shared_edits(pages, 3);
    EXPECT_EQ(stricter.shared.size(), 1U);
    EXPECT_EQ(shown(stricter.own.at(1)), "@@ line 1 @@\n- [-Sale-]\n  Page 1\n");
}

TEST(SharedEdits, AShortLineIsSharedOnlyUnderOneHeading) {
    std::vector<Diff> pages(3, compare("49\n", "59\n"));
    pages[0].front().heading = pages[2].front().heading = "Pro";
    pages[1].front().heading = "Team";
    const SortedEdits sorted = find_shared_edits(pages);
    EXPECT_THAT(sorted.shared.at(0).pages, ElementsAre(0, 2));
    EXPECT_THAT(shown(sorted.shared.at(0).example), testing::StartsWith("@@ line 1 @@ Pro\n"));
    EXPECT_EQ(sorted.own.at(1), pages[1]);
}

}  // namespace
}  // namespace amble::diff
