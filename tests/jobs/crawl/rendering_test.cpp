#include "jobs/crawl/archiving.hpp"

namespace amble::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::UnorderedElementsAre;

class Rendering : public Archiving {
protected:
    std::string text_of(std::string_view path) const {
        return row_where(amble.rows("text"), "url", site.url(path))["text"];
    }
};

TEST_F(Rendering, AnAppIsArchivedWithAllThatItLoadsAndComparedAsItIsShown) {
    const Site cdn({{"*", file_of("image/png")}});
    const Response shell{"<div id=root></div><script src=/app.js></script>"};
    site.route("/", shell);
    site.route("/prices", shell);
    site.route("/robots.txt", plain("User-agent: *\nDisallow: /closed"));
    site.route("/app.js", script_of(fmt::format(R"(
        fetch('/data' + location.pathname).then(r => r.text()).then(text => {{
          root.innerHTML = `<p>${{text}}</p><a href="/prices">Prices</a>`;
          new Image().src = '{}/made.png';
          fetch('/closed').catch(() => {{}});
        }}))",
                                                cdn.url())));
    site.route("/data/", plain("Welcome"));
    site.route("/data/prices", plain("4 euros"));
    EXPECT_EQ(gaps(), (Gaps{{"needs-rendering", 1}}));

    EXPECT_EQ(gaps({"--render"}), (Gaps{{"disallowed", 1}}));
    EXPECT_THAT(asked(), UnorderedElementsAre("/", "/data/", "/prices", "/data/prices"));
    EXPECT_THAT(cdn.pages(), ElementsAre("/made.png"));
    EXPECT_EQ(text_of("/prices"), "4 euros\nPrices");
    EXPECT_THAT(amble.rows("text"), SizeIs(2));
    EXPECT_EQ(asset_row("/data/prices")["status"], 200);
    amble.expect(0, {"verify"});

    site.route("/data/prices", plain("5 euros"));
    gaps({"--refresh"});
    EXPECT_THAT(site.hits_to("/app.js"), SizeIs(1));
    EXPECT_THAT(column(amble.rows("changes"), "url"), ElementsAre(site.url("/prices")));
}

TEST_F(Rendering, APageIsScrolledToItsEndAndAnEndlessOneIsAGap) {
    const auto growing = [](int most) {
        return Response{
            fmt::format(R"(<a href=/endless>More</a><div id=list></div><p id=end>End</p><script>
            let count = 0;
            new IntersectionObserver(([end]) => {{
              if (end.isIntersecting && count < {}) {{
                list.insertAdjacentHTML('beforeend', `<p style="height:900px">Item ${{++count}}</p>`);
              }}
            }}).observe(end))",
                        most) +
            "</script>"};
    };
    site.route("/", growing(5));
    site.route("/endless", growing(1'000'000));
    EXPECT_EQ(gaps({"--render", "--timeout", "60s"}), (Gaps{{"truncated", 1}}));
    EXPECT_EQ(result["gaps"][0]["example"], site.url("/endless"));
    EXPECT_THAT(text_of("/"), HasSubstr("Item 5"));
}

TEST_F(Rendering, WithoutABrowserNothingIsSent) {
    EXPECT_THAT(crawl({"--render", "--browser", "/no/such"}, 2).err, HasSubstr("--browser"));
    EXPECT_THAT(site.paths(), IsEmpty());
}

}  // namespace
}  // namespace amble::test
