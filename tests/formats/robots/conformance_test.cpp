#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <set>

#include "base/markup/base64.hpp"
#include "base/text.hpp"
#include "formats/robots/rules.hpp"
#include "support/files.hpp"

namespace amble::robots {
namespace {

TEST(GoogleSuite, DiffersOnlyOnPurpose) {
    const auto path = test::corpus("robots/cases.jsonl");
    if (!path) {
        GTEST_SKIP() << "no corpus";
    }
    const std::set<std::string> on_purpose{
        // The suite is older than RFC 9309, by which /robots.txt is always allowed,
        "stress/327748/1/6", "stress/369883/1/6", "stress/369883/1/10", "stress/860237/1/10",
        // and equivalent spellings of a path match.
        "correctness/non-ascii-paths/2/2", "correctness/non-ascii-paths/3/2",
        "correctness/non-ascii-paths/4/1",
        // A group for AB42bot is not one for AB.
        "stress/369883/1/7", "stress/369883/1/8", "stress/369883/1/9"};
    const std::string cases = read_file(*path).value();
    std::set<std::string> differing;
    int tried = 0;
    for (const std::string_view line : split(cases, "\n")) {
        const auto wanted = nlohmann::json::parse(line);
        const auto url = Url::parse(wanted.value("url", ""));
        if (wanted["kind"] != "standard" || !url) {
            continue;
        }
        const Rules rules = Rules::parse(decode_base64(wanted.value("robots_base64", "")).value(),
                                         wanted.value("agent", ""), NameMatch::leading_token);
        if (rules.check(*url).allowed != wanted["allowed"].get<bool>()) {
            differing.insert(wanted.value("id", ""));
        }
        ++tried;
    }
    EXPECT_EQ(differing, on_purpose);
    EXPECT_GE(tried, 370);
}

TEST(RealFiles, EveryVerdictQuotesItsFile) {
    const auto folder = test::corpus("robots/real");
    if (!folder) {
        GTEST_SKIP() << "no corpus";
    }
    const Url url = Url::parse("http://site.test/search?q=a").value();
    int denied = 0;
    for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
        std::string file = read_file(entry.path()).value();
        const Rules rules = Rules::parse(file, "Amble", NameMatch::leading_token);
        const Verdict verdict = rules.check(url);
        std::erase(file, '\0');  // Enough to read UTF-16 here.
        EXPECT_TRUE(file.contains(verdict.rule)) << entry.path();
        denied += verdict.allowed ? 0 : 1;
    }
    EXPECT_GT(denied, 10);
}

}  // namespace
}  // namespace amble::robots
