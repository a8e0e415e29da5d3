// The gate, where permits pass between machines.

#include <gmock/gmock.h>

#include "engine/gate/gate.hpp"
#include "engine/gate/profiles.hpp"
#include "engine/gate/simulation.hpp"

namespace amble::test {
namespace {

class GatePermits : public testing::Test, Permits {
protected:
    GatePermits() : site(gate.add_site(Pace(profiles::site, {}, dawn))) {
        gate.set_permits(*this);
        gate.robots_read(site, "http://a.test", {}, dawn);
        gate.submit({{1}, site, Url::parse("http://a.test/").value(), address});
    }

    bool may_send_to(SiteId /*site*/) override { return has_site; }
    bool may_use(AddressKey /*address*/) override {
        was_asked_for_address = true;
        return has_address;
    }
    void note_sent(SiteId /*site*/, AddressKey /*address*/) override { ++sent; }

    bool sends_at(Time now) {
        const auto decision = gate.next(now);
        return decision && std::holds_alternative<Gate::Send>(*decision);
    }

    Gate gate{1, {}};
    SiteId site;
    AddressKey address{7};
    bool has_site = false;
    bool has_address = true;
    bool was_asked_for_address = false;
    int sent = 0;
};

TEST_F(GatePermits, TheNextHolderWaitsOutTheGapAndOnlyThenAsksForTheAddress) {
    EXPECT_FALSE(sends_at(dawn));
    EXPECT_TRUE(gate.use_of(site).is_wanted);
    has_site = true;
    gate.take_over(site, {{.last_end = dawn, .crawl_delay = 5s, .back_off = 8s}}, dawn);
    EXPECT_FALSE(sends_at(dawn + 8s - 1us));
    EXPECT_FALSE(was_asked_for_address);
    EXPECT_TRUE(sends_at(dawn + 8s));
    EXPECT_TRUE(gate.use_of(address).is_open);
    EXPECT_EQ(sent, 1);
}

TEST_F(GatePermits, ACrawlDelayOfThisRunOutlastsAnotherOriginsRobotsTxt) {
    gate.take_over(site, {.memory = {.crawl_delay = 9s}, .keeps_crawl_delay = true}, dawn);
    gate.robots_read(site, "https://a.test", {}, dawn);
    EXPECT_EQ(gate.pace(site).least_gap(), 9s);

    gate.take_over(site, {.memory = {.crawl_delay = 9s}}, dawn);
    gate.robots_read(site, "https://a.test", {}, dawn);
    EXPECT_EQ(gate.pace(site).least_gap(), 1s);
}

TEST_F(GatePermits, AnAddressRestsAfterItsLastHolder) {
    has_site = true;
    has_address = false;
    EXPECT_FALSE(sends_at(dawn));
    has_address = true;
    gate.take_over(address, dawn);
    EXPECT_FALSE(sends_at(dawn + 249ms));
    EXPECT_TRUE(sends_at(dawn + 250ms));
}

TEST_F(GatePermits, ASiteThatLosesItsPermitWhileQueuedSendsNothing) {
    has_site = true;
    has_address = false;
    EXPECT_FALSE(sends_at(dawn));
    has_site = false;
    has_address = true;
    gate.take_over(address, {});
    EXPECT_FALSE(sends_at(dawn));
    EXPECT_FALSE(gate.use_of(address).is_wanted);
}

TEST_F(GatePermits, FailuresInARowCarryOverToTheNextHolder) {
    has_site = true;
    gate.take_over(site, {.failures = 24}, dawn);
    ASSERT_TRUE(sends_at(dawn));
    gate.finish({1}, {.started_at = dawn, .ended_at = dawn, .status = 500});
    EXPECT_TRUE(gate.has_left(site));
}

TEST_F(GatePermits, AWithdrawnRequestIsNeverSent) {
    EXPECT_FALSE(sends_at(dawn));
    EXPECT_TRUE(gate.withdraw(site, {1}));
    EXPECT_FALSE(gate.withdraw(site, {1}));
    has_site = true;
    gate.look_again(site);
    EXPECT_FALSE(sends_at(dawn + 1h));
}

}  // namespace
}  // namespace amble::test
