#include "engine/control/steered.hpp"
#include "support/warc.hpp"

namespace amble::test {
namespace {

/// Two small sites whose every title and text holds a word of their own.
class Purging : public Steered {
protected:
    Purging() {
        fill(site, "okapi");
        fill(kept, "tapir");
    }

    static void fill(Site& server, const std::string& word) {
        make_long(server, 3);
        const auto text = [word](const Hit& hit) {
            return Response{
                fmt::format("<title>{0}</title><h1>{0} at {1}</h1><a href=/a0>{0}</a>"
                            "<a href=/b1>b</a><a href=/c2>c</a>",
                            word, hit.path)};
        };
        server.handle("/", text);
        server.handle("*", text);
    }

    /// The workspace's files that hold the word, compressed or not.
    std::vector<std::string> files_with(std::string_view word) const {
        std::vector<std::string> names;
        for (const auto& file : std::filesystem::recursive_directory_iterator(amble.workspace())) {
            const std::string bytes = file.is_regular_file() ? or_throw(read_file(file)) : "";
            if ((file.path().extension() == ".gz" ? gunzip(bytes) : bytes).contains(word)) {
                names.push_back(file.path().filename());
            }
        }
        return names;
    }

    Finished purge(int status = 0) const {
        return amble.expect(status, {"exclude", site.address(), "--purge"});
    }

    Site kept;
};

TEST_F(Purging, ACrawlLosesThatSiteAndNothingElse) {
    const Arguments crawl = command("crawl", {kept.url("/"), "--warc-size", "3KB"});
    amble.expect(0, crawl);
    const Rows requests = amble.rows("requests");
    Rows pages = amble.rows("pages", {"--with-text"});
    std::erase_if(pages, [](const Json& page) { return page["title"] == "okapi"; });
    ASSERT_EQ(pages.size(), 4U);

    EXPECT_THAT(purge().err, HasSubstr("4 pages and 5 archived responses"));
    EXPECT_THAT(files_with("okapi"), testing::IsEmpty());
    EXPECT_EQ(amble.rows("pages", {"--with-text"}), pages);
    EXPECT_EQ(amble.rows("requests"), requests);
    EXPECT_EQ(archived(amble.workspace()).size(), 5U);
    EXPECT_EQ(archived(amble.workspace(), "request").size(), 5U);
    EXPECT_THAT(purge().err, HasSubstr("0 pages and 0 archived responses"));

    kept.forget_hits();
    amble.expect(0, {"exclude", site.address(), "--remove"});
    amble.expect(0, crawl);
    EXPECT_EQ(amble.rows("pages").size(), 8U);
    EXPECT_TRUE(kept.pages().empty());
}

TEST_F(Purging, AnotherSiteKeepsABodyThatBothSent) {
    const Response common{"<title>Terms</title><p>the same small print"};
    site.route("/a0", common);
    kept.route("/a0", common);
    amble.expect(0, command("crawl"));
    amble.expect(0, command("crawl", {kept.url("/")}));
    ASSERT_TRUE(archived(amble.workspace(), "revisit").contains(kept.url("/a0")));

    EXPECT_THAT(purge().err, Not(HasSubstr("warning")));
    EXPECT_TRUE(archived(amble.workspace(), "revisit").empty());
    const WarcRecord record = archived(amble.workspace()).at(kept.url("/a0"));
    EXPECT_EQ(record.payload(), common.body);
    EXPECT_EQ(
        archived(amble.workspace(), "request").at(kept.url("/a0")).fields.at("WARC-Concurrent-To"),
        record.fields.at("WARC-Record-ID"));
    EXPECT_EQ(row_where(amble.rows("pages", {"--with-text"}), "url", kept.url("/a0"))["text"],
              "the same small print");
    EXPECT_THAT(files_with(site.url("/")), testing::UnorderedElementsAre("amble.sqlite"));
}

TEST_F(Purging, AFailingPageKeepsAGoodCopyThatBothSent) {
    const Response common{"<title>Terms</title><p>the same small print"};
    site.route("/a0", common);
    kept.route("/a0", common);
    amble.expect(0, command("crawl"));
    amble.expect(0, command("crawl", {kept.url("/")}));
    site.route("/a0", {.status = 500});
    kept.route("/a0", {.status = 500});
    amble.expect(0, command("crawl", {kept.url("/"), "--refresh"}));

    purge();
    EXPECT_EQ(row_where(amble.rows("pages"), "url", kept.url("/a0"))["status"], 500);
    EXPECT_EQ(row_where(amble.rows("text"), "url", kept.url("/a0"))["text"],
              "the same small print");
}

TEST_F(Purging, HomeOnlyKeepsTheHomePage) {
    amble.expect(0, command("crawl"));
    amble.expect(0, {"exclude", site.address(), "--purge", "--home-only"});
    EXPECT_THAT(column(amble.rows("pages"), "url"), testing::ElementsAre(site.url("/")));
    EXPECT_THAT(files_with("okapi at /a0"), testing::IsEmpty());
}

TEST_F(Purging, AWatchLosesThatSitesHistoryAndStillComparesTheOther) {
    const Arguments watch = command("watch", {kept.url("/"), "--recheck", "0"});
    amble.expect(0, watch);
    fill(site, "okapi calf");
    amble.expect(0, watch);
    ASSERT_THAT(files_with("okapi"), testing::Contains("changes.html"));
    purge();
    EXPECT_THAT(files_with("okapi"), testing::IsEmpty());

    fill(kept, "tapir calf");
    amble.expect(0, watch);
    const Rows changes = amble.rows("changes", {"--all"});
    ASSERT_EQ(changes.size(), 3U);
    EXPECT_THAT(changes[0]["diff"].get<std::string>(), HasSubstr("-tapir at"));
}

TEST_F(Purging, AnAuditLosesItsFindingsAndReport) {
    amble.expect(0, command("audit"));
    EXPECT_THAT(purge().err, HasSubstr("report.html"));
    EXPECT_THAT(files_with("okapi"), testing::IsEmpty());
    EXPECT_TRUE(amble.rows("findings").empty());
}

TEST_F(Purging, ARunningJobIsExcludedAtOnceAndPurgedLater) {
    make_long(kept);
    const auto job = start("crawl", {kept.url("/")});
    EXPECT_THAT(purge(3).err, HasSubstr("the exclusion holds"));
    amble.expect(0, {"stop"});
    purge();
    EXPECT_THAT(files_with("okapi"), testing::IsEmpty());
}

}  // namespace
}  // namespace amble::test
