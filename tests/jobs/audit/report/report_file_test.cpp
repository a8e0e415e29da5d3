// The order of the issues, and report.html as a file.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "jobs/audit/report/issues.hpp"
#include "jobs/audit/report/page_lines.hpp"
#include "jobs/audit/report/sample_audit.hpp"
#include "support/files.hpp"

namespace amble::audit {
namespace {

using test::page_html;
using test::SampleAudit;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Each as its check, and the number of findings that each of its causes has.
std::vector<std::string> ranked_issues(SampleAudit& sample) {
    const Issues issues(sample.judge().results);
    std::vector<std::string> lines;
    for (const Issue& issue : issues.ranked()) {
        lines.emplace_back(check(issue.check).id);
        for (const Cause cause : issue.causes) {
            lines.back() += fmt::format(" {}", cause.size());
        }
    }
    return lines;
}

TEST(Issues, AreRankedBySeverityAndThenHarm) {
    SampleAudit shop = test::small_shop();
    EXPECT_THAT(ranked_issues(shop), ElementsAre("link-internal-broken 6", "title-missing 1",
                                                 "h1-missing 1", "link-internal-redirect 1"));
}

TEST(Issues, HaveOneCauseForOneTargetHoweverItsLinksAreWorded) {
    SampleAudit sample({"link-internal-broken"});
    sample.add({.path = "/", .html = page_html("A", "<a href=/rare>R</a><a href=/gone>One</a>")});
    sample.add({.path = "/b", .html = page_html("B", "<a href=/gone>Two</a>")});
    sample.add({.path = "/rare", .status = 404});
    sample.add({.path = "/gone", .status = 404});
    EXPECT_THAT(ranked_issues(sample), ElementsAre("link-internal-broken 2 1"));
}

TEST(PageLines, DoNotDifferByHowABrowserRespellsMarkup) {
    const PageLines served = lines_of("<P CLASS=a>Fish &amp; chips<p>Tea");
    const PageLines respelt = lines_of(
        R"(<html><head></head><body><p class="a">Fish &#38; chips</p><p>Tea</p></body></html>)");
    EXPECT_EQ(served.text, "Fish & chips\nTea\n");
    EXPECT_THAT(served.markup, HasSubstr("<p class=\"a\">\nFish & chips\n"));
    EXPECT_EQ(served.markup, respelt.markup);
}

class ReportFile : public testing::Test {
protected:
    std::string write(const ReportInput& input) {
        write_report(path, input);
        return or_throw(read_file(path));
    }

    test::TempDir folder;
    Path path = folder.path() / "report.html";
};

TEST_F(ReportFile, HasASummaryForViewersThatRunNoScript) {
    SampleAudit shop = test::small_shop();
    ReportInput input = shop.judge();
    input.notices = {{.text = "It ended at <8> pages. Raise --max-pages."}};
    const std::string file = write(input);
    const std::size_t start = file.find("<noscript>");
    EXPECT_THAT(file.substr(start, file.find("</noscript>") - start),
                AllOf(HasSubstr("8 pages and 4 issues"),
                      HasSubstr("It ended at &lt;8&gt; pages. Raise --max-pages."),
                      HasSubstr("error on 6 URLs"), HasSubstr("not measured")));
}

TEST_F(ReportFile, HoldsNoMarkupOfTheSite) {
    SampleAudit sample;
    sample.add({.path = "/",
                .html = page_html("&lt;/script>&lt;/noscript>&lt;img src=x>&lt;!-- \xff", "")});
    EXPECT_THAT(write(sample.judge()), AllOf(HasSubstr("img src=x"), Not(HasSubstr("<img src=x")),
                                             Not(HasSubstr("<!--")), Not(HasSubstr("\xff"))));
}

TEST_F(ReportFile, IsLeftAsItWasIfTheNextCannotBeFinished) {
    SampleAudit shop = test::small_shop();
    ReportInput input = shop.judge();
    const std::string before = write(input);
    input.sources = [](UrlId) -> std::optional<PageSources> {
        throw std::runtime_error("the archive is unreadable");
    };
    EXPECT_THROW(write_report(path, input), std::runtime_error);
    EXPECT_EQ(or_throw(read_file(path)), before);
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder.path())), 1);
    EXPECT_THROW(write_report(folder.path() / "missing/report.html", input), Failure);
}

}  // namespace
}  // namespace amble::audit
