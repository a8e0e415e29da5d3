// The parts that need no browser.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/socket.h>

#include <array>

#include "engine/render/browser_process.hpp"
#include "engine/render/devtools.hpp"
#include "engine/render/find_browser.hpp"
#include "engine/render/request_policy.hpp"
#include "engine/render/rig.hpp"
#include "engine/render/script_errors.hpp"
#include "engine/render/settling.hpp"
#include "support/files.hpp"

namespace amble::render {
namespace {

using enum ResourceType;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::optional<RequestOutcome> verdict(ResourceType type, std::string_view url,
                                      std::string method = "GET",
                                      const RequestPolicy& policy = {}) {
    BrowserRequest request{.url = url_of(url), .method = std::move(method), .type = type};
    request.same_site = is_same_site(policy, url_of("/"), request.url);
    return reason_to_block(policy, request);
}

TEST(RequestPolicy, LetsThroughWhatAPageNeedsFromItsOwnSite) {
    for (const ResourceType type : {frame, stylesheet, script, image, font, data, other}) {
        EXPECT_EQ(verdict(type, "/file"), std::nullopt);
        EXPECT_EQ(verdict(type, "https://www.site.test:8443/file"), std::nullopt);
    }
    EXPECT_EQ(verdict(data, "/graphql", "POST"), std::nullopt);
}

TEST(RequestPolicy, TakesOnlyScriptsStylesAndDataFromOtherHosts) {
    for (const ResourceType type : {stylesheet, script, data}) {
        EXPECT_EQ(verdict(type, "http://cdn.test/file"), std::nullopt);
    }
    const RequestPolicy with_cdn{.own_hosts = {"cdn.test"}};
    for (const ResourceType type : {frame, image, font, other}) {
        EXPECT_EQ(verdict(type, "http://cdn.test/file"), RequestOutcome::foreign);
        EXPECT_EQ(verdict(type, "http://cdn.test/file", "GET", with_cdn), std::nullopt);
    }
}

TEST(RequestPolicy, BlocksWhatWouldCountAsAVisitOrAddsNothing) {
    EXPECT_EQ(verdict(form, "/send", "POST"), RequestOutcome::form);
    EXPECT_EQ(verdict(beacon, "/log", "POST"), RequestOutcome::tracking);
    for (const ResourceType type : {media, stream, prefetch, icon}) {
        EXPECT_EQ(verdict(type, "/file"), RequestOutcome::unnecessary);
    }
    for (const char* url :
         {"https://www.googletagmanager.com/x.js", "https://region1.google-analytics.com./x",
          "https://www.facebook.com/tr?id=1", "/stats/matomo.php?idsite=1", "/g/collect?v=2",
          "/m/collect?v=1&tid=UA-1", "/_vercel/insights/script.js",
          "/api/1/envelope/?sentry_key=k"}) {
        EXPECT_EQ(verdict(script, url), RequestOutcome::tracking) << url;
    }
    EXPECT_EQ(verdict(data, "/api/event", "POST"), RequestOutcome::tracking);
}

TEST(RequestPolicy, LeavesLookalikesAlone) {
    for (const char* url : {"http://nothotjar.com/a.js", "http://hotjar.com.cdn.test/a.js",
                            "https://www.google.com/recaptcha/api.js", "/api/event", "/collect",
                            "/collections/all", "/js/analytics-dashboard.js"}) {
        EXPECT_EQ(verdict(data, url), std::nullopt) << url;
    }
    EXPECT_EQ(
        verdict(script, "https://plausible.io/app.js", "GET", {.own_hosts = {"plausible.io"}}),
        std::nullopt);
}

TEST(RequestPolicy, AnAllowedUrlGoesThroughWhateverItIs) {
    const RequestPolicy policy{
        .is_allowed = [](const Url& url) { return url.href().contains("ok"); }};
    EXPECT_EQ(verdict(beacon, "/ok", "POST", policy), std::nullopt);
    EXPECT_EQ(verdict(image, "https://hotjar.com/ok", "GET", policy), std::nullopt);
    EXPECT_EQ(verdict(beacon, "/no", "POST", policy), RequestOutcome::tracking);
}

bool follows(std::string message, ResourceType type, RequestOutcome fate) {
    const std::array requests = {RequestRecord{url_of("/lib/thing"), "GET", type, fate}};
    return follows_from_blocking({.message = std::move(message)}, requests);
}

TEST(ScriptErrors, ThoseThatFollowFromBlockingAreToldApart) {
    EXPECT_TRUE(follows("TypeError: Failed to fetch", data, RequestOutcome::refused));
    EXPECT_TRUE(follows("AxiosError: Network Error", data, RequestOutcome::tracking));
    EXPECT_TRUE(follows("no luck with /lib/thing", image, RequestOutcome::foreign));
    EXPECT_TRUE(follows("ReferenceError: jQuery is not defined", script, RequestOutcome::refused));
    EXPECT_TRUE(
        follows("TypeError: window.gtag is not a function", script, RequestOutcome::tracking));

    EXPECT_FALSE(follows("TypeError: Failed to fetch", data, RequestOutcome::failed));
    EXPECT_FALSE(follows("TypeError: Failed to fetch", icon, RequestOutcome::unnecessary));
    EXPECT_FALSE(
        follows("ReferenceError: jQuery is not defined", script, RequestOutcome::answered));
    EXPECT_FALSE(
        follows("ReferenceError: jQuery is not defined", script, RequestOutcome::tracking));
    EXPECT_FALSE(follows("ReferenceError: jQuery is not defined", data, RequestOutcome::refused));
    EXPECT_FALSE(follows("SyntaxError: Unexpected token", script, RequestOutcome::refused));
}

TEST(PollingDetector, OnlyAPageThatCannotChangeIsInert) {
    EXPECT_TRUE(is_inert({.body = "<p class=once>Refresh the script online<img src=a.png>"}));
    for (const char* body : {"<SCRIPT src=a.js>", "<body\nonLoad = go()>", "<img src='a'onerror=b>",
                             "<iframe src=a>", "<svg:script>", "<meta http-equiv='Refresh'>"}) {
        EXPECT_FALSE(is_inert({.body = body})) << body;
    }
    EXPECT_FALSE(is_inert({.body = std::string("<\0s\0", 4)}));
    EXPECT_FALSE(is_inert({.headers = {{"refresh", "0;url=/"}}}));
}

TEST(PollingDetector, TellsLoadingFromPolling) {
    PollingDetector polling;
    const auto wait = [&](const std::string& url, ResourceType type = data) {
        return polling.classify({.url = url_of(url), .type = type});
    };
    EXPECT_EQ(wait("/poll?_=1700000000001"), WaitKind::extends_deadline);
    EXPECT_EQ(wait("/poll?_=1700000000002"), WaitKind::extends_deadline);
    EXPECT_EQ(wait("/poll?_=1700000000003"), WaitKind::none);

    for (int i = 0; i < PollingDetector::most_extensions_for_path; ++i) {
        EXPECT_EQ(wait("/item?id=" + std::to_string(i)), WaitKind::extends_deadline);
    }
    EXPECT_EQ(wait("/item?id=99"), WaitKind::awaited);

    for (int i = 0; i < 100; ++i) {
        wait("/next/" + std::to_string(i));
        EXPECT_EQ(wait("/photo/" + std::to_string(i), image), WaitKind::extends_deadline);
    }
    EXPECT_EQ(wait("/next/100"), WaitKind::awaited);
}

TEST(WaitClock, CountsOverlappingWaitsOnce) {
    WaitClock clock;
    clock.enter(Time(1s));
    clock.enter(Time(2s));
    clock.leave(Time(3s));
    clock.leave(Time(4s));
    EXPECT_EQ(clock.total(Time(9s)), 3s);
    clock.enter(Time(10s));
    EXPECT_EQ(clock.total(Time(12s)), 5s);
}

TEST(FindBrowser, SearchesInOrderAndSaysWhatToDo) {
    const test::TempDir dir;
    const auto program = [&](const char* name) {
        Path path = dir.write(name, "#!/bin/sh\n");
        permissions(path, std::filesystem::perms::owner_all);
        return path;
    };
    const std::string search_path =
        (dir.path() / "a").string() + "::" + (dir.path() / "b").string();
    const Path plain_file = dir.write("a/chromium", "");
    EXPECT_THAT(find_browser("", search_path).error().message(),
                AllOf(HasSubstr("apt install chromium"), HasSubstr("--no-render")));
    EXPECT_THAT(find_browser(plain_file.string(), search_path).error().cause,
                HasSubstr("--browser"));

    const Path chrome = program("a/google-chrome");
    EXPECT_EQ(find_browser("", search_path).value(), chrome);
    const Path chromium = program("b/chromium");
    EXPECT_EQ(find_browser("", search_path).value(), chromium);
    EXPECT_EQ(find_browser("google-chrome", search_path).value(), chrome);
    EXPECT_EQ(find_browser(chrome.string(), "").value(), chrome);
}

TEST(Profile, RemovesItselfAndAbandonedOnesButNoOthers) {
    const test::TempDir dir;
    const Path abandoned = dir.write("amble-browser-old/data/file", "");
    const Path unrelated = dir.write("other/file", "");
    create_directory_symlink(dir.path() / "other", dir.path() / "amble-browser-link");

    const Profile in_use(dir.path());
    const Path finished = Profile(dir.path()).path();
    EXPECT_FALSE(exists(abandoned));
    EXPECT_FALSE(exists(finished));
    EXPECT_TRUE(exists(in_use.path()));
    EXPECT_TRUE(exists(unrelated));
    EXPECT_THROW(Profile(dir.path() / "missing"), Failure);
}

TEST(Json, ReadsHalfASurrogatePair) {
    EXPECT_EQ(text_at(parse_message(R"({"a":"\ud83d \ud83d\ude00 \\ud800 \ude00"})"), "a"),
              "\uFFFD \U0001F600 \\ud800 \uFFFD");
    EXPECT_TRUE(parse_message(R"({"a":"\ud8)").is_null());
}

TEST(DevTools, JoinsPiecesPassesOverNonsenseAndNoticesTheEnd) {
    using namespace std::string_view_literals;
    std::array<int, 2> ends{};
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
    const Descriptor ours(ends[0]);
    Descriptor theirs(ends[1]);
    EventLoop loop;
    std::vector<std::string> heard;
    DevTools devtools(
        loop, ours.get(), [&](const auto& event) { heard.emplace_back(event.method); },
        [&] { heard.emplace_back("closed"); });
    const auto note_error = [&](const auto& answer) { heard.emplace_back(answer.error); };
    devtools.call("kept", "A.b", {}, note_error);
    devtools.call("dropped", "A.b", {}, note_error);
    devtools.forget("dropped");

    for (const auto piece : {R"({"method":"Page.)"sv, R"(event"})"sv, "\0]]\0"sv,
                             R"({"id":2,"error":{"message":"second"}})"sv, "\0"sv,
                             R"({"id":1,"error":{"message":"first"}})"sv, "\0"sv}) {
        ASSERT_EQ(send(theirs.get(), piece.data(), piece.size(), 0), std::ssize(piece));
        loop.run_once(loop.now());
    }
    theirs = Descriptor();
    loop.run_once(loop.now());
    EXPECT_THAT(heard, ElementsAre("Page.event", "first", "closed"));
}

}  // namespace
}  // namespace amble::render
