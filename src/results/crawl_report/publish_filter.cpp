#include "results/crawl_report/publish_filter.hpp"

#include "engine/net/content_encoding.hpp"
#include "engine/store/host_notes.hpp"
#include "engine/store/policy_snapshots.hpp"
#include "formats/html/media_type.hpp"
#include "formats/html/page.hpp"
#include "formats/robots/directives.hpp"
#include "formats/url/domain.hpp"

namespace amble::publish {
namespace {

constexpr Bytes most_decoded = megabytes(100);

/// Each name that the bot has gone by here.
StringSet tokens_of(sql::Database& database) {
    StringSet tokens{"Amble"};
    for (std::string& name : load_bot_names(database)) {
        tokens.insert(std::move(name));
    }
    return tokens;
}

bool head_says_noarchive(const ResponseHead& head, const StringSet& tokens) {
    robots::Directives directives;
    for (const std::string_view value : head.find_all("X-Robots-Tag")) {
        for (const std::string& token : tokens) {
            directives.add_header(value, token);
        }
    }
    return directives.noarchive;
}

bool html_says_noarchive(std::string_view html, std::string_view content_type,
                         std::string_view address, const StringSet& tokens) {
    const std::optional<Url> url = Url::parse(address);
    if (!url) {
        return false;
    }
    robots::Directives directives;
    for (const html::Meta& meta : html::read_page(html, content_type, *url).metas) {
        for (const std::string& token : tokens) {
            directives.add_meta(meta.name, meta.content, token);
        }
    }
    return directives.noarchive;
}

bool body_says_noarchive(const replay::Capture& capture, const StringSet& tokens) {
    const std::string_view content_type = capture.http.find("Content-Type").value_or("");
    if (const std::string type = html::media_type(content_type);
        capture.payload.empty() || !(type.empty() || html::is_html_type(type))) {
        return false;
    }
    const auto decoded = decode_body(capture.http, capture.payload, most_decoded);
    return html_says_noarchive(decoded ? decoded->data : capture.payload, content_type,
                               capture.url(), tokens);
}

}  // namespace

PublishFilter::PublishFilter(Workspace& workspace, const std::vector<replay::FileStart>& archives,
                             const ExclusionList& exclusions)
    : exclusions_(exclusions) {
    sql::Database& database = workspace.database();
    for (const std::string& host : load_credentialed_hosts(database)) {
        private_domains_.insert(registrable_domain(host));
    }
    const StringSet tokens = tokens_of(database);
    each_page(database, [&](const PageRow& page) {
        // A script may have added the tag.
        const auto rendered = load_rendering(database, page.id);
        if (page.withheld || page.preferences.has(robots::UsagePreference::noarchive) ||
            (rendered &&
             html_says_noarchive(*rendered, "text/html; charset=utf-8", page.url, tokens))) {
            withheld_.insert(key_of(page.url));
        }
    });
    // The rows know only each page's latest state.
    for (const replay::FileStart& archive : archives) {
        replay::each_capture(archive,
                             [&](const auto& capture) { note_preferences(capture, tokens); });
    }
}

void PublishFilter::note_preferences(const replay::Capture& capture, const StringSet& tokens) {
    if (body_says_noarchive(capture, tokens)) {
        withheld_bodies_.emplace(capture.payload_digest());
    }
    if (withheld_bodies_.contains(capture.payload_digest()) ||
        head_says_noarchive(capture.http, tokens)) {
        withheld_.insert(key_of(capture.url()));
    }
}

bool PublishFilter::is_excluded(std::string_view host) const {
    return exclusions_.covering(host) != nullptr;
}

bool PublishFilter::is_private(std::string_view host) const {
    return !private_domains_.empty() && private_domains_.contains(registrable_domain(host));
}

UrlFilter PublishFilter::url_filter() const {
    const auto passes_site = [this](std::string_view host) {
        return !is_excluded(host) && !is_private(host);
    };
    return {.passes_url =
                [this, passes_site](std::string_view url) {
                    return passes_site(host_in(url)) && !withheld_.contains(key_of(url));
                },
            .passes_site = passes_site};
}

}  // namespace amble::publish
