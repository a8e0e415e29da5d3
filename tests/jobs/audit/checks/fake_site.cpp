#include "jobs/audit/checks/fake_site.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <random>
#include <set>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace amble::audit::test {
namespace {

constexpr std::string_view sound_headers = R"(Content-Encoding: gzip
Cache-Control: max-age=86400
ETag: "1"
Strict-Transport-Security: max-age=31536000
Content-Security-Policy: frame-ancestors 'none'
X-Content-Type-Options: nosniff
Referrer-Policy: same-origin)";

Url locate(const std::string& origin, const std::string& at) {
    return Url::parse(at.starts_with('/') ? origin + at : at).value().normalized();
}

ResponseHead head_of(const Reply& reply) {
    std::string raw =
        fmt::format("HTTP/1.1 {} X\r\nContent-Type: {}\r\n", reply.status, reply.type);
    for (const std::string_view line : split(sound_headers, "\n")) {
        if (!reply.headers.contains(line.substr(0, line.find(':') + 1))) {
            raw.append(line).append("\r\n");
        }
    }
    for (const std::string_view line : split(reply.headers, "\n")) {
        if (!line.ends_with(':')) {
            raw.append(line).append("\r\n");
        }
    }
    return ResponseHead(raw + "\r\n");
}

std::string tag(std::string_view before, const std::string& value, std::string_view after) {
    return value == absent ? "" : fmt::format("{}{}{}", before, value, after);
}

std::string html_of(const Reply& reply, const Url& url) {
    const std::string name = fmt::format("{:08x}", static_cast<std::uint32_t>(hash64(url.href())));
    const std::string description =
        "What the page " + name + " is about, told at a length that suits a search result.";
    return "<!doctype html><html" + tag(" lang='", reply.lang, "'") + "><head>" +
           tag("<title>", reply.title.value_or("A plain title for the page " + name), "</title>") +
           tag("<meta name=description content='", reply.description.value_or(description), "'>") +
           tag("<link rel=canonical href='", reply.canonical.value_or(url.href()), "'>") +
           "<meta name=viewport content='width=device-width'><meta property=og:title content=T>"
           "<meta property=og:image content=/og.png><meta name=twitter:card content=summary>" +
           reply.head + "</head><body><main>" + tag("<h1>", reply.h1.value_or(name), "</h1>") +
           "<p>" + reply.text.value_or(prose(220, name)) + "</p>" + reply.body +
           "</main><nav><a href='/'>Home</a></nav></body></html>";
}

Fetched fetch(const Reply& reply, const Wanted& wanted) {
    Fetched fetched{.url = wanted.url,
                    .purpose = wanted.purpose,
                    .head = head_of(reply),
                    .body = reply.source ? *reply.source : html_of(reply, wanted.url),
                    .fetched_at = audit_time};
    if (reply.adjust) {
        reply.adjust(fetched);
    }
    return fetched;
}

FakeSite assemble(const Parts& parts) {
    FakeSite site;
    for (const Part& part : parts) {
        part(site);
    }
    return site;
}

AuditContext audit_context_of(const FakeSite& site) {
    const Url start = locate(site.origin, "/");
    return {.start = start,
            .scope = {.hosts = {std::string(start.host())}},
            .now = audit_time,
            .external = true,
            .rendered = true};
}

/// By URL, with the home page's links added.
std::map<std::string, Reply> routes_of(const FakeSite& site) {
    const std::string home = site.origin + "/";
    std::map<std::string, Reply> routes{{home, Reply{}},
                                        {site.origin + "/og.png", image("/og.png")}};
    std::string links;
    for (const Reply& reply : site.replies) {
        const std::string href = locate(site.origin, reply.at).href();
        routes[href] = reply;
        if (reply.linked && href != home) {
            links += fmt::format("<a href='{}'>Onward</a> ", href);
        }
    }
    routes[home].body += links;
    return routes;
}

}  // namespace

void Reply::operator()(FakeSite& site) const {
    site.replies.push_back(*this);
}

Reply file(std::string at, std::string type, std::string bytes, std::string headers) {
    return {.at = std::move(at),
            .type = std::move(type),
            .headers = std::move(headers),
            .source = std::move(bytes),
            .linked = false};
}

Reply image(std::string at, std::size_t size) {
    using namespace std::string_literals;
    std::string png = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x02\x80\0\0\x01\xe0"s;
    png.resize(size);
    return file(std::move(at), "image/png", std::move(png));
}

Reply redirect(std::string at, const std::string& to, int status) {
    return {.at = std::move(at), .status = status, .headers = "Location: " + to, .source = ""};
}

Reply failure(std::string at, FetchError::Kind kind, std::string cause) {
    return {.at = std::move(at),
            .source = "",
            .adjust = [error = FetchError{kind, std::move(cause)}](Fetched& fetched) {
                fetched.head = {};
                fetched.error = error;
            }};
}

Reply unlinked(Reply reply) {
    reply.linked = false;
    return reply;
}

Reply rendered(Reply reply, std::function<void(Rendered&)> script) {
    reply.adjust = [script = std::move(script)](Fetched& fetched) {
        script(fetched.rendered.emplace(Rendered{.html = fetched.body}));
    };
    return reply;
}

Reply rendered(Reply reply, std::string from, std::string to) {
    return rendered(std::move(reply), [from = std::move(from), to = std::move(to)](Rendered& page) {
        page.html.replace(page.html.find(from), from.size(), to);
    });
}

Part served_from(std::string origin) {
    return [origin = std::move(origin)](FakeSite& site) { site.origin = origin; };
}

Part disallowed(std::string path) {
    return [path = std::move(path)](FakeSite& site) { site.disallowed.push_back(path); };
}

Part configured(Config config) {
    return [config = std::move(config)](FakeSite& site) { site.config = config; };
}

Part edited(std::function<void(Model&)> edit) {
    return [edit = std::move(edit)](FakeSite& site) { site.edits.push_back(edit); };
}

Part robots_txt(std::string body, int status) {
    return edited([body = std::move(body), status](Model& model) {
        model.add_robots({url_of("/robots.txt"), status, "it timed out", body});
    });
}

Part sitemap(std::vector<Entry> entries, std::string at) {
    return edited([entries = std::move(entries), at = std::move(at)](Model& model) {
        const std::uint32_t index =
            model.add_sitemap({.url = url_of(at), .named = true, .entries = entries.size()});
        for (const Entry& entry : entries) {
            model.add_listing(index, url_of(entry.at), entry.lastmod);
        }
    });
}

Part made_up_gives(Reply reply) {
    return edited([reply = std::move(reply)](Model& model) {
        const Wanted wanted{made_up_url(url_of("/"))};
        model.set_made_up(examine(fetch(reply, wanted), model.audit_context().scope, Settings()));
    });
}

Part measured(Measurement measurement, std::string at) {
    return edited([measurement = std::move(measurement), at = std::move(at)](Model& model) {
        model.set_measurement(model.intern(url_of(at)), measurement);
    });
}

Url url_of(const std::string& at) {
    return locate(FakeSite().origin, at);
}

std::string prose(std::size_t words, const std::string& seed) {
    std::mt19937_64 random(hash64(seed));
    const auto pick = [&](std::string_view letters) { return letters[random() % letters.size()]; };
    std::string text;
    for (std::size_t i = 1; i <= words; ++i) {
        text += {pick("bdfghklmnprst"), pick("aiou"), pick("bdgklmnprt")};
        text += i % 10 == 0 ? ". " : " ";
    }
    return text;
}

std::string repeated(const std::string& text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) {
        all += text;
    }
    return all;
}

Audit::Audit(const Parts& parts) : site_(assemble(parts)), model_(audit_context_of(site_)) {
    const Settings settings = or_throw(Settings::compile(site_.config));
    crawl(settings);
    for (const auto& edit : site_.edits) {
        edit(model_);
    }
    results_ = run_checks(model_, settings);
}

void Audit::crawl(const Settings& settings) {
    const std::map<std::string, Reply> routes = routes_of(site_);
    const SiteScope& scope = model_.audit_context().scope;
    for (const std::string& path : site_.disallowed) {
        model_.mark_disallowed(locate(site_.origin, path), "Disallow: " + path);
    }
    std::deque<Wanted> queue;
    const auto visit_from = [&](const Wanted& first) {
        for (queue.push_back(first); !queue.empty(); queue.pop_front()) {
            const Wanted wanted = queue.front();
            const auto route = routes.find(wanted.url.normalized().href());
            const bool is_missing = route == routes.end();
            if (model_[model_.intern(wanted.url)].fate != UrlState::met ||
                (is_missing && wanted.purpose == Purpose::outside)) {
                continue;
            }
            const Reply reply = is_missing ? Reply{.status = 404, .source = ""} : route->second;
            Examined examined = examine(fetch(reply, wanted), scope, settings);
            std::ranges::copy(wanted_by(examined, scope), std::back_inserter(queue));
            model_.add(std::move(examined));
        }
    };
    visit_from({model_.audit_context().start});
    // A route that nothing refers to is treated as a sitemap's page, or else as a probe.
    for (const auto& [href, reply] : routes) {
        const Url url = url_of(href);
        const bool is_page = reply.type == "text/html" && url.origin() == site_.origin;
        visit_from({url, is_page ? Purpose::page : Purpose::probe});
    }
}

UrlId Audit::id(const std::string& at) const {
    return model_.find(locate(site_.origin, at)).value();
}

std::vector<Finding> Audit::findings(std::string_view check) const {
    const CheckId wanted = results_.checks.find(check).value();
    std::vector<Finding> found;
    std::ranges::copy_if(results_.findings, std::back_inserter(found), [&](const Finding& each) {
        return each.check == wanted || maker_of(results_.checks[each.check].id) == wanted;
    });
    return found;
}

std::string Audit::places(std::string_view check) const {
    std::set<std::string_view> places;
    for (const Finding& finding : findings(check)) {
        for (const UrlId id : results_.urls_of(finding)) {
            const std::string_view href = model_.href(id);
            places.insert(
                href.substr(href.starts_with(site_.origin + "/") ? site_.origin.size() : 0));
        }
    }
    return fmt::format("{}", fmt::join(places, " "));
}

std::string Audit::details(std::string_view check) const {
    std::string lines;
    for (const Finding& finding : findings(check)) {
        lines.append(results_.texts[finding.detail]).append("\n");
    }
    return lines;
}

bool Audit::rechecked(std::string_view check, const std::string& at, std::string_view cause,
                      std::uint32_t urls) const {
    return was_rechecked({check, url_of(at).href(), cause, urls}, model_, results_);
}

std::string Audit::unmeasured(std::string_view check) const {
    const auto found =
        std::ranges::find(results_.not_measured, find_check(check).value(), &NotMeasured::check);
    return found == results_.not_measured.end() ? "" : found->reason;
}

}  // namespace amble::audit::test
