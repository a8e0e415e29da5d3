#include "jobs/audit/sitemaps.hpp"

#include "engine/gate/outcome.hpp"

namespace amble::audit {
namespace {

SitemapFile as_judged(const amble::SitemapFile& file) {
    const sitemap::Summary& summary = file.summary;
    const bool is_missing = file.is_wrong_guess();
    return {
        .url = file.url,
        .named = !file.is_guess,
        .fault = is_missing && file.fault.empty() ? "it holds no sitemap" : file.fault,
        .decoded_size = summary.size,
        .capped = summary.too_large,
        .entries = summary.entries,
        .is_feed = summary.kind == sitemap::Kind::rss || summary.kind == sitemap::Kind::atom,
        .is_unknown = !is_missing && is_trouble(file.status),
    };
}

/// amble was not allowed to read it, so no check can judge it.
bool is_unjudged(const amble::SitemapFile& file) {
    const bool was_turned_away = file.is_bot_check || file.status == 429 || file.status == 402;
    const bool was_not_asked = file.refusal && !file.status &&
                               (file.refusal->kind == Refusal::Kind::site_left ||
                                file.refusal->kind == Refusal::Kind::excluded ||
                                file.refusal->kind == Refusal::Kind::private_address);
    return was_turned_away || was_not_asked;
}

}  // namespace

void Sitemaps::read(const Url& home) {
    is_reading_ = true;
    walk_.discover(home);
}

void Sitemaps::page(const amble::SitemapFile& /*file*/, sitemap::Entry&& entry) {
    listed_.push_back({std::move(entry.url), std::move(entry.date), std::move(entry.alternates)});
}

void Sitemaps::end(const amble::SitemapFile& file) {
    const std::vector<Listed> listed = std::exchange(listed_, {});
    if (is_unjudged(file)) {
        model_.audit_context().sitemaps_unread = true;
        return;
    }
    if (file.is_repeat) {
        return;
    }
    const std::uint32_t number = model_.add_sitemap(as_judged(file));
    for (const Listed& one : listed) {
        model_.add_listing(number, one.url, one.date);
        for (const sitemap::Alternate& alternate : one.alternates) {
            model_.add_alternate(one.url, alternate.url);
        }
        hooks_.listed(one.url);
    }
    if (is_capped_ && model_.listings().size() >= most_listings_if_capped && walk_.cut_short()) {
        model_.audit_context().sitemaps_unread = true;
    }
}

void Sitemaps::walked() {
    is_reading_ = false;
    hooks_.walked();
}

}  // namespace amble::audit
