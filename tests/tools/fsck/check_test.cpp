#include "tools/fsck/damage.hpp"

namespace amble::test {
namespace {

namespace fs = std::filesystem;

class Check : public Damaging {
protected:
    void SetUp() override { job("crawl"); }

    Path archive() const { return warc_files(amble.workspace()).front(); }
};

TEST_F(Check, ASoundWorkspaceIsLeftAsItIs) {
    amble.expect(0, {"search", "first"});
    const Json report = fsck(0);
    EXPECT_EQ(report["sound"], true);
    EXPECT_EQ(report["job"], "crawl");
    EXPECT_EQ(report["records"], parse_warc(archives()).size());
    EXPECT_EQ(report["bytes"], archives().size());

    const std::string before = read_file(database()).value();
    EXPECT_THAT(amble.call({"fsck", "--repair"}).out, HasSubstr("It is sound."));
    EXPECT_TRUE(read_file(database()) == before);
}

TEST_F(Check, ItNeedsAWorkspaceThatIsNotBusy) {
    EXPECT_EQ(amble.call({"fsck", "--dir", "nowhere"}).status, 2);
    EXPECT_FALSE(exists(amble.folder() / "nowhere"));
    const Descriptor lock = Workspace::lock(amble.workspace());
    EXPECT_THAT(amble.expect(3, {"fsck"}).err, HasSubstr("is busy"));
}

TEST_F(Check, ANewerFormatIsNoDamage) {
    alter("PRAGMA user_version = 999");
    EXPECT_THAT(amble.expect(3, {"fsck", "--repair"}).err, HasSubstr("use a newer amble"));
}

TEST_F(Check, RowsAreHeldAgainstTheirRecords) {
    const std::string sound = read_file(database()).value();
    for (const auto& [change, kind] : {
             std::pair{"UPDATE pages SET offset = offset + 1 WHERE id = 2", "database"},
             {"UPDATE bodies SET digest = 'sha1:OTHER' WHERE id = 2", "database"},
             {"UPDATE links SET packed = x'00' WHERE page = 1", "database"},
             {"UPDATE pages SET site = 9 WHERE id = 2", "database"},
             {"DROP TABLE traps", "database"},
             {"PRAGMA application_id = 0", "database"},
             {"DELETE FROM requests WHERE id = 3", "records_without_rows"},
             {"DELETE FROM pages WHERE id = 2", "records_without_rows"},
         }) {
        amble.write(database(), sound);
        alter(change);
        EXPECT_THAT(problems(), ElementsAre(kind)) << change;
    }
}

TEST_F(Check, ADamagedRecordIsNamedAndItsPageFetchedAgain) {
    const Json text =
        row_where(amble.rows("pages", {"--with-text"}), "url", site.url("/same"))["text"];
    damage_record("/same");
    EXPECT_THAT(problems(), ElementsAre("damaged_record", "rows_without_records"));
    EXPECT_THAT(amble.expect(1, {"fsck"}).out,
                HasSubstr("in the response for " + site.url("/same")));
    EXPECT_THAT(amble.expect(3, {"export", "cdxj"}).err, HasSubstr("amble fsck --repair"));

    EXPECT_TRUE(exists(Path(repair()["kept_aside"]) / "amble.sqlite"));
    EXPECT_THAT(fsck(0)["remarks"].dump(), HasSubstr("an earlier repair did without it"));
    EXPECT_THAT(amble.expect(0, {"export", "cdxj"}).out, HasSubstr("/deep"));
    job("crawl");
    EXPECT_THAT(site.pages(), ElementsAre("/same"));
    EXPECT_EQ(row_where(amble.rows("pages", {"--with-text"}), "url", site.url("/same"))["text"],
              text);
    fsck(0);
}

TEST_F(Check, AFileThatLostItsEndIsTorn) {
    const Json pages = amble.rows("pages").size();
    fs::resize_file(archive(), fs::file_size(archive()) / 2);
    EXPECT_THAT(problems(), ElementsAre("torn_archive", "rows_without_records"));
    repair();
    EXPECT_THAT(job("crawl").err, Not(HasSubstr("has lost")));
    EXPECT_THAT(site.pages(), testing::AllOf(Contains("/deep"), Not(Contains("/"))));
    EXPECT_EQ(amble.rows("pages").size(), pages);
    amble.expect(0, {"export", "cdxj"});
}

TEST_F(Check, AMissingFileIsDoneWithoutAndTakenBackIfItReturns) {
    const Json before = tables({{"pages", "--with-text"}});
    const Path home = archive();
    fs::rename(home, amble.folder() / "away");
    EXPECT_THAT(problems(), ElementsAre("missing_archive", "rows_without_records"));
    EXPECT_THAT(amble.expect(1, {"fsck"}).out, HasSubstr("bring them back"));
    repair();

    fs::rename(amble.folder() / "away", home);
    EXPECT_THAT(problems(), ElementsAre("records_without_rows"));
    repair();
    EXPECT_EQ(tables({{"pages", "--with-text"}}), before);
}

TEST_F(Check, AnUncommittedEndIsAFaultOnlyIfItIsTorn) {
    const std::string whole = archives();
    amble.write(archive(), whole + whole);
    EXPECT_THAT(fsck(0)["remarks"].dump(), HasSubstr("the next run cuts that off"));

    amble.write(archive(), whole + whole.substr(0, 50));
    EXPECT_THAT(problems(), ElementsAre("torn_archive"));
    amble.expect(0, {"fsck", "--repair"});
    EXPECT_TRUE(archives() == whole);
    EXPECT_TRUE(amble.shell("cat work.amble/before-repair-*/*.tail").out == whole.substr(0, 50));
}

TEST_F(Check, ADamagedSearchIndexIsMadeAgain) {
    const std::string hits = amble.expect(0, {"search", "first"}).out;
    overwrite(amble.workspace() / "search/index.fts", kibibytes(8), std::string(9000, 'x'));
    EXPECT_THAT(problems(), ElementsAre("search_index"));
    EXPECT_EQ(repair()["kept_aside"], nullptr);
    EXPECT_EQ(amble.expect(0, {"search", "first"}).out, hits);
}

TEST_F(Check, OtherCommandsPointToARepairAndLeaveTheArchivesAlone) {
    const std::string before = archives();
    const std::string sound = read_file(database()).value();
    for (const std::optional<std::string>& contents :
         {std::optional<std::string>(), {""}, {"nonsense"}, {sound.substr(0, 9000)}}) {
        contents ? static_cast<void>(amble.write(database(), *contents)) : lose_database();
        for (const Arguments& command : {Arguments{"crawl", site.url("/"), "--dir", "work.amble"},
                                         {"crawl", "--dir", "work.amble"},
                                         {"export", "pages"},
                                         {"status"},
                                         {"search", "word"},
                                         {"verify"}}) {
            const Finished run = amble.call(command);
            EXPECT_EQ(run.status, 3) << command[0];
            EXPECT_THAT(run.err, HasSubstr("`amble fsck --repair`")) << command[0];
        }
        EXPECT_TRUE(archives() == before);
    }
}

using OlderDatabase = Damaging;

TEST_F(OlderDatabase, OneFromAnEarlierRunIsRefused) {
    job("crawl", {"--max-pages", "3"});
    const std::string older = read_file(database()).value();
    job("crawl");
    const Json before = tables({{"pages"}, {"requests"}});
    amble.write(database(), older);
    EXPECT_THAT(job("crawl", {}, 3).err, HasSubstr("the database is older than"));
    EXPECT_THAT(problems(), Contains("database"));
    repair();
    EXPECT_EQ(tables({{"pages"}, {"requests"}}), before);
}

TEST_F(OlderDatabase, OneFromTheMiddleOfARunCutsNoArchive) {
    // Each 429 is committed at once.
    site.script("/edited", {{.status = 429}, page()});
    bool is_copied = false;
    const Path copy = amble.folder() / "copy";
    site.handle("/", [&](const Hit&) {
        if (!std::exchange(is_copied, true)) {
            sql::Database(database(), sql::Database::Access::read)
                .run("VACUUM INTO ?", copy.string());
        }
        return page({"/edited", "/same"});
    });
    job("crawl", {"--assets", "--max-pages", "4"});
    const std::string before = archives();
    fs::rename(copy, database());
    EXPECT_THAT(job("crawl", {}, 3).err, HasSubstr("the database is older than"));
    EXPECT_TRUE(archives() == before);
}

}  // namespace
}  // namespace amble::test
