#include "engine/net/fetcher.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <thread>

#include "engine/net/cookie_jars.hpp"
#include "engine/net/route.hpp"
#include "fetching.hpp"
#include "support/nginx.hpp"
#include "support/process.hpp"
#include "support/site.hpp"

namespace amble {
namespace {

using test::get;
using test::Listener;
using test::Nginx;
using test::Site;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Kind = FetchError::Kind;

class Fetching : public testing::Test {
protected:
    HttpResponse fetch(HttpRequest request, bool wants_body = true) {
        Listener listener;
        listener.wants_body = wants_body;
        const std::string host(request.url.host());
        request.cookies = jars.for_host(host);
        fetcher.start(std::move(request), listener);
        while (!listener.response) {
            loop.run_once(Time::max());
        }
        jars.update(host, listener.response->cookie_changes);
        return *listener.response;
    }

    HttpResponse fetch_raw(std::string reply) {
        site.route("/", {.raw = std::move(reply)});
        return fetch(get(site.url("/")));
    }

    /// The Cookie header that a request for this host carries.
    std::string cookies_for(std::string_view host, std::string_view path = "/") {
        fetch(get(fmt::format("http://{}:{}{}", host, site.port(), path), site.address()));
        return site.hits().back().header("Cookie").value_or("");
    }

    Site site{{{"*", test::plain("hello")}}};
    CookieJars jars;
    EventLoop loop;
    Fetcher fetcher{loop};
};

TEST_F(Fetching, WritesNothingIfLeaveHasGoneSinceTheStart) {
    fetch(get(site.url("/warm")));
    Listener listener;
    fetcher.start(get(site.url("/late")), listener);
    listener.has_leave = false;
    while (!listener.response) {
        loop.run_once(Time::max());
    }
    EXPECT_EQ(listener.response->error.value().kind, Kind::stopped);
    fetch(get(site.url("/after")));
    EXPECT_THAT(site.pages(), ElementsAre("/warm", "/after"));
}

TEST_F(Fetching, RecordsTheRequestAsItWentOverTheWire) {
    site.route("/set", {.headers = {{"Set-Cookie", "a=1"}}});
    fetch(get(site.url("/set")));
    HttpRequest request = get(site.url("/a%2Fb/?q=%C3%A9"));
    request.headers.push_back({"From", "me@a.test"});
    request.headers.push_back({"X-Bad", "1\r\nX-Smuggled: 1"});
    const HttpResponse response = fetch(request);
    EXPECT_EQ(response.request_head, site.hits().back().head);
    EXPECT_THAT(response.request_head, AllOf(HasSubstr("Cookie: a=1"), Not(HasSubstr("Smuggled"))));
    EXPECT_EQ(response.body, "hello");
    EXPECT_EQ(response.received, size_of(response.head.raw() + "hello"));
}

TEST_F(Fetching, SendsSecretsAndKeepsThemOutOfTheRecord) {
    site.route("/set", {.headers = {{"Set-Cookie", "session=hunter4"}}});
    fetch(get(site.url("/set")));
    HttpRequest request = get(site.url("/"));
    request.secret_headers = {
        {"X-Key", "hunter1"}, {"Cookie", "a=hunter2"}, {"cookie", "b=hunter3"}};
    EXPECT_THAT(fetch(request).request_head, Not(HasSubstr("hunter")));
    EXPECT_EQ(site.hits().back().header("X-Key"), "hunter1");
    EXPECT_EQ(site.hits().back().header("Cookie"), "session=hunter4; a=hunter2; b=hunter3");
    // The next request uses the same handle.
    fetch(get(site.url("/")));
    EXPECT_THAT(site.hits().back().head, Not(testing::ContainsRegex("hunter[123]")));
}

TEST_F(Fetching, KeepsCookiesToTheirHostDomainAndPath) {
    site.route("/set", {.headers = {{"Set-Cookie", "own=1"},
                                    {"Set-Cookie", "wide=1; Domain=shop.test"},
                                    {"Set-Cookie", "deep=1; Path=/deep"},
                                    {"Set-Cookie", "foreign=1; Domain=other.test"}}});
    site.route("/unset", {.headers = {{"Set-Cookie", "wide=; Domain=shop.test; Max-Age=0"}}});
    cookies_for("shop.test", "/set");
    EXPECT_THAT(cookies_for("shop.test"), AllOf(HasSubstr("own=1"), Not(HasSubstr("deep"))));
    EXPECT_THAT(cookies_for("shop.test", "/deep"), HasSubstr("deep=1"));
    EXPECT_EQ(cookies_for("www.shop.test"), "wide=1");
    EXPECT_EQ(cookies_for("other.test"), "");
    cookies_for("shop.test", "/unset");
    EXPECT_EQ(cookies_for("shop.test"), "own=1");
}

TEST_F(Fetching, LeavesRedirectsAndEncodingsToTheCaller) {
    const std::string packed = test::gzip("moved");
    site.route("/", {packed, 302, "", {{"Location", "/b"}, {"Content-Encoding", "gzip"}}});
    EXPECT_EQ(fetch(get(site.url("/"))).body, packed);
    EXPECT_THAT(site.paths(), ElementsAre("/"));
}

TEST_F(Fetching, NeverSendsAgainByItselfWhenAKeptConnectionDies) {
    site.route("/dies", {.raw = ""});
    fetch(get(site.url("/")));
    EXPECT_EQ(fetch(get(site.url("/dies"))).error.value().kind, Kind::broken);
    EXPECT_THAT(site.paths(), ElementsAre("/", "/dies"));
}

TEST_F(Fetching, ReadsEveryFraming) {
    for (const auto* reply : {
             "HTTP/1.0 200 OK\r\n\r\nhello",
             "HTTP/1.1 200\nContent-Length: 5\n\nhello, and more",
             "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\n\r\nhello",
             "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
             "2;x=1\r\nhe\r\n3\r\nllo\r\n0\r\nLink: trailer\r\n\r\n",
         }) {
        const HttpResponse response = fetch_raw(reply);
        EXPECT_EQ(response.head.status(), 200) << reply;
        EXPECT_EQ(response.body, "hello") << reply;
        EXPECT_FALSE(response.head.find("Link") || response.error) << reply;
    }
}

TEST_F(Fetching, ARequestThatTimedOutInANetworkBreakNeverArrives) {
    const auto briefly = [&](std::string_view path) {
        HttpRequest request = get(site.url(path));
        request.timeout = 2s;
        return request;
    };
    const auto set_loopback = [](const std::string& state) {
        ASSERT_EQ(test::Process({"ip", "link", "set", "lo", state}).wait().status, 0);
    };
    ASSERT_FALSE(fetch(briefly("/before")).error);
    set_loopback("down");
    EXPECT_TRUE(fetch(briefly("/during")).error);
    std::this_thread::sleep_for(500ms);
    set_loopback("up");
    // Past the kernel's next try, if it makes one.
    std::this_thread::sleep_for(3s);
    EXPECT_THAT(site.paths(), ElementsAre("/before"));
}

TEST_F(Fetching, KeepsWhatCameBeforeABreak) {
    for (const auto* reply : {
             "HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\nhello",
             "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n",
             "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\nzz\r\n",
         }) {
        const HttpResponse response = fetch_raw(reply);
        EXPECT_EQ(response.body, "hello") << reply;
        EXPECT_EQ(response.cut, Cut::disconnect) << reply;
        EXPECT_TRUE(response.error) << reply;
    }
}

TEST_F(Fetching, TakesAMalformedReplyForNoAnswer) {
    std::string endless_head = "HTTP/1.1 200 OK\r\n";
    std::string endless_interim;
    for (int i = 0; i < 20'000; ++i) {
        endless_head += "X-Filler: 0123456789\r\n";
        endless_interim += "HTTP/1.1 100 Continue\r\n\r\n";
    }
    for (const std::string& reply : std::vector<std::string>{
             "", "\x1b[2J<html>", "HTTP/1.1 200 OK\r\nContent-", "HTTP/1.1 abc\r\n\r\n",
             "HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\n", endless_head + "\r\n",
             endless_interim}) {
        const HttpResponse response = fetch_raw(reply);
        EXPECT_EQ(response.head.status(), std::nullopt) << reply.substr(0, 50);
        EXPECT_EQ(response.error.value().kind, Kind::broken) << reply.substr(0, 50);
    }
}

TEST_F(Fetching, TakesAReplyWhoseLineEndsWereConvertedTwice) {
    const HttpResponse response = fetch_raw("HTTP/1.1 200 OK\r\r\nA: 1\r\r\n\r\r\nhello");
    EXPECT_EQ(response.head.raw(), "HTTP/1.1 200 OK \r\nA: 1 \r\n\r\n");
    EXPECT_EQ(response.body, "hello");
}

TEST_F(Fetching, CutsABodyOnlyIfItIsLongerThanTheCap) {
    HttpRequest request = get(site.url("/"));
    request.max_body = {5};
    EXPECT_EQ(fetch(request).cut, Cut::none);
    request.max_body = {4};
    const HttpResponse response = fetch(request);
    EXPECT_EQ(response.body, "hell");
    EXPECT_EQ(response.cut, Cut::length);
    EXPECT_FALSE(response.error);
}

TEST_F(Fetching, TheDeadlineCoversTheWholeRequest) {
    site.route("/", {.body = std::string(5000, 'a'), .drip = 20ms});
    HttpRequest request = get(site.url("/"));
    request.timeout = 1s;
    const HttpResponse response = fetch(request);
    EXPECT_EQ(response.cut, Cut::time);
    EXPECT_EQ(response.error.value().cause, "timed out after 1 s");
}

TEST_F(Fetching, DropsAnUnwantedBodyAfterItsHeaders) {
    site.route("/", {.body = std::string(5000, 'a'), .drip = 20ms});
    const HttpResponse response = fetch(get(site.url("/")), false);
    EXPECT_EQ(response.cut, Cut::unwanted);
    EXPECT_THAT(response.body, IsEmpty());
    EXPECT_FALSE(response.error);
}

TEST_F(Fetching, EndsOpenRequestsOnDemand) {
    site.route("/", {.hold = 1h});
    Listener listener;
    fetcher.start(get(site.url("/")), listener);
    fetcher.stop_all();
    EXPECT_EQ(listener.response.value().error.value().kind, Kind::stopped);
}

TEST_F(Fetching, SaysWhyItCouldNotConnect) {
    EXPECT_EQ(fetch(get("http://127.0.0.1:9/")).error.value().cause,
              "cannot connect: Connection refused");
    HttpRequest request = get(site.url("/"));
    request.proxy = "http://me:hunter 2@127.0.0.1:9";
    EXPECT_THAT(fetch(request).error.value().cause, Not(HasSubstr("hunter")));
}

TEST_F(Fetching, TellsHowFarATryGot) {
    using Reason = FetchError::Reason;
    const auto reason_for = [this](HttpRequest request) {
        const HttpResponse response = fetch(std::move(request));
        EXPECT_FALSE(response.was_connected);
        return response.error.value().reason;
    };
    EXPECT_EQ(reason_for(get("http://127.0.0.1:9/")), Reason::refused);
    // The tests' network has nothing but loopback.
    EXPECT_EQ(reason_for(get("http://192.0.2.1/")), Reason::unreachable);
    HttpRequest by_proxy = get(site.url("/"));
    by_proxy.proxy = "http://127.0.0.1:9";
    EXPECT_EQ(reason_for(by_proxy), Reason::proxy);
    EXPECT_TRUE(fetch_raw("").was_connected);
}

TEST_F(Fetching, AHeadMayBeGivenLessTimeThanTheBody) {
    site.route("/hangs", {.hold = 1h});
    site.route("/drips", {.body = std::string(60, 'a'), .drip = 20ms});
    const auto fetch_briskly = [this](std::string_view path) {
        HttpRequest request = get(site.url(path));
        request.head_timeout = 1s;
        return fetch(request);
    };
    const HttpResponse hung = fetch_briskly("/hangs");
    EXPECT_EQ(hung.error.value().cause, "timed out after 1 s");
    EXPECT_TRUE(hung.was_connected);
    EXPECT_FALSE(fetch_briskly("/drips").error);
}

TEST(Route, IsKnownWithoutSendingAnything) {
    EXPECT_TRUE(has_route(IpAddress::parse("127.0.0.9").value()));
    EXPECT_TRUE(has_route(IpAddress::parse("::1").value()));
    EXPECT_FALSE(has_route(IpAddress::parse("192.0.2.1").value()));
    EXPECT_FALSE(has_route(IpAddress::parse("2001:db8::1").value()));
}

TEST_F(Fetching, ReachesIpv6) {
    const Site six({{"/", test::plain("six")}}, "::1");
    EXPECT_EQ(fetch(get(six.url("/"))).body, "six");
    EXPECT_EQ(fetch(get(fmt::format("http://a.test:{}/", six.port()), "::1")).body, "six");
}

TEST_F(Fetching, SpeaksBothVersionsOverTls) {
    const Nginx nginx;
    nginx.add_file("a.html", "secure");
    for (const auto& [port, protocol] :
         {std::pair{Nginx::http2_port, "HTTP/2"}, {Nginx::http1_port, "HTTP/1.1"}}) {
        HttpRequest request = get(fmt::format("https://secure.test:{}/a.html", port), "127.0.0.1");
        request.ca_file = nginx.ca_file();
        const HttpResponse response = fetch(request);
        EXPECT_EQ(response.head.protocol(), protocol);
        EXPECT_EQ(response.body, "secure");
    }
}

TEST_F(Fetching, VerifiesTheIssuerAndTheName) {
    const Nginx nginx;
    HttpRequest trusting = get(Nginx::url("/"));
    trusting.ca_file = nginx.ca_file();
    EXPECT_FALSE(fetch(trusting).error);

    // Neither the handle nor the connection may pass the trust on.
    const FetchError unknown_issuer = fetch(get(Nginx::url("/"))).error.value();
    EXPECT_EQ(unknown_issuer.kind, Kind::tls);
    EXPECT_THAT(unknown_issuer.cause, EndsWith("--ca-file"));

    trusting.url = Url::parse(fmt::format("https://other.test:{}/", Nginx::http2_port)).value();
    EXPECT_EQ(fetch(trusting).error.value().kind, Kind::tls);
}

TEST_F(Fetching, CuttingOneHttp2StreamSparesTheOthers) {
    const Nginx nginx;
    nginx.add_file("big.html", std::string(2'000'000, 'a'));
    std::vector<Listener> listeners(8);
    for (std::size_t i = 0; i < listeners.size(); ++i) {
        HttpRequest request = get(Nginx::url("/big.html"));
        request.ca_file = nginx.ca_file();
        request.max_body = i % 2 == 0 ? Bytes{1000} : Bytes::unlimited();
        fetcher.start(request, listeners[i]);
    }
    for (std::size_t i = 0; i < listeners.size(); ++i) {
        while (!listeners[i].response) {
            loop.run_once(Time::max());
        }
        EXPECT_EQ(listeners[i].response->body.size(), i % 2 == 0 ? 1000 : 2'000'000);
        EXPECT_EQ(listeners[i].response->error.value_or(FetchError{}).cause, "");
    }
}

TEST_F(Fetching, TwoLengthsAreAnErrorOnlyIfTheyDiffer) {
    const auto with = [this](const std::string& fields) {
        return fetch_raw("HTTP/1.1 200 OK\r\n" + fields + "\r\n\r\nhello");
    };
    EXPECT_EQ(with("Content-Length: 5\r\nContent-Length: 5, 5").body, "hello");
    for (const char* fields : {"Content-Length: 5\r\nContent-Length: 2", "Content-Length: 2, 5"}) {
        EXPECT_EQ(with(fields).error.value().cause, "the reply gives two different lengths");
    }
    EXPECT_FALSE(fetch_raw("HTTP/1.1 304 Same\r\nContent-Length: 0, 5\r\n\r\n").error);
}

TEST_F(Fetching, ReadsAHeadAsBrowsersDo) {
    EXPECT_EQ(fetch_raw("http/1.1 200 OK\r\n\r\n").head.status(), 200);
    const auto type_of = [this](std::string_view first, std::string_view second) {
        const HttpResponse response = fetch_raw(fmt::format(
            "HTTP/1.1 200 OK\r\nContent-Type: {}\r\ncontent-type: {}\r\n\r\n", first, second));
        return std::string(response.head.find("Content-Type").value());
    };
    EXPECT_EQ(type_of("application/octet-stream", "text/html"), "text/html");
    EXPECT_EQ(type_of("text/html; charset=gbk", "text/html"), "text/html; charset=gbk");
}

TEST_F(Fetching, NamesAHeaderThatIsTooLongForLibcurl) {
    const std::string reply = "HTTP/1.1 200 OK\r\nX: " + std::string(110'000, 'x') + "\r\n\r\n";
    EXPECT_EQ(fetch_raw(reply).error.value().cause, "a header is larger than 100 KiB");
}

TEST_F(Fetching, APostGoesAsItWasGivenAndIsRecordedWhole) {
    HttpRequest request = get(site.url("/"));
    request.method = "POST";
    request.body = std::string(1'100'000, 'x');
    const HttpResponse response = fetch(request);
    const test::Hit seen = site.hits().back();
    EXPECT_THAT(seen.head, AllOf(Not(HasSubstr("Content-Type")), Not(HasSubstr("Expect"))));
    EXPECT_TRUE(response.request_head == seen.head + request.body);
}

TEST_F(Fetching, ABrowsersOwnCookieStandsInForTheJars) {
    site.route("/set", {.headers = {{"Set-Cookie", "a=old"}, {"Set-Cookie", "b=a"}}});
    fetch(get(site.url("/set")));
    HttpRequest request = get(site.url("/"));
    request.headers.push_back({"Cookie", "a=new"});
    const HttpResponse response = fetch(request);
    EXPECT_EQ(site.hits().back().header("Cookie"), "b=a; a=new");
    EXPECT_EQ(response.request_head.find("Cookie"), response.request_head.rfind("Cookie"));
    EXPECT_THAT(cookies_for(site.address()), HasSubstr("a=old"));
}

TEST_F(Fetching, AProxysCallForALoginIsNotTheSitesAnswer) {
    site.route("*", {.status = 407});
    HttpRequest request = get("http://a.test/");
    request.proxy = site.url();
    const HttpResponse response = fetch(request);
    EXPECT_EQ(response.head.status(), std::nullopt);
    EXPECT_THAT(response.error.value().cause, HasSubstr("the proxy asks for a login"));
}

TEST_F(Fetching, TheCaFileVouchesForAProxyToo) {
    const Nginx nginx;
    nginx.add_file("a.txt", "by proxy");
    HttpRequest request = get("http://a.test/a.txt");
    request.proxy = Nginx::url("", Nginx::http1_port);
    EXPECT_EQ(fetch(request).error.value().kind, Kind::tls);
    request.ca_file = nginx.ca_file();
    EXPECT_EQ(fetch(request).body, "by proxy");
}

}  // namespace
}  // namespace amble
