#pragma once

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "engine/store/workspace.hpp"
#include "support/amble.hpp"
#include "support/changing_site.hpp"
#include "support/warc.hpp"

namespace amble::test {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

/// A workspace, and ways to damage it.
class Damaging : public testing::Test {
protected:
    Finished job(const std::string& name, Arguments flags = {}, int status = 0) {
        site.forget_hits();
        flags.insert(flags.begin(), {name, site.url("/"), "--profile", "own", "--per-host", "1"});
        return amble.expect(status, std::move(flags));
    }

    Json fsck(int status) const {
        return Json::parse(amble.expect(status, {"fsck", "--json"}).out);
    }
    std::vector<Json> problems() const { return column(fsck(1)["problems"].get<Rows>(), "kind"); }

    /// Also checks that it sends nothing, and changes no archive.
    Json repair() {
        site.forget_hits();
        const std::string before = archives();
        const Json report = Json::parse(amble.expect(0, {"fsck", "--repair", "--json"}).out);
        EXPECT_THAT(site.paths(), IsEmpty());
        EXPECT_TRUE(archives() == before);
        fsck(0);
        return report["repair"];
    }

    /// What `amble export` gives for each.
    Json tables(const std::vector<Arguments>& exports) const {
        Json all;
        for (const Arguments& words : exports) {
            all[words.front()] = amble.rows(words.front(), {words.begin() + 1, words.end()});
            EXPECT_THAT(all[words.front()], Not(IsEmpty())) << words.front();
        }
        return all;
    }

    std::string archives() const {
        std::string all;
        for (const Path& file : warc_files(amble.workspace())) {
            all += read_file(file).value();
        }
        return all;
    }

    Path database() const { return amble.workspace() / "amble.sqlite"; }
    void lose_database() const { std::filesystem::remove(database()); }
    void alter(const std::string& script) const {
        sql::Database(database(), sql::Database::Access::create).run_script(script);
    }

    static void overwrite(const Path& file, Bytes offset, std::string_view bytes) {
        const File open = or_throw(File::open(file, O_WRONLY));
        ASSERT_EQ(
            pwrite(open.descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset.count)),
            std::ssize(bytes));
    }

    /// Fills the first page of one table with nonsense.
    void damage_table(std::string_view table) const {
        Bytes offset;
        {
            sql::Database open(database(), sql::Database::Access::read);
            offset = open.value<Bytes>(
                "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size "
                "WHERE name = ?",
                table);
        }
        overwrite(database(), offset, std::string(512, 'x'));
    }

    /// Flips bytes in the latest response record of a URL, or in the request record after it.
    void damage_record(std::string_view path, bool of_request = false) const {
        const auto workspace = Workspace::open_to_read(amble.workspace());
        auto row = workspace->database().query(
            "SELECT archive, offset, size FROM requests WHERE url = ? ORDER BY id DESC",
            site.url(path));
        ASSERT_TRUE(row.next());
        const ArchivePlace place = archive_place_at(row, 0).value();
        overwrite(workspace->archives().path_of(place.archive),
                  place.offset + (of_request ? place.size : Bytes()) + Bytes{100}, "damaged");
    }

    ChangingSite site;
    Amble amble;
};

}  // namespace amble::test
