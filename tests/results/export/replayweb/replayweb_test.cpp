// Opens packages in ReplayWeb.page, the tool that users open them with.

#include "base/file.hpp"
#include "jobs/crawl/archiving.hpp"
#include "support/browser/browser.hpp"

namespace amble::test {
namespace {

using testing::IsEmpty;

Response picture() {
    return file_of("image/svg+xml",
                   R"(<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>)");
}

/// Defines `shown()`, which gives the replayed page's window once it has loaded.
constexpr std::string_view find_replayed_page = R"(
    window.frameIn = (root) => [...root.querySelectorAll('*')]
        .map((one) => one.localName === 'iframe' ? one : one.shadowRoot && frameIn(one.shadowRoot))
        .find(Boolean);
    window.shown = () => {
        const app = frameIn(document)?.contentDocument;
        const page = app && frameIn(app)?.contentWindow;
        return page?.location.href.includes('mp_/') && page.document.readyState === 'complete' && page;
    };
    0)";

/// The pictures that did not load, and the requests that the archive could not answer.
constexpr std::string_view list_missing = R"([
    ...[...shown().document.images].filter((one) => !one.naturalWidth).map((one) => one.src),
    ...shown().performance.getEntriesByType('resource')
        .filter((one) => one.responseStatus >= 400).map((one) => one.name)].join())";

class ReplayWebPage : public Archiving {
protected:
    /// Puts the package and the tool on a server. Service workers need it to be "localhost".
    void publish() {
        const Path tool = in_checkout("tests/support/replayweb/package");
        viewer.route("/ui.js", script_of(or_throw(read_file(tool / "ui.js", megabytes(20)))));
        for (const char* path : {"/replay/sw.js", "/replay/sw.js?serveIndex=1"}) {
            viewer.route(path, script_of(or_throw(read_file(tool / "sw.js", megabytes(20)))));
        }
        viewer.route("/site.wacz",
                     file_of("application/zip", amble.expect(0, {"export", "wacz"}).out));
        // The tool would ask for its frame before its service worker is there to answer.
        viewer.route("/replay/first", page());
        browser.open_url(viewer.url("/replay/first"));
        browser.evaluate(
            "navigator.serviceWorker.register('sw.js?serveIndex=1')"
            ".then(() => navigator.serviceWorker.ready).then(() => true)");
    }

    /// `ready` is text that the page shows once its scripts are done.
    void expect_replay_as_live(std::string_view path, std::string_view ready) {
        const std::string shows = fmt::format("document.body?.innerText.includes('{}')", ready);
        browser.open_url(site.url(path));
        browser.wait_until(shows);
        const std::string live = browser.text("body");

        site.forget_hits();
        const std::string name = fmt::format("/{}", ++opened_);
        viewer.route(name, {fmt::format(R"(<script src="/ui.js"></script><replay-web-page )"
                                        R"(style="height:700px" source="/site.wacz" url="{}" )"
                                        R"(embed="replayonly"></replay-web-page>)",
                                        site.url(path))});
        browser.open_url(viewer.url(name));
        browser.evaluate(std::string(find_replayed_page));
        browser.wait_until("shown() && shown()." + shows);
        EXPECT_EQ(browser.evaluate("shown().document.body.innerText"), live) << path;
        browser.wait_until("[...shown().document.images].every((one) => one.complete)");
        EXPECT_EQ(browser.evaluate(std::string(list_missing)), "") << path;
        // The browser may still be after the live page's icon.
        EXPECT_THAT(asked(), testing::Each("/favicon.ico"));
    }

    Site cdn;
    Site viewer{{}, "127.0.0.1"};
    Browser browser;

private:
    int opened_ = 0;
};

TEST_F(ReplayWebPage, ShowsASiteWithACdnAndEverySpellingThatItUses) {
    cdn.route("/s.css", file_of("text/css", "@import 'hide.css'; body {background: url(b.svg)}"));
    cdn.route("/hide.css", file_of("text/css", ".hidden {display: none}"));
    cdn.route("*", picture());
    site.route("/", {fmt::format(R"(<!doctype html><link rel=stylesheet href="{0}/s.css">
        <h1>Bakery</h1><p class=hidden>Unstyled</p><img src="{0}/x%7Ey.svg"><img src="{0}/x~y.svg">
        <img src="{0}/c.svg?utm_source=home"><img id=late data-src="/late.svg">
        <a href="/b?utm_campaign=1">Bread</a> <a href="/%D1%87">Tea</a>
        <script type=module src=/app.js></script>)",
                                 cdn.url())});
    site.route("/app.js", script_of("import {word} from './word.js'; late.src = late.dataset.src;"
                                    "document.body.append(word)"));
    site.route("/word.js", script_of("export const word = 'Imported'"));
    site.route("/late.svg", picture());
    site.route("/b", {"<p>Rye bread"});
    site.route("/b?utm_campaign=1", {"<p>Rye bread"});
    site.route("/%D1%87", redirect("/%d1%87"));
    site.route("/%d1%87", {"<p>Green tea"});
    EXPECT_THAT(gaps(), IsEmpty());
    publish();
    expect_replay_as_live("/", "Imported");
    expect_replay_as_live("/b?utm_campaign=1", "Rye");
    expect_replay_as_live("/%D1%87", "Green");
}

TEST_F(ReplayWebPage, ShowsASiteThatItsScriptsBuild) {
    cdn.route("*", picture());
    const Response shell{"<!doctype html><div id=root></div><script src=/app.js></script>"};
    site.route("/", shell);
    site.route("/prices", shell);
    site.route("/app.js", script_of(fmt::format(R"(
        const ask = (url, options) => fetch(url, options).then((reply) => reply.text());
        Promise.all([ask('/data' + location.pathname), ask('/query', {{
            method: 'POST', headers: {{'Content-Type': 'application/json'}},
            body: JSON.stringify({{page: {{path: location.pathname, sizes: [1, 2]}}}})}})
        ]).then(([text, answer]) => {{
            root.innerHTML = `<h1>${{text}}</h1><p>${{answer}}</p><img src="{}/a.svg"><a href="/prices">Prices</a>`;
        }}))",
                                                cdn.url())));
    site.route("/data/", plain("Welcome"));
    site.route("/data/prices", plain("A loaf"));
    site.handle("/query", [](const Hit& hit) {
        return plain(hit.body.contains("prices") ? "costs 4 euros" : "to the harbour");
    });
    EXPECT_THAT(gaps({"--render"}), IsEmpty());
    publish();
    expect_replay_as_live("/", "Welcome");
    expect_replay_as_live("/prices", "A loaf");
}

}  // namespace
}  // namespace amble::test
