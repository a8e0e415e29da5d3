#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/store/page_rows.hpp"
#include "engine/store/workspace.hpp"
#include "support/amble.hpp"

namespace amble::test {
namespace {

TEST(StalledOutput, AnExportLetsGoOfTheJournalAndStillComesOutWhole) {
    const Amble amble;
    const auto job = Workspace::open_for_job(amble.workspace(), "crawl");
    for (int page = 0; page < 3000; ++page) {
        save_page(job->database(), {.url = fmt::format("http://a.test/{}", page), .status = 200});
    }
    job->commit();
    const std::string whole = amble.expect(0, {"export", "pages"}).out;

    const char* script = R"("$0" export pages --dir work.amble |
        { dd bs=1 count=1 status=none; until [ -e go ]; do sleep 0.05; done; cat; })";
    Process stalled({"bash", "-c", script, Amble::binary()}, amble.folder());
    wait_until([&] { return !stalled.out().empty(); });
    job->set_fact("filler", std::string(8'000'000, 'x'));
    job->commit();
    wait_until([&] { return !job->is_held_by_reader(megabytes(1)); });
    amble.write("go", "");
    EXPECT_EQ(stalled.wait().out, whole);
}

}  // namespace
}  // namespace amble::test
