#include "jobs/watch/replay/page_replay.hpp"

#include <algorithm>

#include "jobs/watch/copy_columns.hpp"

namespace amble::watch {

WatchedPage PageReplay::find_or_add(const std::string& url, const Setting& setting) {
    auto id = database_.value<std::optional<WatchedId>>(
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
    return load_watched(database_, *id);
}

PageRecorder PageReplay::recorder_for(const Exchange& exchange, const Setting& setting) {
    const warc::Notes& notes = exchange.notes;
    const std::string redirected = notes.text(warc::note::page);
    const auto detour = exchange.is_noted()
                            ? detours_.find(redirected)
                            : std::ranges::find(detours_, exchange.url, [](const auto& entry) {
                                  return entry.second.target;
                              });
    if (detour != detours_.end()) {
        PageRecorder recorder = detour->second.recorder;
        if (!exchange.reply.will_retry) {
            detours_.erase(detour);
        }
        return recorder;
    }
    WatchedPage page = find_or_add(redirected.empty() ? exchange.url.href() : redirected, setting);
    if (const auto state = notes.number(warc::note::state)) {
        page.state = sql::from_integer<PageState>(*state);
        page.listed_date = notes.number(warc::note::listed_date).transform(sql::from_integer<Time>);
    }
    // Its earlier copy was pruned or lost, so this one is not reported as a change.
    if (page.state == PageState::present && !page.copy && !page.read_at) {
        page.state = PageState::in_baseline;
    }
    return {run_.workspace(), setting.filter, setting.visit, std::move(page)};
}

void PageReplay::take(const Exchange& exchange, const Setting& setting) {
    PageRecorder recorder = recorder_for(exchange, setting);
    const WatchedPage& page = recorder.update().page();
    const bool is_of_the_copy =
        exchange.earlier && page.copy &&
        page.copy->payload_digest == exchange.earlier->original.payload_digest;
    if (exchange.lacks_body || (exchange.is_not_modified() && !is_of_the_copy)) {
        return;
    }
    const Reply& reply = exchange.reply;
    run_.sites().edit(reply.site).pages +=
        find_page(database_, key_of(exchange.url.href())) ? 0U : 1U;
    recorder.read(exchange.url, reply);
    if (recorder.record(exchange.url, reply) == PageRecorder::Step::redirected) {
        const std::string url = page.url;
        detours_.insert_or_assign(url, Detour{std::move(recorder), *reply.redirect});
    }
}

void PageReplay::end_run() {
    for (auto& [url, detour] : std::exchange(detours_, {})) {
        const bool is_watched =
            database_.value<bool>("SELECT 1 FROM watched WHERE key = ? AND sitemap NOT NULL",
                                  key_of(detour.target.href()));
        if (detour.recorder.update().redirects() > most_redirects) {
            detour.recorder.update().failed({ProblemKind::failing, "too many redirects"});
        } else {
            detour.recorder.update().led_away(detour.target, is_watched);
        }
    }
}

}  // namespace amble::watch
