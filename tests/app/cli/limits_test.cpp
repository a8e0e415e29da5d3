// Past a limit of docs/limits.md, amble says so.

#include <gmock/gmock.h>

#include "support/amble.hpp"
#include "support/repeated.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using testing::HasSubstr;

class PastALimit : public testing::Test {
protected:
    Site site;
    Amble amble;
};

TEST_F(PastALimit, LinksThatAreLeftOutAreWarnedOf) {
    std::string html = "<base href=/" + std::string(1'000'000, 'x') + "/>";
    for (int number = 0; number < 40; ++number) {
        html += "<a href=mailto:" + std::to_string(number) + ">";
    }
    site.route("/", {html});
    for (const char* command : {"inspect", "crawl"}) {
        EXPECT_THAT(amble.expect(0, {command, site.url("/"), "--delay", "0"}).err,
                    HasSubstr("32 MB of addresses, and the rest are left out"));
    }
}

TEST_F(PastALimit, AnAuditSaysThatItLeavesReferencesUnchecked) {
    std::string html;
    for (int number = 0; number < 501; ++number) {
        html += "<link rel=alternate hreflang=de href=//" + std::to_string(number) + ".invalid>";
    }
    site.route("/", {html});
    EXPECT_THAT(amble.expect(0, {"audit", site.url("/"), "--no-render"}).err,
                HasSubstr("only the first 500 are checked"));
}

TEST_F(PastALimit, RobotsSaysThatTheEndOfAFileDoesNotCount) {
    amble.write("robots.txt", "User-agent: *\n" + repeated("# filler\n", 60'000) + "Disallow: /");
    EXPECT_THAT(amble.expect(0, {"robots", "robots.txt", "/"}).err, HasSubstr("over 500 KiB"));
}

TEST_F(PastALimit, AnOverlongKeyOrWindowIsRefused) {
    const auto refusal_of = [this](const std::string& config) {
        amble.write("a.toml", config);
        return amble.expect(2, {"crawl", site.url("/"), "--config", "a.toml"}).err;
    };
    for (const std::string part : {"a.", "'a' . ", R"("\"#".)"}) {
        EXPECT_THAT(refusal_of("# it's\n[" + repeated(part, 100'000) + "a]"),
                    HasSubstr("a.toml has a key of more than 16 parts on line 2"));
    }
    EXPECT_THAT(refusal_of("window = '" + repeated("1:00-2:00 UTC;", 101) + "'"),
                HasSubstr("more than 100 parts"));
    EXPECT_THAT(site.hits(), testing::IsEmpty());
}

TEST_F(PastALimit, APageWithoutATreeIsWarnedOfAndADeepOneNeedsNoWarning) {
    amble.write("a.html", repeated("<br " + repeated("a ", 1000) + ">", 3001));
    EXPECT_THAT(amble.expect(0, {"inspect", "a.html"}).err, HasSubstr("3,000,000 elements"));
    amble.write("a.html", repeated("<div>", 10'000));
    EXPECT_EQ(amble.expect(0, {"inspect", "a.html"}).err, "");
}

}  // namespace
}  // namespace amble::test
