// Titles, headings, text, markup, structured data, and what scripts do to them.

#include "jobs/audit/checks/cases.hpp"

namespace amble::audit::test {
namespace {

/// Of two bytes each, so that counting bytes would show.
std::string letters(std::size_t count) {
    return repeated("é", count);
}

void add_titles(Cases& c) {
    c.check("title-missing");
    c.fires("/a", "no title", {Reply{.title = absent, .body = "<svg><title>Icon</title></svg>"}});
    c.fires("/a", "empty", {Reply{.title = " \n&nbsp;"}});
    c.quiet({Reply{.title = "0"}, Reply{.at = "/b", .title = absent, .head = noindex},
             Reply{.at = "/c", .title = absent, .canonical = "/"},
             Reply{.at = "/d", .status = 404, .title = absent}});

    c.check("title-multiple");
    c.fires("/a", "\"Second\"", {Reply{.head = "<title>Second</title>"}});
    c.quiet({Reply{.body = "<svg><title>Icon</title></svg><template><title>T</title></template>"}});

    c.check("title-duplicate");
    c.fires("/a /b", "\"Our tea\" is also on https://site.test/b",
            {Reply{.title = "Our tea"}, Reply{.at = "/b", .title = " Our\ntea"}});
    c.quiet({Reply{.title = "Tea"}, Reply{.at = "/b", .title = "Tea", .head = noindex},
             Reply{.at = "/c", .title = "Tea", .canonical = "/a"}});
    c.quiet({Reply{.title = "Tea", .head = "<link rel=next href=/b>"},
             Reply{.at = "/b", .title = "Tea"}});
    c.quiet({Reply{.title = "Tea"}, Reply{.at = "/a?page=2", .title = "Tea"},
             Reply{.at = "/a/page/3/", .title = "Tea"}});
    c.quiet({Reply{.title = ""}, Reply{.at = "/b", .title = ""}});

    c.check("title-long");
    c.fires("/a", "61 characters, over 60", {Reply{.title = letters(61)}});
    c.fires("/a", "31 characters, as wide as 62 letters", {Reply{.title = repeated("茶", 31)}});
    c.quiet({Reply{.title = repeated("e\u0301", 60)}});
    c.quiet({Reply{.title = "  " + letters(59) + "&amp; "}});

    c.check("title-short");
    c.fires("/a", "29 characters, under 30", {Reply{.title = letters(29)}});
    c.quiet({Reply{.title = repeated("차", 15)}});
    c.quiet({Reply{.title = letters(30)}, Reply{.at = "/b", .title = "&nbsp;"}});
}

void add_descriptions(Cases& c) {
    c.check("description-missing");
    c.fires("/a", "no meta description",
            {Reply{.description = absent, .head = "<meta property=og:description content=Tea>"}});
    c.fires("/a", "empty", {Reply{.description = " "}});
    c.quiet({Reply{.description = absent, .head = "<META NAME=Description CONTENT=Tea>"}});

    c.check("description-multiple");
    c.fires("/a", "2 descriptions", {Reply{.head = "<meta name=description content=More>"}});
    c.quiet({Reply{
        .head = "<meta property=description content=A><meta itemprop=description content=B>"}});

    c.check("description-duplicate");
    c.fires("/a /b", "Tea", {Reply{.description = "Tea"}, Reply{.at = "/b", .description = "Tea"}});
    c.quiet({Reply{.description = absent}, Reply{.at = "/b", .description = absent}});

    c.check("description-long");
    c.fires("/a", "161 characters", {Reply{.description = letters(161)}});
    c.quiet({Reply{.description = letters(160)}});

    c.check("description-short");
    c.fires("/a", "69 characters", {Reply{.description = letters(69)}});
    c.quiet({Reply{.description = letters(70)}, Reply{.at = "/b", .description = ""}});
}

void add_headings(Cases& c) {
    c.check("h1-missing");
    c.fires("/a", "no h1", {Reply{.h1 = absent}});
    c.fires("/a", "no text", {Reply{.h1 = "<span>&nbsp;</span>"}});
    c.quiet({Reply{.h1 = "<img alt=Shop>"}, Reply{.at = "/b", .head = noindex, .h1 = absent}});

    c.check("h1-multiple");
    c.fires("/a", "2 h1 headings", {Reply{.body = "<h1>Again</h1>"}});
    c.quiet({Reply{.body = "<h2>Part</h2><noscript><h1>Turn on scripts</h1></noscript>"}});

    c.check("h1-duplicate");
    c.fires("/a /b", "\"Tea\"", {Reply{.h1 = "Tea"}, Reply{.at = "/b", .h1 = "<b>T</b>ea"}});
    c.quiet({Reply{.h1 = "Tea"}, Reply{.at = "/b", .body = "<h2>Tea</h2>"}});

    c.check("heading-long");
    c.fires("/a", "An h1 has 71", {Reply{.h1 = letters(71)}});
    c.fires("/a", "An h2 has 71", {Reply{.body = "<h2>" + letters(71) + "</h2>"}});
    c.quiet({Reply{.h1 = letters(70) + "<a href=#>¶</a>", .body = "<h3>" + letters(99) + "</h3>"}});

    c.quiet({Reply{.h1 = letters(70) +
                         "<a href=#x aria-label=Permalink>&ZeroWidthSpace;</a><i hidden>New</i>"}});

    c.check("heading-order");
    c.quiet({Reply{.h1 = absent, .body = "<nav><h2>Menu</h2></nav><h1>Tea</h1>"}});
    c.fires("/a", "first heading is an h2", {Reply{.h1 = absent, .body = "<h2>A</h2><h1>B</h1>"}});
    c.fires("/a", "An h1 is followed by an h3", {Reply{.body = "<h3>Deep</h3>"}});
    c.quiet({Reply{.body = "<h2>A</h2><h3>B</h3><h4>C</h4><h2>D</h2><h5 hidden>E</h5>"}});
}

void add_text(Cases& c) {
    const std::string text = prose(300);
    const auto with_text = [](const char* at, const std::string& words) {
        return Reply{.at = at, .h1 = "Tea", .text = words};
    };

    c.check("content-duplicate");
    c.fires("/a /b", "https://site.test/b", {with_text("/a", text), with_text("/b", text)});
    c.quiet({with_text("/a", text), with_text("/b", text + "More."),
             Reply{.at = "/c", .canonical = "/a", .h1 = "Tea", .text = text}});
    c.quiet({with_text("/a", "<img src=/1.png>"), with_text("/b", "<img src=/2.png>")});

    c.check("content-near-duplicate");
    c.fires("/a /b", "like that of https://site.test/b",
            {with_text("/a", text + prose(15, "a")), with_text("/b", text + prose(15, "b"))});
    c.quiet({with_text("/a", text + prose(75, "a")), with_text("/b", text + prose(75, "b"))});
    c.quiet({with_text("/a", text), with_text("/b", text)});
    const std::string footer = "</main><footer>" + prose(3000) + "</footer>";
    c.quiet({Reply{.body = footer}, Reply{.at = "/b", .body = footer}});
    for (const std::string opening :
         {"<div role=main>", "<div role=main aria-hidden=true>", "<div>"}) {
        const auto index = [&](const char* at) {
            std::string source = opening;
            source += "<a href=/>" + prose(30, at) + "</a></div><div class=footer><p>";
            return Reply{.at = at, .source = source + text};
        };
        c.quiet({index("/a"), index("/b")});
    }

    // The heading and the link home are a word each.
    c.check("content-thin");
    c.fires("/a", "199 words",
            {Reply{.text = prose(197), .body = "<script>" + text + "</script>"}});
    c.quiet({Reply{.text = prose(198)}, Reply{.at = "/b", .text = repeated("茶", 200)}});

    c.check("content-placeholder");
    c.fires("/a", "Lorem Ipsum dolor", {Reply{.body = "<p>Lorem\n<b>Ipsum</b> dolor sit amet"}});
    c.quiet({Reply{.body = "<!-- lorem ipsum --><p hidden>lorem ipsum</p><pre>lorem ipsum</pre>"}});

    c.check("content-error-text");
    for (const char* slip :
         {"Warning: Undefined variable $a in /www/a.php on line 3", "{{ user.name }}", "${price}",
          "[object Object]", "SQLSTATE[42000]", "$NaN"}) {
        c.fires("/a", slip, {Reply{.body = std::string("<p>Hello ") + slip}});
        c.quiet({Reply{.body = std::string("<pre>") + slip}});
    }
    c.fires("/a", "undefined | Shop", {Reply{.title = "undefined | Shop"}});
    c.quiet({Reply{.title = "Why null is not undefined",
                   .body = "<p>Warning: hot. Take {{1, 2}} or 5%% of NaN from index.php"},
             Reply{.at = "/b", .body = "<p v-cloak>{{ name }}"}});

    c.check("content-hard-to-read");
    const std::string jargon = repeated(
        "Institutional considerations necessitate comprehensive organisational evaluation of "
        "interdependent administrative responsibilities. ",
        25);
    c.fires("/a", "under 30", {Reply{.lang = "en-GB", .text = jargon}});
    c.quiet({Reply{.text = repeated("<li>Utilities for the manipulation of internationalised "
                                    "electronic communication addresses",
                                    25)}});
    c.quiet({Reply{.lang = "de", .text = jargon},
             Reply{.at = "/b",
                   .text = repeated("We went down to the river and sat on the grass. ", 25)}});
}

void add_markup(Cases& c) {
    c.check("head-closed-early");
    c.fires("/a", "<img> on line 2", {Reply{.head = "\n<img src=/pixel>"}});
    c.fires("/a", "The text \"Warning\"", {Reply{.head = "Warning"}});
    c.quiet({Reply{.head = "<noscript><img src=/pixel></noscript><template><p></template><!-- -->"},
             Reply{.at = "/b", .source = "<!doctype html><title>Tea</title><p>No head tag"}});

    c.check("metadata-outside-head");
    c.fires("/a", "the robots meta tag",
            {Reply{.head = "<div></div><meta name=robots content=all>"}});
    for (const char* stray :
         {"<title>T</title>", "<meta name=description content=D>", "<link rel=canonical href=/a>",
          "<link rel=alternate hreflang=en href=/a>"}) {
        c.fires("/a", "The body holds", {Reply{.body = stray}});
    }
    c.quiet({Reply{.body = "<svg><title>T</title></svg><meta itemprop=name content=N>"},
             Reply{.at = "/b", .source = "<head></head> <title>T</title><body>"}});

    c.check("document-structure");
    c.fires("/a", "<body> is opened more than once", {Reply{.body = "<body>"}});
    c.fires("/a", "<head> is opened more than once", {Reply{.head = "</head><head>"}});
    c.fires("/a", "after the body", {Reply{.source = "<html><body></body><head></head>"}});
    c.quiet({Reply{.body = "<header></header><script>write('<body>')</script>"}});

    c.check("id-duplicate");
    c.fires("/a", "2 elements have the id \"x\"", {Reply{.body = "<p id=x><svg id=x></svg>"}});
    c.quiet({Reply{.body = "<p id=x><p id=X><p id=''><p id=''><template><p id=x></template>"}});
    c.quiet(
        {Reply{.body = "<x-y><template shadowrootmode=open><p id=x></template></x-y><p id=x>"}});

    c.check("viewport-missing");
    c.fires("/a", "", {Reply{.source = "<title>Tea</title>"}});
    c.quiet({Reply{}});

    c.check("control-unlabelled");
    for (const char* control : {"<input name=q>", "<select></select>", "<textarea></textarea>",
                                "<button><svg></svg></button>", "<input type=image>",
                                "<label for=b>B</label><input id=a aria-labelledby=c>"}) {
        c.fires("/a", "has no label", {Reply{.body = control}});
    }
    c.quiet(
        {Reply{.body = "<label>A <input></label><label for=b>B</label><input id=b>"
                       "<input aria-label=C><p id=d>D</p><input aria-labelledby=d><input title=E>"
                       "<input type=hidden><input type=submit><button><img alt=Go></button>"}});

    c.check("main-landmark-missing");
    c.fires("/a", "", {Reply{.source = "<div id=main>Tea</div>"}});
    c.quiet({Reply{.source = "<div role=main>Tea</div>"}});
}

}  // namespace

void add_content_cases(Cases& cases) {
    add_titles(cases);
    add_descriptions(cases);
    add_headings(cases);
    add_text(cases);
    add_markup(cases);
}

}  // namespace amble::audit::test
