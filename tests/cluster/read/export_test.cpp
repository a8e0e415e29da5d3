// What export and why say of a cluster is what they said of the workspace that it came from.

#include "cluster/read/moved_crawl.hpp"
#include "engine/warc/reader.hpp"

namespace amble::test {
namespace {

class ClusterExport : public MovedCrawl {
protected:
    /// Without the fields that only a cluster has.
    Rows common_rows(const std::string& table) const {
        Rows rows = shared_rows(table);
        for (Json& row : rows) {
            for (const char* field :
                 {"machine", "workspace", "warc_file", "warc_offset", "warc_length", "worker"}) {
                row.erase(field);
            }
        }
        return rows;
    }
};

TEST_F(ClusterExport, EveryTableIsAsItWasInTheWorkspace) {
    site.route("/docs/open", {"<title>Caf\xc3\xa9</title><img src=/logo.png><a href=/>home</a>"});
    site.route("/logo.png", {.body = "PNG", .type = "image/png"});
    crawl({"--max-depth", "2", "--assets"});
    site.route("/list", {.status = 403});
    crawl({"--max-depth", "2", "--assets", "--refresh"});
    site.route("/gone", {.status = 410});
    amble.run({"recheck"});
    std::map<std::string, Rows> before;
    for (const char* table : {"pages", "links", "assets", "sites", "requests", "dead-links"}) {
        before[table] = amble.rows(table);
        ASSERT_THAT(before[table], Not(IsEmpty())) << table;
    }
    move();
    for (const auto& [table, rows] : before) {
        EXPECT_THAT(common_rows(table), testing::UnorderedElementsAreArray(rows)) << table;
    }
    EXPECT_EQ(common_rows("requests"), before["requests"]);
    EXPECT_EQ(shared_rows("requests").front()["worker"], 1);
    EXPECT_EQ(shared_rows("requests").back()["worker"], 3);
    EXPECT_EQ(postgres.sql("SELECT url, status FROM amble.good_copies"),
              site.url("/list") + "|200");
    EXPECT_EQ(on_cluster({"export", "dead-links", "--format", "csv"}).out,
              amble.expect(0, {"export", "dead-links", "--format", "csv"}).out);
    EXPECT_THAT(on_cluster({"export", "--format", "xlsx"}).out, testing::StartsWith("PK"));
}

TEST_F(ClusterExport, APageNamesTheCopyThatCounts) {
    site.route("/deeper", {"<p>The deepest page"});
    crawl();
    site.route("/deeper", {.body = "Try later", .status = 500});
    crawl({"--refresh"});
    move();
    const Json row = row_where(shared_rows("pages"), "url", site.url("/deeper"));
    EXPECT_THAT(row["machine"].get<std::string>(), Not(IsEmpty()));
    const auto stored = warc::read_response(
        Path(row["workspace"].get<std::string>()) / row["warc_file"].get<std::string>(),
        {row["warc_offset"].get<std::uint64_t>()}, {row["warc_length"].get<std::uint64_t>()});
    EXPECT_EQ(stored.value().content, "<p>The deepest page");
}

TEST_F(ClusterExport, SaysWhatItCannotGive) {
    EXPECT_THAT(on_cluster({"export", "pages"}).err, HasSubstr("holds no job"));
    crawl();
    move();
    for (const Arguments& command : std::vector<Arguments>{{"export", "pages", "--with-text"},
                                                           {"export", "text"},
                                                           {"export", "wacz"},
                                                           {"export", "CDXJ"}}) {
        const Finished done = on_cluster(command);
        EXPECT_EQ(done.status, 2);
        EXPECT_THAT(done.err, HasSubstr("on each worker with --dir"));
    }
    EXPECT_THAT(on_cluster({"export", "sitemap"}).err, HasSubstr("only an audit"));
}

TEST_F(ClusterExport, WhyKnowsWhatATrapHoldsBack) {
    site.route("/", page({"/a/b/a/b/a/b/"}));
    site.handle("*", [](const Hit& hit) { return page({hit.path + "a/b/"}); });
    crawl({"--trap-limit", "3"});
    std::string last;
    for (const std::string& path : site.only_pages()) {
        last = path.size() > last.size() ? path : last;
    }
    const Arguments question{"why", site.url(last + "a/b/")};
    const std::string before = amble.expect(0, question).out;
    EXPECT_THAT(before, HasSubstr("part of a trap"));
    move();
    EXPECT_EQ(on_cluster(question).out, before);
}

TEST_F(ClusterExport, WhyAnswersAsItDidFromTheWorkspace) {
    const Site far({{"/landing", page()}});
    site.route("/new", redirect(far.url("/landing")));
    crawl({"--max-depth", "2", far.url("/none")});
    std::map<std::string, Json> before;
    for (const char* path : {"/", "/robots.txt", "/docs/open", "/docs/secret", "/new", "/gone",
                             "/paper.pdf", "/shy", "/deeper", "/never"}) {
        before[site.url(path)];
    }
    for (const std::string& subject : Arguments{far.url("/landing"), site.address(), "other.test",
                                                "http://other.test/x", "unknown.test"}) {
        before[subject];
    }
    for (auto& [subject, answer] : before) {
        answer = Json::parse(amble.expect(0, {"why", subject, "--json"}).out);
    }
    EXPECT_EQ(before[far.url("/landing")]["requests"][0]["because"],
              "a redirect from " + site.url("/new"));
    move();
    for (const auto& [subject, expected] : before) {
        const Finished done = on_cluster({"why", subject, "--json"});
        ASSERT_EQ(done.status, 0) << done.err;
        Json answer = Json::parse(done.out);
        for (Json& request : answer["requests"]) {
            EXPECT_EQ(request.erase("worker"), 1);
        }
        EXPECT_EQ(answer, expected) << subject;
    }
}

}  // namespace
}  // namespace amble::test
