// Pages that fail for a passing reason.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using testing::ElementsAre;

class AskingAgain : public testing::Test {
protected:
    /// Gives the paths that the run asked for.
    std::vector<std::string> crawl_once() {
        site.forget_hits();
        amble.expect(0,
                     {"crawl", site.url("/"), "--pages-only", "--delay", "0", "--timeout", "2s"});
        return site.pages();
    }

    Amble amble;
    Site site{{{"*", page()}}};
};

TEST_F(AskingAgain, TheLastTryComesAfterTheOtherPages) {
    site.route("/", page({"/error", "/silent", "/slow", "/fine"}));
    site.script("/error", {{.status = 502}, page({"/behind"})});
    site.script("/silent", {{.raw = ""}, page()});
    site.script("/slow", {{.body = std::string(100, 'x'), .drip = 100ms}, page()});
    EXPECT_THAT(crawl_once(), ElementsAre("/", "/error", "/silent", "/slow", "/fine", "/slow",
                                          "/silent", "/error", "/behind"));
    const Rows rows = amble.rows("pages");
    EXPECT_THAT(column(rows, "status"), testing::Each(200));
    EXPECT_THAT(column(rows, "truncated"), testing::Each(false));
}

TEST_F(AskingAgain, EachRunMakesItsTriesButNoneForARefusal) {
    site.route("/", page({"/error", "/locked", "/lost"}));
    site.route("/error", {.status = 500});
    site.route("/locked", {.status = 403});
    site.route("/lost", {.status = 404});
    EXPECT_THAT(crawl_once(), ElementsAre("/", "/error", "/locked", "/lost", "/error"));
    EXPECT_THAT(crawl_once(), ElementsAre("/error", "/error"));
    site.route("/error", page());
    EXPECT_THAT(crawl_once(), ElementsAre("/error"));
    EXPECT_THAT(crawl_once(), ElementsAre());
}

TEST_F(AskingAgain, BrokenPagesThatLieApartDoNotGetTheSiteLeft) {
    std::vector<std::string> links;
    for (int number = 0; number < 40; ++number) {
        links.insert(links.end(), {fmt::format("/bad{}", number), fmt::format("/good{}", number)});
        site.route(fmt::format("/bad{}", number), {.status = 500});
    }
    site.route("/", page(links));
    EXPECT_EQ(crawl_once().size(), 1 + 40 + 80);
}

}  // namespace
}  // namespace amble::test
