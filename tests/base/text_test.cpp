#include "base/text.hpp"

#include <gmock/gmock.h>

#include "base/saved_text.hpp"
#include "base/utf8.hpp"

namespace amble {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;

TEST(Text, SplitsAndTrims) {
    EXPECT_THAT(split(" a, b;;c ,", ",;"), ElementsAre("a", "b", "c"));
    EXPECT_EQ(collapse_spaces("\n a \t\r\n b  c "), "a b c");
}

TEST(Text, LinesEndInLfCrOrBoth) {
    std::string_view text = "a\r\nb\rc\n\nd";
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(take_line(text));
    }
    EXPECT_THAT(lines, ElementsAre("a", "b", "c", "", "d"));
}

TEST(Text, PrintableCannotSteerATerminal) {
    EXPECT_EQ(printable("a\x1b[2Jb\r\n\xc2\x9b\xff é"), "a [2Jb   \xef\xbf\xbd é");
}

TEST(Text, ShorteningKeepsCharactersWhole) {
    EXPECT_EQ(shortened("aéé", 4), "aé…");
    EXPECT_EQ(shortened("aé", 3), "aé");
}

TEST(Text, CountsHaveSeparatorsAndPlurals) {
    EXPECT_EQ(counted(1, "page"), "1 page");
    EXPECT_EQ(counted(1'234'567, "page"), "1,234,567 pages");
    EXPECT_EQ(format_count(100), "100");
}

TEST(Utf8, EveryScalarValueRoundTrips) {
    for (char32_t c = 0; c <= 0x10ffff; c += c == 0xd7ff ? 0x801 : 1) {
        std::string encoded;
        append_utf8(encoded, c);
        std::string_view rest = encoded;
        ASSERT_TRUE(take_code_point(rest) == c && rest.empty()) << static_cast<unsigned>(c);
    }
}

TEST(Utf8, MalformedSequencesAreReplacedAsTheEncodingStandardSays) {
    EXPECT_EQ(to_valid_utf8("\xe2\x82z"), "\ufffdz");
    EXPECT_EQ(to_valid_utf8("\xc0\xaf"), "\ufffd\ufffd");
    EXPECT_EQ(to_valid_utf8("\xed\xa0\x80"), "\ufffd\ufffd\ufffd");
    EXPECT_FALSE(is_valid_utf8("a long run of ASCII and then \xf4\x90\x80\x80"));
}

TEST(TextFiles, ReadAlikeInEveryEncoding) {
    EXPECT_EQ(decode_text_file("\xef\xbb\xbfhé"), "hé");
    EXPECT_EQ(decode_text_file("\xff\xfeh\0\xe9\0\x3d\xd8\0\xde"sv), "hé😀");
    EXPECT_EQ(decode_text_file("\xfe\xff\0h\0\xe9"sv), "hé");
    EXPECT_EQ(decode_text_file("h\0i\0"sv), "hi");
    EXPECT_EQ(decode_text_file("\0h\0i"sv), "hi");
    EXPECT_EQ(decode_text_file("\xff\xfe"), "");
}

TEST(TextFiles, KeepWhatIsWholeOfDamagedUtf16) {
    EXPECT_EQ(decode_text_file("\xff\xfe\x3d\xd8h\0\0\xdei\0j"sv), "\ufffdh\ufffdi");
}

TEST(TextFiles, AreNotTakenForUtf7ByTheirFirstLetters) {
    EXPECT_EQ(decode_text_file("+/v8 +AGE-"), "+/v8 +AGE-");
}

TEST(TextFiles, ReadStrayBytesAsWindows1252) {
    EXPECT_EQ(with_windows_1252("é \xe9 \x80 \x9f \x81 \xff"), "é é € Ÿ \xc2\x81 ÿ");
}

}  // namespace
}  // namespace amble
