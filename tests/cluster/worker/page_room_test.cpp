#include "cluster/worker/page_room.hpp"

#include <gtest/gtest.h>

#include "cluster/worker/lease.hpp"

namespace amble::cluster {
namespace {

constexpr Time noon(12h);

std::uint64_t asked_by(PageRoom& room, std::size_t waiting, Time now) {
    SyncRequest wanted;
    room.ask_if_short(waiting, now, wanted);
    return wanted.room;
}

TEST(PageRoom, HasNoneUntilItIsGivenAndAsksOnceAtATime) {
    PageRoom room(1000);
    EXPECT_EQ(room.quota().room, 0);
    EXPECT_EQ(asked_by(room, 0, noon), 0);
    EXPECT_EQ(asked_by(room, 70, noon), 70);
    EXPECT_EQ(asked_by(room, 70, noon + 1h), 0);
    EXPECT_TRUE(room.take(30, noon));
    EXPECT_FALSE(room.take(30, noon));
    EXPECT_EQ(room.quota().room, 30);
}

TEST(PageRoom, GivesBackWhatIsNeitherReservedNorNeeded) {
    PageRoom room(1000);
    room.take(30, noon);
    room.quota().reserved = 4;
    EXPECT_EQ(room.settle_up(0, noon + 500ms), 0);
    EXPECT_EQ(room.settle_up(0, noon + 1s), 26);
    EXPECT_EQ(room.quota().room, 4);
}

TEST(PageRoom, AsksForNothingAtTheLimitOrWithoutOne) {
    PageRoom full(10);
    full.note_others_pages(10);
    EXPECT_EQ(asked_by(full, 5, noon), 0);
    PageRoom endless(std::nullopt);
    EXPECT_EQ(endless.quota().room, std::nullopt);
    EXPECT_EQ(asked_by(endless, 5, noon), 0);
}

TEST(ClockSkew, ATimeComesOutLateOnEitherClock) {
    // The database is an hour ahead, and read its clock 30 ms into an exchange of 100 ms.
    const ClockSkew skew = ClockSkew::from(noon, noon + 1h + 30ms, noon + 100ms);
    EXPECT_EQ(skew.to_database(noon), noon + 1h + 30ms);
    EXPECT_EQ(skew.to_own(noon + 1h), noon + 70ms);
    EXPECT_EQ(skew.middle(), 1h - 20ms);
    EXPECT_EQ(ClockSkew::from(noon, noon + 30ms, noon + 100ms).middle(), 0s);
}

}  // namespace
}  // namespace amble::cluster
