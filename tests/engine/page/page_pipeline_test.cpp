#include "engine/page/page_pipeline.hpp"

#include <fmt/format.h>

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
};

class Reader final : public PageTask {
public:
    Reader(Url url, Recorded& recorded)
        : PageTask({.url = std::move(url), .follows_redirects = true}), recorded_(recorded) {}

    bool wants_rendering() const override { return true; }
    void rendered(RenderResult result) override {
        if (result) {
            rendered_ = std::move(result->html);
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
