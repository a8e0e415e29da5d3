#include <gmock/gmock.h>

#include <random>

#include "engine/warc/archive_file.hpp"
#include "engine/warc/digest.hpp"
#include "engine/warc/gzip_member.hpp"
#include "engine/warc/reader.hpp"
#include "engine/warc/records.hpp"
#include "support/files.hpp"
#include "support/warc.hpp"

namespace amble::warc {
namespace {

using test::WarcRecord;
using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Key;
using testing::MatchesRegex;
using testing::Not;
using testing::Pair;

constexpr Time noon = std::chrono::sys_days(std::chrono::year(2026) / 1 / 31) + 12h + 250ms;

HttpResponse response_of(std::string head, std::string body, Cut cut = Cut::none) {
    return {.request_head = "GET /a HTTP/1.1\r\nHost: a.test\r\n\r\n",
            .head = ResponseHead(std::move(head)),
            .body = std::move(body),
            .cut = cut};
}

CaptureRecords capture(const HttpResponse& response, const Original* original = nullptr) {
    return capture_records({Url::parse("https://a.test/a").value(), noon, IpAddress::parse("::1"),
                            response, original});
}

WarcRecord response_record(const HttpResponse& response) {
    return test::parse_warc(capture(response).members).at(0);
}

TEST(Digest, IsSha1InBase32) {
    EXPECT_EQ(digest({}), "sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ");
    EXPECT_EQ(digest({"a", "", "bc"}), "sha1:VGMT4NSHA2AWVOR6EVYXQUGCNSONBWE5");
}

TEST(GzipMember, IsReadByZlibAtAnySize) {
    std::mt19937 random(1);
    for (const std::size_t size : {0U, 1U, 1499U, 1500U, 65'536U, 400'000U, 10U}) {
        std::string noise(size, '\0');
        std::ranges::generate(noise, [&] { return static_cast<char>(random()); });
        const std::string_view text = noise;
        std::string packed;
        append_gzip_member(packed, {text.substr(0, size / 2), "", text.substr(size / 2)});
        EXPECT_TRUE(test::gunzip(packed) == noise) << size;
    }
}

TEST(Records, AnExchangeIsAResponseAndItsRequest) {
    const HttpResponse http = response_of("HTTP/1.1 200 Fine\nA: 1\n\n", "abc");
    const CaptureRecords made = capture(http);
    const std::vector<WarcRecord> records = test::parse_warc(made.members);
    ASSERT_EQ(records.size(), 2);
    const auto& [response, request] = std::tie(records[0], records[1]);

    EXPECT_EQ(response.block, "HTTP/1.1 200 Fine\nA: 1\n\nabc");
    EXPECT_THAT(response.fields, IsSupersetOf(std::map<std::string, std::string>{
                                     {"WARC-Type", "response"},
                                     {"WARC-Date", "2026-01-31T12:00:00.250Z"},
                                     {"WARC-Target-URI", "https://a.test/a"},
                                     {"WARC-IP-Address", "::1"},
                                     {"WARC-Payload-Digest", digest({"abc"})},
                                     {"WARC-Block-Digest", digest({response.block})},
                                     {"Content-Type", "application/http;msgtype=response"},
                                 }));
    EXPECT_THAT(response.fields, Not(Contains(Key("WARC-Truncated"))));
    const std::string id = response.fields.at("WARC-Record-ID");
    EXPECT_THAT(id, MatchesRegex("<urn:uuid:[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-"
                                 "[89ab][0-9a-f]{3}-[0-9a-f]{12}>"));

    EXPECT_EQ(request.block, http.request_head);
    EXPECT_EQ(request.fields.at("WARC-Type"), "request");
    EXPECT_EQ(request.fields.at("WARC-Concurrent-To"), id);
    EXPECT_NE(request.fields.at("WARC-Record-ID"), id);
    // Each is a gzip member of its own.
    EXPECT_EQ(test::parse_warc(made.members.substr(made.response_size.count)).size(), 1);
}

TEST(Records, ACutBodySaysWhy) {
    for (const auto& [cut, reason] : {std::pair{Cut::length, "length"},
                                      {Cut::time, "time"},
                                      {Cut::disconnect, "disconnect"},
                                      {Cut::unwanted, "unspecified"}}) {
        EXPECT_THAT(response_record(response_of("HTTP/1.1 200 OK\r\n\r\n", "a", cut)).fields,
                    Contains(Pair("WARC-Truncated", reason)));
    }
}

TEST(Records, Http2IsFramedAsHttp1) {
    const WarcRecord record = response_record(response_of("HTTP/2 404 \r\na: 1\r\n\r\n", "no"));
    EXPECT_EQ(record.block, "HTTP/1.1 404 \r\na: 1\r\n\r\nno");
    EXPECT_EQ(record.fields.at("WARC-Protocol"), "h2");
}

TEST(Records, ABodyWithoutItsChunksIsNotCalledChunked) {
    EXPECT_EQ(
        response_record(response_of("HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n", "a"))
            .block,
        "HTTP/1.1 200 OK\r\nX-Amble-Original-transfer-encoding: chunked\r\n\r\na");
}

TEST(Records, ARevisitNamesItsOriginal) {
    const Original original{"https://a.test/a", noon - 24h, digest({"abc"})};
    const CaptureRecords made = capture(response_of("HTTP/1.1 304 Same\r\n\r\n", ""), &original);
    EXPECT_THAT(test::parse_warc(made.members).at(0).fields,
                IsSupersetOf(std::map<std::string, std::string>{
                    {"WARC-Type", "revisit"},
                    {"WARC-Refers-To-Date", "2026-01-30T12:00:00.250Z"},
                    {"WARC-Payload-Digest", original.payload_digest},
                }));
}

TEST(Records, AWarcinfoFieldStaysOneLine) {
    const WarcRecord record =
        test::parse_warc(warcinfo_record("a.warc.gz", noon, {{"operator", "me\nrobots: no"}}))
            .at(0);
    EXPECT_EQ(record.fields.at("WARC-Filename"), "a.warc.gz");
    EXPECT_EQ(record.block, "operator: me robots: no\r\n");
}

TEST(ArchiveFile, GivesBackAResponseByItsPlace) {
    const test::TempDir folder;
    const Path path = folder.path() / "a.warc.gz";
    const CaptureRecords made = capture(response_of(
        "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n", test::gzip("\r\n\r\nhello")));
    ArchiveFile file(path);
    file.append(warcinfo_record("a.warc.gz", noon, {}));
    const Bytes offset = file.append(made.members);
    file.sync();

    EXPECT_EQ(file.size().count, std::filesystem::file_size(path));
    const StoredResponse stored = read_response(path, offset, made.response_size).value();
    EXPECT_EQ(stored.head.status(), 200);
    EXPECT_EQ(stored.content, "\r\n\r\nhello");
    EXPECT_EQ(read_response(path, offset, made.response_size, {6}).value().content, "\r\n\r\nhe");
    EXPECT_THAT(read_response(path, offset, made.response_size - Bytes{1}).error().cause,
                HasSubstr("is damaged at byte"));
    EXPECT_FALSE(read_response(path, offset + Bytes{1}, made.response_size));
}

TEST(ArchiveFile, NeverOverwrites) {
    const test::TempDir folder;
    const Path path = folder.write("a.warc.gz", "precious");
    EXPECT_THROW(ArchiveFile{path}, Failure);
    EXPECT_EQ(read_file(path), "precious");
}

TEST(Records, ARepeatSaysThatItsBodyWasLeftOff) {
    const Original original{"https://a.test/b", noon - 24h, digest({"abc"})};
    const CaptureRecords made = capture(response_of("HTTP/1.1 200 OK\r\n\r\n", "abc"), &original);
    EXPECT_THAT(test::parse_warc(made.members).at(0).fields, Not(Contains(Key("WARC-Truncated"))));
}

TEST(Records, ATransferCodingThatWasNotUndoneIsStillNamed) {
    const auto http =
        response_of("HTTP/1.1 200 OK\r\nTransfer-Encoding: gzip, chunked\r\n\r\n", "");
    EXPECT_EQ(response_record(http).block,
              "HTTP/1.1 200 OK\r\nTransfer-Encoding: gzip\r\n"
              "X-Amble-Original-Transfer-Encoding: gzip, chunked\r\n\r\n");
}

TEST(Records, TheOtherLinesOfAChunkedReplyStayAsTheyWere) {
    const auto http =
        response_of("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nVary: a,\n b\r\n\r\n", "");
    EXPECT_EQ(response_record(http).block,
              "HTTP/1.1 200 OK\r\nX-Amble-Original-Transfer-Encoding: chunked\r\n"
              "Vary: a,\n b\r\n\r\n");
}

}  // namespace
}  // namespace amble::warc
