#include "engine/settings/settings.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "engine/gate/profiles.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/config_file.hpp"
#include "engine/settings/host_scope.hpp"
#include "support/files.hpp"

namespace amble {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Flags = std::vector<std::pair<std::string, std::string>>;

void set_variable(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): there is one thread.
}

class Configuring : public testing::Test {
protected:
    /// From flags, `--config` and the user's own file.
    Settings read(const Flags& flags, std::string_view file = "", std::string_view own = "") const {
        const OptionGroups options = option::common();
        Layer given;
        for (const auto& [name, text] : flags) {
            const Option* known = find_option(options, name);
            given.general[known].push_back(make_value(*known, text, "--" + name));
        }
        const Config config({given, read_config_file(folder.write("a.toml", file), options),
                             read_config_file(folder.write("own.toml", own), options)});
        std::vector<std::string> warnings;
        return read_settings(config,
                             {{"site", profiles::site, profiles::site},
                              {"own", profiles::own(profiles::site), profiles::site}},
                             read_starts(config.general(), warnings));
    }

    Policy policy(const Flags& flags, std::string_view file = "", std::string_view own = "") const {
        return read(flags, file, own).sites.of("a.test").named_policy;
    }

    std::string error_of(const Flags& flags, std::string_view file = "") const {
        try {
            read(flags, file);
        } catch (const Failure& failure) {
            EXPECT_EQ(failure.error().kind, Error::Kind::bad_input);
            EXPECT_NE(failure.error().remedy, "") << failure.what();
            return failure.what();
        }
        return "no error";
    }

    test::TempDir folder;
};

std::vector<std::string> secrets_sent(const Settings& settings, std::string_view url) {
    std::vector<std::string> lines;
    if (const Secrets* secrets = settings.secrets_for(Url::parse(url).value())) {
        lines.reserve(secrets->headers.size());
        for (const Header& header : secrets->headers) {
            lines.push_back(header.name + ": " + header.value);
        }
    }
    return lines;
}

TEST_F(Configuring, AFlagBeatsTheFileThenTheUsersFileThenTheProfile) {
    const std::string tables = "delay = 3\n[site.'a.test']\ndelay = 4";
    EXPECT_EQ(policy({}).gap, 1s);
    EXPECT_EQ(policy({{"profile", "OWN"}}).gap, 0s);
    EXPECT_EQ(policy({{"profile", "own"}}, "", "delay = 2").gap, 2s);
    EXPECT_EQ(policy({}, "delay = 2.5", tables).gap, 2500ms);
    EXPECT_EQ(policy({}, tables).gap, 4s);
    EXPECT_EQ(policy({{"delay", "5s"}}, tables).gap, 5s);
}

TEST_F(Configuring, ASitesTableCoversItsHostAndItsWwwTwin) {
    const Settings settings = read({}, "timeout = 9\n[site.'HTTPS://A.test:8443/']\ndelay = 4");
    EXPECT_EQ(settings.sites.of("a.test").named_policy.timeout, 9s);
    EXPECT_EQ(settings.sites.of("a.test").named_policy.gap, 4s);
    EXPECT_EQ(settings.sites.of("www.a.test").named_policy.gap, 4s);
    EXPECT_EQ(settings.sites.of("shop.a.test").named_policy.gap, 1s);
}

TEST_F(Configuring, AStrongerListReplacesAWeakerOne) {
    const UrlPatterns filter = read({{"exclude-url", "/a"}, {"exclude-url", "/b"}},
                                    "exclude-url = ['/c']\ninclude-url = 'x$'")
                                   .sites.general.filter;
    EXPECT_FALSE(filter.passes("/ax") || filter.passes("/bx") || filter.passes("/c"));
    EXPECT_TRUE(filter.passes("/cx"));
}

TEST_F(Configuring, DelayAloneTurnsTheRandomGapOff) {
    EXPECT_EQ(policy({{"delay", "2"}}, "mean-delay = 9").mean_gap, std::nullopt);
    EXPECT_EQ(policy({{"delay", "2"}, {"mean-delay", "9"}}).mean_gap, 9s);
    EXPECT_EQ(policy({{"mean-delay", "9"}}, "delay = 2").mean_gap, 9s);
}

TEST_F(Configuring, NoneLiftsALimit) {
    const Policy lifted = policy(
        {{"max-body", "none"}, {"max-wait", "None"}, {"site-bytes", "none"}}, "site-bytes = '1MB'");
    EXPECT_EQ(lifted.max_body, Bytes::unlimited());
    EXPECT_FALSE(lifted.max_wait || lifted.bytes_an_hour);
    EXPECT_EQ(read({{"max-depth", "1,000"}}).sites.general.max_depth, 1000);
}

TEST_F(Configuring, ReadsAFileAsEditorsSaveIt) {
    for (const std::string& file : {"\xef\xbb\xbf# pace\r\n\r\nMax_Body = \"2 kb\"\r\n"s,
                                    "\xff\xfem\0a\0x\0-\0b\0o\0d\0y\0=\0002\0000\0000\0000\0"s}) {
        EXPECT_EQ(policy({}, file).max_body, kilobytes(2));
    }
}

TEST_F(Configuring, PathsStartAtTheFileOrAtHome) {
    folder.write("near.txt", "a.test");
    folder.write("home/far.txt", "b.test");
    set_variable("HOME", folder.path() / "home");
    const Settings settings = read({}, "seeds = ['near.txt', '~/far.txt']");
    ASSERT_EQ(settings.starts.size(), 2);
    EXPECT_EQ(settings.starts[1].url.host(), "b.test");
}

TEST_F(Configuring, AMistakeInAFileIsNamedWithItsLineAndRemedy) {
    for (const auto& [lines, words] : std::vector<std::pair<std::string, std::string>>{
             {"delay = 5s", "with text in quotes"},
             {"delay = “5s”", "curly quotes"},
             {"delay\u00a0= 5", "a no-break or wide space"},
             {"exclude-url = 'caf\xe9'", "save the file as UTF-8"},
             {R"(ca-file = "C:\Users\me.pem")", "in single quotes"},
             {"dealy = 5", "did you mean delay?"},
             {"delay = 'soon'", "delay: \"soon\" is not a duration"},
             {"delay = [1, 2]", "give it one value"},
             {"max-wait = 1\r\nmax_wait = 2", "max-wait is set twice"},
             {"config = 'b.toml'", "cannot name another"},
             {"[crawl]", "at the top of the file"},
             {"[[site]]", "[site.\"example.com\"]"},
             {"[site.a.test]", "put the host in quotes"},
             {"[site.'*.test']", "without wildcards"},
             {"site.'a.test'.scope = 'any'", "holds for the whole job"},
             {"basic-auth = 'env:AMBLE_UNSET'", "\"AMBLE_UNSET\" is not set"},
         }) {
        EXPECT_THAT(
            error_of({}, "# first\n" + lines),
            AllOf(HasSubstr(lines.contains('\r') ? "a.toml:3: " : "a.toml:2: "), HasSubstr(words)));
    }
}

TEST_F(Configuring, ABadValueNamesItsFlagAndQuotesNoSecret) {
    for (const auto& [name, text] : Flags{
             {"profile", "fast"},
             {"delay", "-1"},
             {"mean-delay", "0.5"},
             {"per-host", "0"},
             {"timeout", "0"},
             {"max-body", "5 apples"},
             {"max-depth", "1,5"},
             {"scope", "site"},
             {"include-url", "*.html"},
             {"exclude-url", ""},
             {"resolve", "a.test"},
             {"allow-net", "10.0.0.0/40"},
             {"ca-file", folder.write("empty.pem", "")},
             {"name", "Note Bot"},
             {"contact", "me"},
             {"contact", "me@a.test\nX: 1"},
             {"info-url", "a.test/bot"},
             {"user-agent", "Mozilla/5.0"},
             {"header", "user-agent: hunter2"},
             {"header", "Host: hunter2"},
             {"header", "hunter2"},
             {"basic-auth", "hunter2"},
             {"proxy", "ftp://me:hunter2@a.test"},
             {"proxy", "http://me:1/hunter2@a.test"},
             {"start", "ftp://me:hunter2@a.test"},
         }) {
        EXPECT_THAT(error_of({{"start", "a.test"}, {name, text}}),
                    AllOf(StartsWith("--" + name + ": "), Not(HasSubstr("hunter2"))))
            << text;
    }
}

TEST_F(Configuring, TheUserAgentAlwaysHoldsTheName) {
    const auto user_agent = [&](const Flags& flags) {
        return read(flags).sites.general.identity.user_agent;
    };
    EXPECT_THAT(user_agent({{"name", "NoteBot"}, {"info-url", "https://a.test/#bot"}}),
                testing::MatchesRegex(R"(NoteBot/[0-9.]+ \(\+https://a.test/#bot\))"));
    EXPECT_EQ(user_agent({{"user-agent", "Mozilla/5.0 (amble)"}}), "Mozilla/5.0 (amble)");
}

TEST_F(Configuring, AProxysPasswordIsEscapedForLibcurl) {
    EXPECT_EQ(read({{"proxy", "me:a b@c@proxy.test:80"}}).sites.general.proxy,
              "http://me:a%20b%40c@proxy.test:80");
}

TEST_F(Configuring, SecretsGoToTheStartHostsAndTheirOwnTablesOnly) {
    set_variable("AMBLE_KEY", "hunter2");
    const Settings settings =
        read({{"start", "https://a.test"}, {"header", "X-Key: env:AMBLE_KEY"}},
             "[site.'b.test']\nbasic-auth = 'me:hunter2'\ndelay = 2");
    EXPECT_THAT(secrets_sent(settings, "https://a.test/x"), ElementsAre("X-Key: hunter2"));
    EXPECT_THAT(secrets_sent(settings, "https://b.test/"),
                ElementsAre("Authorization: Basic bWU6aHVudGVyMg=="));
    for (const auto* url :
         {"https://www.a.test/", "https://www.b.test/", "http://a.test/", "http://b.test/"}) {
        EXPECT_THAT(secrets_sent(settings, url), ElementsAre()) << url;
    }
    EXPECT_EQ(settings.description, "[b.test] delay=2\n");
}

TEST_F(Configuring, AnHttpStartLetsSecretsGoInTheClear) {
    const Settings settings =
        read({{"start", "http://me:hunter%32@a.test"}}, "[site.'b.test']\nheader = 'X-Key: 1'");
    EXPECT_THAT(secrets_sent(settings, "http://a.test/"),
                ElementsAre("Authorization: Basic bWU6aHVudGVyMg=="));
    EXPECT_THAT(secrets_sent(settings, "http://b.test/"), ElementsAre("X-Key: 1"));
}

TEST_F(Configuring, OnlyHostsThatTheUserWroteDownPassTheGuard) {
    const Settings settings = read({{"start", "a.test"},
                                    {"seeds", folder.write("seeds", "c.test")},
                                    {"resolve", "d.test=10.0.0.1"}},
                                   "[site.'b.test']");
    EXPECT_THAT(settings.guard.named_hosts, testing::UnorderedElementsAre("a.test", "b.test"));
}

TEST_F(Configuring, AnOptionThatNothingHasReadYetIsCheckedToo) {
    EXPECT_THAT(error_of({{"signature-form", "list"}}), StartsWith("--signature-form: "));
}

TEST_F(Configuring, ArchivesNoteOnlyTheOptionsMarkedForThem) {
    const Settings settings = read({{"delay", "2"}, {"resolve", "a.test=127.0.0.1"}},
                                   "[site.'b.test']\nexclude-url = 'x'\ncontact = 'me@a.test'");
    EXPECT_EQ(settings.config.describe(Option::archived), "[b.test] exclude-url=x\ndelay=2\n");
}

TEST(WithoutLogins, TakesTheLoginOutOfEachUrl) {
    for (const std::string login :
         {"me:pw", "token", "me@x.org:p@ss", "me:a b,c", "me:1234", ":pw"}) {
        EXPECT_EQ(without_logins("1,http://" + login + "@a.test,you@b.test\nftp://u:p@c.test/@d"),
                  "1,http://a.test,you@b.test\nftp://c.test/@d")
            << login;
    }
}

TEST(WithoutLogins, LeavesOtherAtSignsAlone) {
    for (const char* text :
         {"https://a.test/@me", "http://a.test,me@b.test", "http://a.test:80 me@b.test",
          "http://a.test?to=me@b.test", "^https?://[^/]+@", "https://.*:.*@",
          R"(https://a\.test:80.*@2x)", "http://a.test\nme@b.test"}) {
        EXPECT_EQ(without_logins(text, true), text);
    }
}

TEST(HostScope, WidensFromHostToDomainToAny) {
    for (const Scope kind : {Scope::host, Scope::domain, Scope::any}) {
        HostScope scope(kind);
        scope.add("www.shop.co.uk");
        EXPECT_TRUE(scope.contains("www.shop.co.uk"));
        EXPECT_EQ(scope.contains("blog.shop.co.uk"), kind != Scope::host);
        EXPECT_EQ(scope.contains("other.co.uk"), kind == Scope::any);
    }
}

TEST_F(Configuring, OldLineEndsAndACommentInWindows1252DoNoHarm) {
    EXPECT_EQ(policy({}, "# d\xe9lai\rdelay = 5\r\x1a").gap, 5s);
    EXPECT_THAT(error_of({}, "{\\rtf1\\ansi delay = 5}"), HasSubstr("a.toml is an RTF document"));
}

TEST_F(Configuring, SecretsKeepToTheirPortExceptToMoveOnToHttps) {
    const Settings plain = read({{"start", "http://a.test:8080"}, {"header", "X-Key: 1"}});
    EXPECT_THAT(secrets_sent(plain, "https://a.test/"), ElementsAre("X-Key: 1"));
    EXPECT_THAT(secrets_sent(plain, "http://a.test/"), testing::IsEmpty());
    const Settings secure = read({{"start", "https://a.test"}, {"header", "X-Key: 1"}});
    EXPECT_THAT(secrets_sent(secure, "https://a.test:8443/"), testing::IsEmpty());
}

}  // namespace
}  // namespace amble
