#include <random>
#include <set>

#include "base/text.hpp"
#include "results/export/cdxj.hpp"
#include "results/results.hpp"

namespace amble::test {
namespace {

/// Two runs, with each kind of record that amble writes.
class Replaying : public Results {
protected:
    void SetUp() override {
        site.route("/", page({"/zipped", "/chunked", "/Q?b=2&a=é", "/moved", "/lost", "/same",
                              "/twin", "/tagged", "/large", "/file"}));
        site.route("/zipped",
                   {.body = gzip("<p>Zipped"), .headers = {{"Content-Encoding", "gzip"}}});
        site.route(
            "/chunked",
            {.raw = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked"
                    "\r\n\r\n3\r\n<p>\r\n7\r\nChunked\r\n0\r\n\r\n"});
        site.route("/Q?b=2&a=%C3%A9", {"<p>Query"});
        site.route("/moved", redirect("/zipped"));
        site.route("/same", {repeated});
        site.route("/twin", {repeated});
        site.script("/tagged",
                    {{.body = "<p>Tagged", .headers = {{"ETag", "\"1\""}}}, {.status = 304}});
        std::mt19937 random(1);
        std::ranges::generate(large, [&] { return static_cast<char>('a' + (random() % 26)); });
        site.route("/large", {large});
        site.route("/file", {.body = "%PDF", .type = "application/pdf"});
        crawl();
        crawl({"--refresh"});
    }

    std::string repeated = "<p>" + std::string(3000, 's');
    /// Its record spans several reads of the file.
    std::string large = std::string(4'000'000, 'a');
};

TEST(IndexKey, IsTheHostReversedThenThePathAndSortedQuery) {
    EXPECT_EQ(replay::index_key("https://www2.Example.com/A/?c&b=1"), "com,example)/a/?b=1&c");
    EXPECT_EQ(replay::index_key("http://wwwx.test:8080/?"), "test,wwwx:8080)/");
}

TEST_F(Replaying, WarcioReadsEveryRecordAndAgreesOnItsDigests) {
    const auto types = column(parse_json_lines(warcio("records work.amble/warc/*")), "type");
    const auto count = [&types](const char* type) { return std::ranges::count(types, Json(type)); };
    EXPECT_EQ(count("warcinfo"), 2);
    EXPECT_EQ(count("request"), std::ssize(site.hits()));
    EXPECT_EQ(count("response") + count("revisit"), std::ssize(site.hits()));
    EXPECT_GT(count("revisit"), 2);
}

TEST_F(Replaying, TheIndexIsWarciosOwnSorted) {
    const std::string ours = output_of(R"("$AMBLE" export cdxj | sed 's/"sha1:/"/' | tee ours)");
    EXPECT_THAT(split(ours, "\n"), SizeIs(site.hits().size()));
    amble.write("theirs", warcio("index work.amble/warc/*"));
    EXPECT_EQ(output_of("LC_ALL=C sort theirs"), output_of("LC_ALL=C sort ours"));
    output_of("\"$AMBLE\" export cdxj | LC_ALL=C sort -c");
}

TEST_F(Replaying, AWaczGivesEachPageBack) {
    output_of("\"$AMBLE\" export wacz --with-text > site.wacz");
    std::map<std::string, std::set<std::string>> bodies;
    for (const Json& capture : replayed("site.wacz")) {
        EXPECT_NE(capture["status"], 304);
        bodies[capture["url"].get<std::string>().substr(site.url().size())].insert(capture["body"]);
    }
    EXPECT_THAT(bodies["/zipped"], ElementsAre("<p>Zipped"));
    EXPECT_THAT(bodies["/chunked"], ElementsAre("<p>Chunked"));
    EXPECT_THAT(bodies["/Q?b=2&a=%C3%A9"], ElementsAre("<p>Query"));
    EXPECT_THAT(bodies["/twin"], ElementsAre(repeated));
    EXPECT_THAT(bodies["/tagged"], ElementsAre("<p>Tagged"));
    EXPECT_TRUE(bodies["/large"] == std::set{large});
    EXPECT_FALSE(bodies.contains("/file"));

    const Rows pages = parse_json_lines(output_of("cat unpacked/pages/pages.jsonl"));
    EXPECT_THAT(pages, SizeIs(1 + 8));
    EXPECT_EQ(pages[2]["text"], "Zipped");
    // A replay tool reads ranges of the members.
    EXPECT_EQ(output_of("python3 -c 'import zipfile; print({member.compress_type for member in "
                        "zipfile.ZipFile(\"site.wacz\").infolist()})'"),
              "{0}\n");
}

TEST_F(Replaying, WhatWasNeverCommittedIsLeftOutAndDamageIsNamed) {
    const std::string whole = amble.expect(0, {"export", "cdxj"}).out;
    output_of("for file in work.amble/warc/*; do echo half a record >> $file; done");
    EXPECT_EQ(amble.expect(0, {"export", "cdxj"}).out, whole);
    output_of("truncate -s -100 work.amble/warc/*-00002.warc.gz");
    const Finished damaged = amble.expect(3, {"export", "wacz"});
    EXPECT_THAT(damaged.err, HasSubstr("00002.warc.gz is damaged at byte"));
    EXPECT_EQ(damaged.out, "");
}

TEST_F(Results, ALargeIndexComesInBlocks) {
    fan_out(1100);
    site.handle("*", [](const Hit& /*hit*/) { return page(); });
    crawl({"--profile", "own"});
    output_of("\"$AMBLE\" export wacz > site.wacz");
    EXPECT_THAT(replayed("site.wacz"), SizeIs(1102));
    EXPECT_EQ(output_of("wc -l < unpacked/indexes/index.idx"), "3\n");
    EXPECT_THAT(amble.shell("\"$AMBLE\" export wacz > /dev/full").err, HasSubstr("No space left"));
}

}  // namespace
}  // namespace amble::test
