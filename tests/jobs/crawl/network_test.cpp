#include <fmt/core.h>

#include "base/text.hpp"
#include "jobs/crawl/crawling.hpp"
#include "support/nginx.hpp"
#include "support/warc.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

using Guard = Crawling;
using Secrets = Crawling;
using Proxy = Crawling;
using Starts = Crawling;

/// Every file of a folder, with archives unpacked.
std::string contents_of(const Path& folder) {
    std::string contents;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        const std::string bytes = entry.is_regular_file() ? *read_file(entry.path()) : "";
        contents += entry.path().extension() == ".gz" ? gunzip(bytes) : bytes;
    }
    return contents;
}

TEST_F(Guard, NoLinkRedirectOrAssetReachesAnUnnamedAddressInAnySpelling) {
    const Site inside({{"*", page()}}, "127.0.0.1");
    const auto at = [&](std::string_view host) {
        return fmt::format("http://{}:{}/", host, inside.port());
    };
    site.route("/", page({at("127.0.0.1"), at("0x7f.1") + "a", at("[::ffff:127.0.0.1]"),
                          at("localhost"), at("app.localhost"), at("inside.test"), "/go"},
                         "<img src=" + inside.url("/a.png") + ">"));
    site.route("/go", redirect(inside.url("/b")));
    const Arguments flags = {"--scope", "any", "--assets", "--resolve", "inside.test=127.0.0.1",
                             "--json"};
    const Finished refused = crawl(flags);
    EXPECT_EQ(Json::parse(refused.out)["skipped"]["private_address"], 8);
    EXPECT_THAT(refused.err, HasSubstr("--allow-net 127.0.0.1"));
    EXPECT_THAT(inside.paths(), IsEmpty());

    Arguments allowing = flags;
    allowing.insert(allowing.end(), {"--allow-net", "127.0.0.1"});
    crawl(allowing);
    EXPECT_THAT(inside.pages(), SizeIs(8));
}

TEST_F(Guard, RobotsCannotRedirectThereEither) {
    const Site inside({{"*", page()}});
    site.route("/robots.txt", redirect(inside.url("/admin")));
    EXPECT_THAT(crawl({}, 3).err, HasSubstr("--allow-net"));
    EXPECT_THAT(inside.paths(), IsEmpty());
    EXPECT_THAT(site.pages(), IsEmpty());
}

TEST_F(Guard, ASeedFileNamesNoHost) {
    EXPECT_THAT(amble.expect(3, {"crawl", "--seeds", amble.write("seeds", site.url())}).err,
                HasSubstr("--allow-net"));
    EXPECT_THAT(site.paths(), IsEmpty());
}

TEST_F(Secrets, GoToTheStartHostOnlyAndAreNeverKept) {
    const Site other({{"*", page()}});
    site.route("/", page({"/away", other.url("/link")}));
    site.route("/away", {.status = 302,
                         .headers = {{"Location", other.url("/hop")}, {"Set-Cookie", "a=1"}}});
    amble.set_variable("KEY", "hunter2");
    const Finished done =
        crawl({"--header", "X-Key: env:KEY", "--header", "Cookie: b=hunter2", "--basic-auth",
               "me:hunter2", "--scope", "any", "--allow-net", other.address()});

    for (const Hit& hit : site.hits()) {
        EXPECT_EQ(hit.header("X-Key"), "hunter2");
        EXPECT_EQ(hit.header("Authorization"), "Basic bWU6aHVudGVyMg==");
    }
    EXPECT_THAT(other.pages(), SizeIs(2));
    std::string elsewhere = done.out + done.err + contents_of(amble.folder());
    for (const Hit& hit : other.hits()) {
        elsewhere += hit.head;
        EXPECT_EQ(hit.header("Cookie"), std::nullopt);
    }
    EXPECT_FALSE(elsewhere.contains("hunter2") || elsewhere.contains("bWU6aHVudGVyMg"));
}

TEST_F(Secrets, APasswordInAStartUrlIsOneToo) {
    fan_out(1);
    amble.expect(0, {"crawl", "http://me:hunter2@" + site.url().substr(7), "--delay", "0"});
    EXPECT_EQ(site.hits().back().header("Authorization"), "Basic bWU6aHVudGVyMg==");
    EXPECT_EQ(site.hits().back().header("Referer"), site.url("/"));
    EXPECT_FALSE(contents_of(amble.folder()).contains("hunter2"));
}

TEST_F(Secrets, AGuessedHttpGetsNoneAndTheUserLearnsWhy) {
    site.route("/", {.status = 401});
    EXPECT_THAT(
        amble.expect(3, {"crawl", site.url().substr(7), "--delay", "0", "--basic-auth", "me:x"})
            .err,
        HasSubstr("only if " + site.url() + " is a start URL"));
    EXPECT_EQ(site.hits().back().header("Authorization"), std::nullopt);
}

TEST_F(Proxy, CarriesEveryRequestWhateverTheEnvironmentSays) {
    const Site proxy({{"*", page()}});
    amble.set_variable("no_proxy", "*");
    crawl({"--proxy", "me:hunter 2@" + proxy.url().substr(7)});
    EXPECT_THAT(proxy.paths(), ElementsAre(site.url("/robots.txt"), site.url("/")));
    EXPECT_EQ(proxy.hits().back().header("Proxy-Authorization"), "Basic bWU6aHVudGVyIDI=");
    EXPECT_THAT(site.paths(), IsEmpty());
    const std::string kept = contents_of(amble.folder());
    EXPECT_FALSE(kept.contains("hunter") || kept.contains("bWU6aHVudGVy"));
}

TEST_F(Proxy, IsNoWayRoundTheGuard) {
    const Site proxy;
    const Path seeds = amble.write("seeds", "http://app.localhost/\n" + site.url());
    for (const std::string scheme : {"http://", "socks5h://"}) {
        const Finished refused = amble.expect(
            3, {"crawl", "--seeds", seeds, "--proxy", scheme + proxy.url().substr(7), "--json"});
        EXPECT_EQ(Json::parse(refused.out)["requests"], 0);
    }
}

TEST_F(Proxy, TheEnvironmentsIsNotUsed) {
    const Site proxy;
    fan_out(0);
    amble.set_variable("http_proxy", proxy.url());
    amble.set_variable("ALL_PROXY", proxy.url());
    crawl();
    EXPECT_THAT(proxy.paths(), IsEmpty());
}

TEST_F(Starts, ABareNameFallsBackToHttpAndNamesTheWorkspace) {
    fan_out(1);
    const Finished done =
        amble.call({"crawl", fmt::format("shop.test:{}", site.port()), "--pages-only", "--delay",
                    "0", "--resolve", "*.test=" + site.address()});
    EXPECT_EQ(done.status, 0);
    EXPECT_THAT(done.err, Not(HasSubstr("warning")));
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt", "/", "/0"));
    EXPECT_THAT(warc_files(amble.folder() / "shop.test.crawl.amble"), SizeIs(1));
}

TEST_F(Starts, LocalhostIsFoundOnIpv6Too) {
    const Site six({{"/", page()}}, "::1");
    amble.expect(0, {"crawl", fmt::format("http://localhost:{}", six.port()), "--pages-only",
                     "--delay", "0"});
    EXPECT_THAT(six.paths(), ElementsAre("/robots.txt", "/"));
    EXPECT_EQ(amble.rows("requests").back()["address"], "::1");
}

TEST_F(Starts, ARealServerIsCrawledOverHttp2) {
    const Nginx nginx("default_type text/html; gzip on; gzip_min_length 1;");
    std::string links;
    for (int i = 0; i < 40; ++i) {
        links += fmt::format("<a href=/{}>", i);
        nginx.add_file(std::to_string(i), fmt::format("<title>{}</title>", i));
    }
    nginx.add_file("index.html", links);
    const std::string home = Nginx::url("/");
    EXPECT_THAT(amble.expect(3, {"crawl", home, "--profile", "own"}).err, HasSubstr("--ca-file"));
    amble.expect(0, {"crawl", home, "--profile", "own", "--ca-file", nginx.ca_file()});

    EXPECT_THAT(column(amble.rows("pages"), "status"), AllOf(SizeIs(41), Each(200)));
    const WarcRecord record = archived(amble.workspace()).at(home + "7");
    EXPECT_EQ(record.fields.at("WARC-Protocol"), "h2");
    EXPECT_TRUE(record.block.starts_with("HTTP/1.1 200 "));
    EXPECT_EQ(gunzip(record.payload()), "<title>7</title>");
}

TEST_F(Starts, ASecurePageIsNoRefererAndLendsNoSecretsToAPlainOne) {
    const Nginx nginx;
    const Site plain_port({{"/", page()}}, "127.0.0.1");
    nginx.add_file("index.html", "<a href=" + plain_port.url("/") + ">");
    amble.expect(0, {"crawl", Nginx::url("/"), "--delay", "0", "--ca-file", nginx.ca_file(),
                     "--basic-auth", "me:x"});
    EXPECT_THAT(plain_port.hits_to("/").at(0).head,
                AllOf(Not(HasSubstr("Referer")), Not(HasSubstr("Authorization"))));
}

}  // namespace
}  // namespace amble::test
