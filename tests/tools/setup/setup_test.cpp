// `amble init` and `amble doctor`.

#include <gmock/gmock.h>

#include "support/amble.hpp"
#include "support/site.hpp"
#include "tools/setup/user_settings.hpp"

namespace amble::test {
namespace {

using std::filesystem::perms;
using testing::HasSubstr;
using testing::MatchesRegex;

class Init : public testing::Test {
protected:
    std::string saved() const { return or_throw(read_file(file)); }

    Amble amble;
    Path file = amble.config_folder() / "config.toml";
};

TEST_F(Init, TheAnswersReachEveryLaterRequest) {
    ASSERT_EQ(
        amble.shell(R"(printf 'NoteBot\r\n me@site.test \nhttps://site.test/bot' | "$AMBLE" init)")
            .status,
        0);
    const Site site({{"/", page()}});
    amble.expect(0, {"crawl", site.url(), "--delay", "0"});
    EXPECT_THAT(site.hits().at(0).header("User-Agent").value(),
                MatchesRegex(R"(NoteBot/[0-9.]+ \(\+https://site.test/bot\))"));
    EXPECT_EQ(site.hits().at(0).header("From"), "me@site.test");
}

TEST_F(Init, EnterKeepsAValueAndNoneRemovesIt) {
    amble.write(file, "name = \"NoteBot\"\ncontact = \"me@site.test\"\n");
    ASSERT_EQ(amble.shell(R"(printf '\nnone\n\n' | "$AMBLE" init)").status, 0);
    EXPECT_EQ(saved(), "name = \"NoteBot\"\n");
}

TEST_F(Init, ABadOrMissingAnswerSavesNothing) {
    for (const char* line :
         {R"(printf 'Note Bot\n' | "$AMBLE" init)", R"("$AMBLE" init < /dev/null)",
          R"("$AMBLE" init --name NoteBot --contact nobody)"}) {
        EXPECT_EQ(amble.shell(line).status, 2) << line;
    }
    EXPECT_FALSE(exists(file));
    for (const char* before : {"user-agent = \"Amble, at work\"\n", "name = \n"}) {
        amble.write(file, before);
        EXPECT_EQ(amble.call({"init", "--name", "NoteBot"}).status, 2);
        EXPECT_EQ(saved(), before);
    }
}

TEST_F(Init, KeepsTheRestOfTheFileItsModeAndALinkToIt) {
    const Path real = amble.write("dotfiles/amble.toml", "# Mine.\ndelay = \"5s\"\n");
    permissions(real, perms::owner_read | perms::owner_write | perms::group_read);
    create_directories(amble.config_folder());
    create_symlink(real, file);
    ASSERT_EQ(amble.call({"init", "--name", "NoteBot"}).status, 0);
    EXPECT_TRUE(is_symlink(file));
    EXPECT_EQ(saved(), "name = \"NoteBot\"\n# Mine.\ndelay = \"5s\"\n");
    EXPECT_EQ(status(real).permissions(),
              perms::owner_read | perms::owner_write | perms::group_read);
}

TEST_F(Init, MakesAPrivateKeyOnceAndSignsWithIt) {
    ASSERT_EQ(amble.call({"init", "--new-key"}).status, 0);
    const Path key = amble.config_folder() / "signing-key.pem";
    const std::string first = or_throw(read_file(key));
    EXPECT_EQ(status(key).permissions(), perms::owner_read | perms::owner_write);
    EXPECT_EQ(amble.call({"init", "--new-key"}).status, 2);
    EXPECT_EQ(or_throw(read_file(key)), first);
    const Site site({{"/", page()}});
    amble.expect(0, {"crawl", site.url(), "--delay", "0"});
    EXPECT_TRUE(site.hits().at(0).header("Signature"));
}

TEST(WithKeys, ChangesOnlyTheTopLevelKeyHoweverItIsWritten) {
    EXPECT_EQ(
        setup::with_keys("Info_URL = \"\"\"\nold\"\"\"\r\n[site.\"a.test\"]\nname = \"Other\"",
                         {{"info-url", R"(a"b\c)"}, {"name", "NoteBot"}}),
        "name = \"NoteBot\"\ninfo-url = \"a\\\"b\\\\c\"\n[site.\"a.test\"]\nname = \"Other\"\n");
}

class Doctor : public Init {
protected:
    /// Without the browser, which takes a while.
    Json state_of(const std::string& check, int status, const std::string& before = "",
                  const std::string& flags = "") const {
        const Finished doctor =
            amble.shell(before + R"( "$AMBLE" doctor --json --browser nowhere )" + flags);
        EXPECT_EQ(doctor.status, status) << doctor.out << doctor.err;
        return row_where(Json::parse(doctor.out)["checks"], "check", check)["state"];
    }
};

TEST_F(Doctor, AWellSetUpUserHasNoWarningAboutIdentityOrChromium) {
    amble.call({"init", "--name", "NoteBot", "--contact", "me@notes.internal", "--info-url",
                "https://notes.internal/bot", "--new-key"});
    const Rows checks = Json::parse(amble.call({"doctor", "--json"}).out)["checks"];
    for (const char* check :
         {"settings", "name", "contact", "page", "key", "exclusions", "chromium", "certificates"}) {
        EXPECT_EQ(row_where(checks, "check", check)["state"], "ok") << check;
    }
    permissions(amble.config_folder() / "signing-key.pem", perms::all);
    EXPECT_EQ(state_of("key", 0), "warning");
}

TEST_F(Doctor, WarnsOfWhatWouldHamperAJob) {
    EXPECT_EQ(state_of("contact", 0), "warning");
    EXPECT_EQ(state_of("contact", 0, "", "--contact you@example.org"), "warning");
    EXPECT_EQ(state_of("chromium", 0), "warning");
    EXPECT_EQ(state_of("chromium", 0, "", "--browser false"), "warning");
    EXPECT_EQ(state_of("open-files", 0, "ulimit -n 256;"), "warning");
    EXPECT_THAT(amble.call({"doctor", "--browser", "nowhere"}).out, HasSubstr("amble init"));
}

TEST_F(Doctor, FailsOnWhatWouldStopEveryJob) {
    amble.write("file", "");
    EXPECT_EQ(state_of("disk", 1, "", "--dir file/work.amble"), "failure");
    amble.write(amble.config_folder() / "exclusions.toml", "[[");
    EXPECT_EQ(state_of("exclusions", 1), "failure");
    amble.write(file, "delay = \"soon\"");
    EXPECT_EQ(state_of("settings", 1), "failure");
}

}  // namespace
}  // namespace amble::test
