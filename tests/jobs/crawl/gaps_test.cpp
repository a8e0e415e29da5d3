#include "jobs/crawl/archiving.hpp"

namespace amble::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Lacking : public Archiving {};

TEST_F(Lacking, EachGapOutlastsItsRunAndEndsWithItsRemedy) {
    site.route("/", {"<a href=big>A</a><a href=big.pdf>B</a><a href=sick>C</a><a href=gone>D</a>"
                     "<a rel=nofollow href=shy>E</a><a rel=nofollow href=/logout>F</a>"
                     "<a href=http://other.test/a.zip>G</a>"});
    site.route("/big", {std::string(3000, 'x')});
    site.route("/big.pdf", file_of("application/pdf", std::string(3000, 'y')));
    site.route("/sick", {.status = 500});
    site.route("/shy", page());
    const Gaps all{{"failed", 1}, {"nofollow", 1}, {"truncated", 2}};
    EXPECT_EQ(gaps({"--max-body", "2KB"}), all);
    EXPECT_EQ(result["complete"], false);
    const std::string said = crawl({"--max-body", "2KB"}).err;
    EXPECT_THAT(said, Not(HasSubstr("complete")));
    EXPECT_THAT(said, HasSubstr("1 URL: reached only by links marked nofollow, such as " +
                                site.url("/shy")));
    EXPECT_THAT(said, HasSubstr("--follow-nofollow"));
    EXPECT_EQ(gaps({"--max-body", "2KB"}), all);
    EXPECT_THAT(amble.shell("cat \"$(\"$AMBLE\" report --dir work.amble)\"").out,
                HasSubstr("run it again with a higher --max-body"));

    site.route("/sick", page());
    EXPECT_THAT(gaps({"--max-body", "4KB", "--follow-nofollow", "--retry-failed"}), IsEmpty());
    EXPECT_EQ(body_of("/big.pdf").size(), 3000);
    EXPECT_THAT(crawl().err, HasSubstr("The crawl is complete"));
}

TEST_F(Lacking, ALinkThatAnotherPageFollowsIsNoGapEvenInALaterRun) {
    site.route("/", {"<a rel=nofollow href=b>B</a><a href=a>A</a>"});
    site.route("/a", page({"/b"}));
    site.route("/b", page());
    EXPECT_EQ(gaps({"--max-pages", "1"}), (Gaps{{"nofollow", 1}}));
    EXPECT_THAT(gaps(), IsEmpty());
}

TEST_F(Lacking, AnEmptyShellNamesTheFlag) {
    site.route("/", {"<div id=root></div><script>start()</script>"});
    EXPECT_EQ(gaps(), (Gaps{{"needs-rendering", 1}}));
    EXPECT_THAT(result["gaps"][0]["remedy"].get<std::string>(), HasSubstr("--render"));
}

TEST_F(Lacking, ThePageSizesOfTheReportCountPagesAndNotRequests) {
    site.route("/", {"<a href=get>A</a><img src=i.png>"});
    site.route("*", file_of("image/png"));
    crawl();
    crawl({"--refresh"});
    int pages = 0;
    const Json figures = Json::parse(amble.expect(0, {"report", "--json"}).out);
    for (const Json& range : figures.at("page_sizes")) {
        pages += range["count"].get<int>();
    }
    EXPECT_EQ(pages, 1);
}

}  // namespace
}  // namespace amble::test
