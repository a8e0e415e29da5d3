#include "formats/url/url.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "formats/url/domain.hpp"
#include "formats/url/percent.hpp"
#include "formats/url/suffix.hpp"

namespace amble {
namespace {

using namespace std::string_view_literals;

std::string href_of(const std::optional<Url>& url) {
    return url ? url->href() : "invalid";
}

std::string parsed(std::string_view input) {
    return href_of(Url::parse(input));
}

std::string resolved(std::string_view reference) {
    return href_of(Url::parse("http://a.test/b/c/d;p?q")->resolve(reference));
}

std::string host_of(std::string_view host) {
    const auto url = Url::parse("http://" + std::string(host) + "/");
    return url ? std::string(url->host()) : "invalid";
}

Url at(std::string_view target) {
    return Url::parse("http://a.test" + std::string(target)).value();
}

std::string normal(std::string_view target) {
    return std::string(at(target).normalized().target());
}

TEST(Url, HasEveryPart) {
    const Url url = Url::parse("HTTPS://me:p@ss@Shop.Test:08443/a/b?x=1?y#top").value();
    EXPECT_EQ(url.href(), "https://me:p%40ss@shop.test:8443/a/b?x=1?y");
    EXPECT_TRUE(url.is_https());
    EXPECT_EQ(url.username(), "me");
    EXPECT_EQ(url.password(), "p%40ss");
    EXPECT_EQ(url.host(), "shop.test");
    EXPECT_EQ(url.authority(), "shop.test:8443");
    EXPECT_EQ(url.port(), 8443);
    EXPECT_EQ(url.origin(), "https://shop.test:8443");
    EXPECT_EQ(url.path(), "/a/b");
    EXPECT_EQ(url.query(), "x=1?y");
    EXPECT_EQ(url.target(), "/a/b?x=1?y");
}

TEST(Url, TellsAnEmptyQueryFromNone) {
    EXPECT_EQ(at("/").query(), std::nullopt);
    EXPECT_EQ(at("?").query(), "");
    EXPECT_EQ(at("?").normalized().target(), "/?");
}

TEST(Url, IsEmptyByDefault) {
    const Url url;
    EXPECT_EQ(url.host(), "");
    EXPECT_EQ(url.username(), "");
    EXPECT_EQ(url.origin(), "");
    EXPECT_EQ(url.query(), std::nullopt);
    EXPECT_EQ(url.normalized(), url);
    EXPECT_EQ(href_of(url.resolve("a")), "invalid");
    EXPECT_FALSE(has_non_page_suffix(url));
}

TEST(Url, DropsOnlyTheSchemesOwnPort) {
    EXPECT_EQ(parsed("http://a.test:80"), "http://a.test/");
    EXPECT_EQ(parsed("http://a.test:/"), "http://a.test/");
    EXPECT_EQ(parsed("https://a.test:80"), "https://a.test:80/");
    EXPECT_EQ(Url::parse("https://a.test:443")->port(), 443);
    EXPECT_EQ(Url::parse("http://[::1]:0")->port(), 0);
}

TEST(Url, RefusesWhatIsNoWebAddress) {
    for (const std::string_view input :
         {"", "a.test", "/a", "//a.test", "ftp://a.test/", "httpx://a.test", "http://", "http://?",
          "http://me@", "http://a.test:65536", "http://a.test:-1", "http://a.test:8o",
          "http://a b/", "http://a%2Fb/", "http://[::1]x/"}) {
        EXPECT_EQ(parsed(input), "invalid") << input;
    }
    EXPECT_EQ(resolved("mailto:me@a.test"), "invalid");
    EXPECT_EQ(resolved("java\nscript:go()"), "invalid");
    EXPECT_EQ(resolved(std::string(Url::longest_input.count + 1, 'a')), "invalid");
}

TEST(Url, ResolvesReferences) {
    EXPECT_EQ(resolved(""), "http://a.test/b/c/d;p?q");
    EXPECT_EQ(resolved("#s"), "http://a.test/b/c/d;p?q");
    EXPECT_EQ(resolved("?y"), "http://a.test/b/c/d;p?y");
    EXPECT_EQ(resolved("g?y/../x#s"), "http://a.test/b/c/g?y/../x");
    EXPECT_EQ(resolved("/g"), "http://a.test/g");
    EXPECT_EQ(resolved("//g"), "http://g/");
    EXPECT_EQ(resolved("http:g"), "http://a.test/b/c/g");
    EXPECT_EQ(resolved("https:g"), "https://g/");
    EXPECT_EQ(resolved("1a:b"), "http://a.test/b/c/1a:b");
    EXPECT_EQ(href_of(at("/a?b/c").resolve("d")), "http://a.test/d");
}

TEST(Url, RemovesDotSegments) {
    EXPECT_EQ(resolved("."), "http://a.test/b/c/");
    EXPECT_EQ(resolved(".."), "http://a.test/b/");
    EXPECT_EQ(resolved("../../../../g"), "http://a.test/g");
    EXPECT_EQ(resolved("g/./h/../i/."), "http://a.test/b/c/g/i/");
    EXPECT_EQ(resolved("g/%2E%2e/.%2e/h"), "http://a.test/b/h");
    EXPECT_EQ(resolved(".../..g/g.."), "http://a.test/b/c/.../..g/g..");
    EXPECT_EQ(resolved("g//../h"), "http://a.test/b/c/g/h");
}

TEST(Url, ForgivesWhatBrowsersForgive) {
    EXPECT_EQ(resolved(" \x01g\th\r\n#i\n "), "http://a.test/b/c/gh");
    EXPECT_EQ(resolved("\\\\other.test\\a\\..\\b?\\"), "http://other.test/b?\\");
    EXPECT_EQ(parsed("http:///a.test"), "http://a.test/");
    EXPECT_EQ(parsed("http://:@a.test"), "http://a.test/");
}

TEST(Url, EscapesEachPartByItsOwnSet) {
    EXPECT_EQ(at("/é \"'^`{|}?é \"'^`{|}").target(),
              "/%C3%A9%20%22'%5E%60%7B|%7D?%C3%A9%20%22%27^`{|}");
    EXPECT_EQ(at("/\xe9\0x?\xe9"sv).target(), "/%E9%00x?%E9");
}

TEST(Host, TurnsUnicodeIntoPunycode) {
    EXPECT_EQ(host_of("BÜCHER.test"), "xn--bcher-kva.test");
    EXPECT_EQ(host_of("b%C3%BCcher。test"), "xn--bcher-kva.test");
    EXPECT_EQ(host_of("straße.test"), "xn--strae-oqa.test");
    EXPECT_EQ(host_of("ａ／b.test"), "invalid");
    EXPECT_EQ(host_of("\xff.test"), "invalid");
    EXPECT_EQ(host_of("%C2%AD"), "invalid");
    EXPECT_EQ(host_of("é" + std::string(5000, 'a')), "invalid");
}

TEST(Host, ReadsEveryFormOfIpv4) {
    for (const std::string_view host :
         {"127.0.0.1", "127.1", "0X7f.0.1", "0177.0.0.01.", "2130706433", "１２７.0.0.1"}) {
        EXPECT_EQ(host_of(host), "127.0.0.1") << host;
    }
    for (const std::string_view host :
         {"1.2.3.256", "256.1", "1.2.3.4.5", "1..2", "a.09", "4294967296", "a.0x"}) {
        EXPECT_EQ(host_of(host), "invalid") << host;
    }
    EXPECT_EQ(host_of("1.2.3.4x"), "1.2.3.4x");
}

TEST(Host, WritesIpv6InItsShortestForm) {
    EXPECT_EQ(host_of("[0:0:0:0:0:0:0:1]"), "[::1]");
    EXPECT_EQ(host_of("[::]"), "[::]");
    EXPECT_EQ(host_of("[A:0:0:B:0:0:0C:0]"), "[a::b:0:0:c:0]");
    EXPECT_EQ(host_of("[1:0:0:2:0:0:0:0]"), "[1:0:0:2::]");
    EXPECT_EQ(host_of("[::ffff:127.0.0.1]"), "[::ffff:7f00:1]");
    for (const std::string_view host :
         {"["sv, "[]"sv, "[1::2::3]"sv, "[::1%25lo]"sv, "[::1\0]"sv}) {
        EXPECT_EQ(host_of(host), "invalid") << host;
    }
}

TEST(NormalForm, DropsCredentials) {
    const Url url = Url::parse("https://me:secret@a.test:81/%7eb?c")->normalized();
    EXPECT_EQ(url.href(), "https://a.test:81/~b?c");
    EXPECT_EQ(url.authority(), "a.test:81");
    EXPECT_EQ(url.path(), "/~b");
    EXPECT_EQ(url.query(), "c");
}

TEST(NormalForm, DecodesOnlyUnreservedCharacters) {
    EXPECT_EQ(normal("/%61%2f%c3%a9%3f?%41%3d%2b%2561"), "/a%2F%C3%A9%3F?A%3D%2B%2561");
    EXPECT_EQ(normal("/a/%2e%2E/%2e%2e%2e/b"), "/.../b");
    EXPECT_EQ(normal("//A//index.html?b=&a=1+2"), "//A//index.html?b=&a=1+2");
}

TEST(NormalForm, NeverMakesANewEscape) {
    EXPECT_EQ(normal("/%%361"), "/%%361");
    EXPECT_EQ(normal("/%2%65%2%65/a"), "/%2%65%2%65/a");
    EXPECT_EQ(normal("/100%%7a%"), "/100%z%");
}

std::string random_reference(std::mt19937& random) {
    constexpr std::array pieces{"/",   "/",  "\\", ".",   "..",    "%2e", "%",  "%36",     "%65",
                                "%2f", "2",  "a",  "?",   "#",     "@",   ":",  "[::1]",   "é",
                                " ",   "\t", "0x", "%25", "http:", "//",  "81", "https://"};
    std::string reference;
    for (auto left = random() % 10; left > 0; --left) {
        reference += pieces[random() % pieces.size()];
    }
    return reference;
}

void expect_stable(const Url& url) {
    const Url again = Url::parse(url.href()).value();
    EXPECT_EQ(again.href(), url.href());
    EXPECT_EQ(again.host(), url.host());
    EXPECT_EQ(again.port(), url.port());
    EXPECT_EQ(again.path(), url.path());
    EXPECT_EQ(again.query(), url.query());
}

TEST(NormalForm, IsStableAndMeansTheSameForRandomReferences) {
    std::mt19937 random(1);
    const Url base = Url::parse("http://me@a.test:81/b/c?d").value();
    int valid = 0;
    for (int round = 0; round < 20000 && !HasFailure(); ++round) {
        if (const auto url = base.resolve(random_reference(random))) {
            const Url once = url->normalized();
            expect_stable(*url);
            expect_stable(once);
            EXPECT_EQ(once.normalized().href(), once.href());
            EXPECT_EQ(percent_decode(once.target()), percent_decode(url->target()));
            ++valid;
        }
    }
    EXPECT_GT(valid, 10000);
}

TEST(Percent, DecodesOnce) {
    EXPECT_EQ(percent_decode("a%20b+%2541%e9%%4"), "a b+%41\xe9%%4");
}

TEST(Domain, FindsTheRegistrablePart) {
    EXPECT_EQ(registrable_domain("a.shop.test"), "shop.test");
    EXPECT_EQ(registrable_domain("a.b.shop.co.uk"), "shop.co.uk");
    EXPECT_EQ(registrable_domain("a.me.github.io"), "me.github.io");
    EXPECT_EQ(registrable_domain("a.shop.xn--55qx5d.cn"), "shop.xn--55qx5d.cn");
    EXPECT_EQ(registrable_domain(".a.shop.co.uk."), "shop.co.uk");
    EXPECT_EQ(registrable_domain("a..shop.test"), "shop.test");
    for (const std::string_view own : {"co.uk", "localhost", "127.0.0.1", "[::1]", ".", ""}) {
        EXPECT_EQ(registrable_domain(own), own);
    }
}

TEST(Domain, TellsAddressesFromNames) {
    EXPECT_TRUE(is_ip_address("127.0.0.1"));
    EXPECT_TRUE(is_ip_address("[::1]"));
    EXPECT_FALSE(is_ip_address("127.0.0.1.test"));
    EXPECT_FALSE(is_ip_address(""));
}

TEST(Domain, KnowsWwwTwins) {
    EXPECT_TRUE(are_www_twins("a.test", "a.test"));
    EXPECT_TRUE(are_www_twins("a.test", "www.a.test"));
    EXPECT_TRUE(are_www_twins("www.a.test", "a.test"));
    EXPECT_FALSE(are_www_twins("web.a.test", "a.test"));
    EXPECT_FALSE(are_www_twins("www.a.test", "www.b.test"));
}

TEST(Domain, ReadsATypedHost) {
    EXPECT_EQ(parse_host(" Bücher.TEST "), "xn--bcher-kva.test");
    EXPECT_EQ(parse_host("0:0::1"), "[::1]");
    EXPECT_EQ(parse_host("[::1]"), "[::1]");
    for (const std::string_view text : {"", "a.test:80", "a.test/", "http://a.test", "me@a.test"}) {
        EXPECT_EQ(parse_host(text), std::nullopt) << text;
    }
}

TEST(Suffix, KnowsFilesThatAreNoPages) {
    for (const std::string_view target :
         {"/photo.JPG", "/a/b.tar.gz", "/a.pdf?page=2", "/a.woff2", "/a.AppImage", "/a.apng",
          "/a.xslt", "/setup.py", "/a.png;jsessionid=1.node"}) {
        EXPECT_TRUE(has_non_page_suffix(at(target))) << target;
    }
}

TEST(Suffix, SparesWhatMayBeAPage) {
    for (const std::string_view target :
         {"/", "/a.", "/zip", "/a.html", "/a.php?file=b.zip", "/a.zip/", "/whois/shop.com", "/a.pl",
          "/README.md", "/v1.2.3", "/a.pdf.html", "/a.xappimage", "/a.js;b.html"}) {
        EXPECT_FALSE(has_non_page_suffix(at(target))) << target;
    }
}

}  // namespace
}  // namespace amble
