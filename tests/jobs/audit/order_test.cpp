// Which pages an audit spends its cap on.

#include <fmt/core.h>

#include "jobs/audit/auditing.hpp"

namespace amble::test {
namespace {

class Order : public Auditing {
protected:
    /// Links to `prefix` with each number below `count`.
    static std::string links(std::string_view prefix, int count) {
        std::string markup;
        for (int i = 0; i < count; ++i) {
            markup += fmt::format("<a href='{}{}'>More</a>", prefix, i);
        }
        return markup;
    }

    void list_in_sitemap(std::string_view prefix, int count) {
        std::string lines;
        for (int i = 0; i < count; ++i) {
            lines += site.url(fmt::format("{}{}\n", prefix, i));
        }
        site.route("/sitemap.xml", plain(lines));
    }

    auto read_under(std::string_view prefix) const {
        return std::ranges::count_if(
            site.pages(), [&](const std::string& path) { return path.starts_with(prefix); });
    }
};

TEST_F(Order, TheSitemapsPagesGoFirst) {
    site.route("/", {links("/tag/", 50)});
    site.route("*", page());
    list_in_sitemap("/article/", 10);
    audit({"--max-pages", "12"});
    EXPECT_EQ(read_under("/article/"), 10);
    EXPECT_EQ(read_under("/tag/"), 1);
}

TEST_F(Order, ALargeSitemapLeavesRoomToFindBrokenLinks) {
    site.route("/", page({"/lost"}));
    site.handle("*", [](const Hit& hit) {
        return hit.path.starts_with("/article/") ? page() : Response{.status = 404};
    });
    list_in_sitemap("/article/", 50);
    audit({"--max-pages", "10"});
    EXPECT_EQ(read_under("/article/"), 8);
    EXPECT_THAT(found("link-internal-broken"), ElementsAre("/"));
}

TEST_F(Order, AFamilyThatIsNotIndexableWaitsForAChainOfArticles) {
    site.route("/", {links("/edit?page=", 40) + "<a href=/article/0>First</a>"});
    site.route("*", page({}, "<meta name=robots content=noindex>"));
    for (int i = 0; i < 10; ++i) {
        site.route(fmt::format("/article/{}", i),
                   page({fmt::format("/article/{}", std::min(i + 1, 9))}));
    }
    audit({"--max-pages", "15"});
    EXPECT_EQ(read_under("/article/"), 10);
    EXPECT_EQ(read_under("/edit"), 4);
}

TEST_F(Order, WhatEveryPageLinksToIsTriedEarly) {
    const std::string footer = "<a href=/legal/terms>Terms</a>";
    std::string tools;
    for (char name = 'a'; name <= 'z'; ++name) {
        tools += fmt::format("<a href=/tool?{}=1>Tool</a>", name);
    }
    site.route("/", {links("/article/", 60) + tools + footer});
    site.route("/legal/terms", {.status = 404});
    site.route("*", {footer});
    audit({"--max-pages", "30", "--per-host", "1"});
    EXPECT_THAT(found("status-4xx"), ElementsAre("/legal/terms"));
}

TEST_F(Order, OneLargeSectionDoesNotFillTheCap) {
    site.route("/", {links("/article/", 60) + links("/shop/", 2)});
    site.route("*", page());
    audit({"--max-pages", "20"});
    EXPECT_EQ(read_under("/shop/"), 2);
}

}  // namespace
}  // namespace amble::test
