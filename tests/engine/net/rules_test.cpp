// The parts of src/engine/net that do no I/O.

#include <gmock/gmock.h>

#include "engine/net/address_guard.hpp"
#include "engine/net/content_encoding.hpp"
#include "engine/net/cookie_jars.hpp"
#include "engine/net/fixed_answer.hpp"
#include "engine/net/http.hpp"
#include "support/files.hpp"

namespace amble {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

IpAddress ip(std::string_view text) {
    return IpAddress::parse(text).value();
}

ResponseHead head_with(const std::string& fields) {
    return ResponseHead("HTTP/1.1 200 OK\r\n" + fields + "\r\n\r\n");
}

TEST(AddressGuard, RefusesEverySpecialRangeToItsEdges) {
    for (const auto* address : {"0.0.0.0",
                                "10.0.0.0",
                                "10.255.255.255",
                                "100.64.0.0",
                                "100.127.255.255",
                                "127.0.0.1",
                                "169.254.0.0",
                                "169.254.255.255",
                                "172.16.0.0",
                                "172.31.255.255",
                                "192.0.0.8",
                                "192.0.2.1",
                                "192.168.255.255",
                                "198.19.255.255",
                                "203.0.113.9",
                                "224.0.0.1",
                                "255.255.255.255",
                                "::",
                                "::1",
                                "fc00::1",
                                "fdff::1",
                                "fe80::1",
                                "ff02::1",
                                "2001:db8::1"}) {
        EXPECT_FALSE(AddressGuard().permits("a.test", ip(address))) << address;
    }
}

TEST(AddressGuard, PermitsWhatLiesJustOutsideThem) {
    for (const auto* address : {"9.255.255.255", "11.0.0.0", "100.63.255.255", "100.128.0.0",
                                "128.0.0.0", "172.15.255.255", "172.32.0.0", "192.169.0.0",
                                "198.20.0.0", "223.255.255.255", "2001:200::1", "2a00::1"}) {
        EXPECT_TRUE(AddressGuard().permits("a.test", ip(address))) << address;
    }
}

TEST(AddressGuard, SeesAnIpv4AddressInsideAnIpv6One) {
    for (const auto* address :
         {"::ffff:127.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:c0a8:1::1", "2001::1"}) {
        EXPECT_FALSE(is_public(ip(address))) << address;
    }
    for (const auto* address : {"::ffff:11.0.0.1", "64:ff9b::11.0.0.1", "2002:b00:1::1"}) {
        EXPECT_TRUE(is_public(ip(address))) << address;
    }
}

TEST(AddressGuard, MakesExceptionsForNamedHostsAndAllowedRanges) {
    const AddressGuard guard{{*Network::parse("10.1.16.0/20"), *Network::parse("fd00::1")},
                             {"wiki.test"}};
    EXPECT_TRUE(guard.permits("wiki.test", ip("192.168.0.1")));
    EXPECT_FALSE(guard.permits("www.wiki.test", ip("192.168.0.1")));
    EXPECT_TRUE(guard.permits("a.test", ip("10.1.31.255")));
    EXPECT_FALSE(guard.permits("a.test", ip("10.1.32.0")));
    EXPECT_TRUE(guard.permits("a.test", ip("fd00::1")));
    EXPECT_FALSE(guard.permits("a.test", ip("fd00::2")));
}

TEST(Network, AllOfIpv4HoldsNoIpv6Address) {
    EXPECT_TRUE(Network::parse("0.0.0.0/0")->contains(ip("10.0.0.1")));
    EXPECT_FALSE(Network::parse("0.0.0.0/0")->contains(ip("::1")));
}

TEST(Network, RefusesWhatIsNoRange) {
    for (const auto* text : {"", "10.0.0.0/33", "::/129", "10.0.0.0/", "10.0/8", "a.test/8"}) {
        EXPECT_FALSE(Network::parse(text)) << text;
    }
}

TEST(FixedAnswer, MatchesAHostOrEverythingUnderASuffix) {
    const FixedAnswer suffix = FixedAnswer::parse("*.Test = [::1]").value();
    EXPECT_EQ(suffix.address.to_host(), "[::1]");
    EXPECT_TRUE(suffix.matches("a.b.test"));
    EXPECT_FALSE(suffix.matches("contest"));
    EXPECT_TRUE(FixedAnswer::parse("bücher.test=127.0.0.1")->matches("xn--bcher-kva.test"));
    EXPECT_FALSE(FixedAnswer::parse("a.test=127.0.0.1")->matches("www.a.test"));
    for (const auto* text : {"a.test", "a.test=b.test", "a.test:80:127.0.0.1", "a*.test=::1"}) {
        EXPECT_FALSE(FixedAnswer::parse(text)) << text;
    }
}

TEST(ResponseHead, ReadsUntidyFields) {
    const ResponseHead head("HTTP/1.0 404\nA : 1 \nno field\nFolded: x\n\ty\na:2\n\n");
    EXPECT_EQ(head.status(), 404);
    EXPECT_EQ(head.protocol(), "HTTP/1.0");
    EXPECT_THAT(head.find_all("a"), ElementsAre("1", "2"));
    EXPECT_EQ(head.find("folded"), "x \ty");
    EXPECT_TRUE(head.raw().contains("x\n\ty"));
    EXPECT_EQ(head.find("Fold"), std::nullopt);
    EXPECT_EQ(ResponseHead("220 mail.test ready\r\n\r\n").status(), std::nullopt);
}

TEST(ResponseHead, ReadsABareCarriageReturnAsASpace) {
    const ResponseHead head("HTTP/1.1 200 OK\r\nA: 1\r\r\nB: 2\rC: 3\r\n\r\n");
    EXPECT_EQ(head.raw(), "HTTP/1.1 200 OK\r\nA: 1 \r\nB: 2 C: 3\r\n\r\n");
    EXPECT_EQ(head.find("C"), std::nullopt);
}

TEST(RetryAfter, IsReadInEveryForm) {
    const Time now = parse_http_date("Sun, 06 Nov 1994 08:49:00 GMT").value();
    for (const auto& [value, wait] : std::vector<std::pair<std::string, std::optional<Duration>>>{
             {"120", 120s},
             {"0", 0s},
             {" 1.5 ", 1500ms},
             {"30s", 30s},
             {"2 minutes", 120s},
             {"5, 9", 9s},
             {"9\r\nRetry-After: 5", 9s},
             {"99999999999999999999999", 24h * 365},
             {"Sun, 06 Nov 1994 08:49:37 GMT", 37s},
             {"Sunday, 06-Nov-94 08:49:37 GMT", 37s},
             {"Sun Nov  6 08:49:37 1994", 37s},
             {"Sun, 06 Nov 1994 09:49:37 +0100", 37s},
             // The server's clock is an hour slow.
             {"Sun, 06 Nov 1994 07:49:37 GMT\r\nDate: Sun, 06 Nov 1994 07:49:00 GMT", 37s},
             {"Sun, 06 Nov 1994 07:49:37 GMT", std::nullopt},
             {"-20", std::nullopt},
             {"soon", std::nullopt},
             {"", std::nullopt},
         }) {
        EXPECT_EQ(retry_after(head_with("Retry-After: " + value), now), wait) << value;
    }
}

TEST(ContentEncoding, IsUndone) {
    for (const auto& [name, body] : std::vector<std::pair<std::string, std::string>>{
             {"gzip", test::gzip("hello")},
             {"X-GZIP", test::gzip("hello")},
             {"gzip, identity, gzip", test::gzip(test::gzip("hello"))},
             {"deflate", "\x01\x05\x00\xfa\xffhello"s},
             {"deflate", "\x78\x01\x01\x05\x00\xfa\xffhello\x06\x2c\x02\x15"s},
             {"br", "\x0b\x02\x80hello\x03"s},
             {"zstd", "\x28\xb5\x2f\xfd\x20\x05\x29\x00\x00hello"s},
             {"br, gzip", test::gzip("\x0b\x02\x80hello\x03"s)},
         }) {
        const auto decoded = decode_body(head_with("Content-Encoding: " + name), body, {100});
        EXPECT_EQ(decoded.value().data, "hello") << name;
        EXPECT_EQ(decoded.value().end, DecodeEnd::complete) << name;
    }
}

TEST(ContentEncoding, AnUnknownOrFalseLabelIsReadAsNone) {
    for (const std::string name : {"none", "utf-8", "identity", "gzip"}) {
        EXPECT_FALSE(decode_body(head_with("Content-Encoding: " + name), "hello", {100})) << name;
    }
}

TEST(ContentEncoding, TheCapHoldsForEveryLayer) {
    const std::string bomb = test::gzip(test::gzip(std::string(1'000'000, 'a')));
    const auto decoded = decode_body(head_with("Content-Encoding: gzip,gzip"), bomb, {9000});
    EXPECT_EQ(decoded.value().data, std::string(9000, 'a'));
    EXPECT_EQ(decoded.value().end, DecodeEnd::capped);
    EXPECT_EQ(decode_body(head_with("Content-Encoding: br,br,br,br,br"), "x", {100}).value().end,
              DecodeEnd::corrupt);
}

TEST(Header, CannotSmuggleAnotherAndIsNeverQuoted) {
    EXPECT_EQ(parse_header("X-Key:  a:b ").value().value, "a:b");
    for (const auto* line : {"hunter2", ": hunter2", "X Key: hunter2", "A: hunter2\r\nB: 1"}) {
        EXPECT_THAT(parse_header(line).error().message(), Not(HasSubstr("hunter2"))) << line;
    }
    // RFC 7617 section 2.
    EXPECT_EQ(basic_authorization("Aladdin:open sesame").value,
              "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==");
}

Cookie cookie(const std::string& name, const std::string& value) {
    return {.domain = "shop.test", .name = name, .value = value};
}

TEST(CookieJars, MergeRepliesThatOverlapped) {
    CookieJars jars;
    const Cookies before{cookie("a", "1"), cookie("b", "1")};
    jars.update("shop.test", CookieChanges::between({}, before));
    jars.update("shop.test", CookieChanges::between(before, {cookie("a", "2"), cookie("b", "1")}));
    jars.update("shop.test", CookieChanges::between(before, {cookie("a", "1"), cookie("c", "1")}));
    EXPECT_THAT(jars.for_host("www.shop.test"), ElementsAre(cookie("a", "2"), cookie("c", "1")));
    EXPECT_THAT(jars.for_host("other.test"), IsEmpty());
}

TEST(CookieJars, KeepTheLatestHundred) {
    CookieJars jars;
    for (int i = 0; i < 150; ++i) {
        jars.update("shop.test", CookieChanges::between({}, {cookie(std::to_string(i), "x")}));
    }
    EXPECT_EQ(jars.for_host("shop.test").size(), 100);
    EXPECT_EQ(jars.for_host("shop.test").front(), cookie("50", "x"));
}

}  // namespace
}  // namespace amble
