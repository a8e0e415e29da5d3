#include "engine/settings/blocklist.hpp"

#include <gmock/gmock.h>

#include "support/files.hpp"

namespace amble {
namespace {

bool blocks(std::string_view file, std::string_view url) {
    Blocklist list;
    or_throw(list.add_file(file, "list"));
    return list.covers(Url::parse(url).value());
}

TEST(Blocklist, IsReadAsPeopleHaveIt) {
    for (const std::string& file : std::vector<std::string>{
             "bad.test", test::gzip("bad.test\n"),
             "\xef\xbb\xbf# mine\r\n\r\n BAD.test. # spam\r\n", "https://bad.test/", "*.bad.test",
             "! ads\n||bad.test^", "127.0.0.1 localhost\n0.0.0.0 other.test bad.test",
             "Our list\nsite;why\n\"bad.test\";too slow\n;\n"}) {
        EXPECT_TRUE(blocks(file, "http://bad.test:81/a")) << file;
        EXPECT_TRUE(blocks(file, "https://www.bad.test./")) << file;
        EXPECT_FALSE(blocks(file, "http://notbad.test/")) << file;
        EXPECT_FALSE(blocks(file, "http://127.0.0.1/")) << file;
    }
}

TEST(Blocklist, TakesSuffixesPathsAndRanges) {
    EXPECT_TRUE(blocks("*.test", "http://a.test/"));
    EXPECT_TRUE(blocks("a.test/private/", "https://a.test/private/x"));
    EXPECT_FALSE(blocks("a.test/private/", "https://a.test/public"));
    Blocklist list;
    or_throw(list.add_file("192.0.2.0/24\n2001:db8::1", "list"));
    EXPECT_TRUE(list.covers(IpAddress::parse("192.0.2.9").value()));
    EXPECT_TRUE(list.covers(IpAddress::parse("2001:db8:0::1").value()));
    EXPECT_FALSE(list.covers(IpAddress::parse("192.0.3.9").value()));
}

TEST(Blocklist, ALineThatItCannotReadIsAnError) {
    for (const auto* file : {"a.test\nnot a site\nb.test", "# mine\nhtp://a.test\nb.test",
                             "\nwords", "a.test\nads*.test"}) {
        const Result<> added = Blocklist().add_file(file, "list");
        ASSERT_FALSE(added) << file;
        EXPECT_THAT(added.error().cause, testing::StartsWith("list:2: "));
    }
}

TEST(Blocklist, AnEmptyFileIsAnErrorAndACommentAloneIsNot) {
    for (const char* file : {"", "\ufeff\r\n", " ,,\n"}) {
        EXPECT_EQ(Blocklist().add_file(file, "list").error().cause, "list is empty");
    }
    EXPECT_FALSE(blocks("# nothing yet\n", "http://a.test/"));
}

TEST(Blocklist, CurlyQuotesAreNoPartOfAnEntry) {
    EXPECT_TRUE(blocks("“*.bad.test”", "http://bad.test/"));
}

TEST(Blocklist, NoCodePageIsGuessedForAnEntry) {
    EXPECT_TRUE(blocks("Caf\xe9 Cie.;bad.test\xa0", "http://bad.test/"));
    EXPECT_EQ(Blocklist().add_file("a.test\nb.test/caf\xe9", "list").error().cause,
              "list:2: the line is not in UTF-8");
}

}  // namespace
}  // namespace amble
