#include <array>
#include <future>

#include "cluster/schema/database.hpp"
#include "cluster/schema/job.hpp"

namespace amble::cluster {
namespace {

class Schema : public testing::Test {
protected:
    pg::Address address(std::string_view database = "postgres",
                        std::string_view user = "amble") const {
        return or_throw(pg::Address::parse(postgres.url(database, user)));
    }
    void migrate_with(const std::vector<std::string_view>& scripts) const {
        pg::Connection connection(address());
        migrate(connection, scripts);
    }

    test::Postgres postgres;
};

TEST_F(Schema, AFailedMigrationLeavesNothing) {
    const std::string_view good = "CREATE TABLE amble.a ();";
    EXPECT_THROW(migrate_with({good, "SELECT 1 / 0;"}), Failure);
    EXPECT_EQ(postgres.sql("SELECT to_regnamespace('amble') IS NULL"), "t");

    migrate_with({good});
    EXPECT_THROW(migrate_with({good, "DROP TABLE amble.a;", "SELECT 1 / 0;"}), Failure);
    EXPECT_EQ(postgres.sql("SELECT version, (SELECT count(*) FROM amble.a) FROM amble.version"),
              "1|0");
}

TEST_F(Schema, ALaterScriptUpgradesItWithItsRows) {
    open_session(address(), 1min).run("INSERT INTO amble.sites (id, name) VALUES (1, 'a.test')");
    std::vector<std::string_view> scripts(migrations().begin(), migrations().end());
    scripts.emplace_back("ALTER TABLE amble.sites ADD later bigint DEFAULT 7;");
    migrate_with(scripts);
    EXPECT_EQ(postgres.sql("SELECT name, later FROM amble.sites"), "a.test|7");
    EXPECT_EQ(postgres.number("SELECT version FROM amble.version"), std::ssize(scripts));
}

TEST_F(Schema, ManyMayBeginAtOnceAndAgreeOnOneJob) {
    std::array<std::future<JobId>, 6> joined;
    for (auto& job : joined) {
        job = std::async(std::launch::async, [this] {
            pg::Connection connection = open_session(address(), 1min);
            const JobId id = agree_on_job(connection, {.kind = "crawl"}).id;
            connection.run_script("COMMIT");
            return id;
        });
    }
    for (auto& job : joined) {
        const JobId id = job.get();
        EXPECT_EQ(id.value, postgres.number("SELECT id FROM amble.job"));
    }
}

TEST_F(Schema, WhatIsNotOursToUseIsRefused) {
    const auto refusal = [&] { return failure_of([&] { open_session(address(), 1min); }); };
    EXPECT_THAT(failure_of([&] { open_existing(address()); }), HasSubstr("holds no job"));
    EXPECT_EQ(postgres.sql("SELECT to_regnamespace('amble') IS NULL"), "t");

    postgres.sql("CREATE SCHEMA amble; CREATE TABLE amble.walks ()");
    EXPECT_THAT(refusal(), HasSubstr("not amble's"));

    postgres.sql("CREATE TABLE amble.version AS SELECT 999::bigint AS version");
    EXPECT_THAT(refusal(), AllOf(HasSubstr("version 999"), HasSubstr("newer amble")));

    postgres.sql("UPDATE amble.version SET version = 5");
    EXPECT_THAT(refusal(), HasSubstr("version 5, which no release of amble wrote"));

    postgres.sql("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    EXPECT_THAT(failure_of([&] { open_session(address("latin"), 1min); }), HasSubstr("LATIN1"));
}

TEST_F(Schema, AnEmptySchemaOfItsOwnIsAllThatARoleNeeds) {
    postgres.sql("CREATE ROLE guest LOGIN PASSWORD 'x'; CREATE SCHEMA amble AUTHORIZATION guest");
    open_session(address("postgres", "guest:x"), 1min);
    EXPECT_EQ(postgres.number("SELECT version FROM amble.version"), std::ssize(migrations()));
}

TEST_F(Schema, OneThatFreezesWhileItJoinsHoldsOthersUpForItsLeaseOnly) {
    open_session(address(), 1min);
    pg::Connection frozen = open_session(address(), 2s);
    agree_on_job(frozen, {.kind = "watch"});

    pg::Connection other = open_session(address(), 1min);
    EXPECT_EQ(agree_on_job(other, {.kind = "crawl"}).kind, "crawl");
    EXPECT_THROW(frozen.run_script("COMMIT"), pg::Unavailable);
}

}  // namespace
}  // namespace amble::cluster
