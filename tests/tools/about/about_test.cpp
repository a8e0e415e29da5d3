#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "engine/net/bot_auth.hpp"
#include "support/amble.hpp"
#include "support/files.hpp"
#include "support/site.hpp"
#include "tools/about/wording.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class About : public testing::Test {
protected:
    std::string page_for(Arguments arguments) const {
        arguments.insert(arguments.begin(), "about");
        return amble.expect(0, std::move(arguments)).out;
    }

    Amble amble;
};

/// The fenced block of a Markdown page that holds `text`.
std::string block_with(std::string_view page, std::string_view text) {
    const std::size_t start = page.rfind("```\n", page.find(text)) + 4;
    return std::string(page.substr(start, page.find("```", start) - start));
}

TEST_F(About, TheExamplesPagesAreWhatItWritesToday) {
    const std::map<std::string, std::string> jobs{{"nightly-monitor", "watch"},
                                                  {"desktop-audit", "audit"},
                                                  {"research-crawl", "crawl"},
                                                  {"slow-robot", "crawl"}};
    for (const auto& [name, job] : jobs) {
        const Path example = test::in_checkout("examples") / name;
        const std::string config = example.string() + ".toml";
        EXPECT_EQ(page_for({job, "--config", config}),
                  or_throw(read_file(example.string() + ".md")))
            << fmt::format("amble about {1} --config examples/{0}.toml > examples/{0}.md", name,
                           job);
        // The job itself takes the file too.
        const Site site;
        Amble().expect(0, {job, site.url(), "--config", config, "--max-time", "0",
                           job == "watch" ? "--daemon=false" : "--quiet"});
    }
}

TEST_F(About, FollowsEachSetting) {
    EXPECT_THAT(page_for({"watch", "--delay", "7s"}),
                AllOf(HasSubstr("at least 7 seconds"), HasSubstr("5 MB"),
                      HasSubstr("up to 10 seconds"), HasSubstr("up to 1 minute"),
                      HasSubstr("nothing else from your site"), HasSubstr("`Amble/1.0` matches")));
    EXPECT_THAT(page_for({"crawl", "--profile", "broad", "--max-body", "2MB"}),
                AllOf(HasSubstr("at least 70 seconds, and 3 minutes on average"), HasSubstr("2 MB"),
                      HasSubstr("500 KB"), HasSubstr("subdomains are one site"),
                      HasSubstr("at most 3 hours"), HasSubstr("has a query")));
    EXPECT_THAT(page_for({"audit", "--no-render"}),
                AllOf(HasSubstr("up to 10 requests at once"), HasSubstr("goes on without"),
                      HasSubstr("500 pages"), HasSubstr("never runs a script"),
                      HasSubstr("Write the name alone")));
    EXPECT_THAT(
        page_for({"audit", "--browser", "none-is-needed"}),
        AllOf(HasSubstr("up to 3 requests at once"), Not(HasSubstr("never runs a script"))));
    EXPECT_THAT(page_for({"crawl", "--window", "22:00-06:00 Europe/Berlin", "--attended", "90s"}),
                AllOf(HasSubstr("from 22:00 to 06:00"), HasSubstr("Europe/Berlin"),
                      HasSubstr("90 seconds")));
}

TEST_F(About, WithoutAJobItDescribesACrawlButASlipIsNoHost) {
    EXPECT_EQ(page_for({"--delay", "7s"}), page_for({"crawl", "--delay", "7s"}));
    EXPECT_THAT(amble.expect(2, {"about", "wacth"}).err, HasSubstr("is not a job"));
}

TEST_F(About, ItsUserAgentAndSnippetsAreTrueOfARealCrawl) {
    const Path config = amble.write("bot.toml",
                                    "name = \"Note_Bot\"\ninfo-url = \"https://site.test/bot\"\n"
                                    "delay = \"10ms\"\noperator = \"a test\"");
    const std::string text = page_for({"crawl", "--config", config});
    const Site site({{"/robots.txt", plain(block_with(text, "Disallow: /\n"))}, {"*", page()}});
    amble.expect(3, {"crawl", site.url(), "--config", config});
    EXPECT_TRUE(site.pages().empty());
    EXPECT_EQ(block_with(text, "User-Agent:"),
              "User-Agent: " + site.hits().at(0).header("User-Agent").value() + "\n");
}

TEST_F(About, OneSitesTableCountsOnlyForThatSiteAndNamesNoSecret) {
    const Path config = amble.write(
        "bot.toml", "[site.\"client.test\"]\ndelay = \"9s\"\nbasic-auth = \"me:hunter2\"");
    EXPECT_THAT(page_for({"crawl", "--config", config}),
                AllOf(HasSubstr("at least 1 second"), HasSubstr("1 particular site"),
                      HasSubstr("gave it credentials"), Not(HasSubstr("client.test")),
                      Not(HasSubstr("hunter2"))));
    EXPECT_THAT(page_for({"crawl", "client.test", "--config", config}),
                HasSubstr("at least 9 seconds"));
}

TEST_F(About, TheOperatorsWordsStayText) {
    Arguments flags{"crawl",           "--description",    "<script>alert(1)</script> *a* [b](c)",
                    "--contact",       "a\"><b@site.test", "--user-agent",
                    "Amble ``` </pre>"};
    EXPECT_THAT(page_for(flags), AllOf(HasSubstr(R"(\<script\>alert(1)\</script\> \*a\* \[b\](c))"),
                                       HasSubstr("````\nUser-Agent: Amble ```")));
    flags.insert(flags.end(), {"--format", "html"});
    EXPECT_THAT(page_for(flags), AllOf(HasSubstr("&lt;script&gt;alert(1)"),
                                       HasSubstr("``` &lt;/pre&gt;"), Not(HasSubstr("<b@"))));
}

TEST_F(About, WritesTheKeyDirectoryTooAndNeverThePrivateKey) {
    const SigningKey key = SigningKey::generate();
    amble.write("key.pem", key.to_pem());
    const std::string directory = key_directory({key});
    EXPECT_THAT(page_for({"crawl", "--sign-key", "key.pem", "--info-url", "https://site.test/bot"}),
                AllOf(HasSubstr(directory),
                      HasSubstr("https://site.test/.well-known/http-message-signatures-directory"),
                      Not(HasSubstr(std::string(split(key.to_pem(), "\n").at(1))))));
    EXPECT_EQ(page_for({"crawl", "--sign-key", "key.pem", "--format", "key-directory"}), directory);
    page_for({"crawl", "--sign-key", "key.pem", "--format", "html", "--out", "www"});
    EXPECT_EQ(
        read_file(amble.folder() / "www/.well-known/http-message-signatures-directory").value(),
        directory);
    EXPECT_THAT(read_file(amble.folder() / "www/bot.html").value(), HasSubstr("<h1>Amble</h1>"));
    amble.expect(2, {"about", "crawl", "--format", "key-directory"});
}

TEST_F(About, SignsTheKeyDirectoryForTheHostOfItsInfoUrl) {
    amble.write("key.pem", SigningKey::generate().to_pem());
    Arguments flags{"crawl",    "--sign-key", "key.pem", "--info-url", "https://site.test/bot",
                    "--format", "key-headers"};
    const auto are_signed = AllOf(HasSubstr("\nSignature-Input: sig1=(\"@authority\";req);"),
                                  HasSubstr("\nSignature: sig1=:"));
    EXPECT_THAT(page_for(flags), are_signed);
    flags.insert(flags.end(), {"--out", "www"});
    page_for(flags);
    EXPECT_THAT(
        read_file(amble.folder() / "www/.well-known/http-message-signatures-directory.headers")
            .value(),
        are_signed);
    EXPECT_THAT(
        amble.expect(2, {"about", "crawl", "--sign-key", "key.pem", "--format", "key-headers"}).err,
        HasSubstr("--info-url"));
}

TEST(InWords, IsExact) {
    const std::map<Duration, std::string> cases{{250ms, "250 milliseconds"}, {1s, "1 second"},
                                                {1500ms, "1.5 seconds"},     {70s, "70 seconds"},
                                                {300s, "5 minutes"},         {90min, "90 minutes"},
                                                {24h, "24 hours"},           {168h, "7 days"}};
    for (const auto& [duration, words] : cases) {
        EXPECT_EQ(in_words(duration), words);
    }
}

}  // namespace
}  // namespace amble::test
