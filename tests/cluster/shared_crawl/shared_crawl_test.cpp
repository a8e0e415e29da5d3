// What happens to a cluster's crawl between one lease and the next.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <random>

#include "support/amble.hpp"
#include "support/name_server.hpp"
#include "support/postgres/postgres.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SharedCrawling : public testing::Test {
protected:
    Arguments command(const Arguments& flags = {}) const {
        Arguments arguments{"crawl", site.url("/"), "--cluster", postgres.url(), "--lease",
                            "3s",    "--delay",     "200ms",     "--pages-only"};
        arguments.insert(arguments.end(), flags.begin(), flags.end());
        return arguments;
    }

    Amble amble;
    Postgres postgres;
    Site site{{{"/", page({"/a", "/b"})}, {"*", page()}}};
};

TEST_F(SharedCrawling, NewSettingsThatTakeInMoreQueueWhatWasPassedOver) {
    amble.expect(0, command({"--exclude-url", "/b"}));
    EXPECT_THAT(amble.expect(2, command({"--forget"})).err, HasSubstr("--exclude-url is /b there"));
    amble.expect(0, command({"--forget", "--new-settings"}));
    EXPECT_THAT(site.pages(), ElementsAre("/", "/a", "/b"));
}

TEST_F(SharedCrawling, AWorkersWorkspaceAndALoneCrawlsAreNotMixedUp) {
    amble.expect(0, command());
    EXPECT_THAT(amble.expect(2, {"crawl", site.url("/")}).err, HasSubstr("is a worker's"));
    const Amble alone;
    alone.expect(0, {"crawl", site.url("/"), "--delay", "0"});
    EXPECT_THAT(alone.expect(2, command()).err, HasSubstr("amble migrate"));
}

TEST_F(SharedCrawling, AReplyThatWaitedThroughAFreezeLeadsNowhere) {
    Response stale = page({"/stale"});
    stale.hold = 1s;
    site.script("/", {stale, page({"/a"})});
    const auto worker = amble.start(command());
    wait_until([&] { return !site.hits_to("/").empty(); });
    worker->signal(SIGSTOP);
    wait_until([&] { return postgres.number("SELECT count(*) FROM amble.live_workers") == 0; });
    worker->signal(SIGCONT);
    EXPECT_EQ(worker->wait().status, 0);
    EXPECT_THAT(site.pages(), ElementsAre("/", "/", "/a"));
}

TEST_F(SharedCrawling, ASiteWhoseAddressNobodyTookIsStillCrawled) {
    amble.expect(0, command({"--max-pages", "1"}));
    postgres.sql("DELETE FROM amble.addresses");
    amble.expect(0, command({"--max-time", "1m"}));
    EXPECT_THAT(site.pages(), ElementsAre("/", "/a", "/b"));
}

TEST_F(SharedCrawling, ALinkToAHostTooLongToIndexEndsNoWorker) {
    std::mt19937 random(1);
    std::string host(4000, ' ');
    std::ranges::generate(host, [&] { return static_cast<char>('a' + (random() % 26)); });
    site.route("/", page({"http://" + host + ".test/", "/a"}));
    amble.expect(0, command({"--scope", "any", "--dns-server", "127.0.0.1:1"}));
    EXPECT_THAT(site.pages(), ElementsAre("/", "/a"));
}

TEST_F(SharedCrawling, AWorkerWhoseResolverFailsWaitsAndThenHandsItsSitesOn) {
    const Site other({{"*", page()}});
    NameServer broken;
    broken.answer_all_with(NameServer::Code::no_such_name);
    const NameServer sound({{"a.test", site.address()}, {"b.test", other.address()}});
    const auto crawl_with = [&](const NameServer& dns) -> Arguments {
        return {"crawl",
                fmt::format("http://a.test:{}/", site.port()),
                fmt::format("http://b.test:{}/", other.port()),
                "--cluster",
                postgres.url(),
                "--delay",
                "0",
                "--dns-server",
                dns.address()};
    };
    const auto offline = amble.start(crawl_with(broken));
    wait_until([&] { return offline->err().contains("the resolver does not work"); });
    wait_until([&] {
        const Json status =
            Json::parse(amble.call({"status", "--json", "--cluster", postgres.url()}).out);
        return status["state"] == "waiting" && status["reason"] == "the resolver does not work";
    });
    Amble().expect(0, crawl_with(sound));
    EXPECT_THAT(site.pages(), testing::IsSupersetOf({"/", "/a", "/b"}));
    EXPECT_THAT(other.pages(), testing::Contains("/"));
    EXPECT_EQ(offline->wait().status, 0);
    EXPECT_EQ(postgres.number("SELECT count(*) FROM amble.missing_hosts"), 0);
}

TEST_F(SharedCrawling, ARedirectThatComesBackByAnotherWorkersSiteIsFollowed) {
    Response bounce = redirect(site.url("/"), 302);
    bounce.hold = 3s;
    Site login({{"/", bounce}});
    Response away = redirect(login.url("/"), 302);
    away.hold = 3s;
    site.script("/", {away, page()});
    const Amble other;
    const auto first = amble.start(command({"--allow-net", "127.0.0.0/8"}));
    const auto second = other.start(command({"--allow-net", "127.0.0.0/8"}));
    EXPECT_EQ(first->wait().status, 0);
    EXPECT_EQ(second->wait().status, 0);
    EXPECT_THAT(site.pages(), ElementsAre("/", "/"));
}

TEST_F(SharedCrawling, AtMaxPagesARefusedPageStillGetsItsNextTry) {
    site.script("/", {{.status = 429, .headers = {{"Retry-After", "3"}}}, page()});
    const auto first = amble.start(command({"--max-pages", "1"}));
    wait_until([&] { return !site.hits_to("/").empty(); });
    wait_until([&] { return postgres.number("SELECT count(*) FROM amble.pages") == 1; });
    first->signal(SIGINT);
    first->wait();
    amble.expect(0, command({"--max-pages", "1"}));
    EXPECT_EQ(postgres.number("SELECT status FROM amble.pages"), 200);
}

TEST_F(SharedCrawling, AfterAFailoverNothingIsSentForALease) {
    amble.expect(0, command({"--max-pages", "1"}));
    postgres.sql("UPDATE amble.job SET timeline = 'earlier'; DELETE FROM amble.permits");
    site.forget_hits();
    const Time promoted_at = wall_time();
    amble.expect(0, command());
    EXPECT_GE(site.hits().at(0).start - promoted_at, 3200ms);
}

}  // namespace
}  // namespace amble::test
