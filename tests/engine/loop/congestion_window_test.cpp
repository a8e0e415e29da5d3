#include "engine/loop/congestion_window.hpp"

#include <gmock/gmock.h>

namespace amble::test {
namespace {

class Congestion : public testing::Test {
protected:
    /// Fills the window with requests for `sites` sites, which all take `transit`.
    CongestionWindow::Slot round_of(Duration transit, std::uint32_t sites = 100) {
        std::vector<CongestionWindow::Slot> slots;
        while (window.room_at() <= now) {
            slots.push_back(window.open(20s, now));
            window.note_head(slots.back());
        }
        now += transit;
        std::uint32_t site = 0;
        for (const CongestionWindow::Slot& slot : slots) {
            window.close(slot, {{SiteId{site++ % sites}, transit, kilobytes(50)}}, now);
        }
        return slots.back();
    }

    CongestionWindow window;
    Time now{24h};
};

TEST_F(Congestion, TheWindowGrowsOnAFreeLineAndIsCutOnceForEachFullRound) {
    for (int round = 0; round < 8; ++round) {
        EXPECT_FALSE(window.was_congested(round_of(100ms)));
    }
    const std::size_t grown = window.size();
    EXPECT_GT(grown, 250);
    EXPECT_TRUE(window.was_congested(round_of(4s)));
    EXPECT_THAT(window.size(), testing::AllOf(testing::Le(grown / 2), testing::Gt(grown / 4)));
}

TEST_F(Congestion, OneSlowSiteIsNoCongestion) {
    EXPECT_FALSE(window.was_congested(round_of(10s, 1)));
}

TEST_F(Congestion, ALineThatIsSlowWhenIdleStillGetsAWideWindow) {
    for (int round = 0; round < 40; ++round) {
        round_of(3s);
    }
    EXPECT_GT(window.size(), 100);
}

}  // namespace
}  // namespace amble::test
