#include "jobs/audit/browser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "formats/html/charset.hpp"

namespace amble::audit {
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

Request request_for(render::BrowserRequest request) {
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

void pass_on(const Delivery& delivery, render::Reply& reply) {
    if (!delivery) {
        delivery.error().kind == Refusal::Kind::no_such_host ? reply.fail() : reply.refuse();
        return;
    }
    const Fetched& fetched = delivery->fetched;
    if (!fetched.bot_check.empty() || (fetched.truncated && !fetched.error)) {
        // A challenge must not run, and half a script would fail through no fault of the site's.
        reply.refuse();
    } else if (fetched.error) {
        reply.fail();
    } else {
        reply.answer({fetched.head.status().value_or(0), headers_of(fetched.head), fetched.body});
    }
}

std::optional<ReferenceKind> kind_of(const render::RequestRecord& request) {
    if (request.fate == render::Fate::tracking || request.fate == render::Fate::excessive) {
        return std::nullopt;
    }
    switch (request.type) {
        case ResourceType::frame:
            return ReferenceKind::frame;
        case ResourceType::stylesheet:
            return ReferenceKind::stylesheet;
        case ResourceType::script:
            return ReferenceKind::script;
        case ResourceType::image:
            return ReferenceKind::image;
        case ResourceType::font:
            return ReferenceKind::font;
        case ResourceType::media:
            return ReferenceKind::media;
        case ResourceType::data:
        case ResourceType::other:
            return ReferenceKind::data;
        default:
            return std::nullopt;
    }
}

std::string describe(const render::ScriptError& error) {
    if (error.source.empty()) {
        return error.message;
    }
    return error.line > 0 ? fmt::format("{} ({}:{})", error.message, error.source, error.line)
                          : fmt::format("{} ({})", error.message, error.source);
}

}  // namespace

Browser::Browser(Engine& engine, Downloads& downloads, const AuditSettings& settings,
                 const Circumstances& audit)
    : engine_(engine),
      downloads_(downloads),
      settings_(settings),
      audit_(audit),
      renderer_(engine.loop(), options(),
                [this](render::BrowserRequest request, const auto& reply) {
                    fetch(std::move(request), reply);
                }) {}

render::Options Browser::options() const {
    const SiteSettings& site = engine_.settings().sites.of(audit_.start.host());
    std::vector<std::string> own_hosts = audit_.scope.hosts;
    std::ranges::copy(audit_.scope.asset_hosts, std::back_inserter(own_hosts));
    return {
        .browser = settings_.browser->program,
        .user_agent = site.identity.user_agent,
        .policy = {std::move(own_hosts),
                   [this](const Url& url) { return settings_.allows_request(url); }},
        .timeout = site.named_policy.timeout,
        .time_held = [this] { return engine_.run_control().time_held(); },
        .mobile = settings_.browser->mobile,
        .screenshots = settings_.browser->screenshots,
    };
}

void Browser::render(const Fetched& page, Done done) {
    const render::PageId id{++last_page_.value};
    const std::string_view content_type = page.head.find("Content-Type").value_or("");
    renderer_.render(
        {.id = id,
         .url = page.url,
         .headers = headers_of(page.head),
         .body = page.body,
         .charset = std::string(html::sniff_document(page.body, content_type).encoding->name)},
        [this, id, done = std::move(done)](Result<render::Rendering> rendering) {
            asked_.erase(id);
            done(std::move(rendering));
        });
}

void Browser::fetch(render::BrowserRequest request, const std::shared_ptr<render::Reply>& reply) {
    request.url = std::move(request.url).normalized();
    const std::string host(request.url.host());
    if (engine_.settings().sites.of(host).filter.excludes(request.url.href())) {
        reply->refuse();
        return;
    }
    Order order{.reuse = reuse_for(request),
                .variant = variant_of(request),
                .done = [reply](const Delivery& delivery) { pass_on(delivery, *reply); },
                .sent = [reply] { reply->start(); },
                .is_wanted = [reply] { return reply->is_wanted(); }};
    order.request = request_for(std::move(request));
    if (downloads_.has(order)) {
        downloads_.get(std::move(order));
        return;
    }
    const SiteId site = engine_.sites().id_of(host);
    borrow_pace(host, site);
    waiting_[site].push_back(std::move(order));
    engine_.want(site);
    refuse_stranded();
}

Reuse Browser::reuse_for(const render::BrowserRequest& request) {
    if (request.method != "GET") {
        return Reuse::never;
    }
    if (request.type != ResourceType::data) {
        return Reuse::always;
    }
    const int times = ++asked_[request.page][request.url.href()];
    if (times == 1) {
        return Reuse::unless_no_store;
    }
    return times <= most_fresh_answers ? Reuse::never : Reuse::always;
}

/// Not for a host whose pages are audited too, since those would go at that pace.
void Browser::borrow_pace(std::string_view host, SiteId site) {
    if (!engine_.sites().is_named(site) && !audit_.scope.has_page_host(host)) {
        engine_.sites().treat_as_named(host);
        borrowers_.insert(site);
    }
}

void Browser::return_borrowed_pace() {
    for (const SiteId site : std::exchange(borrowers_, {})) {
        engine_.sites().treat_as_other(site);
    }
}

bool Browser::refill(SiteId site) {
    while (waiting_.contains(site)) {
        std::deque<Order>& orders = waiting_.at(site);
        Order order = std::move(orders.front());
        orders.pop_front();
        if (orders.empty()) {
            waiting_.erase(site);
        }
        if (order.is_wanted()) {
            downloads_.get(std::move(order));
            return true;
        }
    }
    return false;
}

/// A reply that is dropped is refused.
void Browser::refuse_stranded() {
    std::erase_if(waiting_, [this](const auto& of) { return engine_.has_left(of.first); });
}

bool is_renderable(const Fetched& page) {
    return size_of(page.body) <= render::Options().max_html;
}

Rendered as_rendered(render::Rendering rendering) {
    Rendered rendered{.html = std::move(rendering.html), .location = rendering.location};
    if (rendering.navigation && rendering.navigation->cause == render::Navigation::Cause::script) {
        rendered.navigated_to = rendering.navigation->target;
    }
    std::ranges::transform(rendering.errors, std::back_inserter(rendered.errors), describe);
    for (render::RequestRecord& request : rendering.requests) {
        if (const auto kind = kind_of(request)) {
            rendered.loads.push_back({std::move(request.url), *kind});
        }
    }
    if (rendering.overflow) {
        rendered.phone_width = rendering.overflow->viewport_width;
        rendered.content_width = rendering.overflow->content_width;
        rendered.widest_element = rendering.overflow->element;
    }
    return rendered;
}

}  // namespace amble::audit
