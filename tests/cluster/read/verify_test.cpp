// Logs that no worker would write, planted in a real database.

#include "base/hash.hpp"
#include "cluster/read/moved_crawl.hpp"

namespace amble::test {
namespace {

struct Sent {
    int worker = 1;
    /// In seconds from the log's dawn.
    double at = 0;
    std::string url = "http://a.test/page";
    double takes = 0.1;
    std::string status = "200";
    std::string retry_after = "NULL";
    /// Empty for one of its host's own.
    std::string address;
};

/// Three workers, each with a workspace of its own, that promised a gap of 2 s. The first two have
/// read the robots.txt of a.test and b.test long before dawn.
class ClusterVerify : public MovedCrawl {
protected:
    using Counts = std::map<std::string, int>;

    void SetUp() override {
        crawl({"--max-pages", "1"});
        move();
        postgres.sql(fmt::format(
            "CREATE TABLE real_robots AS SELECT record FROM amble.robots;"
            "CREATE TABLE promised AS SELECT * FROM amble.promises;"
            "TRUNCATE amble.requests, amble.robots, amble.promises, amble.restraints, "
            "amble.workers "
            "RESTART IDENTITY;"
            "INSERT INTO amble.workers (id, workspace, pid, version, settings, lease, started_at, "
            "expires_at) SELECT n, n, 0, '', '', '10 s', {}, {} FROM generate_series(1, 3) n;"
            "INSERT INTO amble.promises SELECT n, host, name, user_agent, contact, "
            "regexp_replace(named_policy, '^gap=10000$', 'gap=2000000', 'n'), others_policy "
            "FROM promised, generate_series(1, 3) n",
            time(-1000), time(1000)));
        for (const int worker : {1, 2}) {
            read_robots(worker, -100.0 * worker, "http://a.test");
            read_robots(worker, (-100.0 * worker) + 10, "http://b.test");
        }
    }

    static std::string time(double seconds) {
        return fmt::format("('2020-01-06 12:00Z'::timestamptz + '{} s')", seconds);
    }

    static std::int64_t key_of_site(std::string_view url) {
        return static_cast<std::int64_t>(hash64(url.substr(7, 6)));
    }

    void send(const Sent& sent, std::string_view purpose = "page") {
        postgres.sql(fmt::format(
            "INSERT INTO amble.requests (worker, id, site, purpose, method, url, address, "
            "started_at, ended_at, status, retry_after, bytes, named, lanes) "
            "VALUES ({}, {}, {}, '{}', 'GET', '{}', '{}', {}, {}, {}, {}, 1000, true, 1)",
            sent.worker, ++last_id_[sent.worker], key_of_site(sent.url), purpose, sent.url,
            sent.address.empty() ? sent.url.substr(7, 6) : sent.address, time(sent.at),
            time(sent.at + sent.takes), sent.status, sent.retry_after));
    }

    /// Without `text`, it is the real site's file, from its WARC record.
    void read_robots(int worker, double at, const std::string& origin, std::string_view text = {}) {
        send({worker, at, origin + "/robots.txt"}, "robots");
        postgres.sql(fmt::format(
            "INSERT INTO amble.robots (worker, id, origin, read_at, request, last_sent, "
            "name_match, "
            "replacement, record, site, status, is_archived) SELECT {0}, {1}, '{2}', {3}, {1}, "
            "{1}, "
            "0, nullif('{4}', '')::bytea, record, {5}, 200, true FROM real_robots",
            worker, last_id_[worker], origin, time(at + 0.1), text, key_of_site(origin)));
    }

    void restrain(int worker, std::string_view kind, std::string_view host,
                  std::string_view text = {}) {
        postgres.sql(
            fmt::format("INSERT INTO amble.restraints VALUES ({}, {}, '{}', '{}', '{}', '0', {})",
                        worker, ++restrictions_, kind, host, text, time(0)));
    }

    /// Gives the order, and dates it at dawn.
    void order(const Arguments& command) const {
        on_cluster(command);
        postgres.sql(fmt::format("UPDATE amble.order_log SET since = {}", time(0)));
    }

    Json verdict(Arguments flags = {}) const {
        flags.insert(flags.begin(), {"verify", "--json"});
        const Finished done = on_cluster(flags);
        EXPECT_EQ(done.err, "");
        return Json::parse(done.out);
    }

    Counts breaches(const Arguments& flags = {}) const {
        Counts counts = verdict(flags)["counts"];
        std::erase_if(counts, [](const auto& count) { return count.second == 0; });
        return counts;
    }

private:
    std::map<int, int> last_id_;
    int restrictions_ = 0;
};

TEST_F(ClusterVerify, WorkersThatTakeTurnsAtTheRightPaceKeepEveryPromise) {
    for (int turn = 0; turn < 6; ++turn) {
        send({1 + (turn % 2), turn * 2.2});
        send({2 - (turn % 2), turn * 2.2, "http://b.test/page"});
    }
    const Json found = verdict();
    EXPECT_EQ(found["kept"], true) << found;
    EXPECT_EQ(found["requests"], 16);
    EXPECT_EQ(found["runs"], 2);
    EXPECT_NEAR(found["shortest_gap_seconds"].get<double>(), 2.1, 0.001);
}

TEST_F(ClusterVerify, FindsAShortGapAndAnOverlapBetweenTwoWorkers) {
    send({1, 0});
    send({2, 1, "http://a.test/soon"});
    send({.worker = 1, .at = 10, .url = "http://b.test/long", .takes = 5});
    send({2, 12, "http://b.test/page"});
    EXPECT_EQ(breaches(), (Counts{{"gap", 1}, {"at-once", 1}}));
    const Json breach = verdict({"a.test"})["breaches"].at(0);
    EXPECT_EQ(breach["request"]["url"], "http://a.test/soon");
    EXPECT_EQ(breach["request"]["worker"], 2);
    EXPECT_EQ(breach["after"]["worker"], 1);
    EXPECT_EQ(breaches({"b.test"}), (Counts{{"at-once", 1}}));
    const Finished text = on_cluster({"verify"});
    EXPECT_EQ(text.status, 1);
    EXPECT_THAT(text.out, AllOf(HasSubstr("by worker 2"), HasSubstr("a gap of 900 ms")));
    EXPECT_THAT(on_cluster({"why", "a.test"}).out, HasSubstr("BROKEN 1 time"));
}

TEST_F(ClusterVerify, AWaitOrADelayThatOneWorkerWasAskedForBindsTheNext) {
    send({.worker = 1, .status = "429", .retry_after = "'60 s'"});
    send({2, 30});
    read_robots(1, 40, "http://b.test", "User-agent: *\nCrawl-delay: 9");
    send({2, 45, "http://b.test/page"});
    EXPECT_EQ(breaches(), (Counts{{"retry-after", 1}, {"crawl-delay", 1}}));
}

TEST_F(ClusterVerify, SitesOnOneAddressShareTheirPaceAcrossWorkers) {
    send({.worker = 1, .takes = 1, .address = "192.0.2.1"});
    send({.worker = 2, .at = 0.5, .url = "http://b.test/page", .address = "192.0.2.1"});
    EXPECT_EQ(breaches(), (Counts{{"address", 1}}));
    EXPECT_EQ(breaches({"b.test"}), (Counts{{"address", 1}}));
    EXPECT_EQ(breaches({"a.test"}), Counts());
}

TEST_F(ClusterVerify, EachWorkerGoesByTheRobotsTxtThatItRead) {
    read_robots(2, 0, "http://a.test", "User-agent: *\nDisallow: /new");
    send({1, 10, "http://a.test/new"});
    send({2, 20, "http://a.test/docs/secret"});
    EXPECT_EQ(breaches(), Counts());
    send({1, 30, "http://a.test/docs/secret"});
    send({3, 40});
    EXPECT_EQ(breaches(), (Counts{{"disallowed", 1}, {"robots-first", 1}}));

    postgres.sql("UPDATE amble.robots SET record = 'damaged'");
    EXPECT_EQ(verdict()["unchecked"]["no_robots_txt"], 2);
}

TEST_F(ClusterVerify, AFrozenWorkerBreaksAPromiseOnlyByBeginningARequestAfterItsLease) {
    postgres.sql(fmt::format(
        "UPDATE amble.workers SET expires_at = {0}, ended_at = {0}, was_lost = true WHERE id = 1",
        time(5)));
    send({.worker = 1, .at = 4, .takes = 30, .status = "NULL"});
    send({2, 7.5});
    EXPECT_EQ(breaches(), Counts());
    send({2, 6, "http://b.test/page"});
    send({1, 500, "http://b.test/late"});
    EXPECT_EQ(breaches(), (Counts{{"lease", 1}}));
    EXPECT_THAT(on_cluster({"verify"}).out,
                HasSubstr("it began 495 s after the worker's lease had ended"));
}

TEST_F(ClusterVerify, AWorkersOwnRestraintsBindItAlone) {
    restrain(1, "pause", "");
    restrain(2, "window", "", "01:00-02:00 UTC");
    restrain(2, "skip", "b.test");
    send({1, 1});
    send({2, 10, "http://b.test/page"});
    read_robots(3, 20, "http://b.test");
    EXPECT_EQ(breaches(), (Counts{{"steering", 2}, {"window", 1}}));
}

TEST_F(ClusterVerify, TheClustersOrdersBindAWorkerThatNeverNoticedThem) {
    // It may be cut off, until its lease is over.
    send({1, 5});
    send({1, 100});
    send({2, 100, "http://b.test/page"});
    send({2, 110, "http://b.test/page"});
    order({"exclude", "a.test"});
    EXPECT_EQ(breaches(), (Counts{{"exclusion", 1}}));
    order({"slow", "b.test", "30s"});
    EXPECT_EQ(breaches(), (Counts{{"exclusion", 1}, {"steering", 1}}));
    order({"skip", "b.test"});
    EXPECT_EQ(breaches()["steering"], 2);
    order({"pause"});
    EXPECT_EQ(breaches()["steering"], 5);

    for (const Arguments& lift : std::vector<Arguments>{
             {"resume"}, {"exclude", "--remove", "a.test"}, {"slow", "b.test", "none"}}) {
        on_cluster(lift);
    }
    postgres.sql(
        fmt::format("SELECT amble.begin_shift(false, false);"
                    "UPDATE amble.order_log SET until = {} WHERE until IS NOT NULL",
                    time(90)));
    EXPECT_EQ(breaches(), Counts());
}

}  // namespace
}  // namespace amble::test
