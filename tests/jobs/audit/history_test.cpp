// One audit after another, and the settings that decide what fails.

#include "engine/store/workspace.hpp"
#include "jobs/audit/auditing.hpp"

namespace amble::test {
namespace {

class History : public Auditing {
protected:
    History() {
        site.route("/", page({"/a", "/b"}));
        site.route("/a", page({"/", "/lost"}));
        site.route("/b", page({"/"}));
    }

    /// Of the one finding that says that `path` answers 404.
    Json state_of_missing(std::string_view path) const {
        Rows rows = amble.rows("findings", {"--all"});
        std::erase_if(rows, [](const Json& row) { return row.at("check") != "status-4xx"; });
        return row_where(rows, "url", site.url(path)).at("state");
    }
};

TEST_F(History, AnEarlierVersionsMainTextIsNoEdit) {
    site.route("/sitemap.xml",
               {.body = "<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'><url><loc>" +
                        site.url("/") + "</loc><lastmod>2020-01-01</lastmod></url></urlset>",
                .type = "application/xml"});
    site.route("/", page());
    const auto found_after = [this](const std::string& tampering) {
        audit();
        {
            const auto workspace = Workspace::open_for_job(amble.workspace(), "audit");
            workspace->database().run_script("UPDATE page_memos SET main_text_hash = 7;" +
                                             tampering);
            workspace->commit();
        }
        audit();
        return found("sitemap-lastmod-untrue");
    };
    EXPECT_THAT(found_after(""), ElementsAre("/"));
    EXPECT_THAT(found_after("DELETE FROM facts WHERE name = 'main_text_version'"), IsEmpty());
}

TEST_F(History, FailOnCountsFindingsOfThatSeverityAndAbove) {
    EXPECT_THAT(audit({"--fail-on", "error"}, 1).err, HasSubstr("is met by 2 cases"));
    site.route("/lost", page({"/"}));
    audit({"--fail-on", "error"}, 0);
    audit({"--fail-on", "warning"}, 1);
    EXPECT_THAT(audit({"--fail-on", "eror"}, 2).err, HasSubstr("error"));
}

TEST_F(History, OnlyNewFailsOnARegressionAlone) {
    const Arguments flags{"--fail-on", "error", "--only-new"};
    EXPECT_THAT(audit(flags, 0).err, HasSubstr("no earlier audit"));
    audit(flags, 0);
    site.route("/b", page({"/", "/also-lost"}));
    EXPECT_THAT(audit(flags, 1).err, HasSubstr("2 new cases"));
    EXPECT_EQ(state_of_missing("/lost"), "known");
    EXPECT_EQ(state_of_missing("/also-lost"), "new");
}

TEST_F(History, SaysWhatWasFixed) {
    EXPECT_EQ(summary()["since_last_audit"], nullptr);
    site.route("/a", page({"/"}));
    EXPECT_EQ(summary()["since_last_audit"]["fixed"], 2);
    EXPECT_THAT(found("status-4xx"), IsEmpty());
    EXPECT_EQ(state_of_missing("/lost"), "fixed");
}

TEST_F(History, WhatACapHidIsNeitherFixedNorNew) {
    audit();
    EXPECT_EQ(summary({"--max-pages", "1"})["since_last_audit"]["fixed"], 0);
    EXPECT_EQ(state_of_missing("/lost"), "unchecked");
    audit({"--fail-on", "warning", "--only-new"}, 0);
}

TEST_F(History, WhatAHigherCapShowsIsNotNewButABreakWithinTheCapIs) {
    audit({"--max-pages", "1"});
    site.route("/", page({"/a", "/b", "/typo"}));
    audit();
    EXPECT_EQ(state_of_missing("/lost"), "known");
    EXPECT_EQ(state_of_missing("/typo"), "new");
    const Rows links = amble.rows("findings", {"--check", "link-internal-broken"});
    EXPECT_EQ(row_where(links, "url", site.url("/a"))["state"], "known");
    EXPECT_EQ(row_where(links, "url", site.url("/"))["state"], "new");
}

TEST_F(History, AnUnchangedPageIsJudgedFromItsStoredCopy) {
    site.handle("/a", [](const Hit& hit) {
        Response response =
            hit.header("If-None-Match") == "\"1\"" ? Response{.status = 304} : page({"/", "/lost"});
        response.headers = {{"ETag", "\"1\""}};
        return response;
    });
    audit();
    EXPECT_THAT(audit().err, HasSubstr("1 page had not changed"));
    EXPECT_EQ(page_row("/a")["status"], 200);
    EXPECT_THAT(found("link-internal-broken"), ElementsAre("/a"));
    audit({"--refresh"});
    EXPECT_EQ(site.hits_to("/a").back().header("If-None-Match"), std::nullopt);
}

TEST_F(History, TheWorkspaceRemembersItsSite) {
    audit();
    site.forget_hits();
    amble.expect(0, {"audit", "--no-render"});
    EXPECT_THAT(site.hits_to("/a"), SizeIs(1));
}

TEST_F(History, AnAuditThatReadNothingReplacesNothingAndClaimsNoCheck) {
    audit();
    const auto kept = [this] {
        return std::tuple(report(), amble.rows("findings"), amble.rows("pages"));
    };
    const auto before = kept();
    site.route("/", {.status = 502});
    const Json failed = summary({}, 3);
    EXPECT_EQ(failed["report_replaced"], false);
    EXPECT_EQ(failed["not_measured"]["title-missing"], "no page was read");
    EXPECT_EQ(kept(), before);
    amble.expect(0, {"fsck"});

    site.route("/", page({"/a", "/b"}));
    EXPECT_EQ(summary()["since_last_audit"]["new"],
              Json({{"error", 0}, {"warning", 0}, {"notice", 0}}));
}

TEST_F(History, APageThatFailsHasNothingFixed) {
    audit();
    site.route("/b", {.status = 500});
    EXPECT_EQ(summary()["since_last_audit"]["fixed"], 0);
}

TEST_F(History, WhatACheckFindsTheFirstTimeItRunsIsNotNew) {
    audit({"--check", "status-4xx=off"});
    audit({"--check", "status-4xx=on"});
    EXPECT_EQ(state_of_missing("/lost"), "known");
}

TEST_F(History, AResumedAuditStillKnowsWhatIsNew) {
    audit();
    site.route("/b", page({"/", "/also-lost"}));
    site.route("/also-lost", {.body = "<a href=/slow>Slow</a>"});
    site.route("/a", page({"/", "/lost", "/gone"}));
    site.script("/slow", {{.hold = 1h}, page()});
    const auto process = amble.start({"audit", site.url("/"), "--no-render", "--timeout", "5m"});
    wait_until([&] { return !site.hits_to("/slow").empty() && amble.rows("pages").size() == 6; });
    process->signal(SIGINT);
    process->wait();
    audit({"--only-new"}, 1);
    EXPECT_EQ(state_of_missing("/gone"), "new");
}

TEST_F(History, AfterOtherRulesOnlyAPlainBreakIsNewAndNothingIsFixed) {
    audit();
    {
        const auto workspace = Workspace::open_for_job(amble.workspace(), "audit");
        workspace->database().run_script(
            "UPDATE checks SET first_audit = NULL; UPDATE findings SET is_outdated = 1, cause = "
            "'old';"
            "UPDATE findings SET check_name = 'title-long' WHERE check_name = 'viewport-missing'");
        workspace->commit();
    }
    site.route("/b", {.status = 500});
    const Json since = summary()["since_last_audit"];
    EXPECT_EQ(since["fixed"], 0);
    Rows news = amble.rows("findings");
    std::erase_if(news, [](const Json& row) { return row.at("state") != "new"; });
    EXPECT_THAT(column(news, "check"), UnorderedElementsAre("status-5xx", "link-internal-broken"));
}

using Override = History;

TEST_F(Override, ChecksAreSwitchedByUrlPattern) {
    audit({"--check", "viewport-missing=off@/a$", "--check", "status-4xx=notice"});
    EXPECT_THAT(found("viewport-missing"), ElementsAre("/", "/b"));
    EXPECT_EQ(row_where(amble.rows("findings"), "check", "status-4xx")["severity"], "notice");
}

TEST_F(Override, TheConfigFileDoesTheSame) {
    amble.write("amble.toml", R"(
        check = ["viewport-*=off", "viewport-missing=error@/b$"]
        [threshold]
        words-min = 1
        [extract]
        targets = "a@href"
    )");
    audit({"--config", "amble.toml"});
    EXPECT_THAT(found("viewport-missing"), ElementsAre("/b"));
    EXPECT_THAT(found("content-thin"), IsEmpty());
    EXPECT_EQ(page_row("/a")["targets"], Json({"/", "/lost"}));
}

TEST_F(Override, ASlipIsNamedBeforeAnyRequest) {
    EXPECT_THAT(audit({"--check", "title-lnog=off"}, 2).err, HasSubstr("amble checks"));
    EXPECT_THAT(audit({"--threshold", "title-max"}, 2).err, HasSubstr("title-max=70"));
    EXPECT_THAT(audit({"--extract", "price=div["}, 2).err, HasSubstr("--extract"));
    EXPECT_THAT(audit({"--screenshots"}, 2).err, HasSubstr("--no-render"));
    EXPECT_THAT(site.hits(), IsEmpty());
    EXPECT_FALSE(exists(amble.workspace()));
}

}  // namespace
}  // namespace amble::test
