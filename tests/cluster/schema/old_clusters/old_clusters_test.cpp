#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cluster/schema/schema.hpp"
#include "support/amble.hpp"
#include "support/files.hpp"
#include "support/postgres/postgres.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

constexpr std::size_t first_released_schema = 6;

class OldCluster : public testing::TestWithParam<std::size_t> {
protected:
    void SetUp() override {
        for (const auto& file : std::filesystem::directory_iterator(
                 in_checkout("tests/engine/store/old_workspaces/site"))) {
            const std::string name = file.path().filename();
            const std::string body = read_file(file).value();
            site.route(name == "index.html" ? "/" : "/" + name,
                       name.ends_with(".html") ? Response{body} : plain(body));
        }
    }

    void restore(const std::string& job) const {
        const Path fixture = in_checkout("tests/cluster/schema/old_clusters") /
                             fmt::format("schema-{}.tar.gz", GetParam());
        ASSERT_TRUE(exists(fixture)) << "`./dev fixture` adds " << fixture;
        const Finished done =
            amble.shell(fmt::format("tar -xzf '{}' && psql -q -v ON_ERROR_STOP=1 -1 -f {}.sql '{}'",
                                    fixture.string(), job, postgres.url()));
        ASSERT_EQ(done.status, 0) << done.err;
        ASSERT_EQ(postgres.number("TABLE amble.version"), GetParam());
    }

    std::string run(Arguments words) const {
        words.insert(words.end(), {"--cluster", postgres.url()});
        return amble.expect(0, words).out;
    }

    /// Fields may have been added since, but none may have changed. Some tables come in no order.
    void expect_exports_as_then(const std::string& job) const {
        int tables = 0;
        for (const auto& file :
             std::filesystem::directory_iterator(amble.folder() / "expected" / job)) {
            const Rows then = parse_json_lines(read_file(file).value());
            Rows now;
            for (const Json& row : parse_json_lines(run({"export", file.path().stem()}))) {
                Json& old_fields = now.emplace_back();
                for (const auto& [field, value] : then.at(0).items()) {
                    old_fields[field] = row.at(field);
                }
            }
            EXPECT_THAT(now, testing::UnorderedElementsAreArray(then)) << file;
            ++tables;
        }
        EXPECT_GE(tables, 4);
        EXPECT_EQ(Json::parse(run({"status", "--json"}))["job"], job);
        run({"verify"});
    }

    std::string schema_of(std::string_view database) const {
        // pg_dump's `\restrict` lines have a random key.
        return amble
            .shell(fmt::format(R"(pg_dump --schema-only '{}' | grep -v '^\\')",
                               postgres.url(database)))
            .out;
    }

    Postgres postgres;
    Site site{{}, "127.0.0.1", 8080};
    Amble amble;
};

TEST_P(OldCluster, ACrawlOpensWholeAndAWorkerGoesOn) {
    ASSERT_NO_FATAL_FAILURE(restore("crawl"));
    expect_exports_as_then("crawl");

    run({"crawl", site.url("/"), "--delay", "0"});
    EXPECT_THAT(site.only_pages(), UnorderedElementsAre("/mosses.html", "/lichens.html"));
    EXPECT_EQ(parse_json_lines(run({"export", "pages"})).size(), 5);
    run({"verify"});
}

TEST_P(OldCluster, AWatchOpensWholeAndANewWorkerComparesWithItsCopies) {
    ASSERT_NO_FATAL_FAILURE(restore("watch"));
    expect_exports_as_then("watch");

    site.route("/mosses.html", {"<title>Mosses</title><p>Polytrichum"});
    run({"watch", site.url("/"), "--delay", "0"});
    const Rows changes = parse_json_lines(run({"export", "changes"}));
    ASSERT_THAT(column(changes, "url"), ElementsAre(site.url("/mosses.html")));
    EXPECT_THAT(changes[0]["diff"], HasSubstr("-Sphagnum"));
    EXPECT_EQ(changes[0]["visit"], 3);
}

TEST_P(OldCluster, EndsWithTheSchemaOfANewOne) {
    ASSERT_NO_FATAL_FAILURE(restore("crawl"));
    run({"status"});
    postgres.sql("CREATE DATABASE fresh");
    cluster::open_session(or_throw(pg::Address::parse(postgres.url("fresh"))), 1min);

    const std::string fresh = schema_of("fresh");
    EXPECT_THAT(fresh, HasSubstr("CREATE FUNCTION amble.merge("));
    EXPECT_EQ(schema_of("postgres"), fresh);
}

INSTANTIATE_TEST_SUITE_P(Schema, OldCluster,
                         testing::Range<std::size_t>(first_released_schema,
                                                     cluster::migrations().size() + 1),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace amble::test
