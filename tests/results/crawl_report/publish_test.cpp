#include "results/results.hpp"
#include "support/browser/browser.hpp"

namespace amble::test {
namespace {

class Publishing : public Results {
protected:
    /// Every published byte, unpacked.
    std::string everything() const {
        replayed("public/archive.wacz");
        return output_of("find public unpacked -type f ! -name '*.wacz' -exec zcat -f {} +");
    }
};

TEST_F(Publishing, WritesASiteWhoseDownloadsMatchTheirChecksums) {
    site.route("/", page({"/a", "/lost"}));
    site.route("/a", {"<p>Marmalade"});
    crawl();
    amble.expect(0, {"publish", "public"});
    EXPECT_EQ(output_of("cd public; sha256sum -c SHA256SUMS | grep -c OK"), "6\n");
    EXPECT_EQ(row_where(replayed("public/archive.wacz"), "url", site.url("/a"))["body"],
              "<p>Marmalade");
    warcio("records unpacked/archive/*");
    EXPECT_THAT(parse_json_lines(output_of("zcat public/text.jsonl.gz")), SizeIs(2));
    EXPECT_THAT(output_of("cat public/dead-links.html"), HasSubstr(site.url("/lost")));
}

TEST_F(Publishing, TheFilterOfDeadLinksSearchesTheLaterPagesToo) {
    std::vector<std::string> links;
    for (int number = 1; number <= 1002; ++number) {
        links.push_back(fmt::format("/lost-{}", number));
    }
    site.route("/", page(links));
    crawl({"--trap-limit", "none"});
    amble.expect(0, {"publish", "public"});
    EXPECT_THAT(output_of("cat public/dead-links-2.html"), HasSubstr("/lost-1002<"));

    Browser browser;
    browser.open(amble.folder() / "public/dead-links.html");
    browser.click(".filter");
    browser.type("lost-100");
    EXPECT_EQ(browser.evaluate("[...document.querySelectorAll('tbody tr:not([hidden])')]"
                               ".map(row => row.cells[0].textContent.split('-')[1]).join()"),
              "100,1000,1001,1002");
    EXPECT_THAT(browser.accessibility_faults(), testing::IsEmpty());
}

TEST_F(Publishing, LeavesOutWhatMayNotBePassedOn) {
    const std::string tagged =
        "<meta name=librarian content=noarchive>SECRET" + std::string(3000, ' ');
    const Response shared{"<p>" + std::string(3000, 's')};
    const Site excluded(
        {{"/", page({"/SECRET-lost", "/SECRET-first"})}, {"/SECRET-first", shared}});
    const Site inside(
        {{"/", page({"/SECRET", site.url("/SECRET-lost")})}, {"/SECRET", {"SECRET"}}});
    Response home = page({"/header", "/meta", "/repeat", "/once", "/open"});
    home.headers = {{"set-cookie", "id=SECRET;\r\n path=/; x=SECRET"}};
    site.route("/", home);
    site.route("/header",
               {.body = "SECRET<a href=/lost>", .headers = {{"X-Robots-Tag", "noarchive"}}});
    site.route("/meta", {.body = gzip(tagged), .headers = {{"Content-Encoding", "gzip"}}});
    site.route("/repeat", {.body = gzip(tagged), .headers = {{"Content-Encoding", "gzip"}}});
    site.script("/once", {{"<meta name=robots content=noarchive>SECRET"}, {"SECRET"}});
    site.route("/open", {"<meta name=otherbot content=noarchive>Public words"});
    amble.write("job.toml", fmt::format("name = 'Librarian'\ncontact = 'SECRET@site.test'\n"
                                        "[site.'{}']\nbasic-auth = 'me:SECRET'\n",
                                        inside.address()));
    const Arguments flags{excluded.url(), inside.url(), "--config", "job.toml"};
    crawl(flags);
    site.route("/", page({"/later"}));
    site.route("/later", shared);
    crawl({"--config", "job.toml", "--refresh"});
    amble.call({"exclude", excluded.address()});

    EXPECT_THAT(amble.expect(0, {"publish", "public"}).err,
                AllOf(HasSubstr("3 pages of excluded"), HasSubstr("2 pages of domains"),
                      HasSubstr("4 pages marked noarchive")));
    std::string published = everything();
    EXPECT_THAT(published, HasSubstr("Public words"));
    // The public site did answer 404 for this one, but no public page is said to link there.
    for (auto at = published.find(site.url("/SECRET-lost")); at != std::string::npos;
         at = published.find(site.url("/SECRET-lost"))) {
        published.erase(at, site.url("/SECRET-lost").size());
    }
    for (const std::string& hidden : {std::string("SECRET"), excluded.url(), inside.url(),
                                      site.url("/header"), site.url("/repeat")}) {
        EXPECT_FALSE(published.contains(hidden)) << hidden;
    }
}

TEST_F(Publishing, AHarmlessHeaderIsNoCredential) {
    site.route("/", page());
    crawl({"--header", "Accept-Language: de"});
    EXPECT_THAT(amble.expect(0, {"publish", "public"}).err, HasSubstr("Published 1 page"));
}

TEST_F(Publishing, ReplacesItsOwnFilesAndNoOthers) {
    site.route("/", page({"/lost"}));
    crawl();
    amble.write("mine/index.html", "mine");
    EXPECT_THAT(amble.expect(2, {"publish", "mine"}).err, HasSubstr("did not publish"));
    amble.expect(2, {"publish", "mine/index.html"});
    EXPECT_EQ(output_of("ls -A mine; cat mine/*"), "index.html\nmine");

    amble.expect(0, {"publish", "public"});
    amble.write("public/CNAME", "mine");
    amble.call({"exclude", site.address()});
    amble.expect(0, {"publish", "public", "--no-content"});
    EXPECT_EQ(output_of("LC_ALL=C ls public | xargs"),
              "CNAME SHA256SUMS dead-links.csv index.html pages.csv sites.csv statistics.json\n");
    EXPECT_THAT(output_of("cat public/*"), Not(HasSubstr(site.address())));
}

TEST_F(Publishing, ADamagedExclusionListStopsIt) {
    site.route("/", page());
    crawl();
    amble.write(amble.config_folder() / "exclusions.toml", "[[");
    EXPECT_NE(amble.run({"publish", "public"}).status, 0);
    EXPECT_FALSE(exists(amble.folder() / "public"));
}

}  // namespace
}  // namespace amble::test
