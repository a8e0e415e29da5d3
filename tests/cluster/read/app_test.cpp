// The web app on a cluster, in a real Chromium.

#include "base/text.hpp"
#include "cluster/read/moved_crawl.hpp"
#include "support/browser/browser.hpp"

namespace amble::test {
namespace {

class ClusterApp : public MovedCrawl {
protected:
    void open() {
        app_ = elsewhere.start({"ui", "--cluster", postgres.url("postgres", "amble:hunter2")});
        wait_until([this] { return app_->out().ends_with('\n'); });
        browser.open_url(std::string(trim(app_->out())));
    }

    void wait_for(const std::string& selector, const std::string& words = {}) {
        browser.wait_until(
            fmt::format("[...document.querySelectorAll({})].some(e => e.textContent.includes({}))",
                        Json(selector).dump(), Json(words).dump()));
    }

    void click(const std::string& selector) {
        wait_for(selector);
        browser.click(selector);
    }

    void confirm() {
        click("dialog [type=submit]");
        browser.wait_until("!document.querySelector('dialog')");
    }

    void expect_clean() {
        EXPECT_THAT(browser.errors(), IsEmpty());
        EXPECT_THAT(browser.evaluate("document.documentElement.outerHTML") + app_->err(),
                    Not(HasSubstr("hunter2")));
    }

    Browser browser;

private:
    std::unique_ptr<Process> app_;
};

TEST_F(ClusterApp, ShowsTheJobAndWhereAPageLies) {
    crawl();
    move();
    open();
    wait_for("#workers tbody tr", "work.amble");
    wait_for("#sites tbody tr", site.address());
    EXPECT_EQ(browser.evaluate("document.querySelectorAll('#tab-search, #again').length"), "0");
    wait_for("a[download]", "Dead links");
    click("#tab-pages");
    wait_for("#show", "");
    browser.evaluate(
        "Object.assign(document.querySelector('#show'), {value: 'failed'})"
        ".dispatchEvent(new Event('input', {bubbles: true}))");
    browser.wait_until("document.querySelectorAll('tbody tr').length === 1");
    click("tbody a");
    wait_for("h1", "/gone");
    wait_for("#whereabouts", ".warc.gz");
    click("#places a");
    click("#tab-conduct");
    wait_for("#verdict", "Every promise was kept");
    click(".search");
    browser.type(site.url("/docs/secret"));
    browser.press("Enter");
    wait_for("#why", "Disallow: /docs/");
    expect_clean();
}

TEST_F(ClusterApp, ShowsWhatARefreshFound) {
    crawl();
    move();
    postgres.sql(
        "INSERT INTO amble.crawl_changes (key, round, url, kind, weight, diff, detected_at) VALUES "
        "(-9007199254740993, 1, 'http://a.test/', 'changed', 'major', "
        "E'@@ -1 +1 @@\\n-It costs 12\\n+It costs 15\\n', now())");
    open();
    click("#tab-changes");
    wait_for(".diff ins", "15");
    expect_clean();
}

TEST_F(ClusterApp, SteersEveryWorker) {
    const auto worker = amble.start(crawl_with({"--delay", "1m", "--cluster", postgres.url()}));
    wait_until([this] { return !site.hits().empty(); });
    open();
    click("#pause");
    wait_for("#workers", "Paused");
    click("#sites [aria-label^=Slow]");
    confirm();
    EXPECT_EQ(postgres.sql("SELECT host, gap FROM amble.slowdowns"), site.address() + "|00:00:05");
    click("#sites [aria-label^=Exclude]");
    confirm();
    wait_for("#sites", "Excluded");
    click("a[href='#excluded']");
    click("[aria-label^=Allow]");
    confirm();
    EXPECT_EQ(postgres.number("SELECT count(*) FROM amble.exclusions"), 0);
    click("#places a");
    click("#stop");
    confirm();
    EXPECT_EQ(worker->wait().status, 0);
    click("#resume");
    browser.wait_until("!document.querySelector('#resume')");
    expect_clean();
}

TEST_F(ClusterApp, LeavesAPassOverALargeJobToTheTerminal) {
    crawl();
    move();
    postgres.sql("UPDATE amble.workers SET pages = 2000000");
    open();
    wait_for("section", "too large for a browser");
    click("#tab-pages");
    wait_for(".remark", "50,000 of 2,000,000 pages");
    click(".search");
    browser.type(site.url("/deeper"));
    browser.wait_until(
        "document.querySelectorAll('tbody tr').length === 1 && "
        "!document.querySelector('main').textContent.includes('50,000')");
    click("#tab-conduct");
    wait_for("h2", "too long to check here");
    expect_clean();
}

}  // namespace
}  // namespace amble::test
