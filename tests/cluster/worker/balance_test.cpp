#include "cluster/worker/balance.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace amble::cluster {
namespace {

using Sizes = std::vector<std::int64_t>;

Sizes shares_of(const Sizes& loads, std::int64_t free) {
    Sizes shares;
    for (std::size_t place = 0; place < loads.size(); ++place) {
        shares.push_back(fair_share({loads, place, free}));
    }
    return shares;
}

TEST(Balance, TheOddSitesStayWhereMostAre) {
    EXPECT_THAT(shares_of({0, 31, 0}, 0), testing::ElementsAre(10, 11, 10));
    EXPECT_THAT(shares_of({2, 2, 0}, 0), testing::ElementsAre(2, 1, 1));
    EXPECT_THAT(shares_of({0, 0, 0}, 1), testing::ElementsAre(1, 0, 0));
}

TEST(Balance, SharesAddUpToAllTheWork) {
    std::mt19937 random(1);
    std::uniform_int_distribution<std::int64_t> number(0, 9);
    for (std::size_t round = 0; round < 500; ++round) {
        Sizes loads(1 + (round % 6));
        std::ranges::generate(loads, [&] { return number(random); });
        const std::int64_t free = number(random);
        const Sizes shares = shares_of(loads, free);
        ASSERT_EQ(std::reduce(shares.begin(), shares.end()),
                  std::reduce(loads.begin(), loads.end(), free));
        ASSERT_LE(std::ranges::max(shares) - std::ranges::min(shares), 1);
    }
}

TEST(Balance, ShedsDownToItsShare) {
    EXPECT_EQ(groups_to_shed({{30, 0, 0}, 0}, Sizes(30, 1)).size(), 20);
    EXPECT_THAT(groups_to_shed({{24, 1}, 0}, Sizes{12, 12}), testing::ElementsAre(0));
}

TEST(Balance, KeepsASmallExcessAndAGroupThatWouldOnlyMoveTheHeap) {
    EXPECT_THAT(groups_to_shed({{105, 95}, 0}, Sizes(105, 1)), testing::IsEmpty());
    EXPECT_THAT(groups_to_shed({{24, 0}, 0}, Sizes{24}), testing::IsEmpty());
    EXPECT_THAT(groups_to_shed({{26, 0}, 0}, Sizes{1, 24, 1}), testing::SizeIs(1));
}

}  // namespace
}  // namespace amble::cluster
