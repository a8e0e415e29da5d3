#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "base/file.hpp"
#include "base/text.hpp"
#include "jobs/audit/checks/cases.hpp"
#include "jobs/audit/checks/listing.hpp"
#include "support/files.hpp"

namespace amble::audit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Cases every_case() {
    Cases cases;
    add_fetching_cases(cases);
    add_indexing_cases(cases);
    add_schema_cases(cases);
    add_browser_cases(cases);
    add_content_cases(cases);
    add_link_cases(cases);
    add_delivery_cases(cases);
    return cases;
}

std::set<std::string_view> families() {
    std::set<std::string_view> names;
    for (const Check& each : all_checks()) {
        names.insert(each.family);
    }
    return names;
}

std::set<std::string_view> checks_found(const Audit& audit) {
    std::set<std::string_view> ids;
    for (const Finding& finding : audit.results().findings) {
        ids.insert(audit.results().checks[finding.check].id);
    }
    return ids;
}

Part in_circumstances(bool AuditContext::* flag, bool value) {
    return edited([=](Model& model) { model.audit_context().*flag = value; });
}

Part effective(std::vector<Override> overrides) {
    return configured({.overrides = std::move(overrides)});
}

std::string complaint_about(const Config& config) {
    const Result<Settings> settings = Settings::compile(config);
    return settings ? "" : settings.error().cause;
}

class Family : public testing::TestWithParam<std::string_view> {};

TEST_P(Family, FindsWhatItsCasesSayAndNoMore) {
    const Cases cases = every_case();
    for (const Case& each : cases.all()) {
        if (check(find_check(each.check).value()).family != GetParam()) {
            continue;
        }
        const testing::ScopedTrace trace(each.source.file_name(),
                                         static_cast<int>(each.source.line()), each.check);
        const Audit audit(each.parts);
        EXPECT_EQ(audit.unmeasured(each.check), "");
        EXPECT_EQ(audit.places(each.check), each.places) << audit.details(each.check);
        EXPECT_THAT(audit.details(each.check), HasSubstr(each.evidence));
    }
}

INSTANTIATE_TEST_SUITE_P(Checks, Family, testing::ValuesIn(families()), [](const auto& family) {
    return std::string(split(family.param, " ,").front());
});

TEST(Checks, EachHasACaseThatFiresItAndOneThatDoesNot) {
    const Cases cases = every_case();
    std::set<std::string_view> fired;
    std::set<std::string_view> quiet;
    for (const Case& each : cases.all()) {
        (each.places.empty() ? quiet : fired).insert(each.check);
    }
    for (const Check& each : all_checks()) {
        EXPECT_TRUE(fired.contains(each.id)) << "no case fires " << each.id;
        EXPECT_TRUE(quiet.contains(each.id)) << "no case is quiet for " << each.id;
    }
    EXPECT_EQ(fired.size(), all_checks().size()) << "two checks have one id";
}

TEST(Checks, FindNothingOnASoundSite) {
    const Audit audit({Reply{.body = "<img src=/a.png alt=Tea width=1 height=1>"}, image("/a.png"),
                       robots_txt("User-agent: *\nDisallow:\n"), sitemap({{"/"}, {"/a"}})});
    EXPECT_THAT(checks_found(audit), IsEmpty());
}

TEST(Checks, GiveABotCheckNothingElse) {
    const Reply challenge{.headers = "Set-Cookie: a=1",
                          .source = "<title>Not found</title><a href=/gone></a>",
                          .adjust = [](Fetched& fetched) { fetched.bot_check = "Anubis"; }};
    const Audit audit({challenge, sitemap({{"/"}, {"/a", "never"}})});
    EXPECT_THAT(checks_found(audit), ElementsAre("bot-challenge"));
}

TEST(Checks, SayWhatTheyCouldNotMeasure) {
    struct Row {
        Part lack;
        std::string_view checks;
        std::string_view reason;
    };
    constexpr std::string_view graph =
        "page-orphan page-deep page-weakly-linked canonical-target-unlinked";
    const std::vector<Row> rows{
        {in_circumstances(&AuditContext::capped, true), graph, "--max-pages"},
        {in_circumstances(&AuditContext::stopped, true), graph, "stopped"},
        {in_circumstances(&AuditContext::external, false),
         "link-external-broken link-external-redirect", "--external"},
        {in_circumstances(&AuditContext::rendered, false), "render-only-links render-redirect",
         "browser"},
        {served_from("http://127.0.0.1:8000"),
         "page-over-http form-insecure host-variants-split hsts-missing link-to-localhost tls-weak "
         "tls-certificate-invalid tls-chain-incomplete tls-certificate-expiring",
         "loopback"},
        {Reply{.at = "/b"}, "sitemap-lastmod-untrue", "no earlier audit"},
        {Reply{.at = "/b"}, "soft-404-catch-all", "made-up URL"},
        {Reply{.at = "/b"}, "redirect-unexpected", "--redirects"},
        {Reply{.at = "/b", .adjust = [](Fetched& fetched) { fetched.first_byte = 1h; }},
         "response-slow", "alone"},
        {measured({.failure = "it hung"}), "layout-shift lcp-slow a11y-RULE", "sample"},
        {measured({.speed = LabSpeed()}), "lcp-slow", "could be timed"},
    };
    for (const Row& row : rows) {
        const Audit audit({row.lack, unlinked({.body = "<form></form>"}), sitemap({{"/a"}})});
        for (const std::string_view id : split(row.checks, " ")) {
            EXPECT_THAT(audit.unmeasured(id), HasSubstr(row.reason)) << id;
            EXPECT_EQ(audit.places(id), "") << id;
        }
    }
}

TEST(Checks, GiveAFaultOfATemplateOneCause) {
    const std::string menu = "<a href=/gone>Old</a><a href=/gone#x>Old again</a>";
    const Audit audit(
        {Reply{.body = menu}, Reply{.at = "/b", .body = menu + "<a href=/lost>Lost</a>"}});
    const std::vector<Finding> found = audit.findings("link-internal-broken");
    ASSERT_EQ(found.size(), 3U);
    EXPECT_EQ(found[0].cause, found[1].cause);
    EXPECT_NE(found[1].cause, found[2].cause);
}

TEST(Checks, KeepControlCharactersOutOfEvidence) {
    const Audit audit({rendered({}, [](Rendered& page) { page.errors = {"a\x1b[2J\xff"}; })});
    EXPECT_EQ(audit.details("render-script-error"), "a [2J\ufffd\n");
}

TEST(NearCopies, AreAllFoundInOneLargeClusterAmongOtherPages) {
    const std::string text = prose(200);
    Parts pages;
    for (int i = 0; i < 120; ++i) {
        const std::string name = std::to_string(i);
        pages.emplace_back(i % 2 == 0 ? Reply{.at = "/copy" + name, .text = text + name}
                                      : Reply{.at = "/other" + name});
    }
    const Audit audit(pages);
    const std::vector<Finding> found = audit.findings("content-near-duplicate");
    EXPECT_EQ(found.size(), 60U);
    for (const Finding& each : found) {
        EXPECT_THAT(audit.model().href(each.url), HasSubstr("/copy"));
        EXPECT_EQ(audit.results().texts[each.cause], "https://site.test/copy0");
    }
}

TEST(LinkScore, RisesWithFollowedLinksThroughRedirectsAndCanonicals) {
    const Audit audit({Reply{.body = "<a href=/old>B</a><a href=/weak rel=nofollow>W</a>"},
                       Reply{.at = "/b"}, unlinked(redirect("/old", "/b")), Reply{.at = "/c"},
                       Reply{.at = "/c?copy", .canonical = "/c"}, unlinked({.at = "/weak"}),
                       Reply{.at = "/d", .body = "<a href=/c?copy>C</a>"}});
    const auto score = [&](const char* at) { return int{audit.metrics(at).link_score}; };
    EXPECT_EQ(score("/"), 100);
    EXPECT_GT(score("/b"), score("/a"));
    EXPECT_EQ(score("/c"), score("/b"));
    EXPECT_GT(score("/a"), 0);
    EXPECT_EQ(score("/weak"), 0);
}

TEST(UrlMetrics, CountsEachOtherPageOnce) {
    const Audit audit(
        {Reply{.body =
                   "<a href=/b>1</a><a href=/b#x>2</a><a href=/a>3</a><a href=//other.test>4</a>"},
         Reply{.at = "/b"}});
    EXPECT_EQ(audit.metrics("/b").inlinks, 2U);
    EXPECT_EQ(audit.metrics("/a").inlinks, 1U);
    EXPECT_EQ(audit.metrics("/a").outlinks, 2U);
    EXPECT_EQ(audit.metrics("/b").depth, 1U);
}

TEST(Override, SwitchesChecksByUrlAndTheLastMatchWins) {
    const Audit audit(
        {Reply{.title = "A"}, Reply{.at = "/tag/b", .title = "B"},
         Reply{.at = "/tag/c", .title = "C"},
         effective({{"/tag/", {{"title-*", "off"}}}, {"/c$", {{"title-short", "error"}}}})});
    const std::vector<Finding> found = audit.findings("title-short");
    ASSERT_EQ(audit.places("title-short"), "/a /tag/c");
    EXPECT_EQ(found[0].severity, Severity::notice);
    EXPECT_EQ(found[1].severity, Severity::error);
}

TEST(Override, ReachesChecksOfTheWholeSite) {
    const Audit audit(
        {Reply{.title = "Tea"}, Reply{.at = "/b", .title = "Tea"},
         effective({{"/b$", {{"title-duplicate", "off"}}}, {"", {{"sitemap-missing", "off"}}}})});
    EXPECT_EQ(audit.places("title-duplicate"), "/a");
    EXPECT_THAT(audit.unmeasured("sitemap-missing"), HasSubstr("switched off"));
}

TEST(Override, MovesThresholdsByTheirNameOrTheirChecks) {
    const Audit audit(
        {Reply{.title = "Tea", .body = "<img src=/a.png>"}, Reply{.at = "/b", .title = "Pot"},
         image("/a.png", 2000),
         effective({{"/b$", {}, {{"title-min", "3"}}}, {"", {}, {{"image-heavy", "1kB"}}}})});
    EXPECT_EQ(audit.places("title-short"), "/a");
    EXPECT_EQ(audit.places("image-heavy"), "/a");
}

TEST(Override, NamesWhatIsWrongWithIt) {
    const std::vector<std::pair<Override, std::string>> rows{
        {{"(", {}}, "no regular expression"},
        {{"", {{"titel-*", "off"}}}, "no check \"titel-*\""},
        {{"", {{"noindex", "fatal"}}}, "cannot be \"fatal\""},
        {{"", {}, {{"noindex", "1"}}}, "no threshold"},
        {{"", {}, {{"dom-large", "1"}}}, "several thresholds"},
        {{"", {}, {{"title-max", "-1"}}}, "no whole number"},
        {{"", {}, {{"layout-shift", "big"}}}, "no number"},
        {{"", {}, {{"similarity-percent", "101%"}}}, "no percentage"},
    };
    for (const auto& [tuning, complaint] : rows) {
        EXPECT_THAT(complaint_about({.overrides = {tuning}}), HasSubstr(complaint));
    }
}

TEST(Extraction, TakesTextAttributesAndMatchesFromTheRenderedPage) {
    const Reply page{.title = "Tea",
                     .body = "<b class=price>4\n<i>EUR</i></b><a href='mailto:a@b'>SKU-17</a>"};
    const Audit audit(
        {rendered(page, "</main>", "<b class=price>5 EUR</b></main>"),
         configured({.extractions = {"price=.price", "mail=a[href*=\"@\"]@href",
                                     "sku=re:SKU-(\\d+)", "title=title", "none=video"}})});
    EXPECT_THAT(audit.model().page(audit.id("/a"))->extracted,
                ElementsAre(ElementsAre("4 EUR", "5 EUR"), ElementsAre("mailto:a@b"),
                            ElementsAre("17"), ElementsAre("Tea"), IsEmpty()));
}

TEST(Extraction, NamesWhatIsWrongWithIt) {
    EXPECT_THAT(complaint_about({.extractions = {".price"}}), HasSubstr("is no extraction"));
    EXPECT_THAT(complaint_about({.extractions = {"a=re:("}}), HasSubstr("no regular expression"));
    EXPECT_THAT(complaint_about({.extractions = {"a=p["}}), HasSubstr("p["));
    EXPECT_THAT(complaint_about({.extractions = {"a=p", "a=b"}}), HasSubstr("two extractions"));
}

TEST(Wanted, LeavesOutLoopbackAddressesOnAPublicPage) {
    const SiteScope scope{.hosts = {"site.test"}, .asset_hosts = {"cdn.test"}};
    const Fetched fetched{
        .url = url_of("/"),
        .head = ResponseHead("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"),
        .body =
            "<a href=http://localhost/></a><a href=/b></a><a href=//cdn.test/></a>"
            "<img src=//cdn.test/a>"};
    std::vector<Purpose> purposes;
    for (const Wanted& each : wanted_by(examine(fetched, scope, Settings()), scope)) {
        purposes.push_back(each.purpose);
    }
    EXPECT_THAT(purposes, ElementsAre(Purpose::page, Purpose::outside, Purpose::file));
}

TEST(Listing, ExplainsACheckWithItsThreshold) {
    EXPECT_THAT(check_as_text(check(find_check("title-long").value())),
                HasSubstr("Limit  Greatest width, in Latin letters: 60 (title-max)\n"));
    for (const LimitInfo& limit : all_limits()) {
        EXPECT_TRUE(find_check(limit.check)) << limit.name;
    }
}

TEST(Listing, IsWhatTheDocsSay) {
    EXPECT_EQ(or_throw(read_file(amble::test::in_checkout("docs/checks.md"))), checks_as_markdown())
        << "run `amble checks --markdown > docs/checks.md`";
}

}  // namespace
}  // namespace amble::audit::test
