// Whether the site can be indexed, missing pages, and migrations.

#include "jobs/audit/checks/cases.hpp"

namespace amble::audit::test {
namespace {

Reply kept_out(std::string at) {
    return {.at = std::move(at), .head = noindex};
}

Reply naming(std::string canonical, std::string at) {
    return {.at = std::move(at), .canonical = std::move(canonical)};
}

Part moved(const std::string& from, const std::string& to) {
    return edited([=](Model& model) { model.expect_redirect(url_of(from), url_of(to)); });
}

void add_closed_sites(Cases& c) {
    const Part closed =
        robots_txt("User-agent: Googlebot\nDisallow: /\n\nUser-agent: *\nAllow: /\n");

    c.check("robots-blocks-search-engine");
    c.fires("/", R"(the home page to Googlebot, with "Disallow: /")", {closed, Reply{}});
    c.fires("/a", "to Bingbot",
            {robots_txt("User-agent: bingbot/2.0\nDisallow: /a\n"), sitemap({{"/"}, {"/a"}})});
    c.fires("/", "Googlebot and Bingbot",
            {robots_txt("User-agent: *\nDisallow: /\nUser-agent: Amble\nAllow: /\n")});
    c.quiet({robots_txt("User-agent: Googlebot-Image\nDisallow: /\nUser-agent: *\nDisallow: /a\n"),
             Reply{}});

    c.check("robots-blocks-page");
    c.fires("/a", "Disallow: /a", {robots_txt("User-agent: Googlebot\nDisallow: /a\n"), Reply{}});
    c.quiet({robots_txt("User-agent: Amble\nDisallow: /a\n"), Reply{}, disallowed("/a")});

    c.check("title-short");
    c.fires("/a", "Tea", {closed, Reply{.title = "Tea"}});
    c.quiet({robots_txt("User-agent: Googlebot\nDisallow: /a\n"), Reply{.title = "Tea"}});

    c.check("noindex-sitewide");
    c.fires("/", "home page", {kept_out("/"), Reply{}});
    c.fires("/", "2 of the 3 pages",
            {kept_out("/a"), kept_out("/b"), sitemap({{"/"}, {"/a"}, {"/b"}})});
    c.quiet(
        {kept_out("/a"), kept_out("/b"), kept_out("/c"), kept_out("/d"), sitemap({{"/"}, {"/a"}})});

    c.check("canonical-sitewide");
    c.fires("/", "On 2 of 3 pages, the canonical is https://site.test/.",
            {naming("/", "/a"), naming("/", "/b")});
    c.fires("/", "on the host staging.test",
            {naming("//staging.test/", "/"), naming("//staging.test/a", "/a")});
    c.quiet({naming("/", "/a"), naming("//other.test/", "/b"), Reply{.at = "/c"}});
    const auto sorted = [](const char* at) {
        return Reply{.at = at, .title = "Tea", .canonical = "/a"};
    };
    c.quiet({sorted("/a"), sorted("/a?by=1"), sorted("/a?by=2"), sorted("/a?by=3")});

    c.check("site-not-indexable");
    c.fires("/", "1 noindex, 1 canonicalised", {kept_out("/"), naming("/", "/a")});
    c.fires("/", "2 disallowed", {closed, Reply{}});
    c.quiet({kept_out("/"), Reply{}});
    c.quiet({Reply{.at = "/", .status = 502}});
}

void add_missing_pages(Cases& c) {
    const Reply oops{.source = "<h1>Oops!</h1><p>We looked everywhere."};
    const Reply shell{.source =
                          "<title>Shop</title><div id=root></div><script src=/app.js></script>"};
    const auto showing = [&](const char* at, const std::string& html) {
        Reply reply = rendered(shell, "</div>", html + "</div>");
        reply.at = at;
        return reply;
    };

    c.check("soft-404");
    c.fires("/a", "made-up URL", {made_up_gives(oops), oops, Reply{.at = "/b"}});
    c.fires("/a", "made-up URL",
            {made_up_gives(
                 {.source = "<p>Nothing is at " + std::string(made_up_url(url_of("/")).path())}),
             Reply{.source = "<p>Nothing is at /a"}});
    c.fires("/a", "made-up URL",
            {made_up_gives({.h1 = "Oops", .text = prose(200) + "one"}),
             Reply{.h1 = "Oops", .text = prose(200) + "two"},
             Reply{.at = "/b", .h1 = "Gallery", .text = prose(200)}});
    c.fires("/a", "made-up URL",
            {made_up_gives(showing("/x", "Oops")), showing("/a", "Oops"), showing("/b", "Tea")});
    c.quiet({made_up_gives(shell), shell});

    c.check("soft-404-catch-all");
    c.fires("/", "answers 200", {made_up_gives(oops)});
    c.fires("/", "leads to https://site.test/", {made_up_gives(redirect("/x", "/", 302))});
    c.quiet({made_up_gives({.status = 404})});
}

void add_migrations(Cases& c) {
    const std::string old_url = "https://old.test/1";
    const auto leading_to = [&](const std::string& to) { return unlinked(redirect(old_url, to)); };

    c.check("redirect-unexpected");
    c.fires(old_url, "should lead to https://site.test/a, but redirects to https://site.test/.",
            {moved(old_url, "/a"), leading_to("https://site.test/")});
    c.fires("/b", "but answers 200", {moved("/b", "/a"), Reply{.at = "/b"}});
    c.quiet({moved(old_url, "/a"), leading_to("https://site.test/b"), redirect("/b", "/a"), Reply{},
             moved("/unasked", "/a")});

    c.check("redirect-broken");
    const Reply refusal{.at = "https://new.test/", .status = 403, .linked = false};
    c.fires(old_url, "which answers 403",
            {moved(old_url, refusal.at), leading_to(refusal.at), refusal});
    c.quiet({leading_to(refusal.at), refusal});

    c.check("redirect-chain");
    c.fires(old_url, "2 hops",
            {moved(old_url, "/"), leading_to("https://site.test/b"), redirect("/b", "/")});

    c.check("pagination-canonical");
    c.fires("/a/page/2/ /a?page=2", "first page, https://site.test/a",
            {Reply{}, naming("/a", "/a?page=2"), naming("/a", "/a/page/2/")});
    c.fires("/more", "first page",
            {Reply{}, Reply{.at = "/more", .canonical = "/a", .head = "<link rel=prev href=/a>"}});
    c.quiet({Reply{}, naming("/a", "/a?page=1"), naming("/a", "/a?sort=up"),
             Reply{.at = "/a?page=2"}, naming("/a?page=2", "/a?page=2&sort=up")});
}

}  // namespace

void add_indexing_cases(Cases& cases) {
    add_closed_sites(cases);
    add_missing_pages(cases);
    add_migrations(cases);
}

}  // namespace amble::audit::test
