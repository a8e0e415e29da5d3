// What is made of the findings: one for a cause, their roots and harm, the verdict, and history.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "jobs/audit/checks/cases.hpp"

namespace amble::audit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Grade = SiteVerdict::Grade;

/// The checks of the findings that follow from no other, down to warnings.
std::multiset<std::string_view> roots_in(const Audit& audit) {
    std::multiset<std::string_view> ids;
    for (const Finding& each : audit.results().findings) {
        if (!each.follows_from && each.severity > Severity::notice) {
            ids.insert(audit.results().checks[each.check].id);
        }
    }
    return ids;
}

Parts pages_like(Reply reply, int count) {
    Parts pages;
    for (int i = 0; i < count; ++i) {
        reply.at = "/" + std::to_string(i);
        pages.emplace_back(reply);
    }
    return pages;
}

Part unrendered() {
    return edited([](Model& model) { model.audit_context().rendered = false; });
}

Severity severity_in(const Parts& parts, std::string_view check) {
    return Audit(parts).findings(check).at(0).severity;
}

TEST(OneCause, AMissingHeaderIsOneFindingWithItsUrls) {
    const Audit audit(pages_like({.headers = "X-Content-Type-Options:"}, 3));
    EXPECT_EQ(audit.findings("nosniff-missing").size(), 1U);
    EXPECT_EQ(audit.places("nosniff-missing"), "/0 /1 /2");
    EXPECT_THAT(audit.details("nosniff-missing"), HasSubstr("3 URLs have this fault"));
}

TEST(OneCause, AMissingIconIsOneNotice) {
    const Audit audit(pages_like({.head = "<link rel=icon href=/lost.ico>"}, 3));
    ASSERT_EQ(audit.findings("resource-broken").size(), 1U);
    EXPECT_EQ(audit.findings("resource-broken")[0].severity, Severity::notice);
    EXPECT_EQ(audit.places("status-4xx"), "");
}

TEST(OneCause, AFaultOfTenPagesIsTheirTemplates) {
    EXPECT_EQ(Audit(pages_like({.lang = absent}, 9)).findings("lang-missing").size(), 9U);
    EXPECT_EQ(Audit(pages_like({.lang = absent}, 10)).findings("lang-missing").size(), 1U);
}

TEST(OneCause, AnAppThatIsAllScriptIsOneFinding) {
    const Reply shell{.source = "<div id=root></div><script src=//cdn.test/app.js></script>"};
    const Audit audit(pages_like(rendered(shell, "</div>", "<a href=/>Home</a></div>"), 3));
    EXPECT_EQ(audit.findings("render-only-content").size(), 1U);
    ASSERT_EQ(audit.findings("render-only-links").size(), 1U);
    EXPECT_TRUE(audit.findings("render-only-links")[0].follows_from);
}

TEST(OneCause, AllThatAMissingPageBreaksFollowsFromIt) {
    const Audit audit({Reply{.body = "<a href=/gone>Old</a>"}, redirect("/b", "/gone"),
                       sitemap({{"/"}, {"/gone"}})});
    EXPECT_THAT(roots_in(audit), ElementsAre("status-4xx"));
    EXPECT_GT(audit.findings("status-4xx").at(0).harm,
              audit.findings("link-internal-broken").at(0).harm);
}

TEST(OneCause, AClosedSiteHasOneRoot) {
    const Audit audit(
        {Reply{}, robots_txt("User-agent: *\nDisallow: /\n"), sitemap({{"/"}, {"/a"}})});
    EXPECT_THAT(roots_in(audit), ElementsAre("robots-blocks-search-engine"));
}

TEST(OneCause, TheMenuOfAPageOutOfSearchIsNotJudgedAgain) {
    const std::string menu = "<nav><a href=/gone>Old</a></nav>";
    const Audit audit({Reply{.body = menu}, Reply{.at = "/b", .head = noindex, .body = menu},
                       Reply{.at = "/c", .head = noindex, .body = "<a href=/gone>Old</a>"}});
    EXPECT_EQ(audit.places("link-internal-broken"), "/a /c");
    EXPECT_THAT(audit.details("link-internal-broken"), HasSubstr("\"Old\" in the nav goes to"));
}

TEST(Harm, IsSlightOnAPageThatIsNotIndexable) {
    const Audit audit(
        {Reply{.body = "<input>"}, Reply{.at = "/b", .head = noindex, .body = "<input>"}});
    const std::vector<Finding> found = audit.findings("control-unlabelled");
    ASSERT_EQ(found.size(), 2U);
    EXPECT_GT(found[0].harm, 10 * found[1].harm);
}

TEST(Harm, OfTheSampleStandsForAllPagesAndNoMore) {
    Parts parts = pages_like({.description = absent}, 5);
    parts.emplace_back(Reply{.at = "/", .description = absent});
    parts.push_back(measured({.speed = LabSpeed{.cls = 1}}, "/"));
    const Audit audit(parts);
    float of_every_page = 0;
    for (const Finding& each : audit.findings("description-missing")) {
        of_every_page += each.harm;
    }
    EXPECT_NEAR(audit.findings("layout-shift").at(0).harm, of_every_page, 0.01);
}

TEST(Evidence, NamesTheElementAndCountsTheOthers) {
    std::string images = "<div id=team>";
    for (int i = 0; i < 30; ++i) {
        images += "<img class='face round' src=//other.test/" + std::to_string(i) + ">";
    }
    const Audit audit({Reply{.body = images}});
    EXPECT_EQ(audit.findings("image-alt-missing").size(), 30U);
    EXPECT_THAT(
        audit.details("image-alt-missing"),
        HasSubstr("It is at div#team > img.face:nth-of-type(2). There are 29 more on the page."));
}

TEST(Severity, IsLowerWhereSearchEnginesCopeUnlessTheUserSetsIt) {
    const Reply stray{.body = noindex};
    EXPECT_EQ(severity_in({stray}, "metadata-outside-head"), Severity::notice);
    EXPECT_EQ(severity_in({stray, configured({.overrides = {{"", {{"metadata-*", "error"}}}}})},
                          "metadata-outside-head"),
              Severity::error);
    EXPECT_EQ(severity_in({rendered({}, "</head>", noindex)}, "render-changes-robots"),
              Severity::notice);
    EXPECT_EQ(severity_in({rendered({.head = noindex}, noindex, "")}, "render-changes-robots"),
              Severity::error);
    EXPECT_EQ(
        severity_in({rendered({.canonical = absent}, "</head>", "<link rel=canonical href=/a>")},
                    "render-changes-canonical"),
        Severity::notice);
    EXPECT_EQ(severity_in({rendered({}, "site.test/a", "site.test/")}, "render-changes-canonical"),
              Severity::error);
    EXPECT_EQ(severity_in({Reply{.head = "<link rel=alternate hreflang=es-419 href=/a>"}},
                          "hreflang-code-invalid"),
              Severity::warning);
}

TEST(MadeChecks, ATemplatesFaultIsOneCaseThoughEachPageHasAClassOfItsOwn) {
    std::vector<Part> parts;
    for (int number = 0; number < 10; ++number) {
        const std::string at = "/p" + std::to_string(number);
        const std::string selector = "div.page-" + std::to_string(number) + " > pre > span.lang";
        parts.emplace_back(Reply{.at = at});
        parts.push_back(
            measured({.violations = {{{.rule = "color-contrast", .first = {selector}}}}}, at));
    }
    EXPECT_EQ(Audit(parts).findings("a11y-color-contrast").size(), 1);
}

TEST(MadeChecks, AreNamedAndTunedLikeAnyOther) {
    const Part broken = measured({.violations = {{{"aria-roles", "critical", "Roles must be valid"},
                                                  {"list", "moderate"},
                                                  {"blink", "serious"}}}});
    const Audit audit({Reply{}, broken,
                       configured({.overrides = {{"", {{"a11y-blink", "off"}, {"custom-*", "off"}}},
                                                 {"/a$", {{"custom-tag", "error"}}}},
                                   .required = {"Tag=video", "other=video"}})});
    EXPECT_EQ(audit.findings("a11y-aria-roles").at(0).severity, Severity::error);
    EXPECT_EQ(audit.results().checks[audit.findings("a11y-aria-roles")[0].check].title,
              "Roles must be valid");
    EXPECT_EQ(audit.findings("a11y-list").at(0).severity, Severity::notice);
    EXPECT_EQ(audit.places("a11y-blink") + audit.places("custom-other"), "");
    EXPECT_EQ(audit.places("custom-Tag"), "/a");
    EXPECT_EQ(audit.findings("custom-Tag").at(0).severity, Severity::error);
    EXPECT_TRUE(audit.rechecked("a11y-color-contrast", "/a"));
    EXPECT_FALSE(audit.rechecked("a11y-color-contrast", "/"));
    EXPECT_FALSE(audit.rechecked("a11y-blink", "/a"));
    EXPECT_FALSE(audit.rechecked("custom-dropped", "/a"));
}

TEST(Verdict, IsSoundOnlyForASiteThatCanBeIndexed) {
    const auto verdict_on = [](const Parts& parts) {
        const SiteVerdict verdict = Audit(parts).results().verdict;
        return std::pair(verdict.grade, verdict.score);
    };
    const Part silenced = configured({.overrides = {{"", {{"*", "off"}}}}});
    EXPECT_EQ(verdict_on({Reply{}}), std::pair(Grade::sound, 100));
    EXPECT_EQ(verdict_on({Reply{.h1 = absent}}), std::pair(Grade::has_warnings, 100));
    EXPECT_EQ(verdict_on({Reply{.title = absent}}), std::pair(Grade::has_errors, 50));
    EXPECT_EQ(verdict_on({Reply{.at = "/", .canonical = "//staging.test/"}, silenced}),
              std::pair(Grade::not_indexable, 0));
    EXPECT_EQ(verdict_on({Reply{}, robots_txt("", 503)}), std::pair(Grade::not_indexable, 0));
    EXPECT_EQ(verdict_on({Reply{.at = "/", .status = 502}}), std::pair(Grade::unread, 0));
}

TEST(Recheck, NeedsTheSameCheckToHaveLooked) {
    const Audit audit({unrendered(), Reply{}, Reply{.at = "/hidden", .head = noindex},
                       Reply{.at = "/down", .status = 500}, redirect("/moved", "/a")});
    const auto at = [&](std::string_view check) {
        std::string paths;
        for (const char* path : {"/a", "/hidden", "/down", "/moved", "/unmet"}) {
            paths += audit.rechecked(check, path) ? path : "";
        }
        return paths;
    };
    const Audit whole({Reply{}});
    EXPECT_EQ(at("title-short"), "/a");
    EXPECT_EQ(at("image-alt-missing"), "/a/hidden");
    EXPECT_FALSE(whole.rechecked("image-alt-missing", "/a"))
        << "it was to be rendered, and was not";
    EXPECT_EQ(at("status-4xx"), "/a/hidden/moved");
    EXPECT_TRUE(whole.rechecked("status-4xx", "/unmet"));
    EXPECT_FALSE(whole.rechecked("title-short", "/unmet"));
    EXPECT_EQ(at("layout-shift"), "");
}

TEST(Recheck, NeedsAnAnswerFromATargetThatIsStillLinked) {
    const Audit audit({unrendered(), Reply{.body = "<a href=/closed>A</a><a href=/>B</a>"},
                       disallowed("/closed")});
    EXPECT_FALSE(audit.rechecked("link-internal-broken", "/a", "https://site.test/closed"));
    EXPECT_TRUE(audit.rechecked("link-internal-broken", "/a", "https://site.test/"));
    EXPECT_TRUE(audit.rechecked("link-internal-broken", "/a", "https://site.test/unlinked"));
}

TEST(Recheck, CallsNothingFixedThatOnlyJoinedOrLeftAFinding) {
    Parts many = pages_like({.lang = absent}, 10);
    many.push_back(unrendered());
    EXPECT_FALSE(Audit(many).rechecked("lang-missing", "/3"));
    const Audit few({unrendered(), Reply{.lang = absent}});
    EXPECT_FALSE(few.rechecked("lang-missing", "/", "", 10));
    EXPECT_TRUE(few.rechecked("lang-missing", "/"));
}

TEST(Links, KeepTheirPlaceAndFirstSpelling) {
    const Audit audit(
        {Reply{.body = "<article><footer><a href=/%d1%87>A</a></footer></article></main>"
                       "<header><a href=/%D1%87>A</a></header><div role=contentinfo><a "
                       "href=/>C</a></div><aside><a href=/>D</a></aside>"}});
    std::vector<std::string_view> places;
    for (const PackedReference& link :
         audit.model().visit(audit.id("/a"))->of(ReferenceKind::link)) {
        places.push_back(name_of(link.traits.place));
    }
    EXPECT_THAT(places, ElementsAre("main", "header", "footer", "aside", "nav"));
    EXPECT_EQ(audit.model().spelling(audit.id("/%D1%87")).path(), "/%d1%87");
}

}  // namespace
}  // namespace amble::audit::test
