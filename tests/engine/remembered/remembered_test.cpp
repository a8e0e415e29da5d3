#include <gmock/gmock.h>

#include "engine/store/workspace.hpp"
#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

class Remembering : public testing::Test {
protected:
    /// With no gap, which is never remembered.
    Finished run(const std::string& job, Arguments flags, int status = 0) const {
        flags.insert(flags.begin(), {job, "--delay=0", "--allow-net=127.0.0.0/8"});
        return amble.expect(status, std::move(flags));
    }

    /// Takes the home page alone.
    void begin_crawl(Arguments flags) const {
        flags.insert(flags.begin(), {"crawl", site.url(), "--max-pages=1"});
        amble.expect(0, std::move(flags));
    }

    Json plan(Arguments flags = {}) const {
        flags.insert(flags.begin(), {"plan", "crawl", "--json"});
        return Json::parse(amble.expect(0, std::move(flags)).out);
    }

    std::vector<std::string> remembered(Arguments flags = {}) const {
        return plan(std::move(flags)).at("remembered");
    }

    /// What is left is the record of the last run, as version 0.1 wrote it.
    void make_it_a_released_workspace() const {
        const std::string job = Workspace::open_to_read(amble.workspace())->job();
        const auto workspace = Workspace::open_for_job(amble.workspace(), job);
        workspace->database().run("DELETE FROM facts WHERE name IN ('remembered', 'last_flags')");
        workspace->commit();
        fs::remove_all(amble.workspace() / "remembered");
    }

    std::string with_login(const std::string& path) const {
        return "http://me:tea-at-four@" + site.url(path).substr(7);
    }

    /// Archives are searched unpacked.
    std::string files_with_password() const {
        return amble
            .shell(
                "find work.amble -type f | while read -r f; do "
                "if gzip -dcf \"$f\" | grep -qa tea-at-four; then echo \"$f\"; fi; done")
            .out;
    }

    bool is_private() const {
        return fs::status(amble.workspace()).permissions() == fs::perms::owner_all;
    }

    std::string private_part() const { return site.url("/private/") + "\n"; }

    Site site{{{"/", page({"/a", "/private/b"})}, {"/a", page()}, {"/private/b", page()}}};
    Amble amble;
};

TEST_F(Remembering, ARunTakesOverThePatternsAndTheNameAndSaysSo) {
    begin_crawl({"--exclude-url=/private/", "--name=NoteBot", "--assets"});
    EXPECT_THAT(run("crawl", {}).err,
                AllOf(HasSubstr("runs: --assets --exclude-url=/private/ --name=NoteBot ("),
                      HasSubstr("Not remembered from the last run: --max-pages=1\n")));
    EXPECT_THAT(site.only_pages(), ElementsAre("/", "/a"));
    EXPECT_THAT(site.hits().back().header("User-Agent").value(), testing::StartsWith("NoteBot/"));
}

TEST_F(Remembering, ALaterFlagOrFileChangesJustItsSetting) {
    begin_crawl({"--exclude-url=/private/", "--assets", "--max-depth=3", "--scope=domain"});
    run("crawl", {"--assets=false", "--config", amble.write("a.toml", "max-depth = 1")});
    EXPECT_THAT(remembered(), ElementsAre("--assets=false", "--exclude-url=/private/",
                                          "--max-depth=1", "--scope=domain"));
    run("crawl", {"--config", amble.write("a.toml", "exclude-url = []")});
    EXPECT_THAT(site.only_pages(), Contains("/private/b"));
}

TEST_F(Remembering, ForgetDropsTheFlagsNamedOrAllButTheStarts) {
    begin_crawl({"--exclude-url=/private/", "--assets", "--name=NoteBot", "--purpose=search"});
    EXPECT_THAT(run("crawl", {"--forget=asets"}, 2).err, HasSubstr("did you mean assets?"));
    run("crawl", {"--forget=assets,name"});
    EXPECT_THAT(remembered(), ElementsAre("--exclude-url=/private/", "--purpose=search"));
    EXPECT_THAT(run("crawl", {"--forget"}).err, HasSubstr("were kept under"));
    EXPECT_THAT(remembered(), IsEmpty());
    EXPECT_THAT(site.only_pages(), ElementsAre("/", "/a", "/private/b"));
}

TEST_F(Remembering, OnlyAPaceSlowerThanTheProfilesIsKept) {
    begin_crawl({"--profile=own", "--delay=20ms", "--per-host=32", "--per-address=2",
                 "--max-bandwidth=9MB", "--max-time=1h"});
    EXPECT_THAT(remembered(), ElementsAre("--delay=20ms", "--max-bandwidth=9MB", "--per-address=2",
                                          "--profile=own"));
    EXPECT_EQ(plan({"--profile=site"})["per_site"]["gap_seconds"], 1);
    run("crawl", {"--max-bandwidth=none"});
    EXPECT_THAT(remembered(), ElementsAre("--per-address=2", "--profile=own"));
}

TEST_F(Remembering, AFixedGapStillTurnsAnOlderRandomOneOff) {
    begin_crawl({"--profile=own", "--mean-delay=30ms"});
    begin_crawl({"--delay=10ms"});
    EXPECT_THAT(remembered(), ElementsAre("--delay=10ms", "--profile=own"));
}

TEST_F(Remembering, ASitesTableIsKeptWithoutItsFile) {
    const std::string table = "[site.'" + site.address() + "']\nexclude-url = '/private/'";
    begin_crawl({"--delay=0", "--config", amble.write("a.toml", "exclude-url = '/a'\n" + table)});
    fs::remove(amble.folder() / "a.toml");
    run("crawl", {});
    EXPECT_THAT(site.only_pages(), ElementsAre("/", "/a"));
}

TEST_F(Remembering, TheUsersOwnFileIsWeakerAndIsNotCopied) {
    const Path own = amble.config_folder() / "config.toml";
    amble.write(own, "name = 'HomeBot'\ncontact = 'old@example.org'");
    begin_crawl({"--delay=0", "--name=NoteBot"});
    amble.write(own, "name = 'HomeBot'\ncontact = 'new@example.org'");
    run("crawl", {});
    EXPECT_EQ(site.hits().back().header("From"), "new@example.org");
    EXPECT_THAT(site.hits().back().header("User-Agent").value(), HasSubstr("NoteBot"));
}

TEST_F(Remembering, ARelativeBlockListIsReadAfreshFromAnyFolder) {
    amble.write("blocked.txt", private_part());
    begin_crawl({"--delay=0", "--blocklist=blocked.txt"});
    amble.write("blocked.txt", private_part() + site.url("/a"));
    EXPECT_EQ(amble.shell("cd work.amble && \"$AMBLE\" crawl --dir . --delay 0").status, 0);
    EXPECT_THAT(site.only_pages(), ElementsAre("/"));
}

TEST_F(Remembering, ABlockListThatHasMovedStillBindsUntilItIsBack) {
    const Path list = amble.write("blocked.txt", private_part());
    begin_crawl({"--delay=0", "--blocklist", list});
    fs::remove(list);
    EXPECT_THAT(run("crawl", {}).err, HasSubstr("blocked.txt is gone"));
    EXPECT_THAT(site.only_pages(), ElementsAre("/", "/a"));
    amble.write(list, "# nothing");
    run("crawl", {});
    EXPECT_THAT(site.only_pages(), Contains("/private/b"));
}

TEST_F(Remembering, ABlockListFromStdinOutlastsEvenTheDatabase) {
    amble.write("blocked.txt", private_part());
    amble.shell("\"$AMBLE\" crawl " + site.url() +
                " --dir work.amble --delay 0 --max-pages 1 --blocklist - < blocked.txt");
    fs::remove(amble.folder() / "blocked.txt");
    run("crawl", {});
    amble.shell("rm work.amble/amble.sqlite*");
    amble.expect(0, {"fsck", "--repair"});
    run("crawl", {});
    EXPECT_THAT(site.only_pages(), ElementsAre("/", "/a"));
}

TEST_F(Remembering, AReleasedWorkspaceGoesByItsLastRun) {
    amble.write("blocked.txt", private_part());
    begin_crawl({"--delay=0", "--blocklist=blocked.txt", "--assets", "--purpose=archive"});
    make_it_a_released_workspace();
    EXPECT_THAT(remembered(),
                ElementsAre("--assets", HasSubstr("/blocked.txt"), "--purpose=archive"));
    fs::remove(amble.folder() / "blocked.txt");
    EXPECT_THAT(run("crawl", {}, 2).err, HasSubstr("--forget=blocklist"));
    EXPECT_THAT(site.only_pages(), ElementsAre("/"));
}

TEST_F(Remembering, AWatchKeepsToItsListAndDropsASiteThatLeavesIt) {
    Site other({{"*", page()}});
    const Path list = amble.write("pages.txt", site.url("/a\n") + other.url("/x\n"));
    run("watch", {"--urls", list});
    amble.write(list, site.url("/a\n"));
    other.forget_hits();
    run("watch", {});
    EXPECT_THAT(site.only_pages(), ElementsAre("/a", "/a"));
    EXPECT_THAT(other.hits(), IsEmpty());
}

TEST_F(Remembering, ANewScheduleReplacesOneOfTheOtherKind) {
    const std::string list = amble.write("pages.txt", site.url("/a"));
    run("watch", {"--urls", list, "--config", amble.write("a.toml", "at = '02:30'")});
    run("watch", {"--config", amble.write("a.toml", "every = '6h'")});
    run("watch", {});
    EXPECT_THAT(amble.expect(0, {"about", "watch", "--daemon"}).out, HasSubstr("6 hours"));
}

TEST_F(Remembering, RepeatedChecksKeepTheirOrderAlsoInAReleasedWorkspace) {
    run("audit", {site.url(), "--no-render", "--check=description-missing=off",
                  "--check=description-missing=error@/$"});
    EXPECT_THAT(run("audit", {}).err, testing::ContainsRegex("missing=off.*missing=error"));
    make_it_a_released_workspace();
    run("audit", {});
    EXPECT_THAT(column(amble.rows("findings"), "check"), Contains("description-missing"));
}

TEST_F(Remembering, AnAuditKeepsItsChecks) {
    run("audit", {site.url(), "--no-render", "--check=description-missing=off"});
    run("audit", {});
    const auto checks = column(amble.rows("findings"), "check");
    EXPECT_THAT(checks, AllOf(Not(IsEmpty()), Not(Contains("description-missing"))));
    run("audit", {"--forget=check"});
    EXPECT_THAT(column(amble.rows("findings"), "check"), Contains("description-missing"));
}

TEST_F(Remembering, AboutAndNoticeTellOfItAndChangeNothing) {
    begin_crawl({"--delay=0", "--name=NoteBot"});
    EXPECT_THAT(amble.expect(0, {"about", "crawl"}).out, HasSubstr("NoteBot"));
    EXPECT_THAT(amble.expect(0, {"notice", "crawl", "a.test"}).out, HasSubstr("NoteBot"));
    EXPECT_THAT(amble.expect(0, {"about", "crawl", "--forget"}).out, Not(HasSubstr("NoteBot")));
    run("recheck", {"--name=OtherBot"});
    EXPECT_THAT(remembered(), ElementsAre("--name=NoteBot"));
}

TEST_F(Remembering, ARunThatLacksTheLoginIsRefusedUntilItIsGivenOrForgotten) {
    begin_crawl({"--delay=0", "--basic-auth=me:tea-at-four"});
    EXPECT_TRUE(is_private());
    site.forget_hits();
    EXPECT_THAT(run("crawl", {}, 2).err, HasSubstr("logged in to " + site.address()));
    EXPECT_EQ(plan()["warnings"][0]["id"], "secret_lacking");
    EXPECT_THAT(site.hits(), IsEmpty());
    EXPECT_THAT(run("crawl", {"--header=Cookie: id=1", "--max-pages=2"}).err,
                Not(HasSubstr("never stored")));
    run("crawl", {"--forget=basic-auth"});
    run("crawl", {});
    EXPECT_EQ(site.hits().back().header("Authorization"), std::nullopt);
    EXPECT_EQ(files_with_password(), "");
}

TEST_F(Remembering, AReleasedWorkspaceKnowsThatItLoggedIn) {
    begin_crawl({"--delay=0", "--basic-auth=me:tea-at-four"});
    make_it_a_released_workspace();
    EXPECT_THAT(run("crawl", {}, 2).err, HasSubstr("logged in"));
}

TEST_F(Remembering, ARunThatLacksTheProxyIsRefused) {
    const Site proxy({{"*", page()}});
    amble.run({"crawl", site.url(), "--delay=0", "--proxy", proxy.url()});
    EXPECT_THAT(run("crawl", {}, 2).err, HasSubstr("--forget=proxy"));
    EXPECT_THAT(run("recheck", {}, 2).err, HasSubstr("--forget=proxy"));
    EXPECT_THAT(site.hits(), IsEmpty());
}

TEST_F(Remembering, EachVisitWithoutTheWebhookIsWarned) {
    const Site hook({{"*", plain("ok")}});
    run("watch", {"--urls", amble.write("pages.txt", site.url("/a")), "--webhook",
                  hook.url("/tea-at-four")});
    for (int visit = 0; visit < 2; ++visit) {
        EXPECT_THAT(run("watch", {}).err, HasSubstr("warning: an earlier run had --webhook"));
    }
    EXPECT_THAT(run("watch", {"--forget=webhook"}).err, Not(HasSubstr("--webhook")));
    EXPECT_EQ(files_with_password(), "");
}

TEST_F(Remembering, AHeaderThatIsNoCredentialLeavesTheFolderAsItIs) {
    fs::create_directory(amble.workspace());
    fs::permissions(amble.workspace(), fs::perms::others_exec, fs::perm_options::add);
    begin_crawl({"--delay=0", "--header=Accept-Language: de"});
    EXPECT_FALSE(is_private());
    EXPECT_THAT(run("crawl", {}).err, HasSubstr("warning: an earlier run had --header"));
}

TEST_F(Remembering, APasswordInAListIsNotStoredEvenIfItReadsAsAPattern) {
    std::string line = with_login("/a");
    line.insert(line.find("tea-at-four"), ".+");
    run("watch", {"--urls", amble.write("pages.txt", line)});
    EXPECT_THAT(site.only_pages(), ElementsAre("/a"));
    EXPECT_EQ(files_with_password(), "");
}

TEST_F(Remembering, AReleasedWorkspaceThatRecordedAPasswordBecomesPrivate) {
    site.route("/s.txt", plain(site.url("/a")));
    run("watch", {site.url(), "--sitemap", site.url("/s.txt")});
    {
        const auto workspace = Workspace::open_for_job(amble.workspace(), "watch");
        workspace->database().run("UPDATE runs SET settings = ?",
                                  "sitemap=" + with_login("/s.txt\n"));
        workspace->commit();
    }
    ASSERT_FALSE(is_private());
    run("watch", {});
    EXPECT_TRUE(is_private());
}

TEST_F(Remembering, APasswordInASitemapsUrlIsSentAndNotStored) {
    site.route("/s.txt", plain(site.url("/a")));
    run("watch", {site.url(), "--sitemap", with_login("/s.txt")});
    EXPECT_EQ(site.hits_to("/s.txt").at(0).header("Authorization"), "Basic bWU6dGVhLWF0LWZvdXI=");
    EXPECT_EQ(files_with_password(), "");
    EXPECT_TRUE(is_private());
}

TEST_F(Remembering, APasswordInAListAPatternOrTheBotsPageIsNotStored) {
    const Finished visit =
        run("watch", {"--urls", amble.write("pages.txt", with_login("/a\n") + with_login("/\n")),
                      "--blocklist", amble.write("blocked.txt", with_login("/private/")),
                      "--exclude-url", with_login("/$"), "--info-url", with_login("/bot")});
    EXPECT_THAT(site.only_pages(), UnorderedElementsAre("/a"));
    EXPECT_THAT(site.hits(), Each(testing::Field(&Hit::head, Not(HasSubstr("tea-at-four")))));
    EXPECT_THAT(visit.err, Not(HasSubstr("tea-at-four")));
    EXPECT_EQ(files_with_password(), "");
    EXPECT_TRUE(is_private());
}

}  // namespace
}  // namespace amble::test
