#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "formats/url/url.hpp"
#include "support/files.hpp"

namespace amble {
namespace {

using nlohmann::json;

void expect_parts(const Url& url, const json& wanted) {
    const std::string href = wanted["href"];
    EXPECT_EQ(url.href(), href.substr(0, href.find('#')));
    EXPECT_EQ(url.username(), wanted["username"].get<std::string>());
    EXPECT_EQ(url.password(), wanted["password"].get<std::string>());
    EXPECT_EQ(url.host(), wanted["hostname"].get<std::string>());
    EXPECT_EQ(url.authority(), wanted["host"].get<std::string>());
    EXPECT_EQ(url.path(), wanted["pathname"].get<std::string>());
}

TEST(WebPlatformTests, EveryCaseAgrees) {
    const auto path = test::corpus("urls/urltestdata.json");
    if (!path) {
        GTEST_SKIP() << "no corpus";
    }
    int tried = 0;
    for (const json& wanted : json::parse(read_file(*path).value())) {
        if (wanted.is_string()) {
            continue;
        }
        SCOPED_TRACE(wanted.dump());
        // A base of another scheme does not parse, and cannot affect an http or https result.
        const auto base = Url::parse(wanted["base"].is_null() ? "" : wanted.value("base", ""));
        const std::string input = wanted["input"];
        const auto url = base ? base->resolve(input) : Url::parse(input);
        const std::string protocol = wanted.value("protocol", "");
        EXPECT_EQ(url.has_value(), protocol == "http:" || protocol == "https:");
        if (url && !protocol.empty()) {
            expect_parts(*url, wanted);
        }
        ++tried;
    }
    EXPECT_GE(tried, 891);
}

}  // namespace
}  // namespace amble
