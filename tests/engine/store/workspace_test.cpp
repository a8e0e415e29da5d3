#include "engine/store/workspace.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>

#include "engine/store/migrate.hpp"
#include "engine/store/packed_links.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/store/request_log.hpp"
#include "engine/store/start_rows.hpp"
#include "support/files.hpp"
#include "support/warc.hpp"

namespace amble {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using Access = sql::Database::Access;

constexpr Time noon = Time(24h * 20'000 + 12h);

auto fails_with(const std::string& words) {
    return ThrowsMessage<Failure>(HasSubstr(words));
}

class Store : public testing::Test {
protected:
    std::unique_ptr<Workspace> open(std::string_view job = "crawl") const {
        return Workspace::open_for_job(folder.path(), job);
    }

    /// Returns the archive, which ends in "kept".
    Path commit_an_archive() const {
        const auto workspace = open();
        workspace->begin_new_archive(noon);
        const ArchivePlace place = workspace->archives().append("kept");
        workspace->commit();
        return workspace->archives().path_of(place.archive);
    }

    test::TempDir folder;
    Path database_file = folder.path() / "amble.sqlite";
};

TEST_F(Store, AValueThatCannotBeBoundIsAnError) {
    const auto workspace = open();
    EXPECT_THAT([&] { workspace->database().value<int>("SELECT ?", 1, 2); },
                fails_with("out of range"));
    EXPECT_EQ(workspace->database().value<int>("SELECT ?", 3), 3);
}

TEST_F(Store, OneJobRunsWhileReadersSeeOnlyWhatIsCommitted) {
    const auto workspace = open();
    workspace->set_fact("n", 1);
    workspace->commit();
    workspace->set_fact("n", 2);
    EXPECT_THAT([&] { open(); }, fails_with("is busy"));

    const auto reader = Workspace::open_to_read(folder.path());
    EXPECT_EQ(reader->fact<int>("n"), 1);
    workspace->commit();
    EXPECT_EQ(reader->fact<int>("n"), 1);
    EXPECT_EQ(Workspace::open_to_read(folder.path())->fact<int>("n"), 2);
}

TEST(Journal, IsHeldOnlyWhileAReaderKeepsItsView) {
    const test::TempDir folder;
    const auto job = Workspace::open_for_job(folder.path(), "crawl");
    const auto write = [&](char filling) {
        job->set_fact("filler", std::string(2'000'000, filling));
        job->commit();
    };
    job->commit();
    auto reader = Workspace::open_to_read(folder.path());
    EXPECT_EQ(reader->job(), "crawl");
    write('a');
    EXPECT_FALSE(job->is_held_by_reader(megabytes(3)));
    write('b');
    EXPECT_TRUE(job->is_held_by_reader(megabytes(3)));
    reader.reset();
    EXPECT_FALSE(job->is_held_by_reader(megabytes(3)));
}

TEST_F(Store, AWorkspaceBelongsToOneJob) {
    open()->commit();
    EXPECT_THAT([&] { open("watch"); }, fails_with("belongs to `amble crawl`"));
}

TEST_F(Store, RowsAndRecordsThatWereNotCommittedGoTogether) {
    Path archive;
    Bytes committed;
    {
        const auto workspace = open();
        workspace->begin_new_archive(noon);
        workspace->commit();
        committed = workspace->archives().total_size();
        archive = workspace->archives().path_of(
            workspace->archives().append(std::string(1'000'000, 'x')).archive);
        workspace->set_fact("n", 1);
        ASSERT_GT(fs::file_size(archive), committed.count);
    }
    EXPECT_EQ(fs::file_size(archive), committed.count);
    EXPECT_EQ(open()->fact<int>("n"), 0);
}

TEST_F(Store, RepairCutsOffATornTail) {
    const Path archive = commit_an_archive();
    or_throw(File::open(archive, O_WRONLY | O_APPEND)).write("torn");
    const auto workspace = open();
    EXPECT_TRUE(read_file(archive).value().ends_with("kept"));
    EXPECT_THAT(workspace->warnings(), IsEmpty());
}

TEST_F(Store, RepairRemovesAFileWithNothingCommitted) {
    open()->begin_new_archive(noon);
    EXPECT_THAT(test::warc_files(folder.path()), IsEmpty());
}

TEST_F(Store, RepairReportsAShortenedFileAndAcceptsAMovedOne) {
    const Path archive = commit_an_archive();
    fs::resize_file(archive, fs::file_size(archive) - 3);
    EXPECT_THAT(open()->warnings(), ElementsAre(HasSubstr("has lost its last 3 B")));
    fs::remove(archive);
    EXPECT_THAT(open()->warnings(), IsEmpty());
}

TEST_F(Store, SomebodyElsesArchiveIsNeverClaimed) {
    const Path foreign = folder.write("warc/amble-20241004120000-00001.warc.gz", "precious");
    EXPECT_EQ(commit_an_archive().filename(), "amble-20241004120001-00001.warc.gz");
    open();
    EXPECT_EQ(read_file(foreign), "precious");
}

TEST_F(Store, SomebodyElsesDatabaseIsRefusedUntouched) {
    sql::Database(database_file, Access::create).run("CREATE TABLE recipes (name)");
    const std::string before = read_file(database_file).value();
    EXPECT_THAT([&] { open(); }, fails_with("is not amble's"));
    EXPECT_TRUE(read_file(database_file) == before);

    folder.write("amble.sqlite", std::string(5000, 'x'));
    EXPECT_THAT([&] { open(); }, fails_with("`amble fsck --repair` rebuilds it"));
}

TEST_F(Store, AFormatBeforeTheBaselineIsRefusedAndLeftAlone) {
    open()->commit();
    sql::Database database(folder.path() / "amble.sqlite", Access::create);
    database.run("PRAGMA user_version = 8");
    EXPECT_THAT([&] { open(); }, fails_with("has format 8, which no release of amble wrote"));
    EXPECT_THAT([&] { Workspace::open_to_read(folder.path()); }, fails_with("amble 0.1.0"));
    EXPECT_EQ(database.value<int>("PRAGMA user_version"), 8);
}

TEST_F(Store, MigrationIsAllOrNothingAndNeverGoesBack) {
    const auto scripts =
        std::to_array<std::string_view>({"CREATE TABLE a (x)", "CREATE TABLE b (x)", "not SQL"});
    const auto migrate_to = [&](std::size_t version) {
        sql::Database database(database_file, Access::create);
        migrate(database, std::span(scripts).first(version));
    };
    migrate_to(1);
    EXPECT_THROW(migrate_to(3), Failure);
    migrate_to(2);  // Would fail if table b had been left behind.
    EXPECT_THAT([&] { migrate_to(1); }, fails_with("use a newer amble"));
}

TEST_F(Store, APageKeepsItsPlaceAndLosesItsOldLinks) {
    const auto workspace = open();
    sql::Database& database = workspace->database();
    const PageId first = save_page(database, {.url = "http://a.test/", .error = "timed out"});
    save_links(database, first, "links");
    save_page(database, {.url = "http://a.test/b"});
    const std::string title("it's\0odd", 8);
    EXPECT_EQ(save_page(database, {.url = "http://a.test/", .status = 200, .title = title}), first);

    const PageRow page = find_page(database, key_of("http://a.test/")).value();
    EXPECT_EQ(std::tie(page.status, page.error, page.title), std::make_tuple(200, "", title));
    EXPECT_EQ(load_links(database, first), "");
    EXPECT_EQ(database.value<int>("SELECT count(*) FROM pages"), 2);
}

TEST_F(Store, ACrashIsRememberedByEveryLaterRun) {
    const auto workspace = open();
    RequestLog(*workspace, "", noon).end_run(noon + 1s);
    const RequestLog crashes(*workspace, "", noon + 1min);
    EXPECT_EQ(crashes.crash_noticed_at(), Time());
    EXPECT_EQ(crashes.quiet_since(), noon + 1s);

    RequestLog(*workspace, "", noon + 2min).end_run(noon + 3min);
    EXPECT_EQ(RequestLog(*workspace, "", noon + 4min).crash_noticed_at(), noon + 2min);
}

TEST_F(Store, StartsAreKeptWithoutTheirPasswords) {
    const auto workspace = open();
    sql::Database& database = workspace->database();
    EXPECT_TRUE(save_start(database, *Start::parse("http://me:hunter2@a.test/x")));
    EXPECT_TRUE(save_start(database, *Start::parse("b.test")));
    EXPECT_FALSE(save_start(database, *Start::parse("HTTP://A.test:80/x#top")));
    const std::vector<Start> starts = load_starts(database);
    EXPECT_EQ(starts.at(0).url.href(), "http://a.test/x");
    EXPECT_EQ(starts.at(0).credentials, "");
    EXPECT_TRUE(starts.at(1).is_bare);
}

TEST(PackedLinks, ComeBackAsTheyWentIn) {
    const std::vector targets{*Url::parse("http://a.test/"),
                              *Url::parse("http://b.test/" + std::string(300, 'x'))};
    const std::vector<html::Link> links{{1, html::LinkKind::frame, "Crème", "nofollow"}, {0}};
    const std::string packed = pack_links(targets, links);
    const UnpackedLinks found = unpack_links(packed);
    EXPECT_THAT(found.targets, ElementsAre(targets[0].href(), targets[1].href()));
    EXPECT_THAT(found.links,
                ElementsAre(testing::FieldsAre(1, html::LinkKind::frame, "Crème", "nofollow"),
                            testing::FieldsAre(0, html::LinkKind::anchor, "", "")));
    EXPECT_THAT([&] { unpack_links(packed.substr(0, packed.size() - 1)); }, fails_with("damaged"));
    EXPECT_THAT([&] { unpack_links(pack_links({}, links)); }, fails_with("damaged"));
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is the damage.
    const std::vector<html::Link> of_no_kind{{0, html::LinkKind{5}}};
    EXPECT_THAT([&] { unpack_links(pack_links(targets, of_no_kind)); }, fails_with("damaged"));
}

}  // namespace
}  // namespace amble
