#include "engine/store/frontier.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "engine/store/migrate.hpp"
#include "support/files.hpp"

namespace amble {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Strings = std::vector<std::string>;

TEST(KeyMap, AgreesWithAMapThroughManyGrowths) {
    std::mt19937_64 random(1);
    // Zero, and keys that differ only at one end.
    std::map<std::uint64_t, std::uint8_t> model{{0, 1}, {1, 2}, {1ULL << 56, 3}, {~0ULL, 255}};
    for (int i = 0; i < 50'000; ++i) {
        model.emplace(random(), static_cast<std::uint8_t>(1 + (i % 255)));
    }
    KeyMap<std::uint8_t> seen;
    for (const auto& [key, value] : model) {
        seen.set(key, 7);
        seen.set(key, value);
    }
    for (const auto& [key, value] : model) {
        ASSERT_EQ(seen.get(key), value);
        ASSERT_EQ(seen.get(random()), 0);
    }
}

class Queueing : public testing::Test {
protected:
    Queueing() {
        migrate(database);
        database.run("BEGIN");
    }

    void add(const Strings& urls, const Provenance& provenance = {}, SiteId site = {}) {
        frontier->add(site, provenance, std::vector<std::string_view>(urls.begin(), urls.end()));
    }

    QueuedUrl take() {
        EXPECT_TRUE(frontier->peek({}, Lane::pages));
        return frontier->take({}, Lane::pages);
    }

    Strings drain(SiteId site = {}, Lane lane = Lane::pages) {
        Strings urls;
        while (frontier->peek(site, lane)) {
            const QueuedUrl taken = frontier->take(site, lane);
            frontier->settle(taken, false);
            urls.push_back(taken.url);
        }
        return urls;
    }

    void restart(const std::set<std::string>& done) {
        frontier = std::make_unique<Frontier>(database);
        for (const std::string& url : done) {
            frontier->mark_done(key_of(url));
        }
        frontier->load();
    }

    int batches() { return database.value<int>("SELECT count(*) FROM frontier"); }

    test::TempDir folder;
    sql::Database database{folder.path() / "db", sql::Database::Access::create};
    std::unique_ptr<Frontier> frontier = std::make_unique<Frontier>(database);
};

TEST_F(Queueing, AUrlThatAnotherWorkerHasIsNewsOnlyIfShallowerOrWhenItComesHere) {
    const UrlKey key = key_of("far");
    frontier->add_elsewhere(key, QueuedAs::link, 3);
    EXPECT_FALSE(frontier->would_gain(key, QueuedAs::link, 3));
    EXPECT_TRUE(frontier->would_gain(key, QueuedAs::link, 2));
    EXPECT_TRUE(frontier->would_gain_here(key, QueuedAs::link, 3));
    EXPECT_TRUE(frontier->has_queued(key));
}

TEST_F(Queueing, ASiteThatWasDroppedCanComeBack) {
    add({"a", "b"}, {.depth = 1});
    frontier->settle(take(), false);
    frontier->drop({});
    EXPECT_EQ(frontier->waiting({}), 0);
    EXPECT_FALSE(frontier->peek({}, Lane::pages));
    EXPECT_FALSE(frontier->would_gain(key_of("b"), QueuedAs::link, 1));

    add({"b"}, {.depth = 1});
    EXPECT_EQ(frontier->waiting({}), 1);
    EXPECT_EQ(take().url, "b");
}

TEST_F(Queueing, GoesByKindThenDepthThenArrival) {
    add({"again"}, {QueuedAs::second_chance, 0});
    add({"deep"}, {QueuedAs::link, 2});
    add({"b", "a"}, {QueuedAs::link, 1});
    add({"c"}, {QueuedAs::link, 1});
    add({"moved"}, {QueuedAs::redirect, 9});
    add({"image"}, {QueuedAs::asset, 9});
    add({"report"}, {QueuedAs::document, 0});
    add({"orphan"}, {QueuedAs::listed, 1});
    add({"elsewhere"}, {}, {1});
    EXPECT_EQ(frontier->waiting({}), 9);
    EXPECT_EQ(frontier->embeds_waiting({}), 1);
    EXPECT_THAT(drain(), ElementsAre("moved", "b", "a", "c", "deep", "orphan", "report", "again"));
    EXPECT_THAT(drain({}, Lane::embeds), ElementsAre("image"));
    EXPECT_THAT(drain({1}), ElementsAre("elsewhere"));
    EXPECT_EQ(batches(), 0);
}

TEST_F(Queueing, AUrlFoundNearerTheStartMovesUpAndComesOnce) {
    add({"a", "b"}, {.depth = 3});
    EXPECT_FALSE(frontier->would_gain(key_of("b"), QueuedAs::link, 3));
    EXPECT_TRUE(frontier->would_gain(key_of("b"), QueuedAs::link, 2));
    add({"b"}, {.depth = 2});
    EXPECT_EQ(frontier->waiting({}), 2);
    EXPECT_THAT(drain(), ElementsAre("b", "a"));
    EXPECT_FALSE(frontier->would_gain(key_of("b"), QueuedAs::link, 0));
}

TEST_F(Queueing, AUrlThatIsBothLinkedAndEmbeddedComesOnce) {
    add({"picture"}, {QueuedAs::document, 1});
    EXPECT_TRUE(frontier->would_gain(key_of("picture"), QueuedAs::asset, 1));
    add({"picture"}, {QueuedAs::asset, 1});
    EXPECT_EQ(frontier->waiting({}), 1);
    EXPECT_THAT(drain({}, Lane::embeds), ElementsAre("picture"));
    EXPECT_THAT(drain(), IsEmpty());
    EXPECT_EQ(frontier->waiting({}), 0);
    EXPECT_EQ(batches(), 0);
}

TEST_F(Queueing, ASkippedUrlCountsOnceUntilItIsQueued) {
    frontier->skip(key_of("a"), 1);
    frontier->skip(key_of("a"), 2);
    EXPECT_EQ(frontier->skipped(1), 1);
    EXPECT_EQ(frontier->skipped(2), 0);
    add({"a"});
    frontier->skip(key_of("a"), 1);
    EXPECT_EQ(frontier->skipped(1), 0);
    EXPECT_THAT(drain(), ElementsAre("a"));
}

TEST_F(Queueing, ARestartFindsWhatWasOpenOrKept) {
    add({"done", "kept"});
    add({"open"}, {QueuedAs::link, 4, true, "referrer", {key_of("hop")}, TrapKey{7}});
    frontier->settle(take(), false);
    frontier->settle(take(), true);
    take();
    EXPECT_THAT(drain(), IsEmpty());

    restart({"done"});
    EXPECT_EQ(take().url, "kept");
    EXPECT_THAT(take().provenance, testing::FieldsAre(QueuedAs::link, 4, true, "referrer",
                                                      ElementsAre(key_of("hop")), TrapKey{7}));
}

TEST_F(Queueing, RandomHistoriesLoseNothingAndRepeatNothing) {
    std::mt19937 random(1);
    std::set<std::string> found;
    std::set<std::string> done;
    std::vector<QueuedUrl> open;
    for (int step = 0; step < 3000; ++step) {
        if (const auto roll = random() % 100; roll < 3) {
            const int depth = static_cast<int>(random() % 5);
            std::set<std::string> links;
            for (auto count = random() % 150; count > 0; --count) {
                links.insert(std::to_string(random() % 2000));
            }
            std::erase_if(links, [&](const auto& url) {
                return !frontier->would_gain(key_of(url), QueuedAs::link, depth);
            });
            add({links.begin(), links.end()}, {.depth = depth});
            found.merge(links);
        } else if (roll < 4) {
            open.clear();
            restart(done);
        } else if (roll < 55 && frontier->peek({}, Lane::pages)) {
            open.push_back(take());
        } else if (!open.empty()) {
            std::swap(open.back(), open[random() % open.size()]);
            ASSERT_TRUE(done.insert(open.back().url).second);
            frontier->settle(open.back(), false);
            open.pop_back();
        }
        ASSERT_EQ(frontier->waiting({}) + open.size() + done.size(), found.size()) << step;
    }
    restart(done);
    EXPECT_EQ(drain().size(), found.size() - done.size());
    EXPECT_EQ(batches(), 0);
}

}  // namespace
}  // namespace amble
