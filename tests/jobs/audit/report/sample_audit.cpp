#include "jobs/audit/report/sample_audit.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace amble::test {
namespace {

using namespace std::chrono_literals;

constexpr Time audit_time = std::chrono::sys_days(std::chrono::March / 2 / 2026) + 12h;
constexpr std::string_view footer = R"(<footer><a href="/terms">Terms</a></footer>)";

Url url_of(std::string_view path) {
    const std::optional<Url> url = Url::parse(fmt::format("https://shop.example{}", path));
    if (!url) {
        throw std::invalid_argument(std::string(path));
    }
    return *url;
}

audit::Settings settings_for(const std::vector<std::string>& checks,
                             std::vector<std::string> extractions) {
    audit::Override tuning;
    if (!checks.empty()) {
        tuning.checks.push_back({"*", "off"});
    }
    for (const std::string& id : checks) {
        tuning.checks.push_back({id, "on"});
    }
    return or_throw(
        audit::Settings::compile({.overrides = {tuning}, .extractions = std::move(extractions)}));
}

std::string shop_page(std::string_view title, std::string_view body, std::string_view head = {}) {
    return page_html(title, fmt::format("{}{}", body, footer), head);
}

}  // namespace

SampleAudit::SampleAudit(const std::vector<std::string>& checks,
                         std::vector<std::string> extractions)
    : settings_(settings_for(checks, std::move(extractions))),
      model_({.start = url_of("/"), .scope = {.hosts = {"shop.example"}}, .now = audit_time}) {}

void SampleAudit::add(const Page& page) {
    const std::string location =
        page.location.empty() ? "" : fmt::format("Location: {}\r\n", page.location);
    audit::Fetched fetched{
        .url = url_of(page.path),
        .head = ResponseHead(
            fmt::format("HTTP/1.1 {} \r\nContent-Type: text/html; charset=utf-8\r\n{}\r\n",
                        page.status, location)),
        .body = page.html,
        .wire_size = size_of(page.html),
        .first_byte = page.first_byte,
        .fetched_at = audit_time,
    };
    if (!page.rendered.empty()) {
        fetched.rendered = audit::Rendered{.html = page.rendered};
        model_.audit_context().rendered = true;
    }
    const audit::UrlId id = model_.add(examine(fetched, model_.audit_context().scope, settings_));
    if (!page.rendered.empty()) {
        sources_[id.value] = {page.html, page.rendered};
    }
}

audit::ReportInput SampleAudit::judge() {
    results_ = run_checks(model_, settings_);
    issues_ = std::make_unique<audit::Issues>(results_);
    return {.model = model_,
            .results = results_,
            .issues = *issues_,
            .extraction_names = settings_.extraction_names(),
            .started_at = audit_time,
            .took = 4s,
            .user_agent = "Amble/1.0",
            .sources = [this](audit::UrlId id) { return sources_.at(id.value); }};
}

std::string page_html(std::string_view title, std::string_view body, std::string_view head) {
    return fmt::format(R"(<!doctype html><html lang="en"><title>{}</title>{}<body>{})", title, head,
                       body);
}

SampleAudit small_shop() {
    SampleAudit shop({"link-internal-broken", "link-internal-redirect", "title-missing",
                      "h1-missing", "link-external-broken"},
                     {"price=.price"});
    shop.add({.path = "/", .html = shop_page("The Shop", R"(<h1>Welcome</h1>
        <a href="/shoes/">Shoes</a> <a href="/boots">Boots</a> <a href="/sale">Sale</a>
        <a href="/caf%C3%A9">Our café</a> <a href="https://maps.example/">Map</a>)")});
    shop.add({.path = "/shoes/",
              .html = shop_page("All shoes", R"(<h1>Shoes</h1><img src="/shoes.png" alt="A pair">
                  <a href="red">Red</a> <a href="blue" rel="nofollow">Blue</a>)",
                                R"(<meta name="description" content="Leather, made to last.">)"),
              .first_byte = 700ms});
    shop.add({.path = "/shoes/red",
              .html = shop_page("Loading", "<p>Price: unknown</p>"),
              .rendered = shop_page("Red shoes", R"(<h1>Red</h1><p class="price">Price: 90</p>
                  <a href="blue">Also in blue</a>)"),
              .first_byte = 2500ms});
    shop.add({.path = "/shoes/blue", .html = shop_page("blue shoes", "<h1>Blue</h1>")});
    shop.add({.path = "/boots", .html = shop_page("", "<h1>Boots</h1>"), .first_byte = 90ms});
    shop.add({.path = "/caf%C3%A9", .html = shop_page("Coffee", "<p>Open daily.</p>")});
    shop.add({.path = "/sale", .status = 301, .location = "/shoes/"});
    shop.add({.path = "/terms", .status = 404});
    return shop;
}

SampleAudit large_shop(int count) {
    constexpr int a_section = 100;
    SampleAudit shop({"link-internal-broken"});
    std::string sections;
    for (int first = 0; first < count; first += a_section) {
        const std::string folder = fmt::format("/section-{}/", first / a_section);
        sections += fmt::format(R"(<a href="{}">Section</a>)", folder);
        std::string items;
        for (int i = first; i < first + a_section; ++i) {
            items += fmt::format(R"(<a href="item-{0}">Item {0}</a>)", i);
            shop.add({.path = fmt::format("{}item-{}", folder, i),
                      .html = shop_page(fmt::format("Item {}", i), ""),
                      .first_byte = std::chrono::milliseconds(200 + i)});
        }
        shop.add({.path = folder, .html = shop_page("Section", items)});
    }
    shop.add({.path = "/", .html = shop_page("The Shop", sections)});
    shop.add({.path = "/terms", .status = 404});
    return shop;
}

}  // namespace amble::test
