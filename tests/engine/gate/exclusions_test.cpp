#include <gmock/gmock.h>

#include <thread>

#include "engine/gate/exclusion_file.hpp"
#include "engine/gate/host_map.hpp"
#include "support/files.hpp"

namespace amble::test {
namespace {

using testing::HasSubstr;
using News = ExclusionWatch::News;

bool bars(const ExclusionList& list, std::string_view url) {
    return list.forbidding(Url::parse(url).value()) != nullptr;
}

TEST(NamedHost, IsReadAsPeopleWriteIt) {
    for (const auto* given : {"example.com", " Example.COM. ", "*.example.com", ".example.com",
                              "example.com:8080", "https://example.com/", "example.com/"}) {
        EXPECT_EQ(parse_named_host(given).value_or("refused"), "example.com") << given;
    }
    EXPECT_EQ(parse_named_host("bücher.example").value(), "xn--bcher-kva.example");
    EXPECT_EQ(parse_named_host("0:0::1").value(), "[::1]");
    EXPECT_EQ(parse_named_host("127.0.0.1:80").value(), "127.0.0.1");
}

TEST(NamedHost, ATypingMistakeIsRefused) {
    for (const auto* given :
         {"", ".", "*", "not a host", "a,b", "a..b", "ex*mple.com", "http://", "30", "/tmp",
          "ftp://example.com", "1.2.3.400", "me@example.com", "a\nb c"}) {
        EXPECT_FALSE(parse_named_host(given)) << given;
    }
    EXPECT_THAT(parse_named_host("https://example.com/~ann/").error().message(),
                HasSubstr("for the whole site, write example.com"));
}

TEST(Exclusions, CoverSubdomainsAndNothingElse) {
    ExclusionList list;
    list.add({"example.com"});
    for (const auto* url : {"http://example.com/", "https://a.b.example.com:8443/x",
                            "http://EXAMPLE.com./robots.txt"}) {
        EXPECT_TRUE(bars(list, url)) << url;
    }
    for (const auto* url : {"http://notexample.com/", "http://example.com.au/", "http://com/"}) {
        EXPECT_FALSE(bars(list, url)) << url;
    }
}

TEST(Exclusions, HomeOnlyAllowsTheHomePageUnlessAnotherEntryForbidsIt) {
    ExclusionList list;
    list.add({"www.example.com", true});
    EXPECT_FALSE(bars(list, "http://www.example.com/"));
    EXPECT_FALSE(bars(list, "http://www.example.com/robots.txt"));
    EXPECT_TRUE(bars(list, "http://www.example.com/?page=2"));
    EXPECT_TRUE(bars(list, "http://www.example.com/sitemap.xml"));
    list.add({"example.com"});
    EXPECT_TRUE(bars(list, "http://www.example.com/"));
}

class ExclusionFile : public testing::Test {
protected:
    void add(const Exclusion& entry) const {
        edit_exclusions([&](ExclusionList& list) { list.add(entry); }, path);
    }
    void write(std::string_view text) const { folder.write(path, text); }

    TempDir folder;
    Path path = folder.path() / "amble/exclusions.toml";
};

TEST_F(ExclusionFile, KeepsEveryField) {
    const std::vector<Exclusion> entries{
        {"[::1]"}, {"example.com", true, "\"Nein\"\n[site.x] \\ ü \x1b", Time(1'800'000'000s)}};
    add(entries[1]);
    add(entries[0]);
    EXPECT_EQ(or_throw(load_exclusions(path)).entries(), entries);
}

TEST_F(ExclusionFile, IsReadAsAnEditorSavesIt) {
    write(
        "\xef\xbb\xbf[site.\"Example.com\"]\r\nsince = 1970-01-02\r\n\r\n"
        "[site.'example.com.']\r\nhome-only = true\r\n");
    EXPECT_EQ(or_throw(load_exclusions(path)).entries(),
              (std::vector<Exclusion>{{"example.com", false, "", Time(24h)}}));
}

TEST_F(ExclusionFile, DamageIsNeverTakenForAShortList) {
    for (const std::string& text :
         {std::string(), std::string(64, '\0'), std::string("\xff\xfe\x01garbage"),
          std::string("example.com\n"), std::string("[site.\"example.com"),
          std::string("[site.example.com]\n"), std::string("[sites.\"example.com\"]\n"),
          std::string("[site.\"not a host\"]\n"), std::string("[site.a]\nhome-only = \"yes\"\n"),
          std::string("site = 1\n")}) {
        write(text);
        const Result<ExclusionList> list = load_exclusions(path);
        ASSERT_FALSE(list) << text;
        EXPECT_THAT(list.error().cause, HasSubstr("damaged: " + path.string()));
        EXPECT_THROW(add({"other.test"}), Failure);
        EXPECT_EQ(or_throw(read_file(path)), text);
    }
}

TEST_F(ExclusionFile, ALinkIsFollowedAndOneThatDanglesIsAnError) {
    const Path target = folder.write("dotfiles/list.toml", "# mine\n");
    create_directories(path.parent_path());
    create_symlink(target, path);
    add({"example.com"});
    EXPECT_THAT(or_throw(read_file(target)), HasSubstr("example.com"));
    remove(target);
    EXPECT_FALSE(load_exclusions(path));
}

TEST_F(ExclusionFile, EditsAtTheSameTimeAreAllKept) {
    {
        std::vector<std::jthread> editors;
        editors.reserve(8);
        for (int i = 0; i < 8; ++i) {
            editors.emplace_back([this, i] { add({"site" + std::to_string(i) + ".test"}); });
        }
    }
    EXPECT_EQ(or_throw(load_exclusions(path)).entries().size(), 8U);
}

TEST_F(ExclusionFile, AWatchToleratesASaveInProgressButNotDamage) {
    const Time start(1000s);
    ExclusionWatch watch(path);
    EXPECT_EQ(watch.check(start), News::none);
    add({"a.test"});
    EXPECT_EQ(watch.check(start), News::changed);

    remove(path);
    EXPECT_EQ(watch.check(start + 1s), News::in_doubt);
    EXPECT_TRUE(watch.list().covering("a.test"));
    write("[site.\"b.test\"]\n");
    EXPECT_EQ(watch.check(start + 1500ms), News::changed);
    EXPECT_FALSE(watch.list().covering("a.test"));

    write("[site");
    EXPECT_EQ(watch.check(start + 5s), News::in_doubt);
    EXPECT_FALSE(watch.check(start + 6s));
}

TEST(ExclusionsByHand, AreReadWithAnyLineEndAndCurlyQuotesAreNamed) {
    const TempDir folder;
    const auto list = load_exclusions(folder.write("a.toml", "# caf\xe9\r[site.'a.test']\r"));
    EXPECT_TRUE(bars(list.value(), "http://a.test/"));
    EXPECT_THAT(load_exclusions(folder.write("b.toml", "[site.“a.test”]")).error().cause,
                HasSubstr("b.toml:1: the line has curly quotes"));
}

}  // namespace
}  // namespace amble::test
