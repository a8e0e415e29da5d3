// What a real Chromium makes of ordinary pages.

#include <gmock/gmock.h>

#include <algorithm>

#include "engine/render/rig.hpp"

namespace amble::render {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using testing::UnorderedElementsAre;

/// `say` adds its argument to the page in brackets, which the script's own text does not have.
const std::string prelude = R"(<!doctype html><body><script>
    const say = (text) => document.body.append('[' + text + ']');</script>)";

TEST(Rendering, HasWhatScriptsFetchAndAdd) {
    Rig rig;
    rig.serve("/old.js", "text/plain", "", {{"Location", "/app.js"}}, 301);
    rig.serve("/app.js", "text/javascript", R"(
        fetch('/api', {method: 'POST', body: 'caf\u00e9', headers: {'X-Token': 't'}})
            .then(r => r.text()).then(say);
        fetch('http://api.test/open').then(r => r.text()).then(say);
        setTimeout(() => setTimeout(() => say('late'), 300), 300);
        new Worker('/worker.js').onmessage = (event) => say(event.data);
        history.pushState(null, '', '/moved/');
        say(navigator.userAgent + navigator.onLine);)",
              {{"Content-Encoding", "gzip"}, {"Content-Length", "3"}, {"Bad Name", "x"}});
    rig.serve("/api", "text/plain", "posted", {}, 299);
    rig.serve("/open", "text/plain", "shared", {{"Access-Control-Allow-Origin", "*"}});
    rig.serve("/worker.js", "text/javascript",
              "fetch('/job').then(r => r.text()).then(postMessage)");
    rig.serve("/job", "text/plain", "worked");
    rig.serve("/frame", "text/html", "<img src=/framed.png>");

    Document document =
        page_of(prelude + "\xe9<script src=/old.js></script><iframe src=/frame></iframe>");
    document.id = PageId{7};
    document.charset = "windows-1252";
    document.headers = {{"content-type", "text/html; charset=bogus"},
                        {"Content-Encoding", "br"},
                        {"Content-Disposition", "attachment"}};
    const Rendering page = rig.render(document);

    EXPECT_EQ(page.ending, Ending::settled);
    EXPECT_THAT(page.html,
                AllOf(StartsWith("<!DOCTYPE html><html>"), HasSubstr("é<script"),
                      HasSubstr("[posted]"), HasSubstr("[shared]"), HasSubstr("[late]"),
                      HasSubstr("[worked]"), HasSubstr("[Amble/1.0 (+http://bot.test/)true]")));
    EXPECT_EQ(page.location, url_of("/moved/"));
    EXPECT_FALSE(page.navigation);
    EXPECT_THAT(messages_of(page), IsEmpty());
    EXPECT_THAT(rig.asked_paths(),
                UnorderedElementsAre("/old.js", "/app.js", "/api", "/open", "/worker.js", "/job",
                                     "/frame", "/framed.png"));
    EXPECT_EQ(page.requests.at(0).type, ResourceType::script);
    EXPECT_EQ(page.requests.at(0).status, 301);
    for (const BrowserRequest& request : rig.asked) {
        EXPECT_EQ(request.page, PageId{7});
        EXPECT_EQ(request.same_site, request.url.path() != "/open");
        EXPECT_THAT(request.headers, Not(Contains(Field(&Header::name, "User-Agent"))));
        if (request.method == "POST") {
            EXPECT_EQ(request.body, "café");
            EXPECT_THAT(request.headers, Contains(Field(&Header::name, "X-Token")));
        }
    }
    EXPECT_THAT(rig.asked, Contains(Field(&BrowserRequest::method, "POST")));
}

TEST(Rendering, HasLazyContentAndShadowTreesAndIsCapped) {
    Options options = test_options();
    options.max_html = Bytes{2001};
    Rig rig(options);
    const Rendering lazy = rig.render(prelude + R"(
        <div style="height: 50000px"></div><img loading=lazy src=/low.png><p id=end>End</p>
        <script>new IntersectionObserver(([entry]) => entry.isIntersecting && say('seen'))
            .observe(end); say(innerHeight);</script>)");
    EXPECT_THAT(lazy.html, AllOf(HasSubstr("[seen]"), HasSubstr("[10000]")));
    EXPECT_THAT(rig.asked_paths(), ElementsAre("/low.png"));
    EXPECT_FALSE(lazy.truncated);

    const Rendering shadow = rig.render(R"(<x-card title='"'><b slot=name>Light</b>unused</x-card>
        <script>const root = document.querySelector('x-card').attachShadow({mode: 'open'});
        root.innerHTML = '<a href=/in><slot name=name></slot></a><p></p>';
        root.lastChild.attachShadow({mode: 'open'}).append('<\ud800');
        Object.defineProperty(Element.prototype, 'outerHTML', {get: () => 'forged'});</script>)");
    EXPECT_THAT(shadow.html, HasSubstr(R"(<x-card title="&#34;"><a href="/in"><slot name="name">)"
                                       R"(<b slot="name">Light</b></slot></a><p>&#60;)"
                                       "\uFFFD</p></x-card>"));

    const Rendering huge =
        rig.render("<body><script>document.body.textContent = 'é'.repeat(1e5)</script>");
    EXPECT_TRUE(huge.truncated);
    EXPECT_THAT(huge.html.size(), AllOf(testing::Ge(2000), testing::Le(2001)));
    EXPECT_TRUE(huge.html.ends_with("é"));
}

TEST(Rendering, RecordsANavigationAndStaysPut) {
    Rig rig;
    const auto expect_leaving = [&](const std::string& html, Navigation::Cause cause) {
        const Rendering page = rig.render(html + "<h1>Still here</h1>");
        EXPECT_EQ(page.ending, Ending::settled) << html;
        EXPECT_THAT(page.html, HasSubstr("Still here")) << html;
        ASSERT_TRUE(page.navigation) << html;
        EXPECT_EQ(page.navigation->target.path(), "/away");
        EXPECT_EQ(page.navigation->cause, cause) << html;
    };
    using enum Navigation::Cause;
    expect_leaving("<script>location.replace('http://other.test/away')</script>", script);
    expect_leaving("<script>onload = () => setTimeout(() => location = '/away', 200)</script>",
                   script);
    expect_leaving("<meta http-equiv=refresh content='0; url=/away'>", refresh);
    expect_leaving("<body onload=f.submit()><form id=f method=post action=/away></form>", form);

    const Rendering restless = rig.render(R"(<h1>Still here</h1><script>
        location.hash = 'part'; location.reload(); history.back(); close();
        onload = () => setTimeout(() => location = 'about:blank');</script>)");
    EXPECT_THAT(restless.html, HasSubstr("Still here"));
    EXPECT_FALSE(restless.navigation);
    EXPECT_THAT(rig.asked_paths(), IsEmpty());
}

TEST(Rendering, ReportsThePagesErrorsAndNotOurs) {
    Rig rig;
    rig.serve("/bad.js", "text/javascript", "\nnull.x");
    rig.route("/down", [](const auto&, const auto& reply) { reply->fail(); });
    const Rendering faulty =
        rig.render(R"(<script src=/bad.js></script><script src=/gtag/js></script>
        <script>gtag('event')</script><img src=/lost.png>
        <script>for (const i of [1, 2]) console.error('twice', 3); console.warn('mild');
        const mended = Promise.reject('mended'); setTimeout(() => mended.catch(() => {}), 50);
        fetch('/down').catch(() => { throw 'no answer' }); typo()</script>)");
    EXPECT_THAT(
        messages_of(faulty),
        UnorderedElementsAre("Uncaught TypeError: Cannot read properties of null (reading 'x')",
                             "twice 3", "Uncaught (in promise) no answer",
                             "Uncaught ReferenceError: typo is not defined"));
    EXPECT_EQ(faulty.errors.at(0).source, "http://site.test/bad.js");
    EXPECT_EQ(faulty.errors.at(0).line, 2);
    EXPECT_EQ(fate_of(faulty, "/down"), RequestOutcome::failed);

    rig.route("/closed", [](const auto&, const auto& reply) { reply->refuse(); });
    rig.route("/dropped", [](const auto&, const auto&) {});
    const Rendering hindered =
        rig.render(R"(<script src=/closed></script><script>library.start()</script>
        <script>fetch('/closed'); fetch('/dropped').catch(console.error); import('/closed');
        const request = new XMLHttpRequest(); request.open('GET', '/closed');
        request.onerror = console.error; request.send();
        new WebSocket('ws://site.test/live').onerror = console.error;
        new Audio('/tune.mp3').play().catch(e => { if (e.name != 'NotAllowedError') throw e });
        </script>)");
    EXPECT_THAT(messages_of(hindered), IsEmpty());
    EXPECT_EQ(fate_of(hindered, "/dropped"), RequestOutcome::refused);

    const Rendering mixed = rig.render(
        page_of("<script src=http://site.test/plain.js></script>", "https://site.test/"));
    EXPECT_EQ(fate_of(mixed, "/plain.js"), RequestOutcome::insecure);
}

TEST(Rendering, OnePageLeavesNothingForTheNext) {
    Options options = test_options();
    options.tabs = 1;
    Rig rig(options);
    rig.serve("/shared.css", "text/css", "p{}", {{"Cache-Control", "max-age=9999"}});
    const std::string html = prelude + R"(<link rel=stylesheet href=/shared.css><script>
        say(`${document.cookie}${name}${localStorage.length}${sessionStorage.length}`);
        indexedDB.databases().then(all => { say(all.length); indexedDB.open('d'); });
        const mark = () => { document.cookie = 'c=1'; name = 'n'; localStorage.a = sessionStorage.a = 1; };
        mark();
        onpagehide = () => { mark(); fetch('/bye', {keepalive: true}); throw Error('leaving'); };
        </script>)";
    for (int i = 0; i < 3; ++i) {
        const Rendering page = rig.render(html);
        EXPECT_THAT(page.html, AllOf(HasSubstr("[00]"), HasSubstr("[0]")));
        EXPECT_THAT(messages_of(page), IsEmpty());
        EXPECT_EQ(fate_of(page, "/shared.css"), RequestOutcome::answered);
    }
    EXPECT_THAT(rig.asked_paths(), Each("/shared.css"));
}

TEST(Rendering, RefusesServiceWorkersAndRequestsThatAct) {
    Rig rig;
    const Rendering page =
        rig.render(page_of(prelude + R"(<img src="/wp-login.php?action=logout"><script>
        fetch('/cart/add.js', {method: 'POST'});
        fetch('/js/logout.js');
        navigator.serviceWorker.register('/sw.js').catch((error) => say(error.name));
        navigator.serviceWorker.ready.then(() => say('ready'), () => say('never'));
        navigator.serviceWorker.register('/unheeded.js');</script>)",
                           "https://site.test/"));
    EXPECT_THAT(page.html, AllOf(HasSubstr("[SecurityError]"), HasSubstr("[never]")));
    EXPECT_THAT(messages_of(page), IsEmpty());
    EXPECT_THAT(rig.asked_paths(), testing::ElementsAre("/js/logout.js"));
    EXPECT_EQ(fate_of(page, "/wp-login.php"), RequestOutcome::action);
}

TEST(Rendering, MarksComputedStyleInACopyOfTheHtml) {
    Options options = test_options();
    options.marks_style = true;
    Rig rig(options);
    const Rendering page = rig.render(R"(<style>.a{display:none} .b{visibility:hidden}
        .c{visibility:visible}</style><p class=a><i class=c></i></p><p class=b><u class=c></u></p>
        <div><template shadowrootmode=open><b><slot></slot></b></template><s></s></div>)");
    EXPECT_THAT(
        page.marked_html,
        AllOf(HasSubstr(R"(<p class="a" data-amble-hidden=""><i class="c">)"),
              HasSubstr(R"(<p class="b" data-amble-hidden=""><u class="c" data-amble-shown)"),
              HasSubstr(R"(<b data-amble-scope="1"><slot><s data-amble-scope="0">)")));
    EXPECT_THAT(page.html, AllOf(HasSubstr("<b><slot><s>"), testing::Not(HasSubstr("data-amble"))));
}

TEST(Rendering, ATabIsAPhoneOnlyForThePageThatAsks) {
    Options options = test_options();
    options.tabs = 1;
    Rig rig(options);
    Document document = page_of(R"(<meta name=viewport content="width=device-width"><p id=a>x</p>
        <script>if (navigator.userAgentData.mobile && navigator.maxTouchPoints > 0 &&
                    /Android.*Chrome.* Mobile .*Amble/.test(navigator.userAgent)) {
            a.style.width = '900px';
        }
        document.title = navigator.userAgent + navigator.maxTouchPoints</script>)",
                                "https://site.test/");
    document.load = Load::phone;
    EXPECT_TRUE(rig.render(document).overflow);
    document.load = Load::first;
    const Rendering desktop = rig.render(document);
    EXPECT_THAT(desktop.html, HasSubstr("<title>Amble/1.0 (+http://bot.test/)0<"));
    EXPECT_TRUE(desktop.heeds_device);
}

TEST(Rendering, ThreePagesAtOnceEachWithItsOwnRequests) {
    Rig rig;
    std::vector<std::pair<PageId, std::shared_ptr<Reply>>> held;
    rig.route("/who", [&](const auto& request, const auto& reply) {
        held.emplace_back(request.page, reply);
    });
    std::vector<std::shared_ptr<std::optional<Result<Rendering>>>> outcomes;
    for (std::uint64_t i = 0; i < 5; ++i) {
        Document document =
            page_of(prelude + "<script>fetch('/who').then(r => r.text()).then(say)</script>");
        document.id = PageId{i};
        outcomes.push_back(rig.start(document));
    }
    rig.run_until([&] { return held.size() >= 3; });
    rig.run_for(500ms);
    EXPECT_EQ(held.size(), 3);
    EXPECT_EQ(rig.renderer->pending(), 5);
    rig.run_until([&] {
        for (const auto& [page, reply] : std::exchange(held, {})) {
            reply->answer({.body = std::to_string(page.value)});
        }
        return rig.renderer->pending() == 0;
    });
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        EXPECT_THAT(outcomes[i]->value()->html, HasSubstr("[" + std::to_string(i) + "]"));
    }
}

/// The width and height in a PNG's header.
std::pair<int, int> size_of_png(std::string_view png) {
    const auto number = [&](std::size_t at) {
        return (static_cast<unsigned char>(png.at(at)) * 256) +
               static_cast<unsigned char>(png.at(at + 1));
    };
    return {number(18), number(22)};
}

class OnDevice : public testing::TestWithParam<bool> {};

TEST_P(OnDevice, TakesAScreenshotAndMeasuresOverflow) {
    Options options = test_options();
    options.mobile = GetParam();
    options.screenshots = true;
    Rig rig(options);
    const std::string start = prelude + "<meta name=viewport content='width=device-width'>";

    const Rendering wide =
        rig.render(start + R"(<pre style="overflow: auto"><b style="display: block;
        width: 2000px">code</b></pre><nav style="position: fixed; left: 0; width: 100%">Menu</nav>
        <main><div id=a class=wide style="width: 900px">x</div></main>)");
    ASSERT_TRUE(wide.overflow);
    EXPECT_EQ(wide.overflow->content_width, 908);
    EXPECT_EQ(wide.overflow->viewport_width, 412);
    EXPECT_EQ(wide.overflow->element, "div#a.wide");
    EXPECT_EQ(size_of_png(wide.screenshot),
              options.mobile ? std::pair(412, 915) : std::pair(1280, 800));

    const Rendering fluid = rig.render(start + R"(<div id=a>x</div><script>
        (onresize = () => a.style.width = document.documentElement.clientWidth - 50 + 'px')();
        say(document.documentElement.clientWidth + ' ' + ('ontouchstart' in window));</script>)");
    EXPECT_FALSE(fluid.overflow);
    EXPECT_THAT(fluid.html, HasSubstr(options.mobile ? "[412 true]" : "[1280 false]"));
    EXPECT_EQ(rig.render(prelude + "<meta name=viewport content='width=1000'><p>Fixed")
                  .overflow.value()
                  .element,
              R"(meta[name=viewport][content="width=1000"])");
    EXPECT_FALSE(rig.render("<p>No viewport tag, and no doctype").overflow);
}

INSTANTIATE_TEST_SUITE_P(Rendering, OnDevice, testing::Bool(),
                         [](const auto& mobile) { return mobile.param ? "Phone" : "Desktop"; });

}  // namespace
}  // namespace amble::render
