// What needs a browser: scripts, computed style, and the lab.

#include "jobs/audit/checks/cases.hpp"

namespace amble::audit::test {
namespace {

void add_rendering(Cases& c) {
    const Reply untouched = rendered({}, "</main>", "<p>Hello</p></main>");

    c.check("render-changes-robots");
    c.fires("/a", "removes noindex", {rendered({.head = noindex}, noindex, "")});
    c.fires("/a", "adds nofollow",
            {rendered({}, "</head>", "<meta name=robots content=nofollow>")});
    c.quiet({rendered({.headers = "X-Robots-Tag: noindex"}, "</head>", noindex)});

    c.check("render-changes-canonical");
    c.fires("/a", "changes the canonical", {rendered({}, "site.test/a", "site.test/")});
    c.fires("/a", "only after scripts run",
            {rendered({.canonical = absent}, "</head>", "<link rel=canonical href=/a>")});
    c.quiet({rendered({}, "https://site.test/a", "/a")});

    c.check("render-changes-metadata");
    c.fires("/a", R"(title from "Old" to "New")", {rendered({.title = "Old"}, "Old", "New")});
    c.fires("/a", "description", {rendered({.description = "Old"}, "Old", "New")});
    c.fires("/a", "h1 \"New\" exists only", {rendered({.h1 = absent}, "<main>", "<h1>New</h1>")});
    c.quiet({untouched});

    c.check("render-only-content");
    c.fires("/a", "223 of its 445 words", {rendered({}, "<p>", "<p>" + prose(223))});
    c.fires("/a", "2 of its 2 words",
            {rendered({.source = "<body><noscript>Please turn JavaScript on</noscript><p>"}, "<p>",
                      "<p>Hello there")});
    c.quiet({rendered({}, "<p>", "<p>" + prose(222))});

    c.check("render-only-links");
    c.fires("/a", "https://site.test/late", {rendered({}, "<p>", "<a href=/late>Late</a>")});
    c.quiet({rendered({}, "<p>", "<a href=/#x>X</a><a href=#y>Y</a><a href=//other.test>Z</a>")});

    c.check("render-redirect");
    const auto go_home = [](Rendered& page) { page.navigated_to = url_of("/"); };
    c.fires("/a", "https://site.test/", {rendered({}, go_home)});
    c.quiet({rendered({.head = "<meta http-equiv=refresh content='0;url=/'>"}, go_home)});

    const auto routed_to = [](const char* at) {
        return [at](Rendered& page) { page.location = url_of(at); };
    };
    c.fires("/a", "https://site.test/", {rendered({.h1 = absent}, routed_to("/"))});
    c.quiet({rendered({.h1 = absent}, routed_to("/a/?tab=1"))});
    c.quiet({rendered({}, routed_to("/"))});

    c.check("title-duplicate");
    c.quiet({rendered({.title = "One"}, go_home), Reply{.at = "/b", .title = "One"}});

    c.check("render-script-error");
    c.fires("/a", "TypeError: x is null\n",
            {rendered({}, [](Rendered& page) { page.errors = {"TypeError: x is null\n at f"}; })});
    c.quiet({untouched});

    c.check("render-overflows-mobile");
    const auto as_wide_as = [](int width) {
        return rendered({}, [width](Rendered& page) {
            page.phone_width = 390;
            page.content_width = width;
            page.widest_element = "table";
        });
    };
    c.fires("/a", "900 pixels wide on a screen of 390, because of table", {as_wide_as(900)});
    c.quiet({as_wide_as(391)});
}

/// The page's markup is `html`, in which "HID" stands for what a style sheet hides.
Reply styled_as(const std::string& html) {
    return rendered({.body = html}, [](Rendered& page) {
        for (auto at = page.html.find("HID"); at != std::string::npos; at = page.html.find("HID")) {
            page.html.replace(at, 3, hidden_mark);
        }
    });
}

void add_computed_style(Cases& c) {
    const Reply shut = styled_as(
        "<div HID><h1>Offer</h1><h4>Now</h4><input><a href=/></a><img src=/og.png>lorem "
        "ipsum</div>");
    for (const char* id : {"h1-multiple", "heading-order", "control-unlabelled", "link-text-empty",
                           "image-alt-missing", "content-placeholder"}) {
        c.check(id);
        c.quiet({shut});
    }
    c.check("control-unlabelled");
    c.fires("/a", "has no label", {styled_as("<div HID><input data-amble-shown></div>")});
    c.fires("/a", "has no label",
            {styled_as("<label for=q>Find</label><x-y><input id=q data-amble-scope=1></x-y>")});
    c.check("id-duplicate");
    c.quiet({styled_as(
        "<x-y><p id=x data-amble-scope=1></x-y><x-y><p id=x data-amble-scope=2></x-y>")});
    c.fires("/a", "\"x\"", {styled_as("<x-y><p id=x data-amble-scope=1><b id=x></b></x-y>")});
    c.check("heading-long");
    c.quiet({styled_as("<h2>Tea<span HID>" + prose(30) + "</span></h2>")});
    c.check("render-changes-metadata");
    c.quiet({rendered({.h1 = "Tea<i>New</i>"}, "<i", "<i data-amble-hidden")});

    c.check("link-internal-broken");
    c.quiet({Reply{.body = "<a href=/cdn-cgi/l/email-protection#1a69>Write</a>"}});
    c.quiet({rendered({.body = "<a href=/hidden>Write</a>"}, "/hidden", "mailto:a@site.test")});
    c.fires("/a", "/gone",
            {rendered({.body = "<a href=/gone>Old</a>"}, "<a href=/gone>Old</a>", "")});
}

void add_lab(Cases& c) {
    const auto lab = [](LabSpeed speed) {
        return Parts{Reply{}, measured({.speed = std::move(speed)})};
    };
    const ElementNote hero{"main > img", "/hero.png"};

    c.check("layout-shift");
    c.fires("/a",
            R"(0.101, over 0.1. What moved most is main > img ("/hero.png"). There is 1 more)",
            lab({.cls = 0.101, .shifted = {hero, {"p"}}}));
    c.quiet(lab({.cls = 0.1}));

    c.check("lcp-slow");
    c.fires("/a", "main > img", lab({.lcp = 2501ms, .lcp_element = hero}));
    c.quiet(lab({.lcp = 2500ms}));

    c.check("main-thread-blocked");
    c.fires("/a", "/busy.js", lab({.blocking_time = 601ms, .blocking_script = "/busy.js"}));
    c.quiet(lab({.blocking_time = 600ms}));

    c.check("render-blocking");
    c.fires("/a", "/b.js (900 B), /a.css (100 B)",
            lab({.render_blockers = {{"/a.css", {100}}, {"/b.js", {900}}}}));
    c.quiet(lab({}));

    c.check("image-oversized");
    c.fires("/a", "801 × 600 pixels", lab({.images = {{"/a.png", "img", 801, 600, 400, 300}}}));
    c.fires("/a", "loads lazily", lab({.lcp_element = hero, .lcp_is_lazy = true}));
    c.quiet(lab(
        {.images = {{"/a.png", "img", 800, 600, 400, 300}, {"/icon.png", "img", 64, 64, 16, 16}}}));

    c.check("a11y-RULE");
    const auto breaking = [](const char* rule) {
        return measured(
            {.violations = {
                 {{.rule = rule, .count = 3, .first = {"p", "Tea"}, .message = "It is faint"}}}});
    };
    c.fires("/a", R"(At p ("Tea"): It is faint. There are 2 more on the page.)",
            {Reply{}, breaking("color-contrast")});
    c.fires("/a", "", {Reply{}, breaking("image-alt")});
    c.quiet({Reply{.body = "<img src=/og.png>"}, breaking("image-alt")});
}

void add_custom(Cases& c) {
    c.check("custom-NAME");
    c.fires("/", "Nothing matches \".price\"",
            {Reply{.body = "<b class=price>4</b>"}, configured({.required = {"price=.price"}})});
    c.fires("/a", "\"UA-1\". There is 1 more",
            {Reply{.body = "UA-1 UA-2"}, configured({.forbidden = {"old=re:UA-\\d"}})});
    c.quiet({styled_as("<p HID>"),
             configured({.required = {"title=h1"}, .forbidden = {"marks=re:data-amble"}})});
}

}  // namespace

void add_browser_cases(Cases& cases) {
    add_rendering(cases);
    add_computed_style(cases);
    add_lab(cases);
    add_custom(cases);
}

}  // namespace amble::audit::test
