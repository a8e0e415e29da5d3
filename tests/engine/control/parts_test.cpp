#include <gmock/gmock.h>

#include "engine/control/control_channel.hpp"
#include "engine/control/order.hpp"
#include "engine/control/pace_file.hpp"
#include "engine/settings/listen_address.hpp"
#include "support/files.hpp"

namespace amble::control {
namespace {

TEST(PaceFile, JobsSeeEachOthersEntriesAndExits) {
    const test::TempDir folder;
    PaceFile first(folder.path() / "state/board");
    auto second = std::make_unique<PaceFile>(folder.path() / "state/board");
    const JobNumber number = second->this_job();
    EXPECT_NE(number, first.this_job());
    EXPECT_TRUE(first.is_running(number));

    second->lock();
    second->entries().back().key = 7;
    second.reset();
    EXPECT_FALSE(first.is_running(number));
    first.lock();  // It would hang if a dead job kept the lock.
    EXPECT_EQ(first.entries().back().key, 7U);
}

TEST(ControlChannel, OnceClosedItNoLongerSaysThatTheJobRuns) {
    ControlChannel channel("crawl", {}, [] {});
    EXPECT_EQ(channel.handle({Order::Verb::stop}).status.state, State::running);
    EXPECT_EQ(channel.close().state, State::stopped);
    EXPECT_EQ(channel.handle({Order::Verb::status}).status.state, State::stopped);
}

TEST(Order, ALineThatIsNoOrderIsRefused) {
    const auto order = order_from_line(to_line(Order{Order::Verb::slow, "[::1]", 1500ms}));
    EXPECT_EQ(order.value().host, "[::1]");
    EXPECT_EQ(order.value().gap, 1500ms);
    for (const auto* line :
         {"", "dance  0", "skip  0", "slow a.test -1", "slow a.test 99999999999999999"}) {
        EXPECT_FALSE(order_from_line(line)) << line;
    }
}

TEST(Status, SurvivesItsJsonAndPrintsSiteTextSafely) {
    const Time noon(1'800'000'000s);
    const Status status{.job = "watch",
                        .state = State::waiting,
                        .reason = "a \x1b[31m b",
                        .pid = 12,
                        .started_at = noon,
                        .updated_at = noon + 1250ms,
                        .waiting_until = noon + 1h,
                        .responses = {1, 2, 3, 4, 5},
                        .recent_hosts = {{"a.test", noon, 429, 3, 4, 70s}},
                        .slowed = {{"a.test", 250ms}}};
    const Status read = or_throw(status_from_json(to_json(status)));
    EXPECT_EQ(to_json(read), to_json(status));
    EXPECT_EQ(read.waiting_until, noon + 1h);
    EXPECT_EQ(read.recent_hosts.at(0).gap, 70s);
    EXPECT_FALSE(to_text(read).contains('\x1b'));
    EXPECT_FALSE(status_from_json("[]"));
}

TEST(ListenAddress, APortAloneMeansLoopback) {
    for (const auto* text : {"9464", ":9464", "localhost:9464", "127.0.0.1:9464"}) {
        const ListenAddress address = or_throw(ListenAddress::parse(text));
        EXPECT_EQ(address.ip.to_string(), "127.0.0.1");
        EXPECT_EQ(address.port, 9464);
    }
    EXPECT_EQ(or_throw(ListenAddress::parse("[::1]:0")).ip.to_string(), "::1");
    for (const auto* text : {"", "127.0.0.1", "::1", "a.test:80", "127.0.0.1:65536"}) {
        EXPECT_FALSE(ListenAddress::parse(text)) << text;
    }
}

}  // namespace
}  // namespace amble::control
