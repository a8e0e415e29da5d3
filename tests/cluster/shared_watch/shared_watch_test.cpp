// Several workers in one visit.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <deque>
#include <set>

#include "support/amble.hpp"
#include "support/postgres/postgres.hpp"
#include "support/site.hpp"
#include "support/warc.hpp"

namespace amble::test {
namespace {

constexpr int watched_sites = 6;
constexpr int pages_a_site = 12;

class SharedWatching : public testing::Test {
protected:
    SharedWatching() : sites(watched_sites) { publish("first", 1); }

    void publish(std::string_view word, int day) {
        for (Site& site : sites) {
            std::string xml = "<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>";
            for (int number = 0; number < pages_a_site; ++number) {
                const std::string path = fmt::format("/{}", number);
                site.route(path, {.body = fmt::format("<p>The {} words of {}.", word, path)});
                xml += fmt::format("<url><loc>{}</loc><lastmod>2020-01-0{}</lastmod></url>",
                                   site.url(path), day);
            }
            site.route("/sitemap.xml", {.body = xml + "</urlset>", .type = "application/xml"});
            site.forget_hits();
        }
    }

    Path folder_of(int worker) const { return amble.folder() / fmt::format("{}.amble", worker); }

    std::unique_ptr<Process> start_worker(int worker, const Arguments& flags = {}) {
        Arguments command{
            Amble::binary(), "watch", "--cluster", postgres.url(),    "--lease", "4s",
            "--delay",       "300ms", "--dir",     folder_of(worker), "--json",  "--webhook",
            hook.url("/")};
        command.insert(command.end(), flags.begin(), flags.end());
        for (const Site& site : sites) {
            command.push_back(site.url("/"));
        }
        const std::string home = (amble.folder() / std::to_string(worker)).string();
        return std::make_unique<Process>(
            command, amble.folder(),
            Arguments{"XDG_CONFIG_HOME=" + home, "XDG_STATE_HOME=" + home});
    }

    void wait_for_requests(std::size_t each) const {
        wait_until([&] { return sites.front().hits().size() >= each; });
    }

    static std::string digest_of(Process& worker) {
        const Finished finished = worker.wait();
        EXPECT_EQ(finished.status, 0) << finished.err;
        return finished.out;
    }

    void expect_every_change_once() const {
        const Rows changes =
            parse_json_lines(amble.call({"export", "changes", "--cluster", postgres.url()}).out);
        const std::vector<Json> urls = column(changes, "url");
        EXPECT_EQ(std::set(urls.begin(), urls.end()).size(), watched_sites * pages_a_site);
        EXPECT_EQ(changes.size(), watched_sites * pages_a_site);
        for (const Json& change : changes) {
            EXPECT_THAT(change["diff"].get<std::string>(), testing::HasSubstr("-The first words"));
        }
        for (const Site& site : sites) {
            EXPECT_GE(shortest_gap(site.hits()), 300ms);
        }
        EXPECT_EQ(hook.hits().size(), 1);
    }

    Amble amble;
    Postgres postgres;
    std::deque<Site> sites;
    Site hook{{{"/", {}}}};
};

TEST_F(SharedWatching, AWorkerThatJoinsTakesSitesAndAllShowOneDigest) {
    digest_of(*start_worker(1));
    publish("second", 2);
    const auto first = start_worker(1);
    wait_for_requests(3);
    const auto second = start_worker(2);

    EXPECT_EQ(digest_of(*first), digest_of(*second));
    expect_every_change_once();
    EXPECT_GE(archived(folder_of(2)).size(), watched_sites / 2);
    for (const Site& site : sites) {
        EXPECT_EQ(site.hits_to("/0").size(), 1);
    }
}

TEST_F(SharedWatching, WorkersThatStartTogetherMakeOneVisitAndAKilledOneLosesNoChange) {
    const auto one = start_worker(1);
    const auto two = start_worker(2);
    EXPECT_EQ(digest_of(*one), digest_of(*two));
    EXPECT_EQ(postgres.number("SELECT count(*) FROM amble.visits"), 1);

    publish("second", 2);
    const auto killed = start_worker(1);
    wait_for_requests(7);
    killed->signal(SIGKILL);
    digest_of(*start_worker(3));
    expect_every_change_once();
}

TEST_F(SharedWatching, AVisitThatRanOutOfTimeGoesOn) {
    EXPECT_THAT(start_worker(1, {"--max-time", "2s"})->wait().err, testing::HasSubstr("cut short"));
    digest_of(*start_worker(2));
    EXPECT_EQ(postgres.sql("SELECT id, baseline, listed FROM amble.visits"), "1|t|72");
}

TEST_F(SharedWatching, DaemonsKeepOneSchedule) {
    const Arguments flags{"--daemon", "--every", "6s"};
    const auto one = start_worker(1, flags);
    const auto two = start_worker(2, flags);
    wait_until([&] { return std::ranges::count(one->out() + two->out(), '\n') >= 4; });
    one->signal(SIGINT);
    two->signal(SIGINT);
    one->wait();
    two->wait();
    EXPECT_EQ(postgres.sql("SELECT bool_and(b.started_at - a.started_at > '5s') "
                           "FROM amble.visits a JOIN amble.visits b ON b.id = a.id + 1"),
              "t");
}

}  // namespace
}  // namespace amble::test
