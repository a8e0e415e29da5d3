// What `amble export` makes of an audit. Other programs read it back.

#include <fmt/core.h>

#include "jobs/audit/auditing.hpp"

namespace amble::test {
namespace {

constexpr std::string_view awkward_title = "=1+1 <b> & \"_x0041_\"";

class Exports : public Auditing {
protected:
    Exports() {
        site.route("/", page({"/a?x=1&y=2", "/hidden", "/copy", "/moved", "/lost", "/notes"}));
        site.route("/a?x=1&y=2", {"<title>=1+1 &lt;b> &amp; \"_x0041_\"</title>"
                                  "<meta name=description content='About A'><h1>A\x1b[2J</h1>"
                                  "<a href='/<lost>'>]]></a>"});
        site.route("/hidden", page({}, "<meta name=robots content=noindex>"));
        site.route("/copy", page({}, "<link rel=canonical href=/>"));
        site.route("/moved", redirect("/"));
        site.route("/notes", plain("No HTML"));
        audit();
    }

    /// What a Python script prints, given the export as the file `out`.
    std::string read_back(const std::string& arguments, std::string_view script) const {
        amble.write("read.py", script);
        const Finished done =
            amble.shell("\"$AMBLE\" export " + arguments + " > out && /usr/bin/python3 read.py");
        EXPECT_EQ(done.status, 0) << done.err;
        return done.out;
    }
};

TEST_F(Exports, PagesHaveWhatTheAuditLearnt) {
    const Json row = page_row("/a?x=1&y=2");
    EXPECT_EQ(row["title"], awkward_title);
    EXPECT_EQ(row["description"], "About A");
    EXPECT_EQ(row["canonical"], nullptr);
    EXPECT_EQ(row["indexable"], true);
    EXPECT_EQ(row["inlinks"], 1);
    EXPECT_EQ(row["depth"], 1);
    EXPECT_EQ(page_row("/copy")["canonical"], site.url("/"));
    EXPECT_EQ(page_row("/copy")["indexable"], false);
    EXPECT_EQ(row["link_score"], 100);
    EXPECT_EQ(row["title_length"], awkward_title.size());
    EXPECT_EQ(row["errors"], 1);
    EXPECT_EQ(row["in_sitemap"], false);
}

TEST_F(Exports, TheSummaryAndTheTablesCountAlikeAndA404TakesOnePlace) {
    const Json result = summary();
    const Rows issues = amble.rows("issues");
    ASSERT_EQ(issues.size(), result["checks"].size());
    std::size_t cases = 0;
    for (std::size_t i = 0; i < issues.size(); ++i) {
        EXPECT_EQ(issues[i]["check"], result["checks"][i]["check"]);
        cases += issues[i]["cases"].get<std::size_t>();
    }
    EXPECT_EQ(cases, amble.rows("findings").size());
    const std::string words =
        fmt::format("{} issues ({} error", issues.size(), result["issues"]["error"].get<int>());
    EXPECT_THAT(audit().err,
                testing::AllOf(HasSubstr(words), HasSubstr(fmt::format("with {} cases", cases))));
    EXPECT_THAT(report(), HasSubstr(words));
    EXPECT_EQ(row_where(issues, "check", "status-4xx")["priority"], 1);
    EXPECT_EQ(row_where(issues, "check", "link-internal-broken")["priority"], nullptr);
}

TEST_F(Exports, OneChecksFindings) {
    EXPECT_THAT(
        column(amble.rows("findings", {"--check", "status-*", "--check", "noindex"}), "check"),
        ElementsAre("status-4xx", "status-4xx", "noindex"));
    EXPECT_THAT(amble.rows("findings", {"--check", "status-5xx"}), IsEmpty());
    EXPECT_THAT(amble.expect(2, {"export", "findings", "--check", "nonidex"}).err,
                HasSubstr("no check"));
    EXPECT_THAT(amble.expect(2, {"export", "pages", "--check", "noindex"}).err,
                HasSubstr("--check"));
}

TEST_F(Exports, LinksHaveTheirStatusAndPlaceAndBrokenOnesASheet) {
    site.route("/",
               {"<nav><a href=/moved#top>Moved</a></nav><footer><a href=/old>Terms</a></footer>"});
    site.route("/old", redirect("/lost"));
    audit();
    const Json link = row_where(amble.rows("links"), "text", "Moved");
    EXPECT_EQ(Json({link["status"], link["fragment"], link["place"]}), Json({301, "top", "nav"}));
    EXPECT_THAT(amble.rows("broken-links"), ElementsAre(Json{{"from", site.url("/")},
                                                             {"to", site.url("/old")},
                                                             {"text", "Terms"},
                                                             {"place", "footer"},
                                                             {"status", 301},
                                                             {"final_url", site.url("/lost")},
                                                             {"final_status", 404},
                                                             {"problem", nullptr}}));
}

TEST_F(Exports, APageIsInTheFirstSegmentThatMatches) {
    audit({"--segment", "secret=^/hidden$", "--segment", "words=/[a-z]+$"});
    EXPECT_EQ(page_row("/hidden")["segment"], "secret");
    EXPECT_EQ(page_row("/copy")["segment"], "words");
    EXPECT_EQ(page_row("/")["segment"], nullptr);
    EXPECT_EQ(row_where(amble.rows("findings"), "check", "noindex")["segment"], "secret");
    EXPECT_THAT(audit({"--segment", "blog"}, 2).err, HasSubstr("blog=^/blog/"));
}

TEST_F(Exports, FindingsComeGravestFirst) {
    const Rows findings = amble.rows("findings");
    EXPECT_EQ(findings.front()["severity"], "error");
    EXPECT_EQ(findings.back()["severity"], "notice");
    const Json noindex = row_where(findings, "check", "noindex");
    EXPECT_EQ(noindex["url"], site.url("/hidden"));
    EXPECT_THAT(noindex["detail"].get<std::string>(), HasSubstr("noindex"));
}

TEST_F(Exports, AWorkbookHasASheetATableAndNoFormula) {
    const Json book = Json::parse(read_back("--format xlsx", R"(
import json, openpyxl
from openpyxl.utils.escape import unescape
book = openpyxl.load_workbook(open("out", "rb"))
print(json.dumps({
    "sheets": book.sheetnames,
    "findings": book["findings"].max_row - 1,
    "cells": [[cell.data_type, unescape(str(cell.value))]
              for row in book["pages"] for cell in row]}))
)"));
    EXPECT_THAT(book["sheets"].get<Strings>(),
                testing::IsSupersetOf(
                    {"issues", "findings", "pages", "broken-links", "links", "requests"}));
    EXPECT_EQ(book["findings"], amble.rows("findings").size());
    const auto cells = book["cells"].get<std::vector<Strings>>();
    EXPECT_THAT(cells, Contains(ElementsAre("s", awkward_title)));
    EXPECT_THAT(cells, Contains(ElementsAre("n", "404")));
}

TEST_F(Exports, JunitHasACaseForEachCheck) {
    const Json cases = Json::parse(read_back("findings --format junit", R"(
import json, xml.etree.ElementTree as xml
print(json.dumps({case.get("name"): {part.tag: part.text for part in case}
                  for case in xml.parse("out").iter("testcase")}))
)"));
    EXPECT_GT(cases.size(), 147);
    EXPECT_THAT(cases["link-internal-broken"]["failure"].get<std::string>(), HasSubstr("\"]]>\""));
    EXPECT_TRUE(cases["render-redirect"].contains("skipped"));
    EXPECT_FALSE(cases["noindex"].contains("failure"));
    EXPECT_EQ(cases["status-5xx"], Json::object());
}

TEST_F(Exports, TheSitemapListsIndexablePages) {
    EXPECT_EQ(read_back("sitemap", R"(
import xml.etree.ElementTree as xml
for place in xml.parse("out").iter("{http://www.sitemaps.org/schemas/sitemap/0.9}loc"):
    print(place.text)
)"),
              site.url("/\n") + site.url("/a?x=1&y=2\n"));
    EXPECT_THAT(amble.expect(2, {"export", "sitemap", "--part", "2"}).err, HasSubstr("1 sitemap"));
}

TEST_F(Exports, AnAuditThatIsRunningHasNoSitemapYet) {
    site.route("/notes", {.body = std::string(600, ' '), .drip = 100ms});
    const auto running = amble.start({"audit", site.url("/"), "--no-render", "--timeout", "5m"});
    wait_until([&] { return amble.run({"export", "sitemap"}).status == 3; });
    EXPECT_THAT(amble.expect(3, {"export", "--format", "junit"}).err, HasSubstr("has not ended"));
}

TEST_F(Exports, WhatCannotBeExportedIsExplained) {
    EXPECT_THAT(amble.expect(2, {"export", "pages", "--format", "junit"}).err,
                HasSubstr("only findings"));
    const Amble crawler;
    crawler.expect(0, {"crawl", site.url("/notes"), "--delay", "0"});
    EXPECT_THAT(crawler.expect(2, {"export", "findings"}).err, HasSubstr("amble audit"));
}

using SitemapExport = Auditing;

TEST_F(SitemapExport, LeavesOutAnAddressThatTheProtocolForbids) {
    site.route("/", page({"/short", "/" + std::string(2048, 'x')}));
    site.handle("*", [](const Hit&) { return page(); });
    audit();
    EXPECT_THAT(amble.expect(0, {"export", "sitemap"}).out,
                testing::AllOf(HasSubstr("/short"), Not(HasSubstr("xxx"))));
}

}  // namespace
}  // namespace amble::test
