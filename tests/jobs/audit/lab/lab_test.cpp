#include "jobs/audit/lab/lab.hpp"

#include <gmock/gmock.h>

#include <map>

#include "engine/loop/engine_rig.hpp"
#include "engine/render/find_browser.hpp"

namespace amble::audit {
namespace {

using testing::HasSubstr;

/// A bitmap of noise. The browser takes an image with too little in it for a placeholder.
test::Response bitmap(std::uint32_t width, std::uint32_t height) {
    std::string file = "BM";
    for (const std::uint32_t word :
         {0U, 0U, 54U, 40U, width, height, 1U | (32U << 16U), 0U, 0U, 0U, 0U, 0U, 0U}) {
        for (unsigned shift = 0; shift < 32; shift += 8) {
            file.push_back(static_cast<char>(word >> shift));
        }
    }
    for (std::uint32_t i = 0; i < width * height * 4; ++i) {
        file.push_back(static_cast<char>(i * i / 7));
    }
    return {.body = std::move(file), .type = "image/bmp"};
}

class InTheLab : public test::EngineRig {
protected:
    /// Renders a page, and starts the lab after the last.
    class Visitor final : public PageTask {
    public:
        Visitor(InTheLab& test, Url url) : PageTask({.url = std::move(url)}), test_(test) {}

        bool wants_rendering() const override { return true; }
        void refused(const Refusal& refusal) override { ADD_FAILURE() << refusal.detail; }
        void answered(Reply& reply) override {
            test_.lab->offer(request().url, {reply.place.value(), size_of(reply.http.body)}, true,
                             1);
            if (--test_.unread == 0) {
                test_.hits_before = test_.site.hits().size();
                test_.lab->start([&test = test_](const Url& url, Measurement measurement) {
                    test.measured.emplace(url.path(), std::move(measurement));
                });
            }
        }

    private:
        InTheLab& test_;
    };

    void measure(const std::map<std::string, std::string>& bodies) {
        PagePipeline pages(engine(), RenderSettings{.program = render::find_browser("").value(),
                                                    .start_host = site.address()});
        lab.emplace(pages, std::nullopt);
        for (const auto& [path, body] : bodies) {
            site.route(path, {"<!doctype html><html lang=en><title>A page</title>"
                              "<meta name=viewport content='width=device-width'>" +
                              body});
            pages.fetch(std::make_unique<Visitor>(*this, url(path)));
            ++unread;
        }
        run();
        EXPECT_EQ(site.hits().size(), hits_before);
    }

    std::optional<Lab> lab;
    int unread = 0;
    std::size_t hits_before = 0;
    std::map<std::string, Measurement> measured;
};

TEST_F(InTheLab, EachFigureNamesWhatIsToBlame) {
    site.route("/hero.bmp", bitmap(400, 300));
    site.route("/thumb.bmp", bitmap(200, 100));
    site.route("/a.css", {.body = "body { margin: 0 }", .type = "text/css"});
    site.route("/busy.js", {.body = "for (let i = 0, x = 0; i < 2e8; ++i) x = (x * 31 + i) % 1009",
                            .type = "text/javascript"});
    site.route("/api", test::plain("Posted"));
    measure({{"/", R"(<link rel=stylesheet href=/a.css>
        <img id=hero src=/hero.bmp alt=Loaf loading=lazy style="display: block">
        <p id=text style="color: #ccc; height: 400px">Faint words</p>
        <img src=/thumb.bmp alt=Roll width=40 height=20><script async src=/busy.js></script>
        <script>fetch('/api', {method: 'POST', body: 'at ' + Date.now()})
            .then((reply) => reply.text()).catch(() => document.title = '')</script>)"}});

    const Measurement& page = measured.at("/");
    ASSERT_EQ(page.failure, "");
    const LabSpeed& speed = page.speed.value();
    EXPECT_EQ(speed.lcp_element.selector, "img#hero");
    EXPECT_TRUE(speed.lcp_is_lazy);
    // Its 480 KB alone take 2.3 s.
    EXPECT_GT(speed.lcp.value(), 3s);
    EXPECT_GT(speed.cls, 0.1);
    EXPECT_EQ(speed.shifted.at(0).selector, "p#text");
    EXPECT_EQ(speed.blocking_script, site.url("/busy.js"));
    EXPECT_EQ(speed.render_blockers.at(0).size, Bytes{18});
    EXPECT_EQ(std::pair(speed.images.at(0).natural_width, speed.images.at(0).shown_width),
              std::pair(200U, 70U));
    ASSERT_EQ(page.violations.value().size(), 1);
    EXPECT_EQ(page.violations->at(0).rule, "color-contrast");
    EXPECT_EQ(page.violations->at(0).first.text, "Faint words");
}

TEST_F(InTheLab, WhatWasNeverStoredOrHangsIsNotMeasuredAndCostsNothingElse) {
    settings.sites.general.named_policy.timeout = 8s;
    site.route("/wide.bmp", bitmap(400, 300));
    measure({
        {"/a-hangs", "<p>Words<script>while (devicePixelRatio > 1);</script>"},
        {"/b-style",
         "<p>Words<script>if (devicePixelRatio > 1) "
         "document.write('<link rel=stylesheet href=/phone.css>')</script>"},
        {"/c-image",
         "<picture><source media='(max-width: 500px)' srcset=/narrow.bmp>"
         "<img src=/wide.bmp alt=Loaf></picture><p>Words"},
        {"/d-sound", "<p id=a>Words"},
    });

    EXPECT_EQ(measured.at("/a-hangs").failure, "its scripts ran past --timeout");
    EXPECT_THAT(measured.at("/b-style").failure, HasSubstr("/phone.css"));
    EXPECT_FALSE(measured.at("/b-style").speed || measured.at("/b-style").violations);
    EXPECT_THAT(measured.at("/c-image").failure, HasSubstr("/narrow.bmp"));
    EXPECT_FALSE(measured.at("/c-image").speed.value().lcp);
    EXPECT_EQ(measured.at("/c-image").speed->cls, 0);
    EXPECT_EQ(measured.at("/d-sound").failure, "");
    EXPECT_EQ(measured.at("/d-sound").speed.value().lcp_element.selector, "p#a");
}

}  // namespace
}  // namespace amble::audit
