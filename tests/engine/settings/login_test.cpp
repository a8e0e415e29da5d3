#include "engine/settings/login.hpp"

#include <gmock/gmock.h>

#include "engine/gate/profiles.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/settings.hpp"
#include "support/files.hpp"

namespace amble {
namespace {

TEST(CookieFile, IsReadAsPeopleSaveIt) {
    const Cookies cookies = or_throw(
        parse_cookie_file("\xef\xbb\xbf# Netscape HTTP Cookie File\r\n\r\n"
                          "#HttpOnly_.Shop.test\tTRUE\t/\tTRUE\t1900000000.25\tsid\ta b=c\r\n"
                          "shop.test\tFALSE\t/\tFALSE\t0\t\tnameless\r\n"
                          "shop.test\tfalse\t/x\tfalse\t\tempty\t\r\n"
                          "shop.test   FALSE  /  FALSE  -1  pasted  1"));
    EXPECT_THAT(cookies, testing::ElementsAre(
                             Cookie{"shop.test", true, "/", true, true, 1900000000, "sid", "a b=c"},
                             Cookie{.domain = "shop.test", .path = "/x", .name = "empty"},
                             Cookie{.domain = "shop.test", .name = "pasted", .value = "1"}));
}

TEST(CookieFile, AnotherFileIsNamedAndNotQuoted) {
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {R"([{"name": "sid", "value": "hunter2"}])", "this is JSON"},
             {"SQLite format 3", "this is a browser's own database"},
             {"# cookies\nsid=hunter2; a=1\n", "line 2 is not a cookie"},
             {"# Netscape HTTP Cookie File\n", "it holds no cookie"}}) {
        EXPECT_EQ(parse_cookie_file(text).error().cause, cause);
    }
}

TEST(CookieFile, IsForTheStartHostAndItsTwinOverHttps) {
    const test::TempDir folder;
    const Path file = folder.write("c.txt", ".shop.test\tTRUE\t/\tFALSE\t0\tsid\t1\n");
    Layer given;
    given.general[&option::cookies] = {make_value(option::cookies, file, "--cookies")};
    const Settings settings =
        read_settings(Config({given}), {{"site", profiles::site, profiles::site}},
                      {Start::parse("https://shop.test/").value()});
    const auto login_at = [&](std::string_view url) {
        const Secrets* secrets = settings.secrets_for(Url::parse(url).value());
        return secrets ? secrets->login.get() : nullptr;
    };
    ASSERT_NE(login_at("https://shop.test/"), nullptr);
    EXPECT_EQ(login_at("https://www.shop.test/"), login_at("https://shop.test/"));
    EXPECT_EQ(login_at("https://blog.shop.test/"), nullptr);
    EXPECT_EQ(login_at("http://shop.test/"), nullptr);
}

}  // namespace
}  // namespace amble
