#include <gmock/gmock.h>

#include "formats/html/empty_shell.hpp"
#include "formats/html/link_header.hpp"
#include "formats/html/loaded_files.hpp"
#include "formats/html/page.hpp"

namespace amble::html {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

Url here() {
    return Url::parse("http://a.test/js/app.js").value();
}

std::vector<std::string> imports_of(std::string_view script) {
    std::vector<std::string> targets;
    for (const Url& url : files_loaded_by(script, "text/javascript", here())) {
        targets.emplace_back(url.target());
    }
    return targets;
}

std::vector<std::string> targets_of(std::string_view markup, LinkKind kind) {
    const Page page = read_page(markup, "text/html", here(), {.with_embeds = true});
    std::vector<std::string> targets;
    for (const Link& link : page.links) {
        if (link.kind == kind) {
            targets.emplace_back(page.targets[link.target].target());
        }
    }
    return targets;
}

TEST(Imports, AreFoundInEachForm) {
    EXPECT_THAT(imports_of(R"(import"./a.js";import{b as c}from'../b.js';export*from"/c.js"
                              import(`./d.js`).then(go), import(/* late */ "./e.json", {with: {}})
                              new Worker(new URL("f.js", import.meta.url)))"),
                ElementsAre("/js/a.js", "/b.js", "/c.js", "/js/d.js", "/js/e.json", "/js/f.js"));
}

TEST(Imports, IncludeWhatAScriptWritesIntoThePage) {
    EXPECT_THAT(
        imports_of(R"(window.fetch || document.write('<script src="/old.js?v=1"></scr' + 'ipt>');
                              document.writeln("<img src=\"\/a.png\">");
                              document.write('<script src="/' + name + '.js">'); log.write('<a src="/b">'))"),
        ElementsAre("/old.js?v=1", "/a.png"));
}

TEST(Imports, AreNotTextThatOnlyLooksLikeOne) {
    EXPECT_THAT(imports_of(R"js(// import "./a.js"
        /** @type {import('./b.js')} */ say("import './c.js'", `${{a: `import "./d.js"`}.a} from "./e"`);
        import React from "react"; import("./" + name); import(`./${name}.js`); Array.from("./f");
        loader.import("./g.js"); /import "\.\/h.js"/.test(text))js"),
                IsEmpty());
}

TEST(Imports, AreFoundAfterAQuoteInARegularExpression) {
    EXPECT_THAT(imports_of(R"(x = /["/]/g; y = a / 2; z = `${b}`; import("./a.js"))"),
                ElementsAre("/js/a.js"));
}

TEST(LateEmbeds, AreFilesAndNotFlags) {
    EXPECT_THAT(
        targets_of(
            R"html(<img data-src=a.png data-lazy=true data-srcset="b.png 1x, /c 2x" data-id=/x>
        <div data-bg="url(d.jpg)" data-bg-color=#fff data-src=#modal></div><img data-src="{{url}}.png">
        <script type=importmap>{"imports": {"e": "/e.js", "lib/": "/lib/"}}</script>
        <script type=text/plain>import "./no.js"</script>)html",
            LinkKind::embed),
        ElementsAre("/js/a.png", "/js/b.png", "/c", "/js/d.jpg", "/e.js"));
    EXPECT_THAT(targets_of("<iframe data-src=/map></iframe>", LinkKind::frame),
                ElementsAre("/map"));
}

TEST(Relations, AreOnlyThoseToPages) {
    EXPECT_THAT(targets_of(R"(<link rel=NEXT href=/2><link rel=alternate hreflang=de href=/de>
        <link rel=alternate type=application/rss+xml href=/feed><link rel=shortlink href=/s>
        <link rel="alternate stylesheet" href=/dark>)",
                           LinkKind::relation),
                ElementsAre("/2", "/de"));
}

TEST(LinkHeader, MayHoldCommasInTargetsAndQuotes) {
    EXPECT_THAT(
        read_link_header(R"(</a,b>; title="x, y"; REL="Next", </de>;rel=alternate;hreflang=de)"),
        ElementsAre(FieldsAre("/a,b", "next", "", ""), FieldsAre("/de", "alternate", "", "de")));
}

TEST(EmptyShell, HasAScriptAndNextToNothingElse) {
    for (const char* shell : {"<title>Shop</title><div id=root></div><script src=a.js></script>",
                              "<script src=a.js></script><noscript>You need to enable "
                              "JavaScript.</noscript><my-app></my-app>",
                              "<a href=/>Home</a><div id=app><div "
                              "class=spinner>Loading...</div></div><script>go()</script>"}) {
        EXPECT_TRUE(is_empty_shell(shell)) << shell;
    }
    for (const char* real :
         {"<div id=root></div>", "<p>Closed today.</p><script src=count.js></script>",
          "<img src=a.png><script src=count.js></script>",
          "<div id=root><p>4 euros</p></div><script src=a.js></script>",
          "<main></main><script type=application/ld+json>{}</script>"}) {
        EXPECT_FALSE(is_empty_shell(real)) << real;
    }
}

}  // namespace
}  // namespace amble::html
