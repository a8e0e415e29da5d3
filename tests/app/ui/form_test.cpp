// The form in the browser: lists, logins, filters and new addresses.

#include "app/ui/app_page.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST_F(AppPage, AnUploadedListIsReadLikeAFileAndABadLineIsNumbered) {
    Site site({{"*", page()}});
    std::string utf16 = "\xFF\xFE";
    for (const char c :
         fmt::format("{}\r\n\r\nnot an address\r\n{}\r\n", site.url("/a"), site.url("/b"))) {
        utf16 += {c, '\0'};
    }
    open("#new?kind=watch");
    fill("[name=sites]", site.url("/a"));  // Only a typed address may be on loopback.
    upload("urls", utf16);
    show_plan();
    EXPECT_THAT(browser.text("#plan"), HasSubstr("A list of pages, line 3: "));
    start_from_plan();
    wait_for_text("#main", "First visit");
    EXPECT_THAT(site.pages(), testing::UnorderedElementsAre("/a", "/b"));

    site.forget_hits();
    click("#again");
    wait_for("[data-saved=urls]");
    start_from_plan();
    wait_for_text("#main", "Visit 2");
    EXPECT_THAT(site.pages(), testing::UnorderedElementsAre("/a", "/b"));
    expect_clean();
}

TEST_F(AppPage, APlanAskedForAfterAnEditDoesNotWaitForTheOneBefore) {
    open("#new?kind=crawl");
    fill("[name=sites]", "http://127.0.0.1:9");
    browser.evaluate(R"({ const limit = document.querySelector("[name=max-pages]");
                          limit.form.requestSubmit();
                          limit.value = "7";
                          limit.dispatchEvent(new Event("input", {bubbles: true}));
                          limit.form.requestSubmit(); })");
    wait_for_text("#plan", "all 7 pages");
}

TEST_F(AppPage, APastedMapOfRedirectsIsChecked) {
    const Site site({{"*", page()}});
    open("#new?kind=audit");
    fill("[name=sites]", site.url());
    click("[name=no-render]");
    fill("[name=redirects]", "old,new\n/old,/new\n");
    show_plan();
    start_from_plan();
    wait_for(".finding");
    const Finished rows = app.typed({"export", "redirects"}, site.address() + ".audit.amble");
    EXPECT_EQ(row_where(parse_json_lines(rows.out), "url", site.url("/old"))["expected"],
              site.url("/new"));
}

TEST_F(AppPage, ALoginIsKeptFromTheWorkspaceTheBrowserAndOtherSites) {
    const Site site({{"/", page()}});
    const Site other({{"/", page()}});
    open("#new?kind=crawl");
    fill("[name=sites]", site.url());
    fill("[name=header]", "X-Token: open-sesame");
    show_plan();
    EXPECT_THAT(property("#plan", "textContent"), Not(HasSubstr("sesame")));
    start_from_plan();
    wait_for(".state.done");
    EXPECT_EQ(site.hits_to("/").at(0).header("X-Token"), "open-sesame");
    EXPECT_EQ(app.amble.shell("grep -rl sesame . | xargs stat -c '%a %n' | sed 's,jobs/.*/,,'").out,
              "600 ./config/amble/settings.toml\n");

    click("#again");
    wait_for("[data-saved=header]");
    wait_for("#plan form");
    fill("[name=sites]", site.url() + " " + other.url());
    show_plan();
    click("#join");
    wait_for_text("#plan", "will be added");
    start_from_plan();
    wait_until([&] { return site.hits_to("/").size() == 2 && other.hits_to("/").size() == 1; });
    EXPECT_EQ(site.hits_to("/").at(1).header("X-Token"), "open-sesame");
    EXPECT_FALSE(other.hits_to("/").at(0).header("X-Token"));
}

TEST_F(AppPage, ANewAddressMakesANewJobUnlessItIsAdded) {
    const Site site({{"*", page()}});
    const std::string first = site.address() + ".crawl.amble";
    app.typed({"crawl", site.url(), "--delay=0"}, first);
    open("#new?kind=crawl");
    fill("[name=sites]", site.url("/docs/"));
    show_plan();
    EXPECT_THAT(browser.text("#plan"), HasSubstr(site.address() + "-2.crawl.amble"));
    click("#join");
    wait_for_text("#plan", "It builds on what is already in " + first);
    EXPECT_THAT(browser.text("#plan"), Not(HasSubstr("nothing left to read")));
    click("#join");
    wait_for_text("#plan", "will be a new job");
    start_from_plan();
    wait_for(".state.done");
    EXPECT_EQ(column(parse_json_lines(app.typed({"export", "pages"}, first).out), "url"),
              std::vector<Json>{site.url("/")});
}

TEST_F(AppPage, FiltersAreTriedOnAStoredPageWithNoRequest) {
    Site site({{"*", {.body = "<title>Shop</title><p>Tea costs 4<p class=advert>Buy socks"}}});
    app.typed({"watch", site.url("/shop"), "--delay=0"}, "job");
    site.forget_hits();
    open("#new?again=job&edit=ignore");
    fill("[name=ignore]", "p[");
    click("#try-filters button");
    wait_for_text("#try-filters .notice", "Parts of pages to pass over: ");
    fill("[name=ignore]", ".advert");
    click("#try-filters button");
    wait_for_text(".kept pre", "Tea costs 4");
    EXPECT_EQ(browser.text(".dropped pre"), "Buy socks");
    EXPECT_THAT(site.hits(), IsEmpty());
}

TEST_F(AppPage, ThePracticeSiteKeepsTheChoicesAndComesBackForItsJob) {
    open("#new?kind=watch");
    fill("[name=delay]", "10ms");
    click(".planning > form .quiet");
    wait_for_text("#plan", "10 ms apart");
    start_from_plan();
    wait_for(".state.done");
    app.close();
    app.open();
    open("#job?name=127.0.0.1.watch.amble");
    click("#again");
    start_from_plan();
    wait_for_text("#main", "Visit 2");
    EXPECT_THAT(browser.text("#main"), AllOf(HasSubstr("No changes"), Not(HasSubstr("problem"))));
}

}  // namespace
}  // namespace amble::test
