#include <gmock/gmock.h>

#include "formats/robots/rules.hpp"

namespace amble::robots {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string_view> wished(std::string_view file, const std::string& path = "/") {
    const Rules rules = Rules::parse(file, "Amble", NameMatch::leading_token);
    return rules.preferences_for(Url::parse("http://a.test" + path).value()).names();
}

TEST(Usage, BothVocabulariesAreRead) {
    EXPECT_THAT(parse_usage("Search=YES, ai-train = no,ai-input=maybe").names(),
                ElementsAre("search=yes", "ai-train=no"));
    EXPECT_THAT(parse_usage("train-ai=y, train-genai=n").names(), ElementsAre("ai-train=no"));
    EXPECT_THAT(parse_usage("bots=n, search=y").names(),
                ElementsAre("search=yes", "ai-input=no", "ai-train=no"));
    EXPECT_THAT(parse_usage("=n, other=n").names(), IsEmpty());
}

TEST(Usage, TheLongestPathDecides) {
    const auto* file =
        "User-agent: *\nContent-Usage: /free/ train-ai=y\nContent-Usage: train-ai=n\n";
    EXPECT_THAT(wished(file, "/free/a"), ElementsAre("ai-train=yes"));
    EXPECT_THAT(wished(file, "/paid/a"), ElementsAre("ai-train=no"));
}

TEST(Usage, OurGroupAppliesIfItHasUsageLinesElseTheStarGroup) {
    const std::string general = "User-agent: *\nContent-Signal: ai-train=no\n";
    EXPECT_THAT(wished(general + "User-agent: amble\nContent-Signal: ai-train=yes"),
                ElementsAre("ai-train=yes"));
    EXPECT_THAT(wished(general + "Allow: /\nUser-agent: amble\nCrawl-delay: 5"),
                ElementsAre("ai-train=no"));
    EXPECT_THAT(wished("User-agent: other\nContent-Signal: ai-train=no"), IsEmpty());
    EXPECT_THAT(wished("content-signal: search=no\nUser-agent: other\nAllow: /"),
                ElementsAre("search=no"));
}

}  // namespace
}  // namespace amble::robots
