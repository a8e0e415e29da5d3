#include "cluster/schema/terms.hpp"

#include "cluster/schema/database.hpp"
#include "cluster/schema/job.hpp"

namespace amble::cluster {
namespace {

TEST(Terms, GoByMeaningAndLeaveOutWhatIsAWorkersOwn) {
    EXPECT_EQ(terms_in("delay=1s\nmax-body=1MB\ndir=a\nlease=4s\nresolve=a.test=127.0.0.1\n"),
              terms_in("max-body=1000KB\ndelay=1000ms\ndir=b\nmax-time=1h\n"));
    EXPECT_NE(terms_in("delay=1s\n"), terms_in("delay=1001ms\n"));
    EXPECT_NE(terms_in("[a.test] delay=1s\n"), terms_in("[b.test] delay=1s\n"));
}

TEST(Terms, AListCountsByItsContents) {
    const test::TempDir folder;
    const auto with = [&](const Path& name, std::string_view list) {
        return terms_in("blocklist=" + folder.write(name, list).string() + "\n");
    };
    EXPECT_EQ(with("a", "ads.test\n"), with("b", "ads.test\n"));
    EXPECT_NE(with("a", "ads.test\n"), with("c", "more.test\n"));
}

TEST(Terms, EachDifferenceIsNamed) {
    const auto found = disagreements(terms_in("[a.test] delay=1s\nprofile=broad\n"),
                                     terms_in("[a.test] delay=5s\nmax-pages=9\nprofile=broad\n"));
    ASSERT_EQ(found.size(), 2);
    EXPECT_EQ(found[0].words, "[a.test] --delay is 1s there, and 5s here");
    EXPECT_FALSE(found[0].is_limit);
    EXPECT_EQ(found[1].words, "--max-pages is not given there, and 9 here");
    EXPECT_TRUE(found[1].is_limit);
}

TEST(Terms, AreSpelledAsTheReleaseStoredThem) {
    EXPECT_EQ(terms_in("[a.test] mean-delay=none\nallow-net=10.0.0.0/8\nassets=true\nat=02:30\n"
                       "delay=1500ms\nforget=true\nmax-bandwidth=1MB\nmax-pages=1,000\n"
                       "recheck=1d\nsign-key=a.pem\nsite-bytes=2KB\ntimeout=1m\n"),
              "[a.test] mean-delay=none\nallow-net=10.0.0.0/8\nassets=true\ndelay=1.5s\n"
              "max-pages=1,000\nrecheck=86400s\nsite-bytes=2000B\ntimeout=60s\n");
}

TEST(Terms, HoldNoPasswordAndAgreeWithStoredOnesThatDo) {
    const std::string with_password = "sitemap=http://me:pw@a.test/s.xml\n";
    EXPECT_EQ(terms_in(with_password), "sitemap=http://a.test/s.xml\n");
    EXPECT_TRUE(disagreements(with_password, terms_in(with_password)).empty());
}

TEST(Terms, ABlockListMayChangeBetweenRunsButNotBeLeftOut) {
    EXPECT_TRUE(disagreements("blocklist=a\n", "blocklist=b\n").at(0).is_limit);
    EXPECT_FALSE(disagreements("blocklist=a\n", "").at(0).is_limit);
    EXPECT_TRUE(disagreements("max-pages=9\n", "").at(0).is_limit);
}

TEST_F(Database, TermsChangeOnlyWhileNoWorkerRuns) {
    const auto answer = [&](const Proposal& proposal) {
        return failure_of([&] { check_proposal(one.connection, proposal); });
    };
    const Proposal further{.kind = "crawl", .terms = "max-pages=9\n"};
    const Proposal slower{.kind = "crawl", .terms = "delay=5s\n"};
    const Proposal insistent{.kind = "crawl", .terms = "delay=5s\n", .replaces_settings = true};
    EXPECT_THAT(answer(further), HasSubstr("amble stop --cluster"));
    EXPECT_THAT(answer(insistent), HasSubstr("amble stop --cluster"));

    one.leave();
    expire(two);
    EXPECT_EQ(answer(further), "no failure");
    EXPECT_EQ(answer(insistent), "no failure");
    EXPECT_THAT(answer(slower), HasSubstr("--new-settings"));
    EXPECT_THAT(answer({.kind = "watch", .replaces_settings = true}), HasSubstr("`amble crawl`"));
}

}  // namespace
}  // namespace amble::cluster
