#include "jobs/watch/replay/page_replay.hpp"

#include <algorithm>

#include "jobs/watch/page_check.hpp"

namespace amble::watch {

WatchedPage PageReplay::find_or_add(const std::string& url, Origin origin, const Setting& setting) {
    auto id = database_.value<std::optional<WatchedId>>(
        "SELECT id FROM watched WHERE key = ? AND source = ?", key_of(url), setting.source);
    if (!id) {
        database_.run("INSERT INTO watched (source, key, state, url) VALUES (?, ?, ?, ?)",
                      setting.source, key_of(url), setting.first_state, url);
        id = {database_.last_row_id()};
    }
    // It was asked for, so something listed it: a list of our own, unless a sitemap proves to.
    const std::string_view list = OwnLists::url_of(origin);
    database_.run(
        "INSERT OR IGNORE INTO sitemaps (source, url, was_faulty, owes_baseline) VALUES (?, ?, 0, "
        "0)",
        setting.source, list);
    database_.run(
        "UPDATE watched SET sitemap = (SELECT id FROM sitemaps WHERE source = ?2 AND url = ?3) "
        "WHERE id = ?1 AND (sitemap IS NULL OR ?4)",
        id, setting.source, list, origin != Origin::sitemap);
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
    const auto origin = sql::from_integer<Origin>(std::clamp<std::int64_t>(
        notes.number(origin_note).value_or(0), 0, sql::to_integer(Origin::linked_document)));
    WatchedPage page =
        find_or_add(redirected.empty() ? exchange.url.href() : redirected, origin, setting);
    if (const auto state = notes.number(warc::note::state)) {
        page.state = sql::from_integer<PageState>(*state);
        page.listed_date = notes.number(warc::note::listed_date).transform(sql::from_integer<Time>);
    }
    // Its earlier copy was pruned or lost, so this one is not reported as a change.
    if (page.state == PageState::present && !page.copy && !page.read_at) {
        page.state = PageState::in_baseline;
    }
    return {
        run_.workspace(), setting.filter, {setting.visit, setting.site, origin}, std::move(page)};
}

void PageReplay::take(Exchange& exchange, const Setting& setting) {
    PageRecorder recorder = recorder_for(exchange, setting);
    const WatchedPage& page = recorder.update().page();
    const bool is_of_the_copy =
        exchange.earlier && page.copy &&
        page.copy->payload_digest == exchange.earlier->original.payload_digest;
    if (exchange.lacks_body || (exchange.is_not_modified() && !is_of_the_copy)) {
        return;
    }
    Reply& reply = exchange.reply;
    reply.has_too_many_redirects =
        reply.redirect && recorder.update().redirects() >= most_redirects;
    run_.sites().edit(reply.site).pages +=
        find_page(database_, key_of(exchange.url.href())) ? 0U : 1U;
    recorder.read(exchange.url, reply);
    const PageRecorder::Step step = recorder.record(exchange.url, reply);
    if (step == PageRecorder::Step::redirected || step == PageRecorder::Step::sent_on) {
        const std::string url = page.url;
        Url target = reply.redirect ? *reply.redirect : recorder.reading().leads_to.value();
        detours_.insert_or_assign(url, Detour{std::move(recorder), std::move(target)});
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
