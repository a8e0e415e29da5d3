#include <gmock/gmock.h>

#include "base/text.hpp"
#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

std::string draft(const Amble& amble, Arguments arguments) {
    arguments.insert(arguments.begin(), "notice");
    return collapse_spaces(amble.expect(0, std::move(arguments)).out);
}

TEST(Notice, BeforeARunItGivesThePlanAndSendsAndMakesNothing) {
    const Amble amble;
    const Site site;
    EXPECT_THAT(
        draft(amble, {"watch", "www.shop.test", "--delay", "7s", "--name", "NoteBot", "--contact",
                      "me@site.test", "--resolve", "*.test=" + site.address()}),
        testing::AllOf(
            testing::StartsWith("From: me@site.test To: webmaster@shop.test Subject: NoteBot"),
            testing::HasSubstr("at most 515 requests an hour"), testing::HasSubstr("sitemaps"),
            testing::HasSubstr("User-agent: NoteBot Disallow: /")));
    EXPECT_THAT(draft(amble, {site.url()}), testing::HasSubstr("I plan to run"));
    EXPECT_THAT(draft(amble, {"crawl", site.url(), "--to", "provider", "--max-pages", "99",
                              "--pages-only"}),
                testing::AllOf(testing::HasSubstr("from my connection"),
                               testing::HasSubstr("100 requests")));
    EXPECT_TRUE(site.hits().empty());
    EXPECT_FALSE(exists(amble.workspace()));
    amble.expect(2, {"notice", "not a host"});
    amble.expect(2, {"notice"});
}

TEST(Notice, AfterARunItGivesTheDeadLinksInThatSitesOwnPages) {
    const Amble amble;
    const Site site({{"/", page({"/gone", "/locked"})}, {"/locked", {.status = 403}}});
    const Site other({{"/", page({"/lost"})}});
    amble.expect(0, {"crawl", site.url(), other.url(), "--pages-only", "--delay", "0", "--contact",
                     "me@site.test"});
    EXPECT_THAT(
        draft(amble, {site.address()}),
        testing::AllOf(
            testing::HasSubstr("Subject: 1 dead link on"), testing::HasSubstr("4 requests"),
            testing::HasSubstr(site.url("/gone") + " (404) linked from " + site.url("/")),
            testing::HasSubstr("kept to its pace"), testing::Not(testing::HasSubstr("/locked")),
            testing::Not(testing::HasSubstr("/lost"))));
    EXPECT_THAT(draft(amble, {"--to", "provider"}),
                testing::HasSubstr("sent 7 requests to 2 sites"));
    EXPECT_THAT(draft(amble, {"crawl", site.address()}), testing::HasSubstr("I plan to run"));
    EXPECT_EQ(site.hits().size(), 4);
}

}  // namespace
}  // namespace amble::test
