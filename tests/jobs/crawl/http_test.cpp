// The corners of RFC 9110, 9111 and 9112, named for their sections.

#include <fmt/core.h>

#include "jobs/crawl/crawling.hpp"

namespace amble::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Http : public Crawling {
protected:
    static Response part(std::string body, std::string range) {
        return {std::move(body), 206, "text/html", {{"Content-Range", std::move(range)}}};
    }
};

TEST_F(Http, Rfc9110Section10_2_3RetryAfterHoldsOnARedirectAndOnAnyFailure) {
    site.route("/", {.status = 302, .headers = {{"Location", "/a"}, {"Retry-After", "1"}}});
    site.script("/a", {refusal(500, "1"), page({"/lost"})});
    site.route("/lost", refusal(404, "86400"));
    crawl();
    const std::vector<Hit> hits = site.hits();
    EXPECT_THAT(site.pages(), ElementsAre("/", "/a", "/a", "/lost"));
    EXPECT_GE(shortest_gap({hits.at(1), hits.at(2), hits.at(3)}), 1s);
    EXPECT_EQ(amble.rows("sites").at(0)["gap_seconds"], 0);
    amble.expect(0, {"verify"});

    site.forget_hits();
    crawl({"--refresh"});
    EXPECT_THAT(site.pages(), testing::Contains("/"));
}

TEST_F(Http, Rfc9110Section15_3_7APartIsNotThePage) {
    site.route("/", page({"/part", "/all"}));
    site.route("/part", part("<p>be", "bytes 0-4/900"));
    site.route("/all", part("<p>all", "bytes 0-5/6"));
    crawl();
    EXPECT_EQ(page_row("/part")["error"], "the server sent only a part");
    EXPECT_EQ(page_row("/part")["truncated"], true);
    EXPECT_EQ(page_row("/all")["truncated"], false);
}

TEST_F(Http, ARobotsTxtThatCannotBeReadWholeAllowsNothing) {
    fan_out(1);
    for (const Response& unreadable : {
             part("User-agent: *\n", "bytes 0-13/26"),
             Response{"\x1f\x9d\x90", 200, "text/plain", {{"Content-Encoding", "compress"}}},
             Response{.raw = "HTTP/1.1 200 OK\r\nContent-Length: 26\r\nContent-Length: 14\r\n\r\n"
                             "User-agent: *\nDisallow: /\n"},
         }) {
        site.route("/robots.txt", unreadable);
        EXPECT_THAT(crawl({}, 3).err, HasSubstr("robots.txt could not be read"));
        EXPECT_THAT(site.pages(), IsEmpty());
    }
}

TEST_F(Http, Rfc9112Section7ATransferCodingIsUndoneAndAnUnknownCodingNamed) {
    const std::string packed = gzip("<p>Packed <a href=/old>in transfer</a>");
    site.route("/", {.raw = fmt::format("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
                                        "Transfer-Encoding: gzip, chunked\r\n\r\n"
                                        "{:x}\r\n{}\r\n0\r\n\r\n",
                                        packed.size(), packed)});
    site.route("/old", {.body = "\x1f\x9d\x90", .headers = {{"Content-Encoding", "compress"}}});
    crawl();
    EXPECT_EQ(row_where(amble.rows("text"), "url", site.url("/"))["text"], "Packed in transfer");
    EXPECT_EQ(page_row("/old")["error"],
              "the body is encoded as compress, which was not asked for");
}

TEST_F(Http, Rfc9110Section5_3TransferCodingsMayStandOnSeveralLines) {
    const std::string packed = gzip(gzip("<p>Packed twice"));
    site.route("/", {.raw = fmt::format("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
                                        "Transfer-Encoding: gzip\r\n"
                                        "Transfer-Encoding: gzip, chunked\r\n\r\n"
                                        "{:x}\r\n{}\r\n0\r\n\r\n",
                                        packed.size(), packed)});
    crawl();
    EXPECT_EQ(row_where(amble.rows("text"), "url", site.url("/"))["text"], "Packed twice");
}

TEST_F(Http, Rfc9111Section3_3ADamagedBodyIsNotRevalidated) {
    site.route("/", {.body = gzip("<p>Words").substr(0, 15),
                     .headers = {{"Content-Encoding", "gzip"}, {"ETag", "\"1\""}}});
    crawl();
    site.route("/", page());
    site.forget_hits();
    crawl({"--refresh"});
    EXPECT_EQ(site.hits_to("/").size(), 1);
    EXPECT_EQ(site.hits_to("/").back().header("If-None-Match"), std::nullopt);
}

TEST_F(Http, Rfc9111Section4_3_4A304ForAnotherBodyDoesNotRenameOurs) {
    site.script("/", {{.body = "<p>One", .headers = {{"ETag", "W/\"1\""}}},
                      {.status = 304, .headers = {{"ETag", "\"1\""}}},
                      {.status = 304, .headers = {{"ETag", "\"2\""}}}});
    crawl();
    for (int round = 0; round < 3; ++round) {
        crawl({"--refresh"});
    }
    EXPECT_EQ(site.hits_to("/").back().header("If-None-Match"), "\"1\"");
}

TEST_F(Http, Rfc9110Section11_5CredentialsDoNotFollowARedirectToAnotherPort) {
    const Site other({{"*", page()}}, site.address());
    site.route("/", redirect(other.url("/")));
    crawl({"--basic-auth", "me:secret"});
    EXPECT_EQ(site.hits_to("/").at(0).header("Authorization"), "Basic bWU6c2VjcmV0");
    EXPECT_EQ(other.hits_to("/").at(0).header("Authorization"), std::nullopt);
}

TEST_F(Http, AnIndexLineAlwaysHasAMediaType) {
    site.route("/", {.body = "<p>Untyped", .type = ""});
    crawl();
    EXPECT_THAT(amble.expect(0, {"export", "cdxj"}).out,
                HasSubstr(fmt::format(R"("{}","mime":"unk")", site.url("/"))));
}

}  // namespace
}  // namespace amble::test
