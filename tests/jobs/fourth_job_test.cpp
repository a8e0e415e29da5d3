// fourth_job/ and a line in CMakeLists.txt are all that `amble ping` consists of.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class FourthJob : public testing::Test {
protected:
    Finished run(const std::string& words, int status = 0) const {
        Finished finished = amble.shell(fmt::format("'{}' {}", WITH_A_FOURTH_JOB, words));
        EXPECT_EQ(finished.status, status) << words << "\n" << finished.err;
        return finished;
    }
    Finished ping() const {
        return run(
            fmt::format("ping {} {} --delay 0 --label doors", site.url("/a"), site.url("/closed")));
    }

    Amble amble;
    Site site{{{"/robots.txt", plain("User-agent: *\nDisallow: /closed")}, {"*", page({"/b"})}}};
};

TEST_F(FourthJob, ItRunsThroughTheGateWithItsOwnFlagAndTheCommonOnes) {
    EXPECT_EQ(ping().out, "2 doors\n");
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt", "/a"));
    run("verify");
}

TEST_F(FourthJob, ItsWorkspaceHasItsOwnTableTheCommonOnesAndItsReport) {
    ping();
    EXPECT_EQ(run("export statuses --format csv").out,
              fmt::format("url,status\r\n{},200\r\n", site.url("/a")));
    EXPECT_THAT(column(parse_json_lines(run("export pages").out), "url"),
                ElementsAre(site.url("/a")));
    EXPECT_THAT(run("export changes", 2).err,
                HasSubstr("belongs to `amble ping`, which has no changes"));
    EXPECT_EQ(run("report --output -").out, "<p>Pinged");
}

TEST_F(FourthJob, HelpPlanAboutAndCompletionsKnowIt) {
    EXPECT_THAT(run("--help").out, HasSubstr("ping         Ask for each URL once"));
    EXPECT_THAT(run("ping --help").out, AllOf(HasSubstr("--label TEXT"), HasSubstr("--delay D")));
    EXPECT_THAT(run("plan ping example.com").out, HasSubstr("Plan for a ping of example.com"));
    EXPECT_THAT(run("about ping").out, HasSubstr("It checks that pages answer."));
    EXPECT_THAT(run("plan", 2).err, HasSubstr("crawl, watch, audit or ping"));
    EXPECT_THAT(run("completions bash").out, HasSubstr("--label"));
}

}  // namespace
}  // namespace amble::test
