// Images and other files, security and performance.

#include "jobs/audit/checks/cases.hpp"

namespace amble::audit::test {
namespace {

using namespace std::chrono_literals;

Reply with_headers(std::string headers) {
    return {.headers = std::move(headers)};
}

Reply with_body(std::string body) {
    return {.body = std::move(body)};
}

Part handshake(const TlsDetails& facts) {
    return edited([facts](Model& model) { model.set_tls("site.test", facts); });
}

/// A page that loads the style sheet /a.css.
Parts styled(const std::string& css, const std::string& headers = {}) {
    return {Reply{.head = "<link rel=stylesheet href=/a.css>"},
            file("/a.css", "text/css", css, headers)};
}

/// A page of exactly `size` bytes.
Reply of_size(std::size_t size, std::string headers = {}) {
    return {.headers = std::move(headers), .source = std::string(size, ' ')};
}

std::string images(int count, const std::string& attributes = {}) {
    std::string html;
    for (int i = 0; i < count; ++i) {
        html += "<img src=/" + std::to_string(i) + ".png " + attributes + ">";
    }
    return html;
}

void add_resources(Cases& c) {
    c.check("resource-broken");
    for (const char* html :
         {"<img src=/lost>", "<img srcset='/a.png 1x, /lost 2x'>", "<script src=/lost></script>",
          "<link rel=stylesheet href=/lost>", "<video src=/lost></video>",
          "<iframe src=/lost></iframe>", "<img data-src=/lost>", "<img data-srcset='/lost 2x'>",
          "<meta property=og:image content=/lost>", "<p style='background: url(/lost)'>"}) {
        c.fires("/a", "https://site.test/lost answers 404", {with_body(html), image("/a.png")});
    }
    c.fires("/a", "answers with an HTML page",
            {with_body("<img src=/b.png>"), unlinked({.at = "/b.png"})});
    c.quiet({with_body("<img src=/b.png>"), file("/b.png", "text/html", "GIF89a")});
    c.fires("/a.css", "The font", styled("@font-face { src: url(lost.woff2) }"));
    c.quiet(
        {with_body("<img src='data:image/gif,x'><img src=''><img src=//unasked.test/a.png>"
                   "<a href=/lost.png>Picture</a><iframe src=about:blank></iframe>")});
    c.quiet({rendered({},
                      [](Rendered& page) {
                          page.loads = {{url_of("/favicon.ico"), ReferenceKind::image}};
                      }),
             Reply{.at = "/favicon.ico", .status = 404, .type = "text/plain", .linked = false}});

    c.check("image-alt-missing");
    c.fires("/a", "https://site.test/a.png", {with_body("<img src=a.png title=Tea>")});
    c.quiet({with_body("<img src=a.png alt><img src=a.png alt=''><img src=a.png aria-label=Tea>")});

    c.check("image-alt-long");
    c.fires("/a", "101 characters", {with_body("<img alt=" + repeated("é", 101) + ">")});
    c.quiet({with_body("<img alt=" + repeated("é", 100) + ">")});

    c.check("image-heavy");
    c.fires("/a", "640 × 480 pixels", {with_body("<img src=/a.png>"), image("/a.png", 200'001)});
    c.quiet({with_body("<img src=/a.png>"), image("/a.png", 200'000)});

    c.check("image-size-undeclared");
    c.fires("/a", "a.png", {with_body("<img src=a.png width=1>")});
    c.fires("/a", "a.png", {with_body("<img src=a.png height=1 style='width: auto'>")});
    c.quiet({with_body("<img width=1 height=1><img style='width: 1em; height: 1em'>")});

    c.check("picture-without-img");
    c.fires("/a", "<picture>", {with_body("<picture><source srcset=a.png></picture><img>")});
    c.fires("/a", "<picture>", {with_body("<picture><span><img></span></picture>")});
    c.quiet({with_body("<picture><source srcset=a.png><img></picture>")});
}

void add_plain_http(Cases& c) {
    const Part plain = served_from("http://site.test");

    c.check("page-over-http");
    c.fires("/ /a", "", {plain, Reply{}});
    c.quiet({redirect("http://site.test/", "https://site.test/")});

    c.check("link-to-http");
    c.fires("/a", "http://site.test/b", {with_body("<a href=http://site.test/b>B</a>")});
    c.quiet({with_body("<a href=http://other.test/>Out</a>")});
    c.quiet({plain, Reply{}});

    c.check("mixed-content");
    const std::string script = "<script src=http://other.test/a.js></script>";
    c.fires("/a", "The script http://other.test/a.js", {with_body(script)});
    c.fires("/a.css", "http://other.test/a.png",
            styled("p { background: url(http://other.test/a.png) }"));
    c.quiet({with_body("<a href=http://other.test/>Out</a><img src=//other.test/a.png>")});
    c.quiet(
        {Reply{.headers = "Content-Security-Policy: upgrade-insecure-requests", .body = script}});
    c.quiet({plain, with_body(script)});
    c.quiet({with_body("<meta property=og:image content=http://other.test/a.png>")});

    c.check("form-insecure");
    c.fires("/a", "sends to http://other.test/",
            {with_body("<form action=http://other.test/></form>")});
    c.fires("/a", "served over HTTP",
            {plain, with_body("<form action=https://site.test/></form>")});
    c.quiet({with_body("<form></form><form action=/send></form>")});
}

void add_tls(Cases& c) {
    const auto refused = [](const char* cause) {
        return failure("/", FetchError::Kind::tls, cause);
    };
    const Part sound =
        handshake({"TLSv1.2", audit_time + 15 * 24h, "RSA", 2048, "sha256WithRSAEncryption"});

    c.check("tls-certificate-invalid");
    c.fires("/", "self-signed", {refused("SSL certificate problem: self-signed certificate")});
    c.fires("/", "expired on 2024-06-14", {handshake({.expires = audit_time - 24h})});
    c.quiet(
        {sound, failure("https://other.test/", FetchError::Kind::tls, "certificate has expired")});

    c.check("tls-chain-incomplete");
    c.fires("/", "leaves out", {handshake({.lacks_intermediate = true})});
    c.quiet({sound});

    c.check("tls-certificate-expiring");
    c.fires("/", "expires on 2024-06-29", {handshake({.expires = audit_time + 14 * 24h})});
    c.quiet({sound});
    c.quiet({handshake({.expires = audit_time - 24h})});

    c.check("tls-weak");
    c.fires("/", "TLSv1.1", {handshake({.protocol = "TLSv1.1"})});
    c.fires("/", "1024-bit RSA", {handshake({.key_type = "RSA", .key_bits = 1024})});
    c.fires("/", "sha1", {handshake({.signature = "sha1WithRSAEncryption"})});
    c.fires("/", "too weak", {refused("SSL certificate problem: EE certificate key too weak")});
    c.quiet({sound});
    c.quiet({handshake({.protocol = "TLSv1.3", .key_type = "EC", .key_bits = 256})});

    c.check("hsts-missing");
    c.fires("/", "site.test", {Reply{.at = "/", .headers = "Strict-Transport-Security:"}});
    c.fires("/", "site.test",
            {Reply{.at = "/", .headers = "Strict-Transport-Security: max-age=0"}});
    c.quiet({with_headers("Strict-Transport-Security:")});
    c.quiet({served_from("http://site.test"),
             Reply{.at = "/", .headers = "Strict-Transport-Security:"}});
}

void add_security_headers(Cases& c) {
    const std::string no_policy = "Content-Security-Policy:";
    const std::string in_meta =
        "<meta http-equiv=Content-Security-Policy content='frame-ancestors a'>";

    c.check("csp-missing");
    c.fires("/a", "",
            {with_headers(no_policy + "\nContent-Security-Policy-Report-Only: img-src *")});
    c.quiet({Reply{.headers = no_policy, .head = in_meta}});

    c.check("nosniff-missing");
    c.fires("/a", "", {with_headers("X-Content-Type-Options:")});
    c.quiet({with_headers("X-Content-Type-Options: NoSniff")});

    c.check("framing-unrestricted");
    c.fires("/a", "", {Reply{.headers = "Content-Security-Policy: img-src *", .head = in_meta}});
    c.quiet({with_headers(no_policy + "\nX-Frame-Options: SAMEORIGIN")});

    c.check("referrer-policy-weak");
    c.fires("/a", "No referrer policy", {with_headers("Referrer-Policy:")});
    c.fires("/a", "unsafe-url", {with_headers("Referrer-Policy: origin, unsafe-url")});
    c.fires("/a", "when-downgrade", {with_headers("Referrer-Policy: no-referrer-when-downgrade")});
    c.quiet({Reply{.headers = "Referrer-Policy:", .head = "<meta name=referrer content=origin>"}});

    c.check("cookie-flags-missing");
    c.fires("/a", "The cookie \"id\" lacks HttpOnly, SameSite.\n",
            {with_headers("Set-Cookie: id=HttpOnly; Secure")});
    c.quiet({with_headers(
        "Set-Cookie: id=1; secure; httponly; SameSite=Lax\nSet-Cookie: old=; Max-Age=0")});
}

void add_weight(Cases& c) {
    c.check("response-slow");
    const auto after = [](Duration wait) {
        return Reply{.adjust = [wait](Fetched& fetched) { fetched.first_byte = wait; }};
    };
    const auto alone = [](Duration wait) {
        return edited(
            [wait](Model& model) { model.set_time_alone(model.intern(url_of("/a")), wait); });
    };
    Reply unsampled = after(900ms);
    unsampled.at = "/b";
    c.fires("/a /b", "801", {after(900ms), unsampled, alone(801ms)});
    c.quiet({after(900ms), unsampled, alone(800ms)});
    c.quiet({after(800ms)});

    c.check("html-large");
    c.fires("/a", "The HTML is", {of_size(2'000'001)});
    c.quiet({of_size(2'000'000)});

    c.check("page-heavy");
    c.fires("/a", "2 requests", {with_body(images(1)), image("/0.png", 2'500'000)});
    c.fires("/a", "76 requests", {with_body(images(75))});
    c.quiet({with_body(images(74) + images(74)), image("/0.png", 2'400'000)});
    c.quiet({with_body(images(80, "loading=lazy"))});

    // The parser supplies html, head and body.
    c.check("dom-large");
    c.fires("/a", "1,501 elements", {Reply{.source = repeated("<br>", 1498)}});
    c.fires("/a", "31 levels", {Reply{.source = repeated("<div>", 29)}});
    c.fires("/a", "on 513 levels", {Reply{.source = repeated("<div>", 100'000)}});
    c.fires("/a", "Only its links were audited",
            {Reply{.source = repeated("<br " + repeated("a ", 1000) + ">", 3001)}});
    c.quiet({Reply{.source = repeated("<br>text", 1497)},
             Reply{.at = "/b", .source = repeated("<div>", 28)}});
}

void add_caching(Cases& c) {
    c.check("text-uncompressed");
    c.fires("/a", "text/html", {of_size(1501, "Content-Encoding:")});
    c.fires("/a.css", "text/css", styled(repeated("p{}", 600), "Content-Encoding:"));
    Reply png = image("/0.png", 9000);
    png.headers = "Content-Encoding:";
    c.quiet({of_size(1500, "Content-Encoding:"), Reply{.at = "/b", .body = images(1)}, png});

    c.check("asset-cache-short");
    c.fires("/a.css", "Neither", styled("", "Cache-Control:"));
    c.fires("/a.css", "only", styled("", "Cache-Control: public, max-age=86399"));
    c.fires("/a.css", "without asking", styled("", "Cache-Control: max-age=999999, no-store"));
    c.quiet(styled("", "Cache-Control: max-age=86400"));
    c.quiet(styled("", "Cache-Control:\nExpires: Mon, 17 Jun 2024 12:00:00 GMT"));
    c.quiet({with_headers("Cache-Control: no-store")});

    c.check("revalidation-unsupported");
    const Reply resent{.adjust = [](Fetched& fetched) { fetched.validator_ignored = true; }};
    const auto earlier = [](std::uint64_t change) {
        return edited([change](Model& model) {
            const Url url = url_of("/a");
            model.set_saved_page(url, {model.visit(model.intern(url))->answer.body_hash + change});
        });
    };
    c.fires("/a", "no ETag", {with_headers("ETag:")});
    c.fires("/a", "not 304", {resent, earlier(0)});
    c.quiet({resent, earlier(1)});
    c.quiet({with_headers("ETag:\nLast-Modified: Sat, 01 Jun 2024 00:00:00 GMT"), earlier(0)});
}

}  // namespace

void add_delivery_cases(Cases& cases) {
    add_resources(cases);
    add_plain_http(cases);
    add_tls(cases);
    add_security_headers(cases);
    add_weight(cases);
    add_caching(cases);
}

}  // namespace amble::audit::test
