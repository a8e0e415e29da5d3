// Responses, robots directives, canonicals and sitemaps.

#include "jobs/audit/checks/cases.hpp"

namespace amble::audit::test {
namespace {

using enum FetchError::Kind;

Reply with_robots(const std::string& content, std::string at = "/a") {
    return {.at = std::move(at), .head = "<meta name=robots content='" + content + "'>"};
}

Reply copy_of(const std::string& path, std::string at = "/a") {
    return {.at = std::move(at), .canonical = url_of(path).href()};
}

Part sitemap_file(const SitemapFile& file) {
    return edited([file](Model& model) { model.add_sitemap(file); });
}

/// An earlier audit saw /a with `lastmod`, and with another text if `has_changed`.
Part earlier(const std::string& lastmod, bool has_changed) {
    return edited([=](Model& model) {
        const std::uint64_t text = model.page(model.intern(url_of("/a")))->main_text_hash;
        model.set_saved_page(url_of("/a"), {0, has_changed ? text + 1 : text, lastmod});
    });
}

void add_statuses(Cases& c) {
    const Reply challenge{.status = 403,
                          .adjust = [](Fetched& fetched) { fetched.bot_check = "cf-mitigated"; }};

    c.check("fetch-failed");
    c.fires("/a", "no answer (it timed out)", {failure("/a", timeout, "it timed out")});
    c.quiet({failure("/a", stopped), failure("https://other.test/", dns)});

    c.check("status-4xx");
    c.fires("/a /b", "410", {Reply{.status = 400}, Reply{.at = "/b", .status = 410}});
    c.fires("/lost.png", "404", {Reply{.body = "<img src=/lost.png>"}});
    c.quiet({challenge, Reply{.at = "/b", .status = 429}, Reply{.at = "/c", .status = 402}});
    c.quiet({Reply{.at = "/sitemap.xml", .status = 404, .type = "text/xml", .linked = false}});
    c.quiet({Reply{.at = "https://other.test/", .status = 404}});

    c.check("status-5xx");
    c.fires("/a /b", "599", {Reply{.status = 500}, Reply{.at = "/b", .status = 599}});
    c.quiet({Reply{.status = 499}});

    c.check("soft-404");
    for (const char* text :
         {"Page not found", "404", "Error 404 | Shop", "Oops! That page can’t be found.",
          "Shop – Not Found", "Sorry, this page doesn't exist", "Seite nicht gefunden",
          "404: Page Not Found", "Page not found - Design tips"}) {
        c.fires("/a", text, {Reply{.title = text}});
        c.fires("/a", text, {Reply{.h1 = text}});
    }
    for (const char* text : {"How to fix a 404", "Error 404 - what it means", "Lost and found",
                             "Peugeot 404", "Make: file not found", "404 pages that we like"}) {
        c.quiet({Reply{.title = text, .h1 = text}});
    }
    c.quiet({Reply{.status = 404, .title = "Not found"}});
    c.quiet({Reply{.title = "404 Not Found", .text = prose(900)}});

    c.check("bot-challenge");
    c.fires("/a", "cf-mitigated", {challenge});
    c.fires("/a /b", "status 402", {Reply{.status = 429}, Reply{.at = "/b", .status = 402}});
    c.quiet({Reply{.status = 403}, Reply{.at = "https://other.test/", .status = 429}});

    c.check("content-type-mismatch");
    c.fires("/a.png", "bytes are text/html",
            {Reply{.body = "<img src=/a.png>"}, file("/a.png", "image/png", "<!DOCTYPE html>")});
    c.fires(
        "/a.css", "ends in .css",
        {Reply{.head = "<link rel=stylesheet href=/a.css>"}, file("/a.css", "text/plain", "p{}")});
    c.fires("/a", "bytes are application/pdf", {Reply{.source = "%PDF-1.7"}});
    c.quiet({Reply{.body = "<img src=/a.jpg><script src=/a.js></script>"}, image("/a.jpg"),
             file("/a.js", "application/x-javascript", "f()"), Reply{.at = "/wiki/Node.js"}});
}

void add_redirects(Cases& c) {
    const Reply b{.at = "/b"};

    c.check("redirect-loop");
    c.fires("/a /b", "/a → https://site.test/b → https://site.test/a",
            {redirect("/a", "/b"), redirect("/b", "/a")});
    c.fires("/a", "", {redirect("/a", "/a")});
    c.quiet({redirect("/a", "/c"), redirect("/c", "/b"), b});

    c.check("redirect-broken");
    c.fires("/a", "/gone, which answers 404", {redirect("/a", "/gone")});
    c.fires("/a", "no answer", {redirect("/a", "/b"), failure("/b", connect)});
    c.fires("/a", "without a usable Location", {Reply{.status = 301}});
    c.quiet({redirect("/a", "/b"), b, redirect("/c", "/c")});

    c.check("redirect-chain");
    c.fires("/a", "2 hops", {redirect("/a", "/c"), redirect("/c", "/b"), b});
    c.quiet({redirect("/a", "/b"), b, redirect("/c", "/d"), redirect("/d", "/c")});

    c.check("redirect-temporary");
    c.fires("/a /c /d", "A 303",
            {redirect("/a", "/", 302), redirect("/c", "/", 303), redirect("/d", "/", 307)});
    c.quiet({redirect("/a", "/"), redirect("/c", "/", 308),
             redirect("https://other.test/", "/x", 302)});

    c.check("redirect-refresh");
    c.fires("/a", "/b", {Reply{.head = "<meta http-equiv=Refresh content='0; URL=/b'>"}, b});
    c.fires("/a", "/b", {Reply{.headers = "Refresh: 5; url=/b"}, b});
    c.quiet({Reply{.head = "<meta http-equiv=refresh content=300>"}});

    c.check("redirect-to-http");
    c.fires("/a", "http://site.test/b", {redirect("/a", "http://site.test/b")});
    c.quiet({redirect("http://site.test/a", "https://site.test/")});

    c.check("host-variants-split");
    c.fires("/", "https://www.site.test", {unlinked({.at = "https://www.site.test/"})});
    c.fires("/", "http://site.test", {unlinked({.at = "http://site.test/"})});
    c.fires("/", "http://www.site.test:8080",
            {served_from("http://site.test:8080"), unlinked({.at = "http://www.site.test:8080/"})});
    c.quiet({unlinked(redirect("https://www.site.test/", "https://site.test/")),
             unlinked(failure("http://site.test/", connect))});
}

void add_robots_txt(Cases& c) {
    c.check("robots-unreachable");
    c.fires("/", "answers 503", {robots_txt("", 503)});
    c.fires("/", "no answer", {robots_txt("", 0)});
    c.quiet({robots_txt("", 404)});

    c.check("robots-malformed");
    c.fires("/robots.txt", "Line 2", {robots_txt("User-agent: *\nDisalow: /a\n")});
    c.fires("/robots.txt", "Line 1", {robots_txt("Disallow: /a\nUser-agent: *\nAllow: /\n")});
    c.fires("/robots.txt", "Line 2", {robots_txt("User-agent: *\nkeep out please\n")});
    c.fires("/robots.txt", "500", {robots_txt(repeated("# " + repeated("x", 98) + "\n", 5200))});
    c.fires("/robots.txt", "HTML", {robots_txt("<!doctype html><p>Hello")});
    c.quiet({robots_txt(
        "\xef\xbb\xbf# Hello\r\nSitemap: https://site.test/s.xml\r\n\r\n"
        "User-agent: *\r\nCrawl-delay: 2\r\nContent-Signal: search=yes\r\nDisallow:\r\n")});
    c.quiet({robots_txt("<h1>Not found</h1>", 404)});

    c.check("robots-blocks-page");
    c.fires("/a", "Disallow: /a", {Reply{}, disallowed("/a")});
    c.quiet({disallowed("/a"), sitemap({{"/a"}})});

    c.check("robots-blocks-resource");
    c.fires("/a.js /a.png", "/a needs this script",
            {Reply{.body = "<script src=/a.js></script><img src=/a.png>"}, disallowed("/a.js"),
             disallowed("/a.png")});
    c.quiet({Reply{.body = "<a href=/a.png>Picture</a>"}, disallowed("/a.png")});
}

void add_directives(Cases& c) {
    c.check("noindex");
    c.fires("/a /b", "robots meta tag",
            {with_robots("NOINDEX, follow"), with_robots("none", "/b")});
    c.fires("/a", "X-Robots-Tag", {Reply{.headers = "X-Robots-Tag: googlebot: noindex"}});
    c.quiet({with_robots("index, max-image-preview: none"),
             Reply{.at = "/b", .headers = "X-Robots-Tag: otherbot: nofollow, noindex"}});

    c.check("nofollow-page");
    c.fires("/a /b", "nofollow", {with_robots("nofollow"), with_robots("none", "/b")});
    c.quiet({with_robots("noindex"), Reply{.at = "/b", .body = "<a href=/ rel=nofollow>Up</a>"}});

    c.check("directives-conflict");
    c.fires("/a", "index in the robots meta tag, but noindex in the X-Robots-Tag header",
            {Reply{.headers = "X-Robots-Tag: noindex", .head = "<meta name=robots content=all>"}});
    c.quiet(
        {Reply{.headers = "X-Robots-Tag: noindex", .head = "<meta name=robots content=follow>"}});
    c.quiet(
        {Reply{.head = "<meta name=robots content=index><meta name=googlebot content=noindex>"}});

    c.check("directives-restrictive");
    c.fires("/a /b", "nosnippet", {with_robots("nosnippet"), with_robots("noimageindex", "/b")});
    c.fires("/a", "unavailable_after",
            {Reply{.headers = "X-Robots-Tag: unavailable_after: 25 Jun 2030 15:00:00 GMT"}});
    c.fires("/a", "nosnippet", {with_robots("max-snippet:0")});
    c.quiet({with_robots("max-snippet:-1, noarchive")});

    c.check("ai-signals-conflict");
    c.fires("/a", "Content-Usage in the response allows AI training",
            {Reply{.headers = "Content-Usage: train-ai=y\nContent-Signal: ai-train=no"}});
    c.fires("/a", "TDMRep",
            {Reply{.head = "<meta name=tdm-reservation content=1>"},
             robots_txt("User-agent: *\nContent-Signal: ai-train=yes\n")});
    c.fires("/a", "tdmrep.json",
            {Reply{}, robots_txt("User-agent: *\nContent-Usage: train-ai=y\n"),
             edited([](Model& model) {
                 model.audit_context().tdmrep = R"([{"location": "/a", "tdm-reservation": 1}])";
             })});
    c.quiet({Reply{.headers = "Content-Signal: search=yes, ai-train=no\nTDM-Reservation: 1"}});
}

void add_canonicals(Cases& c) {
    const Reply b{.at = "/b"};
    const std::string header = "Link: <https://site.test/a>; rel=\"canonical\"";

    c.check("canonical-missing");
    c.fires("/a", "", {Reply{.canonical = absent}});
    c.quiet({Reply{.headers = header, .canonical = absent}});

    c.check("canonical-elsewhere");
    c.fires("/a", "/b", {copy_of("/b"), b});
    c.quiet({Reply{.canonical = absent, .body = "<link rel=canonical href=/b>"}, b});
    c.quiet({Reply{.canonical = "HTTPS://SITE.test:443/%61"}});

    c.check("canonical-conflict");
    c.fires("/a", "/b", {Reply{.head = "<link rel=canonical href=/b>"}, b});
    c.fires("/a", "/b", {Reply{.headers = header, .canonical = "/b"}, b});
    c.quiet({Reply{.headers = header, .head = "<link rel=canonical href=/a>"}});

    c.check("canonical-relative");
    c.fires("/a", "\"/a\"", {Reply{.canonical = "/a"}});
    c.quiet({Reply{}});

    c.check("canonical-invalid");
    c.fires("/a", "no web address", {Reply{.canonical = "https://"}});
    c.fires("/a", "fragment", {Reply{.canonical = "https://site.test/a#top"}});
    for (const std::string name : {"hreflang", "lang", "media", "type"}) {
        c.fires(
            "/a", name,
            {Reply{.canonical = absent, .head = "<link rel=canonical href=/a " + name + "=x>"}});
    }
    c.quiet({Reply{.canonical = "/a"}});

    c.check("canonical-target-broken");
    c.fires("/a", "answers 404", {copy_of("/gone")});
    c.quiet({copy_of("/b"), b, copy_of("https://unasked.test/", "/c")});

    c.check("canonical-target-redirects");
    c.fires("/a", "redirects to https://site.test/b", {copy_of("/c"), redirect("/c", "/b"), b});
    c.quiet({copy_of("/b"), b});

    c.quiet({copy_of("/c"), redirect("/c", "/a", 302)});

    c.check("canonical-target-blocked");
    c.fires("/a", "noindex", {copy_of("/b"), with_robots("noindex", "/b")});
    c.fires("/a", "disallowed", {copy_of("/b"), disallowed("/b")});
    c.quiet({copy_of("/b"), b, with_robots("noindex", "/c")});

    c.check("canonical-chain");
    c.fires("/a", "names https://site.test/b in turn", {copy_of("/c"), copy_of("/b", "/c"), b});
    c.fires("/a /b", "in return", {copy_of("/b"), copy_of("/a", "/b")});
    c.quiet({copy_of("/b"), b});

    c.check("canonical-target-unlinked");
    c.fires("/a", "/b gets no link", {copy_of("/b"), unlinked(b)});
    c.quiet({copy_of("/b"), b});
}

void add_sitemap_files(Cases& c) {
    const Url url = url_of("/sitemap.xml");

    c.check("sitemap-missing");
    c.fires("/", "", {sitemap_file({.url = url, .fault = "it answers 404"})});
    c.quiet({sitemap_file({.url = url, .entries = 1})});
    c.quiet({sitemap_file({.url = url, .named = true, .fault = "it answers 404"})});

    c.check("sitemap-unreadable");
    c.fires("/sitemap.xml", "not gzip",
            {sitemap_file({.url = url, .named = true, .fault = "not gzip"})});
    c.quiet({sitemap_file({.url = url, .fault = "it answers 404"})});

    c.check("sitemap-too-large");
    c.fires("/sitemap.xml", "50,001 URLs", {sitemap_file({.url = url, .entries = 50'001})});
    c.fires("/sitemap.xml", "Unzipped",
            {sitemap_file({.url = url, .decoded_size = mebibytes(50), .capped = true})});
    c.quiet({sitemap_file({.url = url, .decoded_size = mebibytes(50), .entries = 50'000})});
}

void add_sitemap_entries(Cases& c) {
    const Part all = sitemap({{"/"}, {"/a"}, {"/b"}, {"/c"}});

    c.check("sitemap-url-not-200");
    c.fires("/a /b /c", "redirects to",
            {all, redirect("/a", "/"), Reply{.at = "/b", .status = 404}, failure("/c", timeout)});
    c.quiet({all, Reply{}, Reply{.at = "/b", .status = 429}, disallowed("/c")});

    c.check("sitemap-url-not-indexable");
    c.fires("/a /b /c", "as its canonical",
            {all, with_robots("noindex"), copy_of("/", "/b"), disallowed("/c")});
    c.quiet({all, Reply{}, redirect("/b", "/"), with_robots("noindex", "/d")});

    c.check("sitemap-url-foreign");
    c.fires("http://site.test/a https://other.test/", "not on https://site.test",
            {sitemap({{"http://site.test/a"}, {"https://other.test/"}})});
    c.quiet({sitemap({{"/"}}, "https://cdn.test/sitemap.xml")});

    c.check("sitemap-url-repeated");
    c.fires("/a", "also in https://site.test/sitemap.xml",
            {all, sitemap({{"/a"}, {"/d"}}, "/2.xml")});
    c.quiet({sitemap({{"/a"}, {"/a"}})});

    c.check("sitemap-omits-page");
    c.fires("/d", "", {all, Reply{.at = "/d"}, Reply{.at = "/d/page/2/"}});
    c.quiet({all, with_robots("noindex", "/d"), copy_of("/", "/e"), redirect("/f", "/")});

    c.check("sitemap-lastmod-invalid");
    for (const char* date : {"yesterday", "15/06/2024", "2024-13-01"}) {
        c.fires("/a", "no W3C date", {sitemap({{"/a", date}})});
    }
    c.fires("/a /b", "future", {sitemap({{"/a", "2024-06-17"}, {"/b", "2024-06-15T14:00:00Z"}})});
    c.quiet({sitemap(
        {{"/a", "2024-06-16"}, {"/b", "2024-06-15T14:00:00+02:00"}, {"/c", "2024"}, {"/"}})});

    c.check("sitemap-lastmod-untrue");
    const Part dated = sitemap({{"/a", "2024-05-01"}});
    c.fires("/a", "text has changed", {Reply{}, dated, earlier("2024-05-01", true)});
    c.fires("/a", "text stayed the same", {Reply{}, dated, earlier("2024-04-01", false)});
    c.quiet({Reply{}, dated, earlier("2024-04-01", true)});
    c.quiet({Reply{}, dated, earlier("2024-05-01", false)});
    c.quiet({Reply{}, sitemap({{"/a", "2024-06-15"}}), earlier("2024-06-15", true)});
}

}  // namespace

void add_fetching_cases(Cases& cases) {
    add_statuses(cases);
    add_redirects(cases);
    add_robots_txt(cases);
    add_directives(cases);
    add_canonicals(cases);
    add_sitemap_files(cases);
    add_sitemap_entries(cases);
}

}  // namespace amble::audit::test
