#include "jobs/audit/lab/simulation.hpp"

#include <gmock/gmock.h>

#include "jobs/audit/lab/sample.hpp"

namespace amble::audit {
namespace {

using render::ResourceType;

Url at(std::string_view reference) {
    return Url::parse("https://a.test/").value().resolve(reference).value();
}

class Simulation : public testing::Test {
protected:
    /// As many bytes as take `transfer`.
    static Bytes taking(Duration transfer) {
        return {lab_phone::a_second.count * static_cast<std::uint64_t>(transfer / 1ms) / 1000};
    }

    void add(std::string_view path, ResourceType type, Duration transfer, Duration arrived,
             std::string_view parent = "/", int status = 200) {
        requests.push_back(
            {at(path), "GET", type, render::RequestOutcome::answered, status, taking(transfer)});
        timeline.initiators[at(path).href()] = at(parent).href();
        seen.files.push_back({at(path).href(), arrived, type == ResourceType::stylesheet});
    }

    LabSpeed speed() const { return simulate({at("/"), taking(100ms), requests, timeline, seen}); }

    /// Four round trips, and its bytes.
    static constexpr Duration document = 700ms;
    std::vector<render::RequestRecord> requests;
    render::Timeline timeline;
    Observation seen{.first_paint = 1s, .largest_paint = Observation::Paint{.at = 2s}};
};

TEST_F(Simulation, TextWaitsOnlyForWhatBlocksRendering) {
    add("/a.css", ResourceType::stylesheet, 200ms, 300ms);
    add("//cdn.test/b.css", ResourceType::stylesheet, 300ms, 500ms, "/a.css");
    add("/deferred.js", ResourceType::script, 5s, 300ms);
    timeline.tasks = {{10ms, 900ms, 10ms}, {900ms, 950ms, 9ms, at("/deferred.js").href()}};
    EXPECT_EQ(speed().lcp, document + (5 * 150ms) + 500ms + 40ms);
    EXPECT_EQ(speed().render_blockers.at(1).size, taking(300ms));
}

TEST_F(Simulation, AnImageCostsItsRedirectAndBeingLazy) {
    add("/a.css", ResourceType::stylesheet, 0s, 300ms);
    add("/hero", ResourceType::image, 2s, 400ms);
    seen.largest_paint->image = at("/hero").href();
    EXPECT_EQ(speed().lcp, document + 150ms + 2s);
    seen.largest_paint->is_lazy = true;
    EXPECT_EQ(speed().lcp, document + 300ms + 2s);
    requests.back().status = 302;
    add("/real", ResourceType::image, 1s, 400ms, "/hero");
    EXPECT_EQ(speed().lcp, document + 300ms + 3s);
}

TEST_F(Simulation, WhatAScriptBuildsWaitsForEarlierScriptsDataAndTimers) {
    add("/app.js", ResourceType::script, 1s, 300ms);
    add("/api", ResourceType::data, 0s, 600ms, "/app.js");
    add("/later.js", ResourceType::script, 9s, 1900ms);
    seen.largest_paint->inserted = 1800ms;
    EXPECT_EQ(speed().lcp, document + 300ms + 1s);
    timeline.timers = {{1700ms, 1500ms}, {1950ms, 1900ms}};
    EXPECT_EQ(speed().lcp, document + 1500ms + 1s);
}

TEST_F(Simulation, BlockingTimeGoesByCpuTimeAfterTheFirstPaint) {
    timeline.tasks = {{0s, 900ms, 800ms, "early.js"},
                      {1s, 3s, 100ms, "waiting.js"},
                      {3s, 3200ms, 200ms},
                      {4s, 5s, 12ms}};
    seen.runs = {{"module.js", 3010ms, 3190ms}};
    EXPECT_EQ(speed().blocking_time, 350ms + 750ms);
    EXPECT_EQ(speed().blocking_script, "module.js");
}

TEST(Sample, TakesTheStartThenEachTemplateInTurnAndIndexablePagesFirst) {
    std::vector<LabPage> pages{{.url = at("/tools/edit"), .is_indexable = false, .depth = 1}};
    for (const auto* path : {"/shop/c", "/blog/b", "/shop/a", "/blog/a", "/shop/b"}) {
        pages.push_back({.url = at(path), .depth = 1});
    }
    pages.push_back({.url = at("/")});
    const auto paths = [&](std::size_t most) {
        std::string all;
        for (const LabPage& page : sample_of(pages, most)) {
            all.append(page.url.path()).push_back(' ');
        }
        return all;
    };
    EXPECT_EQ(paths(4), "/ /shop/a /blog/a /shop/b ");
    EXPECT_EQ(paths(20), "/ /shop/a /blog/a /shop/b /blog/b /shop/c /tools/edit ");
}

}  // namespace
}  // namespace amble::audit
