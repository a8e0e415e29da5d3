#include "tools/fsck/watch_pages.hpp"

#include <algorithm>

#include "formats/html/page.hpp"
#include "jobs/watch/copy_columns.hpp"
#include "jobs/watch/page_check.hpp"

namespace amble::fsck {
namespace {

watch::Body body_in(const Reply& reply) {
    return {reply.content(), reply.content_type(), reply.is_truncated()};
}

}  // namespace

WatchPages::WatchPages(Engine& engine, const Catalog& catalog)
    : engine_(engine), database_(engine.workspace().database()), catalog_(catalog) {}

watch::WatchedPage WatchPages::find_or_add(const std::string& url, const Setting& setting) {
    auto id = database_.value<std::optional<watch::WatchedId>>(
        "SELECT id FROM watched WHERE key = ? AND source = ?", key_of(url), setting.source);
    if (!id) {
        database_.run("INSERT INTO watched (source, key, state, url) VALUES (?, ?, ?, ?)",
                      setting.source, key_of(url), setting.first_state, url);
        id = {database_.last_row_id()};
    }
    // It was asked for, so something listed it: the list of --urls, unless a sitemap proves to.
    database_.run(
        "UPDATE watched SET sitemap = (SELECT id FROM sitemaps WHERE source = ?2 AND url = '') "
        "WHERE id = ?1 AND sitemap IS NULL",
        id, setting.source);
    return watch::load_watched(database_, *id);
}

watch::PageUpdate WatchPages::update_for(const Exchange& exchange, const Setting& setting) {
    const warc::Notes& notes = exchange.notes;
    const std::string redirected = notes.text(warc::note::page);
    const auto detour = exchange.is_noted()
                            ? detours_.find(redirected)
                            : std::ranges::find(detours_, exchange.url, [](const auto& entry) {
                                  return entry.second.target;
                              });
    if (detour != detours_.end()) {
        watch::PageUpdate update = detour->second.update;
        if (!exchange.reply.will_retry) {
            detours_.erase(detour);
        }
        return update;
    }
    watch::WatchedPage page =
        find_or_add(redirected.empty() ? exchange.url.href() : redirected, setting);
    if (const auto state = notes.number(warc::note::state)) {
        page.state = sql::from_integer<watch::PageState>(*state);
        page.listed_date = notes.number(warc::note::listed_date).transform(sql::from_integer<Time>);
    }
    // Its earlier copy was pruned or lost, so this one is no news.
    if (page.state == watch::PageState::present && !page.copy && !page.read_at) {
        page.state = watch::PageState::in_baseline;
    }
    return {database_, setting.visit, std::move(page)};
}

void WatchPages::take(const Exchange& exchange, const Setting& setting) {
    const Reply& reply = exchange.reply;
    watch::PageUpdate update = update_for(exchange, setting);
    const std::optional<StoredCopy>& copy = update.page().copy;
    const bool is_of_the_copy = exchange.earlier && copy &&
                                copy->payload_digest == exchange.earlier->original.payload_digest;
    if (exchange.lacks_body || (exchange.is_not_modified() && !is_of_the_copy)) {
        return;
    }
    const watch::Body body = body_in(reply);
    std::string title;
    if (reply.status() && body.is_html()) {
        title = html::read_page(body.content, body.content_type, exchange.url).title;
    }
    save_row(exchange, update.page(), title);
    if (reply.will_retry) {
        return;
    }
    update.was_requested(reply.started_at);
    if (reply.redirect) {
        update.redirected(reply.status().value(), *reply.redirect);
        const std::string url = update.page().url;
        detours_.insert_or_assign(url, Detour{std::move(update), *reply.redirect});
    } else {
        conclude(update, exchange, std::move(title), setting.filter);
    }
}

void WatchPages::conclude(watch::PageUpdate& update, const Exchange& exchange, std::string title,
                          const watch::PageFilter& filter) {
    const Reply& reply = exchange.reply;
    const watch::WatchedPage& page = update.page();
    if (exchange.is_not_modified()) {
        update.not_modified(reply.http.head);
    } else if (watch::holds_the_page(reply)) {
        watch::Reading reading{StoredCopy::of(exchange.url, reply), std::move(title)};
        if (!page.copy && page.state != watch::PageState::in_baseline) {
            reading.comparison = watch::compare_with_nothing(body_in(reply), filter);
        } else if (page.copy && page.copy->payload_digest != reply.payload_digest) {
            const Reply before = reply_at(catalog_, page.copy->place);
            reading.comparison = watch::compare(body_in(before), body_in(reply), filter);
        }
        update.read(std::move(reading));
    } else if ((reply.status() == 404 || reply.status() == 410) && !reply.is_bot_check) {
        update.missing();
    } else {
        update.failed({ProblemKind::failing, reply.outcome_text()});
    }
}

void WatchPages::save_row(const Exchange& exchange, const watch::WatchedPage& page,
                          const std::string& title) {
    const Url& url = exchange.url;
    PageRow row = exchange.is_not_modified() ? reply_at(catalog_, page.copy->place).page_row(url)
                                             : exchange.reply.page_row(url);
    row.site = exchange.reply.site;
    row.fetched_at = exchange.reply.started_at;
    row.title = exchange.is_not_modified() ? page.title : title;
    engine_.sites().edit(row.site).pages += find_page(database_, key_of(row.url)) ? 0U : 1U;
    watch::save_beside_good_copy(database_, row);
}

void WatchPages::end_run() {
    for (auto& [url, detour] : std::exchange(detours_, {})) {
        const bool is_watched =
            database_.value<bool>("SELECT 1 FROM watched WHERE key = ? AND sitemap NOT NULL",
                                  key_of(detour.target.href()));
        if (detour.update.redirects() > most_redirects) {
            detour.update.failed({ProblemKind::failing, "too many redirects"});
        } else {
            detour.update.led_away(detour.target, is_watched);
        }
    }
}

}  // namespace amble::fsck
