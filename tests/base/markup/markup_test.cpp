#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/markup/base64.hpp"
#include "base/markup/escape.hpp"
#include "base/markup/page.hpp"

namespace amble {
namespace {

using namespace std::string_view_literals;
using testing::HasSubstr;
using testing::Not;

TEST(Escape, CoversContentAndBothKindsOfAttribute) {
    EXPECT_EQ(escape_markup(R"(<a b="c" d='e'>&amp; é)"),
              "&lt;a b=&quot;c&quot; d=&#39;e&#39;&gt;&amp;amp; é");
}

TEST(Escape, LeavesOnlyWhatXmlAllows) {
    EXPECT_EQ(escape_markup("a\0\x01\x1b\t\n\r\uFFFE\uFFFFz"sv), "a\t\n\rz");
    EXPECT_EQ(escape_markup("\xff<\xed\xa0\x80"), "\uFFFD&lt;\uFFFD\uFFFD\uFFFD");
}

TEST(Escape, JsonKeepsItsValueAndCannotEndItsElement) {
    const nlohmann::json value = {{"</script>", "<!--<script>\\</SCRIPT "}};
    const std::string safe = json_for_script(value.dump());
    EXPECT_THAT(safe, Not(HasSubstr("<")));
    EXPECT_EQ(nlohmann::json::parse(safe), value);
}

TEST(Links, OnlyWebAddressesAreLinked) {
    EXPECT_EQ(html_link("HTTPS://a.test/?a&b=\"", "<i>"),
              R"(<a href="HTTPS://a.test/?a&amp;b=&quot;" rel="noreferrer">&lt;i&gt;</a>)");
    for (const char* url : {"javascript:alert(1)", " javascript:x", "data:text/html,x", "//a.test",
                            "file:///etc/passwd", "http://a.test/\nb", "https:x", ""}) {
        EXPECT_EQ(html_link(url, "<i>"), "&lt;i&gt;") << url;
    }
}

TEST(Base64, ConvertsBothWays) {
    for (const auto& [bytes, text] : {std::pair{""sv, ""sv},
                                      {"f", "Zg=="},
                                      {"fo", "Zm8="},
                                      {"foo", "Zm9v"},
                                      {"\xfb\xff\0\0"sv, "+/8AAA=="}}) {
        EXPECT_EQ(encode_base64(bytes), text);
        EXPECT_EQ(decode_base64(text), bytes);
    }
    const std::string long_input(50'000, '\xfe');
    EXPECT_EQ(decode_base64(encode_base64(long_input)), long_input);
    EXPECT_EQ(decode_base64("Zm8"), "fo");
    for (const char* bad : {"Z", "Zm 9v", "Zg==Zg==", "é"}) {
        EXPECT_EQ(decode_base64(bad), std::nullopt) << bad;
    }
}

TEST(Page, AllowsOnlyItsOwnScript) {
    const std::string page = render_page({.title = "</title>{body}",
                                          .body = "<p>{script}</p>",
                                          .script = "abc\r",
                                          .json = R"(["</script>"])"});
    // The SHA-256 of "abc".
    EXPECT_THAT(page,
                HasSubstr("script-src 'sha256-ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0=';"));
    EXPECT_THAT(page, HasSubstr("default-src 'none'"));
    EXPECT_THAT(page, HasSubstr("<title>&lt;/title&gt;{body}</title>"));
    EXPECT_THAT(page, HasSubstr("<p>{script}</p>"));
    EXPECT_THAT(page, HasSubstr("[\"\\u003c/script>\"]</script>"));
    EXPECT_THAT(page, HasSubstr("prefers-color-scheme: dark"));
}

}  // namespace
}  // namespace amble
