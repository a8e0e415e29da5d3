#include <gmock/gmock.h>

#include <limits>
#include <random>

#include "base/utf8.hpp"
#include "cluster/pg/connection.hpp"
#include "support/postgres/postgres.hpp"

namespace amble::pg {
namespace {

using namespace std::chrono;
using namespace std::string_view_literals;

class Values : public testing::Test {
protected:
    test::Postgres postgres;
    Connection connection{or_throw(Address::parse(postgres.url()))};
};

TEST_F(Values, MeanTheSameToTheServer) {
    const Time time = sys_days(1999y / December / 31) + 23h + 1us;
    EXPECT_EQ(
        connection.value<std::string>(
            "SELECT concat_ws('|', $1::bigint, $2::bigint, $3::boolean, $4::timestamptz, "
            "$5::interval, $6::bytea, $7::bigint[], $8::bigint[], $9::text IS NULL, "
            "$10::text IS NULL)",
            -5, std::numeric_limits<std::uint64_t>::max(), true, time, Duration(-1500ms),
            Blob{"\0\xff"sv}, std::vector{1, -2}, std::vector<int>{}, std::optional<int>(), ""),
        "-5|-1|t|1999-12-31 23:00:00.000001+00|-00:00:01.5|\\x00ff|{1,-2}|{}|t|f");
}

TEST_F(Values, AreReadAsTheServerMeantThem) {
    Rows row = connection.query(
        "SELECT -2::smallint, -3::integer, -1::bigint, true, timestamptz '2030-01-02 03:04:05Z', "
        "interval '2 days 3 seconds', '\\x00ff'::bytea, '{7,-8}'::bigint[], '{}'::bigint[], "
        "NULL::bigint, NULL::timestamptz, NULL::interval");
    ASSERT_TRUE(row.next());
    EXPECT_EQ(row.get<int>(0), -2);
    EXPECT_EQ(row.get<int>(1), -3);
    EXPECT_EQ(row.get<std::uint64_t>(2), std::numeric_limits<std::uint64_t>::max());
    EXPECT_TRUE(row.get<bool>(3));
    EXPECT_EQ(row.get<Time>(4), sys_days(2030y / January / 2) + 3h + 4min + 5s);
    EXPECT_EQ(row.get<Duration>(5), 48h + 3s);
    EXPECT_EQ(row.get<std::string>(6), "\0\xff"sv);
    EXPECT_THAT(row.get<std::vector<int>>(7), testing::ElementsAre(7, -8));
    EXPECT_THAT(row.get<std::vector<int>>(8), testing::IsEmpty());
    EXPECT_EQ(row.get<std::optional<int>>(9), std::nullopt);
    EXPECT_EQ(row.get<Time>(10), Time());
    EXPECT_EQ(row.get<Duration>(11), 0s);
    EXPECT_FALSE(row.next());
}

TEST_F(Values, TextLosesOnlyWhatPostgresRefuses) {
    const auto echo = [&](std::string_view text) {
        return connection.value<std::string>("SELECT $1::text", text);
    };
    EXPECT_EQ(echo("a\0b"sv), "a\uFFFDb");
    EXPECT_EQ(echo("caf\xe9!"), "caf\uFFFD!");
    EXPECT_EQ(echo("\xed\xa0\x80"), "\uFFFD\uFFFD\uFFFD");  // A surrogate.
    EXPECT_EQ(echo("'\\.\t\r\n\\N \U0001F600"), "'\\.\t\r\n\\N \U0001F600");
}

TEST_F(Values, AnyBytesCanBeCopiedAsTextAndAsABlob) {
    constexpr auto awkward =
        "\0\n\\a\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xed\xef\xf0\xf4\xf5\xff"sv;
    std::mt19937 random(7);
    std::vector<std::string> samples(20'000);
    std::string rows;
    for (std::size_t number = 0; number < samples.size(); ++number) {
        std::generate_n(std::back_inserter(samples[number]), random() % 9,
                        [&] { return awkward[random() % awkward.size()]; });
        Fields(rows).put_row(number, samples[number], Blob{samples[number]});
    }
    connection.run_script("CREATE TABLE samples (number bigint, words text, bytes bytea)");
    connection.copy("samples", rows);

    std::size_t seen = 0;
    connection.each_row("SELECT * FROM samples", [&](const sql::Row& row) {
        const std::string& sample = samples.at(row.get<std::size_t>(0));
        const bool is_clean = is_valid_utf8(sample) && !sample.contains('\0');
        EXPECT_EQ(row.get<std::string>(1) == sample, is_clean);
        EXPECT_EQ(row.get<std::string>(2), sample);
        ++seen;
    });
    EXPECT_EQ(seen, samples.size());
}

}  // namespace
}  // namespace amble::pg
