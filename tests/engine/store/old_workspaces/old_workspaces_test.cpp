#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "engine/store/migrate.hpp"
#include "support/amble.hpp"
#include "support/files.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

Path fixture_of(std::size_t format) {
    return test::in_checkout("tests/engine/store/old_workspaces") /
           fmt::format("format-{}.tar.gz", format);
}

constexpr std::size_t first_released_format = 9;

class OldWorkspace : public testing::TestWithParam<std::size_t> {
protected:
    void SetUp() override {
        ASSERT_TRUE(exists(fixture_of(GetParam())))
            << "format " << GetParam() << " has no fixture; `./dev fixture` adds it";
        for (const auto& file : std::filesystem::directory_iterator(
                 test::in_checkout("tests/engine/store/old_workspaces/site"))) {
            const std::string name = file.path().filename();
            const std::string body = read_file(file).value();
            site.route(name == "index.html" ? "/" : "/" + name,
                       name.ends_with(".html") ? Response{body} : plain(body));
        }
    }

    static void unpack(const Amble& amble, const std::string& job) {
        const Finished tar = amble.shell(fmt::format("tar -xzf '{}' && mv {}.amble work.amble",
                                                     fixture_of(GetParam()).string(), job));
        ASSERT_EQ(tar.status, 0) << tar.err;
        sql::Database database(amble.workspace() / "amble.sqlite", sql::Database::Access::read);
        ASSERT_EQ(checked_version(database), GetParam());
    }

    /// Fields may have been added since, but none may have changed.
    static void expect_export_as_then(const Amble& amble, const Path& file) {
        const std::string table = file.stem();
        const Rows then = parse_json_lines(read_file(file).value());
        const Rows now =
            amble.rows(table, table == "pages" ? Arguments{"--with-text"} : Arguments{});
        ASSERT_EQ(now.size(), then.size()) << file;
        for (std::size_t i = 0; i < then.size(); ++i) {
            for (const auto& [field, value] : then[i].items()) {
                EXPECT_EQ(now[i].at(field), value) << file << ", row " << i << ", " << field;
            }
        }
    }

    void expect_to_open(const Amble& amble, const std::string& job) const {
        int tables = 0;
        for (const auto& file :
             std::filesystem::directory_iterator(amble.folder() / "expected" / job)) {
            expect_export_as_then(amble, file);
            ++tables;
        }
        EXPECT_GE(tables, 4);
        EXPECT_EQ(Json::parse(amble.expect(0, {"status", "--json"}).out)["job"], job);
        EXPECT_THAT(amble.expect(0, {"search", "bracken"}).out,
                    testing::StartsWith(site.url("/ferns.html")));
        amble.expect(0, {"fsck"});
    }

    void expect_to_go_on(const Amble& amble, const std::string& job) {
        site.forget_hits();
        if (job == "crawl") {
            amble.expect(0, {"crawl", "--profile", "own", "--pages-only"});
            EXPECT_THAT(site.pages(), UnorderedElementsAre("/mosses.html", "/lichens.html"));
            EXPECT_EQ(amble.rows("pages").size(), 5);
            amble.expect(0, {"crawl", "--pages-only=false"});
            EXPECT_EQ(site.hits_to("/sitemap.xml").size(), 1);
        } else if (job == "watch") {
            site.route("/mosses.html", {"<title>Mosses</title><p>Polytrichum"});
            amble.expect(0, {"watch", "--profile", "own"});
            const Rows changes = amble.rows("changes");
            EXPECT_THAT(column(changes, "url"), ElementsAre(site.url("/mosses.html")));
            EXPECT_THAT(changes.at(0)["diff"], HasSubstr("-Sphagnum"));
            EXPECT_EQ(changes.at(0)["visit"], 3);
        } else {
            amble.expect(0, {"audit", "--no-render"});
            const auto states = column(amble.rows("findings", {"--all"}), "state");
            EXPECT_THAT(states, Contains("known"));
            // The checks of format 9 had other rules.
            EXPECT_TRUE(GetParam() > 9 || std::ranges::count(states, "fixed") == 0);
            EXPECT_THAT(amble.expect(0, {"compare"}).out, testing::HasSubstr("Both audits have"));
        }
    }

    Site site{{}, "127.0.0.1", 8080};
};

TEST_P(OldWorkspace, OpensWholeAndGoesOn) {
    for (const std::string job : {"crawl", "watch", "audit"}) {
        SCOPED_TRACE(job);
        const Amble amble;
        ASSERT_NO_FATAL_FAILURE(unpack(amble, job));
        expect_to_open(amble, job);
        expect_to_go_on(amble, job);
    }
}

TEST_P(OldWorkspace, ItsArchivesRebuildALostDatabase) {
    for (const std::string job : {"crawl", "watch"}) {
        SCOPED_TRACE(job);
        const Amble amble;
        ASSERT_NO_FATAL_FAILURE(unpack(amble, job));
        std::filesystem::remove(amble.workspace() / "amble.sqlite");
        EXPECT_THAT(amble.expect(0, {"fsck", "--repair"}).out, HasSubstr("rebuilt the database"));
        expect_export_as_then(amble, amble.folder() / "expected" / job / "pages.jsonl");
        expect_to_go_on(amble, job);
    }
}

INSTANTIATE_TEST_SUITE_P(Format, OldWorkspace,
                         testing::Range<std::size_t>(first_released_format,
                                                     migrations().size() + 1),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace amble::test
