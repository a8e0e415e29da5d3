#include "engine/page/page_pipeline.hpp"

#include <fmt/core.h>
#include <fmt/format.h>

#include <map>
#include <set>

#include "engine/loop/engine_rig.hpp"
#include "engine/render/find_browser.hpp"

namespace amble::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

/// What a job would record of one URL.
struct Recorded {
    std::vector<std::string> hops;
    /// As rendered, or else as served.
    std::string html;
    std::string not_rendered_because;
    std::optional<render::Overflow> overflow;
};

class Reader final : public PageTask {
public:
    Reader(Url url, Recorded& recorded)
        : PageTask({.url = std::move(url), .follows_redirects = true}), recorded_(recorded) {}

    bool wants_rendering() const override { return true; }
    void rendered(RenderResult result) override {
        if (result) {
            rendered_ = std::move(result->html);
            recorded_.overflow = result->overflow;
        } else {
            recorded_.not_rendered_because = result.error();
        }
    }
    void examine(const Reply& reply) override {
        read_ = rendered_.empty() ? reply.content() : rendered_;
    }
    void answered(Reply& /*reply*/) override {
        recorded_.hops.emplace_back(request().url.target());
        recorded_.html = read_;
    }
    void refused(const Refusal& refusal) override { ADD_FAILURE() << refusal.detail; }

private:
    Recorded& recorded_;
    std::string rendered_;
    std::string read_;
};

class Pipeline : public EngineRig {
protected:
    Pipeline() {
        site.route("/robots.txt", plain("User-agent: *\nDisallow: /closed"));
        site.route("/old", redirect("/app"));
        site.route("/app.js",
                   {.body = "document.body.append('built ' + 'here')", .type = "text/javascript"});
        site.route("/notes.txt", plain("plain notes"));
        site.route("*", {std::string(shell)});
    }

    RenderSettings with_browser(Path program = render::find_browser("").value()) const {
        return {.program = std::move(program), .start_host = site.address()};
    }
    const Recorded& fetch(PagePipeline& pages, std::string_view path) {
        pages.fetch(std::make_unique<Reader>(url(path), recorded.emplace_back()));
        return recorded.back();
    }

    static constexpr std::string_view shell =
        "<body><script src=/app.js></script><script src=/closed.js></script>";
    std::deque<Recorded> recorded;
};

TEST_F(Pipeline, WithoutABrowserAPageIsReadAsServedAtTheEndOfItsRedirects) {
    PagePipeline pages(engine());
    const Recorded& page = fetch(pages, "/old");
    run();
    EXPECT_THAT(page.hops, ElementsAre("/old", "/app"));
    EXPECT_EQ(page.html, shell);
    EXPECT_THAT(site.pages(), ElementsAre("/old", "/app"));
}

TEST_F(Pipeline, AnyJobCanHaveItsPagesRenderedThroughTheGate) {
    PagePipeline pages(engine(), with_browser());
    const Recorded& first = fetch(pages, "/old");
    const Recorded& second = fetch(pages, "/other");
    const Recorded& document = fetch(pages, "/notes.txt");
    run();
    EXPECT_THAT(first.hops, ElementsAre("/old", "/app"));
    EXPECT_THAT(first.html, HasSubstr("built here"));
    EXPECT_THAT(second.html, HasSubstr("built here"));
    EXPECT_EQ(document.html, "plain notes");
    // The script that both pages use is fetched once, and the disallowed one never.
    EXPECT_THAT(site.pages(),
                UnorderedElementsAre("/old", "/app", "/other", "/notes.txt", "/app.js"));
}

TEST_F(Pipeline, ACompressedBodyIsWholeWhateverItsContentLengthSays) {
    const std::string text(5000, 'x');
    const std::string packed = gzip(text);
    const auto reply = [](std::size_t length, std::string_view body) {
        return Response{.raw = fmt::format("HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n"
                                           "Content-Length: {}\r\n\r\n{}",
                                           length, body)};
    };
    site.route("/long", reply(text.size(), packed));
    site.route("/short", reply(20, packed));
    site.route("/cut", reply(packed.size(), packed.substr(0, packed.size() - 4)));
    PagePipeline pages(engine());
    std::map<std::string, bool> is_whole;
    for (const std::string path : {"/long", "/short", "/cut"}) {
        pages.cache().get({.request = {.url = url(path)}, .done = [&, path](const auto& result) {
                               is_whole[path] = !result->truncated && !result->reply.http.error &&
                                                result->reply.content() == text;
                           }});
    }
    run();

    EXPECT_EQ(is_whole,
              (std::map<std::string, bool>{{"/long", true}, {"/short", true}, {"/cut", false}}));
    EXPECT_EQ(site.hits_to("/long").size(), 1);
}

TEST_F(Pipeline, TheCacheHeedsVary) {
    site.handle("/both", [](const Hit& hit) {
        return Response{.body = hit.header("Accept").value().substr(0, 9),
                        .headers = {{"Vary", "Accept-Encoding, accept"}}};
    });
    site.route("/same", {.body = "same", .headers = {{"Vary", "Accept-Encoding"}}});
    PagePipeline pages(engine());
    std::map<std::string, std::set<std::string>> got;
    for (const std::string path : {"/both", "/same"}) {
        for (const std::string accept : {"text/html", "*/*", "text/html", "*/*"}) {
            pages.cache().get(
                {.request = {.url = url(path), .purpose = "browser", .accept = accept},
                 .done = [&, path, accept](const auto& result) {
                     got[path + accept].emplace(result->reply.content());
                 }});
        }
    }
    run();

    EXPECT_THAT(got["/bothtext/html"], ElementsAre("text/html"));
    EXPECT_THAT(got["/both*/*"], ElementsAre("*/*"));
    EXPECT_THAT(site.pages(), UnorderedElementsAre("/both", "/both", "/same"));
}

TEST_F(Pipeline, OverflowIsThatOfALoadAsAPhoneAndCostsNoRequest) {
    const auto page_with = [](std::string_view script) {
        return Response{
            fmt::format("<!doctype html><meta name=viewport content='width=device-width'>"
                        "<div id=a>x</div><script src=/app.js></script><script>{}</script>",
                        script)};
    };
    site.route("/fits", page_with("a.style.width = innerWidth - 50 + 'px'"));
    site.route("/spills",
               page_with("if (/Mobile/.test(navigator.userAgent)) a.style.width = '900px'"));
    site.route("/lacks", page_with(R"(a.style.width = '900px';
        if (screen.width < 500) document.write('<link rel=stylesheet href=/phone.css>'))"));
    PagePipeline pages(engine(), with_browser());
    const Recorded& fits = fetch(pages, "/fits");
    const Recorded& spills = fetch(pages, "/spills");
    const Recorded& lacks = fetch(pages, "/lacks");
    run();

    EXPECT_FALSE(fits.overflow);
    EXPECT_EQ(spills.overflow.value().content_width, 908);
    EXPECT_FALSE(lacks.overflow);
    EXPECT_THAT(site.pages(), UnorderedElementsAre("/fits", "/spills", "/lacks", "/app.js"));
}

TEST_F(Pipeline, APageIsStillRecordedIfTheBrowserWillNotStart) {
    PagePipeline pages(engine(), with_browser("/bin/false"));
    const Recorded& page = fetch(pages, "/app");
    run();
    EXPECT_TRUE(pages.browser_failure());
    EXPECT_EQ(page.not_rendered_because, "there is no browser");
    EXPECT_EQ(page.html, shell);
}

TEST_F(Pipeline, APageThatIsInTheBrowserWhenTheRunEndsIsRecordedAsServed) {
    site.handle("/app.js", [this](const Hit&) {
        interrupt = true;
        return Response{.hold = 3s};
    });
    PagePipeline pages(engine(), with_browser());
    const Recorded& page = fetch(pages, "/app");
    run();
    pages.finish();
    EXPECT_EQ(page.not_rendered_because, "the run ended first");
    EXPECT_EQ(page.html, shell);
}

}  // namespace
}  // namespace amble::test
