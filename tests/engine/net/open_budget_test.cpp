#include "engine/net/open_budget.hpp"

#include <gtest/gtest.h>

namespace amble {
namespace {

TEST(OpenBudget, WhatIsSlowCountsOnlyTowardsTheHigherLimit) {
    const Time start(100s);
    OpenBudget budget(2, 3);
    budget.open(start);
    EXPECT_EQ(budget.room_at(), Time::min());
    budget.open(start + 300ms);
    EXPECT_EQ(budget.room_at(), start + 1s);
    budget.open(start + 1s);
    EXPECT_EQ(budget.room_at(), Time::max());
    budget.close(start + 300ms);
    EXPECT_EQ(budget.room_at(), start + 1s);
}

}  // namespace
}  // namespace amble
