#include "results/dead_links/recheck.hpp"

#include <algorithm>

#include "engine/store/good_copies.hpp"
#include "engine/store/host_notes.hpp"
#include "formats/url/query.hpp"
#include "results/dead_links/dead_links.hpp"

namespace amble {
namespace {

/// Those whose last recheck found them neither there nor gone, unless a job has asked since.
std::vector<DeadLink> unsettled_links(sql::Database& database) {
    std::vector<DeadLink> links;
    auto rows = database.query(
        "SELECT url, checked_at FROM rechecks AS own "
        "WHERE (bot_check OR status IS NULL OR (status >= 400 AND status NOT IN (404, 410))) "
        "AND NOT EXISTS (SELECT 1 FROM pages WHERE key = own.key AND fetched_at > checked_at)");
    while (rows.next()) {
        rows.read(links.emplace_back().url);
        links.back().checked_at = rows.get<Time>(1);
    }
    return links;
}

void save_answer(Workspace& workspace, const PageRow& row, bool updates_pages) {
    sql::Database& database = workspace.database();
    database.run("INSERT OR REPLACE INTO rechecks VALUES (?, ?, ?, ?, ?, ?)", key_of(row.url),
                 row.url, row.status, row.bot_check, sql::or_null(row.redirect_to), row.fetched_at);
    const auto old = find_page(database, key_of(row.url));
    if (!old || !updates_pages || (old->status >= 200 && old->status < 300)) {
        return;
    }
    // A recheck keeps no page, so it has nothing to put in the place of a good copy.
    if (find_good_copy(database, *old) && !says_gone(row.status, row.bot_check)) {
        return;
    }
    PageRow page = row;
    page.is_asset = old->is_asset;
    page.is_linked = old->is_linked;
    page.depth = old->depth;
    page.unfinished = old->unfinished;
    page.title = row.status == old->status ? old->title : "";
    page.preferences = old->preferences;
    page.withheld = old->withheld;
    if (page.status < 300 || page.withheld) {
        page.place = std::nullopt;
        page.bytes = std::nullopt;
    }
    save_page(database, page);
}

}  // namespace

class Recheck::Question final : public Task {
public:
    Question(Recheck& recheck, RecheckItem item)
        : Task({.url = item.url, .purpose = "recheck", .redirects = item.hops}),
          recheck_(recheck),
          item_(std::move(item)) {}

    /// The body of a refusal may show it to be a bot check. Any other is of no use here.
    bool wants_body(const ResponseHead& head) const override { return head.status() >= 300; }

    void answered(Reply& reply) override {
        if (!reply.will_retry) {
            recheck_.answered(item_, reply);
        }
    }
    void refused(const Refusal& refusal) override { recheck_.refused(item_, refusal); }

private:
    Recheck& recheck_;
    RecheckItem item_;
};

Recheck::Recheck(JobEnvironment& engine, bool updates_pages)
    : run_(engine),
      scheduler_(engine),
      updates_pages_(updates_pages),
      credentialed_(load_credentialed_hosts(run_.database())) {
    std::vector<DeadLink> links = find_dead_links(run_.workspace());
    std::ranges::move(unsettled_links(run_.database()), std::back_inserter(links));
    std::ranges::stable_sort(links, {}, &DeadLink::checked_at);
    for (const DeadLink& link : links) {
        queue(link.url, true);
        for (const std::string& redirecting : link.via) {
            queue(redirecting, false);
        }
    }
}

void Recheck::queue(std::string_view url, bool was_dead, std::size_t hops) {
    std::optional<Url> parsed = Url::parse(url);
    if (!parsed || !queued_.insert(key_of(url)).second) {
        return;
    }
    summary_.links += was_dead ? 1 : 0;
    const Settings& settings = run_.settings();
    // To a stranger, a private page may well answer 404.
    if (credentialed_.contains(parsed->host()) && !settings.secrets.contains(parsed->host())) {
        summary_.lacking_credentials += was_dead ? 1 : 0;
    } else if (settings.sites.of(parsed->host()).filter.passes(url) || was_dead) {
        const SiteId site = run_.sites().id_of(parsed->host());
        waiting_[site].push_back({std::move(*parsed), was_dead, hops});
        scheduler_.want(site);
    }
}

void Recheck::refill(SiteId site) {
    const auto items = waiting_.find(site);
    if (items == waiting_.end()) {
        return;
    }
    auto question = std::make_unique<Question>(*this, std::move(items->second.front()));
    items->second.pop_front();
    if (items->second.empty()) {
        waiting_.erase(items);
    }
    scheduler_.submit(std::move(question));
    scheduler_.want(site);
}

void Recheck::answered(const RecheckItem& item, const Reply& reply) {
    save_answer(run_.workspace(), reply.page_row(item.url), updates_pages_);
    if (reply.redirect && !reply.has_too_many_redirects) {
        queue(without_tracking(*reply.redirect).href(), false, item.hops + 1);
    }
    if (!item.was_dead) {
        return;
    }
    if (reply.kind() == ReplyKind::gone) {
        ++summary_.still_dead;
    } else if (reply.is_success()) {
        ++summary_.alive;
    } else {
        ++(reply.redirect ? summary_.moved : summary_.unclear);
    }
}

void Recheck::refused(const RecheckItem& item, const Refusal& refusal) {
    if (refusal.kind == Refusal::Kind::no_such_host) {
        summary_.still_dead += item.was_dead ? 1 : 0;
        return;
    }
    const std::string reason = refusal.explain(item.url.href());
    run_.log().info(reason);
    if (item.was_dead && summary_.refused++ == 0) {
        summary_.first_refusal = reason;
    }
}

void Recheck::count(Progress& progress) const {
    progress.done = summary_.answered();
    progress.queued =
        summary_.links - progress.done - summary_.refused - summary_.lacking_credentials;
    progress.failed = summary_.unclear;
}

RecheckSummary Recheck::summary(const RunTotals& totals) const {
    RecheckSummary summary = summary_;
    summary.run = totals;
    return summary;
}

}  // namespace amble
