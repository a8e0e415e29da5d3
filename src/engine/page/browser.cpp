#include "engine/page/browser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "engine/render/find_browser.hpp"
#include "engine/settings/common_options.hpp"
#include "formats/html/charset.hpp"

namespace amble {
namespace {

using namespace std::string_view_literals;
using render::ResourceType;

/// A page that asks for the same data more often than this is polling, and gets the first answer.
constexpr int most_fresh_answers = 5;

/// The browser sends these with any request, so they tell no two apart.
constexpr std::array usual_headers = {
    "accept"sv,  "accept-language"sv,           "cookie"sv, "origin"sv, "priority"sv,
    "referer"sv, "upgrade-insecure-requests"sv,
};

/// A script may get something else from a page's own URL by naming a type or adding a header.
std::string variant_of(const render::BrowserRequest& request) {
    std::string variant;
    for (const Header& header : request.headers) {
        const std::string name = lowercase(header.name);
        const bool names_type = name == "accept" && header.value != accept_anything &&
                                !header.value.starts_with("text/html");
        const bool is_usual =
            name.starts_with("sec-") || std::ranges::count(usual_headers, name) > 0;
        if (request.type == ResourceType::data && (names_type || !is_usual)) {
            variant += fmt::format("\n{}: {}", name, header.value);
        }
    }
    return variant;
}

std::vector<Header> headers_of(const ResponseHead& head) {
    std::vector<Header> headers;
    for (const auto& [name, value] : head.fields()) {
        headers.push_back({std::string(name), std::string(value)});
    }
    return headers;
}

Request request_from(render::BrowserRequest request) {
    const auto referrer = std::ranges::find_if(request.headers, [](const Header& header) {
        return equals_ignoring_case(header.name, "Referer");
    });
    return {.url = std::move(request.url),
            .purpose = "browser",
            .method = std::move(request.method),
            .accept = std::string(accept_anything),
            .referrer = referrer != request.headers.end() ? referrer->value : "",
            .headers = std::move(request.headers),
            .body = std::move(request.body)};
}

void pass_on(const DownloadResult& result, render::Reply& reply) {
    if (!result) {
        result.error().kind == Refusal::Kind::no_such_host ? reply.fail() : reply.refuse();
        return;
    }
    const HttpResponse& http = result->reply.http;
    if (result->reply.is_bot_check || (result->truncated && !http.error)) {
        // A challenge must not run, and half a script would fail through no fault of the site's.
        reply.refuse();
    } else if (http.error) {
        reply.fail();
    } else {
        reply.answer(
            {http.head.status().value_or(0), headers_of(http.head), result->reply.content()});
    }
}

}  // namespace

std::optional<RenderSettings> read_render_settings(const Settings& settings) {
    if (!settings.get(option::render)) {
        return std::nullopt;
    }
    return RenderSettings{
        .program = or_throw(render::find_browser(settings.get(option::browser))),
        .start_host = settings.starts.empty() ? "" : std::string(settings.starts[0].url.host()),
        .scrolls = true,
        .measures_overflow = false};
}

Browser::Browser(JobEnvironment& engine, ReplyCache& cache, const RenderSettings& settings)
    : run_(engine),
      scheduler_(engine),
      cache_(cache),
      settings_(settings),
      renderer_(engine.loop(), options(),
                [this](render::BrowserRequest request, const auto& reply) {
                    fetch(std::move(request), reply);
                }) {
    scheduler_.set_subrequests(this);
}

Browser::~Browser() {
    scheduler_.set_subrequests(nullptr);
}

render::Options Browser::options() const {
    const SiteSettings& site = run_.settings().sites.of(settings_.start_host);
    return {
        .browser = settings_.program,
        .user_agent = site.identity.user_agent,
        .policy = settings_.request_policy(),
        .timeout = site.named_policy.timeout,
        .time_held = [this] { return scheduler_.time_held(); },
        .mobile = settings_.mobile,
        .screenshots = settings_.screenshots,
        .scrolls = settings_.scrolls,
        .measures_overflow = settings_.measures_overflow,
    };
}

void Browser::render(const Url& url, const Reply& page, Done done) {
    const render::PageId id{++last_page_.value};
    pages_[id].site = run_.sites().id_of(url.host());
    renderer_.render(
        {.id = id,
         .url = url,
         .headers = headers_of(page.http.head),
         .body = std::string(page.content()),
         .charset =
             std::string(html::sniff_document(page.content(), page.content_type()).encoding->name)},
        [this, id, done = std::move(done)](Result<render::Rendering> rendering) {
            pages_.erase(id);
            done(std::move(rendering));
        });
}

void Browser::fetch(render::BrowserRequest request, const std::shared_ptr<render::Reply>& reply) {
    request.url = std::move(request.url).without_credentials();
    const std::string host(request.url.host());
    if (run_.settings().sites.of(host).filter.excludes(request.url.href())) {
        reply->refuse();
        return;
    }
    CacheRequest wanted{.reuse = reuse_for(request),
                        .variant = variant_of(request),
                        .done = [reply](const DownloadResult& result) { pass_on(result, *reply); },
                        .sent = [reply] { reply->start(); },
                        .is_wanted = [reply] { return reply->is_wanted(); }};
    const SiteId owner = pages_.at(request.page).site;
    wanted.request = request_from(std::move(request));
    wanted.request.owner = owner;
    if (cache_.has(wanted)) {
        cache_.get(std::move(wanted));
        return;
    }
    const SiteId site = run_.sites().id_of(host);
    if (!scheduler_.has_left(site)) {
        borrow_pace(host, site);
        waiting_[site].push_back(std::move(wanted));
        scheduler_.want(site);
    }
}

Reuse Browser::reuse_for(const render::BrowserRequest& request) {
    if (request.method != "GET") {
        return Reuse::never;
    }
    if (request.type != ResourceType::data) {
        return Reuse::always;
    }
    const int times = ++pages_.at(request.page).asked[request.url.href()];
    if (times == 1) {
        return Reuse::unless_no_store;
    }
    return times <= most_fresh_answers ? Reuse::never : Reuse::always;
}

/// Not for a host whose pages are fetched too, since those would go at that pace.
void Browser::borrow_pace(std::string_view host, SiteId site) {
    if (!run_.sites().is_named(site) && !settings_.has_pages_on(host)) {
        run_.sites().treat_as_named(host);
        borrowers_.insert(site);
    }
}

void Browser::return_borrowed_pace() {
    for (const SiteId site : std::exchange(borrowers_, {})) {
        run_.sites().treat_as_other(site);
    }
}

bool Browser::refill(SiteId site) {
    while (waiting_.contains(site)) {
        std::deque<CacheRequest>& queue = waiting_.at(site);
        CacheRequest wanted = std::move(queue.front());
        queue.pop_front();
        if (queue.empty()) {
            waiting_.erase(site);
        }
        if (wanted.is_wanted()) {
            cache_.get(std::move(wanted));
            return true;
        }
    }
    return false;
}

}  // namespace amble
