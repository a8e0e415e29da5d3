// Links, the site's structure, the form of URLs, languages and pagination.

#include "jobs/audit/checks/cases.hpp"

namespace amble::audit::test {
namespace {

std::string anchor(const std::string& href) {
    return "<a href='" + href + "'>Tea</a>";
}

Reply linking_to(const std::string& href) {
    return {.body = anchor(href)};
}

/// /1 links to /2, and so on up to `last`. Only /1 is linked from the home page.
Parts chain(int last) {
    Parts pages;
    for (int i = 1; i <= last; ++i) {
        pages.emplace_back(Reply{.at = "/" + std::to_string(i),
                                 .body = i < last ? anchor("/" + std::to_string(i + 1)) : "",
                                 .linked = i == 1});
    }
    return pages;
}

std::string alternate(const std::string& code, const std::string& at) {
    return "<link rel=alternate hreflang='" + code + "' href='" + url_of(at).href() + "'>";
}

std::string relation(const std::string& rel, const std::string& href) {
    return "<link rel=" + rel + " href='" + href + "'>";
}

void add_targets(Cases& c) {
    const std::string outside = "https://other.test/x";
    const auto leading_out = [&](const Reply& target) {
        return Parts{linking_to(outside), unlinked(target)};
    };

    c.check("link-internal-broken");
    c.fires("/a", R"("Tea" goes to https://site.test/gone, which answers 404)",
            {linking_to("/gone")});
    c.fires("/", "in a loop", {redirect("/a", "/a")});
    c.fires("/", "no answer", {failure("/a", FetchError::Kind::timeout)});
    c.quiet({Reply{.status = 429}, Reply{.at = "/b"}, disallowed("/b"),
             Reply{.at = outside, .status = 404}});

    c.check("link-internal-redirect");
    c.fires("/a", "redirects to https://site.test/",
            {linking_to("/b"), unlinked(redirect("/b", "/"))});
    c.quiet(leading_out(redirect(outside, "/y")));

    c.check("link-external-broken");
    for (const int status : {404, 410, 500, 503}) {
        c.fires("/a", std::to_string(status), leading_out({.at = outside, .status = status}));
    }
    c.fires("/a", "no answer", leading_out(failure(outside, FetchError::Kind::dns)));
    for (const int status : {200, 401, 403, 429, 999}) {
        c.quiet(leading_out({.at = outside, .status = status}));
    }
    c.quiet(leading_out(failure(outside, FetchError::Kind::timeout)));

    c.check("link-external-redirect");
    c.fires("/a", "https://other.test/y", leading_out(redirect(outside, "/y", 301)));
    c.fires("/a", "https://other.test/y", leading_out(redirect(outside, "/y", 308)));
    c.quiet(leading_out(redirect(outside, "/y", 302)));

    c.check("link-fragment-missing");
    const Reply b{.at = "/b", .body = "<p id=café><a name=old></a><input name=field>"};
    c.fires("/a", "https://site.test/b#Old", {linking_to("/b#Old"), b});
    c.fires("/a", "/b#field", {linking_to("/c#field"), redirect("/c", "/b"), b});
    c.fires("/a", "goes to #here", {linking_to("#here")});
    for (const char* href : {"/b#old", "/b#caf%C3%A9", "/b#café", "#", "#top", "#/cart",
                             "/b#:~:text=tea", "/gone#x", "https://other.test/#x"}) {
        c.quiet({linking_to(href), b});
    }
    c.quiet({rendered(linking_to("#late"), "<p>", "<p id=late>")});
}

void add_anchors(Cases& c) {
    c.check("link-malformed");
    for (const char* href : {"http://", "https://a b.test/", "http://[x", "htp://other.test/",
                             "htpps://other.test/", "http//other.test", "https:/other.test",
                             "https://https://other.test", "mailot:ann@site.test"}) {
        c.fires("/a", href, {linking_to(href)});
    }
    for (const char* href : {"", "mailto:ann@site.test", "tel:+1", "ftp://other.test/", "sftp://x/",
                             "//other.test", " /b ", "?x=1", "whatsapp://send"}) {
        c.quiet({linking_to(href)});
    }

    c.check("link-to-localhost");
    for (const char* href : {"http://localhost:3000/", "http://127.0.0.9/", "http://[::1]/"}) {
        c.fires("/a", href, {linking_to(href)});
    }
    c.quiet({linking_to("https://localhost.other.test/")});

    c.check("link-uncrawlable");
    for (const char* html :
         {"<a href='javascript:go(2)'>B</a>", "<a onclick='go(2)'>B</a>", "<a routerLink=/b>B</a>",
          "<span href=/b>B</span>", "<div onclick=\"location.href = '/b'\">B</div>",
          "<a href=# onclick=\"go('/b')\">B</a>", "<span role=link>B</span>"}) {
        c.fires("/a", "<", {Reply{.body = html}});
    }
    c.quiet(
        {Reply{.body = "<a name=x></a><a>Here</a><a href=/ onclick='count()'>Up</a>"
                       "<button onclick='add()'>Add</button><a href='javascript:print()'>Print</a>"
                       "<a href='javascript:;' aria-expanded=false>Menu</a>"}});

    c.check("link-text-empty");
    c.fires("/a", "https://site.test/", {Reply{.body = "<a href=/> </a>"}});
    c.fires("/a", "https://site.test/", {Reply{.body = "<a href=/><img alt=''></a>"}});
    c.quiet({Reply{
        .body = "<a href=/><img alt=Up></a><a href=/ aria-label=Up></a><a href=/ title=Up></a>"
                "<a href=/><svg><title>Up</title></svg></a><a id=x></a><a href=/ hidden></a>"}});

    c.quiet({Reply{.body = "<a href=/><em><a href=/>Nested</a></em></a>"}});

    c.check("link-text-generic");
    c.quiet({Reply{.body = "<a href=/#details>Details</a> of <a href=/>Go</a>"}});
    c.fires("/a", "Read more", {Reply{.body = "<a href=/>Read more »</a>"}});
    c.fires("/a", "Tea",
            {linking_to("/"), configured({.generic_link_texts = std::vector<std::string>{"TEA"}})});
    c.quiet({Reply{.body = "<a href=/>Read more about tea</a><a href=/><code>this</code></a>"
                           "<a href=/ aria-label='More about tea'>More</a>"}});

    c.check("link-internal-nofollow");
    c.fires("/a", "https://site.test/",
            {Reply{.body = "<a href=/ rel='noopener NoFollow'>Up</a>"}});
    c.quiet({Reply{.body = "<a href=https://other.test/ rel=nofollow>Out</a><a href=/b "
                           "rel=nofollow>Edit</a>"},
             Reply{.at = "/b", .head = noindex}});

    // Every page has one link home.
    c.check("links-too-many");
    c.fires("/a", "1,001 internal links", {Reply{.body = repeated(anchor("/"), 1000)}});
    c.quiet({Reply{.body = repeated(anchor("/"), 999) + anchor("#top") + anchor("//other.test")}});
}

void add_structure(Cases& c) {
    c.check("page-dead-end");
    c.fires("/a", "",
            {Reply{.source = anchor("/a#top") + anchor("//other.test") + anchor("/a.png")},
             image("/a.png")});
    c.quiet(
        {Reply{.body = "<iframe src=/b></iframe>"}, unlinked({.at = "/b", .source = "<p>Inner"})});

    c.check("page-orphan");
    c.fires("/a", "a sitemap", {unlinked(linking_to("/a")), sitemap({{"/a"}})});
    c.fires("/a", "the list",
            {unlinked({}), edited([](Model& model) { model.mark_listed(url_of("/a")); })});
    c.quiet({unlinked({}), redirect("/b", "/a"), sitemap({{"/"}, {"/a"}})});

    c.check("page-deep");
    c.fires("/5", "5 clicks", chain(5));
    Parts redirected = chain(4);
    redirected.insert(redirected.end(), {unlinked(redirect("/4", "/5")), unlinked({.at = "/5"})});
    c.quiet(redirected);

    c.check("page-weakly-linked");
    const Reply b{.at = "/b", .linked = false};
    c.fires("/b", "", {Reply{.body = "<a href=/b rel=nofollow>B</a>"}, b});
    c.fires("/b", "", {Reply{.head = noindex, .body = anchor("/b")}, b});
    c.fires("/b", "", {Reply{.headers = "X-Robots-Tag: nofollow", .body = anchor("/b")}, b});
    c.quiet(
        {Reply{.head = noindex, .body = anchor("/b")}, Reply{.at = "/b"}, unlinked({.at = "/c"})});
}

void add_urls(Cases& c) {
    const auto fires = [&](const std::string& at, const char* evidence) {
        c.fires(at, evidence, {Reply{.at = at}});
    };
    const auto quiet = [&](const std::string& at) { c.quiet({Reply{.at = at}}); };

    // "https://site.test/" has 18 characters.
    c.check("url-long");
    fires("/" + repeated("a", 98), "116 characters");
    quiet("/" + repeated("a", 97));

    c.check("url-uppercase");
    fires("/shop/Tea", "\"Tea\"");
    quiet("/caf%C3%A9?Sort=Up");

    c.check("url-underscore");
    fires("/green_tea", "green_tea");
    quiet("/green-tea?sort_by=name");

    c.check("url-space");
    fires("/green%20tea", "green tea");
    quiet("/green+tea?a=b%20c");

    c.check("url-non-ascii");
    fires("/caf%C3%A9", "café");
    quiet("/a%20b?a=%C3%A9");
    c.quiet({Reply{.at = "/caf%C3%A9", .lang = "fr"}});

    c.check("url-double-slash");
    fires("/shop//tea", "/shop//tea");
    quiet("/shop/?from=https://other.test/");

    c.check("url-repeated-segment");
    fires("/a/b/a/c/a", "\"a\" occurs 3 times");
    quiet("/a/b/a/b/ab");

    c.check("url-tracking-parameter");
    for (const char* href : {"/?x=1&utm_source=mail", "/?gclid=1", "/?_ga=1", "/?_gl=1",
                             "/?PHPSESSID=1", "/;jsessionid=1"}) {
        c.fires("/a", href, {linking_to(href)});
    }
    c.quiet(
        {Reply{.body = anchor("//other.test/?utm_source=us") + anchor("/?sid=7&autumn_x=utm_y")}});

    c.check("url-search-indexable");
    fires("/search?q=tea", "\"q\"");
    fires("/?s=tea", "\"s\"");
    c.quiet({Reply{.at = "/search?q=tea", .head = noindex}, Reply{.at = "/research?faq=1"}});
}

void add_languages(Cases& c) {
    c.check("lang-missing");
    c.fires("/a /b", "", {Reply{.lang = absent}, Reply{.at = "/b", .lang = ""}});
    c.fires("/a", "", {Reply{.source = "<html xml:lang=en>"}});
    c.quiet({Reply{.type = "application/xhtml+xml", .source = "<html xml:lang='en'>"}});

    c.check("lang-invalid");
    for (const char* tag : {"en_US", "english", "e", "en-", "en US", "{{lang}}"}) {
        c.fires("/a", tag, {Reply{.lang = tag}});
    }
    for (const char* tag : {"", "EN", "pt-BR", "zh-Hant-TW", "es-419", "de-CH-1996", "haw"}) {
        c.quiet({Reply{.lang = tag}});
    }

    c.check("hreflang-code-invalid");
    for (const char* code : {"en-UK", "jp", "en_GB", "us", "de-EU", "", "es-419", "fil"}) {
        c.fires("/a", code, {Reply{.head = alternate(code, "/a")}});
    }
    for (const char* code : {"en-gb", "x-default", "zh-Hans", "zh-Hant-TW", "uk"}) {
        c.quiet({Reply{.head = alternate(code, "/a")}});
    }

    c.check("hreflang-lang-mismatch");
    c.fires("/a", R"("en", but the page's own hreflang is "de")",
            {Reply{.head = alternate("de", "/a")}});
    c.quiet({Reply{.head = alternate("en-GB", "/a") + alternate("x-default", "/a") +
                           alternate("de", "/")}});

    c.check("hreflang-relative");
    c.fires("/a", "\"/a\"", {Reply{.head = "<link rel=alternate hreflang=en href=/a>"}});
    c.quiet({Reply{.head = alternate("en", "/a") + "<link rel=alternate href=/feed>"}});
}

void add_alternates(Cases& c) {
    const std::string set = alternate("en", "/a") + alternate("de", "/b");
    const Reply english{.head = set};
    const Reply german{.at = "/b", .lang = "de", .head = set};

    c.check("hreflang-no-return");
    c.fires("/a", "https://site.test/b", {english, Reply{.at = "/b"}});
    c.quiet({english, german});
    c.quiet({english, Reply{.at = "/b", .headers = "Link: </a>; rel=alternate; hreflang=\"en\""}});
    c.quiet({english, Reply{.at = "/b"},
             edited([](Model& model) { model.add_alternate(url_of("/b"), url_of("/a")); })});

    c.check("hreflang-no-self");
    c.fires("/a", "", {Reply{.head = alternate("de", "/b")}, german});
    c.quiet({english, german, Reply{.at = "/a?sort=up", .canonical = "/a", .head = set}});

    c.check("hreflang-no-default");
    c.fires("/a /b", "2 links", {english, german});
    c.quiet({Reply{.head = set + alternate("X-Default", "/a")}});

    c.check("hreflang-target-not-200");
    c.fires("/a", "answers 404", {english});
    c.fires("/a", "redirects", {english, redirect("/b", "/")});
    c.quiet({Reply{.head = set + alternate("x-default", "/c")}, german, redirect("/c", "/a", 302)});

    c.check("hreflang-target-not-indexable");
    c.fires("/a", "noindex", {english, Reply{.at = "/b", .head = noindex}});
    c.fires("/a", "canonical", {english, Reply{.at = "/b", .canonical = "/a"}});
    c.fires("/a", "disallowed", {english, disallowed("/b")});
    c.quiet({english, german});

    c.check("hreflang-conflict");
    c.fires("/a", "\"de\" names both", {Reply{.head = set + alternate("DE", "/")}, german});
    c.fires("/a", "is called \"de\" by https://site.test/b",
            {Reply{.head = alternate("en", "/a") + alternate("fr", "/b")}, german});
    c.quiet({Reply{.head = set + alternate("de-AT", "/b") + alternate("x-default", "/a")}, german});
}

void add_pagination(Cases& c) {
    const Reply first{.head = relation("next", "/b"), .body = anchor("/b")};
    const Reply second{.at = "/b", .head = relation("prev", "/a"), .body = anchor("/a")};

    c.check("pagination-target-broken");
    c.fires("/a", "answers 404", {first});
    c.fires("/b", "rel=prev page https://site.test/a redirects", {redirect("/a", "/"), second});
    c.fires("/a", "answers 404", {Reply{.body = "<a rel=next href=/b>Next</a>"}});
    c.quiet({first, second});

    c.check("pagination-not-linked");
    c.fires("/a", "rel=next page https://site.test/b", {Reply{.head = first.head}, second});
    c.quiet({first, second, Reply{.at = "/c", .head = relation("next", "")}});

    c.check("pagination-inconsistent");
    c.fires("/a", "rel=prev is missing", {first, Reply{.at = "/b"}});
    c.fires("/a", "names both", {Reply{.head = first.head + relation("next", "/")}, second});
    c.fires("/a", "this very page", {Reply{.head = relation("next", "/a")}});
    c.fires("/a /b", "leads back",
            {Reply{.head = first.head + relation("prev", "/b")},
             Reply{.at = "/b", .head = second.head + relation("next", "/a")}});
    c.quiet({first, second});
    c.quiet(
        {first, Reply{.at = "/b", .head = relation("prev", "/c")}, unlinked(redirect("/c", "/a"))});
}

}  // namespace

void add_link_cases(Cases& cases) {
    add_targets(cases);
    add_anchors(cases);
    add_structure(cases);
    add_urls(cases);
    add_languages(cases);
    add_alternates(cases);
    add_pagination(cases);
}

}  // namespace amble::audit::test
