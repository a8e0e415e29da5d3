// Checking and repairing the workspace of a cluster's worker.

#include "support/postgres/postgres.hpp"
#include "tools/fsck/damage.hpp"

namespace amble::test {
namespace {

/// A worker has fetched the first two of three pages.
class RepairingAWorker : public Damaging {
protected:
    RepairingAWorker() {
        site.route("/", page({"/a", "/b"}));
        site.route("*", page());
        work({"--max-pages", "2"});
    }

    Finished work(Arguments flags = {}, int status = 0) {
        flags.insert(flags.end(), {"--pages-only", "--cluster", postgres.url()});
        return job("crawl", std::move(flags), status);
    }

    Postgres postgres;
};

TEST_F(RepairingAWorker, ItGoesOnAfterItsDatabaseWasDamaged) {
    fsck(0);
    damage_table("pages");
    repair();
    work();
    EXPECT_THAT(site.pages(), ElementsAre("/b"));
    EXPECT_EQ(postgres.sql("SELECT count(*), max(fetches) FROM amble.pages"), "3|1");
    fsck(0);
}

TEST_F(RepairingAWorker, NoFetchIsPromisedForALostRecord) {
    damage_record("/a");
    const std::string report = repair().dump();
    EXPECT_THAT(report, HasSubstr("1 page without a record, which the cluster still counts"));
    EXPECT_THAT(report, Not(HasSubstr("to fetch")));
    work();
    EXPECT_THAT(site.pages(), ElementsAre("/b"));
}

TEST_F(RepairingAWorker, AfterItsDatabaseWasLostItNeedsANewFolder) {
    lose_database();
    repair();
    EXPECT_THAT(column(amble.rows("pages"), "url"), ElementsAre(site.url("/"), site.url("/a")));
    EXPECT_THAT(work({}, 2).err, HasSubstr("another --dir"));
    Amble().expect(0, {"crawl", site.url("/"), "--profile", "own", "--per-host", "1",
                       "--pages-only", "--cluster", postgres.url()});
    EXPECT_THAT(site.pages(), ElementsAre("/b"));
}

}  // namespace
}  // namespace amble::test
