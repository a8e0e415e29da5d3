#include "cluster/schema/change_log.hpp"
#include "cluster/schema/database.hpp"
#include "cluster/schema/packer.hpp"
#include "support/files.hpp"

namespace amble::cluster {
namespace {

using namespace std::string_literals;

struct Sample {
    std::int64_t key = 0;
    std::string words;
    std::string bytes;
    bool flag = false;
    std::optional<Time> seen_at;
    Duration took{};
    std::vector<UrlKey> keys;
    std::vector<std::string> lines;
    std::optional<std::pair<int, std::string>> both;

    bool operator==(const Sample&) const = default;
};

const sql::Table<Sample> samples("samples", [](sql::Columns& column, Sample& row) {
    column("key", row.key);
    column("words", row.words, sql::Text::null_if_empty);
    column("bytes", row.bytes, sql::Text::raw);
    column("flag", row.flag);
    column("seen_at", row.seen_at);
    column("took", row.took);
    column("keys", row.keys);
    column.lines("lines", row.lines);
    column.group(row.both, [](sql::Columns& part, auto& pair) {
        part("first", pair.first);
        part("second", pair.second);
    });
});

constexpr sql::Literal all_samples = "SELECT {columns} FROM amble.samples ORDER BY key";

class DescribedTable : public Database {
protected:
    DescribedTable() {
        // The columns are in another order than the description's, and than each other's.
        own.run_script(
            "CREATE TABLE samples (second, first, lines, keys, took, seen_at, flag, bytes, words, "
            "key INTEGER PRIMARY KEY)");
        postgres.sql(
            "CREATE TABLE amble.samples (words text, key bigint PRIMARY KEY, bytes bytea, "
            "flag boolean, took interval, seen_at timestamptz, keys bigint[], lines text, second "
            "text, first bigint)");
    }

    test::TempDir folder;
    std::unique_ptr<Workspace> workspace = Workspace::open_for_job(folder.path(), "crawl");
    sql::Database& own = workspace->database();
    Sample blank{.key = -1};
    Sample full{2,   "it's $1 {columns}", "\0\xff"s,  true,     Time(5s),
                3ms, {{1}, {UINT64_MAX}}, {"a", "b"}, {{7, ""}}};
};

TEST_F(DescribedTable, RowsComeBackAlikeFromEitherStore) {
    for (sql::Connection* store : std::array<sql::Connection*, 2>{&own, &one.connection}) {
        samples.add(*store, full);
        samples.add(*store, blank);
        EXPECT_EQ(samples.all(*store, all_samples), (std::vector{blank, full}));
        EXPECT_EQ(store->list<int>("SELECT key FROM amble.samples WHERE words IS NULL AND second "
                                   "IS NULL AND bytes IS NOT NULL"),
                  std::vector{-1});
        // Parameters go by their numbers, and not by where they stand.
        EXPECT_EQ(
            store->value<int>("SELECT key FROM amble.samples WHERE key > $2 AND key < $1", 5, 0),
            2);
    }
}

TEST_F(DescribedTable, TwoCursorsRunAtOnceAndMayBeLeft) {
    one.connection.run_script("BEGIN");
    const auto up = one.connection.cursor("SELECT generate_series(1, $1::bigint)", 2500);
    const auto down = one.connection.cursor("SELECT generate_series(9000, 1, -1)");
    int rows = 0;
    while (up->next() && down->next()) {
        ASSERT_EQ(up->get<int>(0), ++rows);
        ASSERT_EQ(down->get<int>(0), 9001 - rows);
    }
    EXPECT_EQ(rows, 2500);
    EXPECT_EQ(one.connection.value<int>("SELECT 7"), 7);
}

TEST_F(DescribedTable, APlainOneGoesInBatchesAndARepeatChangesNothing) {
    ChangeLog changes(*workspace);
    changes.follow_plain(samples);
    Packer packer(*workspace, {.clock_offset = 1h});
    const auto pack = [&](const Sample& row) {
        samples.save(own, row);
        Batch batch = one.next_batch();
        packer.pack(batch, changes);
        changes.clear();
        // By way of the workspace, as when the database is unavailable.
        save_unsent(own, batch);
        Batch unsent = first_unsent(own).value();
        forget_unsent(own, unsent);
        return unsent;
    };
    const Batch first = pack(full);
    one.send(first);
    full.words = "later";
    one.send(pack(full));
    one.send(first);
    one.send(pack(blank));

    *full.seen_at += 1h;
    EXPECT_EQ(samples.all(one.connection, all_samples), (std::vector{blank, full}));
}

TEST_F(DescribedTable, AnUnsentBatchNamesNothingButATableAndItsColumns) {
    for (const char* target : {"amble.job", "in_pages; DROP TABLE x", "in_pages (a) TO STDOUT",
                               "put_job", "in_pages (a) FROM PROGRAM 'x' (b)"}) {
        own.run("DELETE FROM unsent");
        save_unsent(own, {.rows = {{target, ""}}});
        EXPECT_THAT(failure_of([&] { first_unsent(own); }), HasSubstr("damaged")) << target;
    }
}

}  // namespace
}  // namespace amble::cluster
