#include "cluster/pg/connection.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <netinet/in.h>

#include "support/postgres/failure.hpp"
#include "support/postgres/postgres.hpp"

namespace amble::pg {
namespace {

using test::failure_of;
using testing::HasSubstr;

Connection connection_to(std::string_view url, Timeouts timeouts = {}) {
    return Connection(or_throw(Address::parse(url)), std::move(timeouts));
}

/// It has room for one connection, which it never reads. Later ones get no answer at all.
Descriptor mute_listener(in_port_t port) {
    Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (listener.get() < 0) {
        throw Failure(system_error("make a socket", errno));
    }
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    EXPECT_EQ(listen(listener.get(), 0), 0);
    return listener;
}

TEST(Connection, IsAwayWhileTheServerIsDownAndFindsItsRowsAfterwards) {
    test::Postgres postgres;
    Connection first = connection_to(postgres.url());
    first.run_script("CREATE TABLE kept AS SELECT 7::bigint AS number");

    postgres.stop();
    EXPECT_THROW(first.query("SELECT 1"), Unavailable);
    EXPECT_THROW(connection_to(postgres.url()), Unavailable);

    postgres.start();
    EXPECT_EQ(connection_to(postgres.url()).value<int>("SELECT number FROM kept"), 7);
}

TEST(Connection, SaysWhyItWasRefusedAndNeverThePassword) {
    const test::Postgres postgres;
    postgres.sql("CREATE ROLE guest LOGIN PASSWORD 'hunter2'");
    const auto refusal = [](const std::string& url) {
        std::string message = failure_of([&] { connection_to(url).query("CREATE SCHEMA s"); });
        EXPECT_THAT(message, Not(HasSubstr("hunter")));
        return message;
    };
    EXPECT_THAT(refusal("postgresql://guest:hunter2@127.0.0.1:1/postgres"),
                AllOf(HasSubstr("127.0.0.1:1"), HasSubstr("Connection refused")));
    EXPECT_THAT(refusal(postgres.url("postgres", "guest:hunter3")),
                AllOf(HasSubstr("password authentication failed"), HasSubstr(".pgpass")));
    EXPECT_THAT(refusal(postgres.url("missing", "guest:hunter2")), HasSubstr("createdb"));
    EXPECT_THAT(refusal(postgres.url("postgres", "guest:hunter2")),
                AllOf(HasSubstr("permission denied"), HasSubstr("CREATE and TEMPORARY")));
}

TEST(Connection, TellsAFailureThatMayPassFromOneThatWillNot) {
    const test::Postgres postgres;
    const auto may_pass = [&](const std::string& script) {
        try {
            connection_to(postgres.url()).run_script(script);
        } catch (const Failure& failure) {
            return dynamic_cast<const Unavailable*>(&failure) != nullptr;
        }
        throw std::logic_error("it did not fail: " + script);
    };
    EXPECT_TRUE(may_pass("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(60)"));
    EXPECT_TRUE(may_pass("DO $$ BEGIN RAISE deadlock_detected; END $$"));
    EXPECT_TRUE(may_pass("DO $$ BEGIN RAISE disk_full; END $$"));
    EXPECT_TRUE(may_pass("BEGIN READ ONLY; CREATE TABLE t ()"));
    EXPECT_FALSE(may_pass("SELECT 1 / 0"));
    EXPECT_FALSE(may_pass("SELECT * FROM nowhere"));
}

TEST(Connection, ReportsAFailureInMidCopyOrMidStream) {
    const test::Postgres postgres;
    postgres.sql("CREATE TABLE small (number bigint CHECK (number < 5))");
    std::string rows;
    for (int number = 0; number < 200'000; ++number) {
        Fields(rows).put_row(number);
    }
    EXPECT_THAT(failure_of([&] { connection_to(postgres.url()).copy("small", rows); }),
                HasSubstr("check constraint"));
    EXPECT_EQ(postgres.number("SELECT count(*) FROM small"), 0);
    EXPECT_THAT(failure_of([&] {
                    connection_to(postgres.url())
                        .each_row("SELECT 1 / (9 - n) FROM generate_series(1, 9) n", [](auto&) {});
                }),
                HasSubstr("division by zero"));
}

TEST(Connection, GivesUpOnSilence) {
    const Descriptor mute = mute_listener(5000);
    EXPECT_THAT(
        failure_of([] { connection_to("host=127.0.0.1 port=5000", {.to_connect = 200ms}); }),
        HasSubstr("no answer"));

    const test::Postgres postgres;
    Connection impatient = connection_to(postgres.url(), {.for_silence = 200ms});
    EXPECT_THROW(impatient.query("SELECT pg_sleep(600)"), Unavailable);
    bool is_interrupted = false;
    Connection interrupted =
        connection_to(postgres.url(), {.gives_up = [&] { return is_interrupted; }});
    is_interrupted = true;
    EXPECT_THROW(interrupted.query("SELECT pg_sleep(600)"), Unavailable);
}

TEST(Connection, GoesOnToTheNextHostWhenOneIsSilent) {
    const test::Postgres postgres;
    const Descriptor mute = mute_listener(5000);
    ASSERT_TRUE(test::is_listening(5000));
    Connection connection = connection_to(
        fmt::format("postgresql://amble@127.0.0.1:5000,127.0.0.1:{}/postgres", postgres.port()),
        {.to_connect = 2s});
    EXPECT_EQ(connection.value<int>("SELECT inet_server_port()"), postgres.port());
}

}  // namespace
}  // namespace amble::pg
