#include "jobs/watch/timetable.hpp"

#include "engine/store/workspace.hpp"
#include "jobs/watch/watching.hpp"

namespace amble::test {
namespace {

class Timetables : public Watching {
protected:
    /// A daily daemon's, after the visits so far.
    watch::Timetable timetable() {
        workspace = Workspace::open_to_read(amble.workspace());
        const std::string name = site.url().substr(std::string_view("http://").size());
        return {workspace->database(), {{.name = name}}, [](const watch::Source&) {
                    return IntervalSchedule{24h};
                }};
    }

    Duration wait() { return timetable().next_visit_at(wall_time()) - wall_time(); }

    std::unique_ptr<Workspace> workspace;
};

TEST_F(Timetables, OnlyASiteThatGaveNoAnswerGetsAnExtraVisitAndOnlyOne) {
    site.route("/robots.txt", {.status = 500});
    visit({}, 3);
    EXPECT_GT(wait(), 23h);
    site.route("/robots.txt", {.raw = ""});
    visit({}, 3);
    EXPECT_THAT(wait(), testing::AllOf(testing::Gt(55min), testing::Le(1h)));
    EXPECT_EQ(timetable().plan(wall_time()).extra_sites.size(), 1);

    // That visit has been made, and a regular one within the day has met the same silence.
    visit({}, 3);
    sql::Database(amble.workspace() / "amble.sqlite", sql::Database::Access::create)
        .run_script("UPDATE visits SET extra_sites = sites WHERE id = 3");
    EXPECT_GT(wait(), 23h);
    visit({}, 3);
    EXPECT_GT(wait(), 23h);
}

}  // namespace
}  // namespace amble::test
