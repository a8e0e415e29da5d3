#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::MatchesRegex;
using testing::Not;
using testing::StartsWith;

class Usage : public testing::Test {
protected:
    Site site{{{"/", page({"/a"})}, {"/a", page()}}};
    Amble amble;
};

TEST_F(Usage, EveryCommandHasHelpWithExamplesThatFitsAScreen) {
    const std::string help = amble.call({"--help"}).out;
    const std::size_t list = help.find("Jobs:");
    const std::string commands = help.substr(list, help.find("Examples:") - list);
    EXPECT_THAT(commands, HasSubstr("crawl"));
    for (const std::string_view line : split(commands, "\n")) {
        if (line.ends_with(':')) {
            continue;
        }
        const std::string name(split_once(line, ' ').first);
        const std::string own = amble.call({name, "--help"}).out;
        EXPECT_THAT(own,
                    AllOf(HasSubstr("Usage: amble " + name), HasSubstr("Examples:\n  amble ")));
        EXPECT_THAT(own, Not(ContainsRegex("[^\n]{101}")));
        EXPECT_EQ(amble.call({"help", name}).out, own);
    }
    EXPECT_THAT(amble.call({"--version"}).out, MatchesRegex("amble [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(Usage, AMistakeIsOneLineWithItsRemedyAndChangesNothing) {
    amble.write("a.toml", "\ndealy = 1");
    amble.write("sites.txt", "# Sites\nnot a site\n");
    const std::string url = site.url();
    for (const auto& [arguments, words] : std::vector<std::pair<Arguments, std::string>>{
             {{"crwal"}, "did you mean crawl?"},
             {{"--dir", "a", "export"}, "comes before its flags"},
             {{"crawl"}, "name a site"},
             {{"crawl", "ftp://a.test"}, "is not a web address"},
             {{"crawl", "sites.txt"}, "with --seeds"},
             {{"crawl", url, "--basic-aut=me:hunter2"}, "did you mean --basic-auth?"},
             {{"crawl", url, "--delay"}, "--delay needs a value"},
             {{"crawl", url, "--delay", "soon\x1b[2J"}, "--delay: \"soon [2J\""},
             {{"crawl", url, "--json=maybe"}, "--json: \"maybe\""},
             {{"crawl", url, "--max-pages", "-1"}, "--max-pages: "},
             {{"crawl", url, "--dir", "a.toml"}, "name a folder"},
             {{"crawl", url, "--config", "a.toml"}, "a.toml:2: "},
             {{"crawl", url, "--config", "b.toml"}, "b.toml"},
             {{"crawl", url, "--seeds", "sites.txt"}, "sites.txt:2: "},
             {{"export"}, "`pages`"},
             {{"export", "page"}, "pages, changes, links"},
             {{"export", "pages", "--format", "xml"}, "jsonl, csv"},
             {{"export", "pages"}, "no workspace"},
             {{"export", "pages", "--dir", "a.amble"}, "is not a workspace"},
             {{"robots", "a.toml"}, "no URL to check"},
             {{"inspect", "a.html"}, "a.html"},
             {{"pause", "now"}, "takes flags only"},
             {{"slow", "a.test"}, "takes 2 arguments, a host and a gap"},
             {{"plan", "recheck"}, "needs a job first"},
         }) {
        const Finished refused = amble.call(arguments);
        EXPECT_EQ(refused.status, 2) << words;
        EXPECT_THAT(refused.out + refused.err, AllOf(MatchesRegex("amble: [^\n]+; [^\n]+\n"),
                                                     HasSubstr(words), Not(HasSubstr("hunter2"))));
    }
    EXPECT_EQ(amble.shell("ls").out, "a.toml\nsites.txt\n");
    EXPECT_THAT(site.paths(), IsEmpty());
}

TEST_F(Usage, ConfigFilesLieOverTheUsersOwn) {
    amble.write(amble.config_folder() / "config.toml",
                "name = 'Own'\ncontact = 'me@a.test'\ndelay = 0");
    amble.write("a.toml",
                "name = 'First'\ninfo-url = 'http://a.test/'\nstart = '" + site.url() + "'");
    amble.write("b.toml", "name = 'Second'");
    amble.expect(0, {"crawl", "--config", "a.toml", "--config", "b.toml"});
    EXPECT_THAT(site.hits().back().head,
                AllOf(HasSubstr("User-Agent: Second/"), HasSubstr("(+http://a.test/)"),
                      HasSubstr("From: me@a.test")));
}

TEST_F(Usage, SeedsComeFromSeveralFilesAndTheFirstNamesTheWorkspace) {
    const Site other({{"/", page()}});
    amble.write("mine.txt", site.url());
    EXPECT_EQ(amble
                  .shell(fmt::format(R"(echo {} | "$AMBLE" crawl --seeds mine.txt --seeds - )"
                                     "--delay 0 --pages-only --allow-net 127.0.0.0/8",
                                     other.url()))
                  .status,
              0);
    EXPECT_EQ(amble.shell("ls -d *.amble").out, "mine.txt.crawl.amble\n");
    EXPECT_THAT(site.pages(), ElementsAre("/", "/a"));
    EXPECT_THAT(other.pages(), ElementsAre("/"));
}

TEST_F(Usage, TheOnlyWorkspaceIsFoundAndSeveralAreListed) {
    amble.call({"crawl", site.url(), "--delay", "0"});
    EXPECT_EQ(parse_json_lines(amble.call({"export", "pages"}).out).size(), 2);
    amble.expect(0, {"crawl", site.url(), "--max-pages", "0"});
    EXPECT_THAT(amble.call({"export", "pages"}).err,
                HasSubstr(site.address() + ".crawl.amble, work.amble"));
}

TEST_F(Usage, AFlagThatCanHaveNoEffectIsPointedOut) {
    EXPECT_THAT(amble.expect(0, {"crawl", site.url(), "--per-host", "4", "--max-pages", "0"}).err,
                StartsWith("warning: --per-host applies only while the gap is 0"));
}

TEST_F(Usage, TheSummaryGoesToStderrAndTheDetailsToTheLog) {
    site.route("/", page({"/a", "/missing", "/broken", "/a.zip"}));
    site.route("/broken", {.status = 500});
    const Finished done = amble.expect(0, {"crawl", site.url(), "--delay", "0", "--pages-only"});
    EXPECT_EQ(done.out, "");
    EXPECT_THAT(done.err, AllOf(ContainsRegex("Archived +2 pages, [0-9]+ B on average"),
                                HasSubstr("1 URL: status 404"), HasSubstr("1 URL: not HTML"),
                                HasSubstr("in 6 requests"), HasSubstr("amble export pages --dir "),
                                Not(HasSubstr("\x1b"))));
    EXPECT_THAT(*read_file(amble.workspace() / "amble.log"),
                HasSubstr(site.url("/broken: status 500")));
}

TEST_F(Usage, AJsonSummaryIsPrintedForAFailureToo) {
    site.route("/robots.txt", {.status = 500});
    const Json summary =
        Json::parse(amble.expect(3, {"crawl", site.url(), "--delay", "0", "--json"}).out);
    EXPECT_EQ(summary["schema"], 1);
    EXPECT_EQ(summary["ending"], "failed");
    EXPECT_THAT(summary["error"].get<std::string>(), HasSubstr("robots.txt"));
}

TEST_F(Usage, ProgressSaysWhyItWaitsInPlainLinesOrInPlace) {
    site.route("/robots.txt", plain("User-agent: *\nCrawl-delay: 600"));
    const auto running = amble.start({"crawl", site.url()});
    const std::string on_a_terminal =
        amble
            .shell(fmt::format(
                R"(TERM=xterm script -qc '"$AMBLE" crawl {} --max-time 3s' /dev/null)", site.url()))
            .out;
    EXPECT_THAT(on_a_terminal, AllOf(HasSubstr("0 done, 1 queued"), HasSubstr("Crawl-delay ("),
                                     HasSubstr("\r\x1b[JThe crawl reached --max-time")));
    wait_until([&] { return running->err().contains("Crawl-delay ("); });
    EXPECT_THAT(running->err(), Not(ContainsRegex("[\x1b\r]")));
}

}  // namespace
}  // namespace amble::test
