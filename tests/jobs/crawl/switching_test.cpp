// One workspace, crawled now by hosts and now by domains.

#include <fmt/core.h>

#include "jobs/crawl/crawling.hpp"

namespace amble::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Switching : public Crawling {
protected:
    std::string at(std::string_view subdomain, std::string_view path = "/") const {
        return fmt::format("http://{}.shop.test:{}{}", subdomain, site.port(), path);
    }

    Finished crawl_as(const std::string& profile, Arguments flags) const {
        flags.insert(flags.begin(), {"crawl", "--pages-only", "--profile", profile, "--delay", "0",
                                     "--resolve", "*.test=" + site.address(), "--allow-net",
                                     site.address(), "--contact", "me@example.org"});
        return amble.run(std::move(flags));
    }
};

TEST_F(Switching, ADomainsRetryAfterBindsItsSubdomain) {
    site.route("/", refusal(429, "86400"));
    crawl_as("broad", {at("a")});
    ASSERT_EQ(site.pages().size(), 1);
    site.forget_hits();
    EXPECT_THAT(crawl_as("site", {at("a")}).err, HasSubstr("leaving a.shop.test"));
    EXPECT_THAT(site.paths(), IsEmpty());
}

TEST_F(Switching, ASubdomainsRetryAfterBindsItsDomain) {
    site.route("/", refusal(429, "86400"));
    crawl_as("site", {at("a")});
    ASSERT_EQ(site.pages().size(), 1);
    site.forget_hits();
    EXPECT_THAT(crawl_as("broad", {at("b")}).err, HasSubstr("leaving shop.test"));
    EXPECT_THAT(site.paths(), IsEmpty());
}

TEST_F(Switching, TheQueueGoesOnWholeAndSubdomainsShareOneGap) {
    site.route("/", page({at("a", "/1"), at("b", "/2"), at("a", "/3"), at("b", "/4")}));
    site.handle("*", [](const Hit&) { return page(); });
    const auto go_on = [&](const std::string& profile, const std::string& pages) {
        const Arguments flags{at("a"), "--scope=domain", "--max-pages", pages, "--delay=100ms"};
        EXPECT_EQ(crawl_as(profile, flags).status, 0);
    };
    go_on("broad", "1");
    go_on("site", "3");
    const std::size_t before = site.hits().size();
    go_on("broad", "none");

    EXPECT_THAT(site.pages(), UnorderedElementsAre("/", "/1", "/2", "/3", "/4"));
    const std::vector<Hit> hits = site.hits();
    EXPECT_GE(shortest_gap({hits.begin() + static_cast<std::ptrdiff_t>(before) - 1, hits.end()}),
              100ms);
    EXPECT_EQ(row_where(amble.rows("sites"), "site", "shop.test")["pages"], 5);
    amble.expect(0, {"verify"});
}

}  // namespace
}  // namespace amble::test
