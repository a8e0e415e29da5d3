#include "cluster/shared_crawl/crawl_transfer.hpp"

#include "cluster/worker/chunked_sender.hpp"
#include "cluster/worker/site_keys.hpp"
#include "engine/store/bodies.hpp"

namespace amble::cluster {
namespace {

constexpr std::size_t rows_a_chunk = 2000;
constexpr std::size_t keys_a_chunk = 100'000;

bool came_together(const SharedUrl& a, const SharedUrl& b) {
    const auto terms_of = [](const SharedUrl& url) {
        const Provenance& from = url.provenance;
        return std::tie(url.site, from.kind, from.depth, from.from_start, from.trap, from.referrer,
                        from.chain);
    };
    return terms_of(a) == terms_of(b);
}

bool leads_back(const SharedUrl& url) {
    const std::vector<UrlKey>& chain = url.provenance.chain;
    return std::ranges::find(chain, key_of(url.url)) != chain.end();
}

/// Calls `visit` with the first of each run of URLs that were found together, and all their texts.
template <class Visitor>
void each_find(const std::vector<SharedUrl>& urls, Visitor visit) {
    std::vector<std::string_view> texts;
    for (std::size_t i = 0; i < urls.size(); ++i) {
        texts.emplace_back(urls[i].url);
        if (i + 1 == urls.size() || !came_together(urls[i], urls[i + 1])) {
            visit(urls[i], texts);
            texts.clear();
        }
    }
}

}  // namespace

CrawlTransfer::CrawlTransfer(ClusterCoordinator& coordinator, Engine& engine,
                             const crawl::CrawlSettings& settings, crawl::Crawl& crawl)
    : coordinator_(coordinator),
      engine_(engine),
      settings_(settings),
      crawl_(crawl),
      memory_(crawl.memory()),
      job_(coordinator.job()) {}

void CrawlTransfer::fetch(pg::Connection& connection, const std::vector<SiteKey>& sites,
                          const Dispatch& dispatch) {
    fetch_traps(connection, sites, dispatch);

    ChunkedSender<UrlKey> done(dispatch, keys_a_chunk,
                               [this](const auto& keys) { take_done(keys); });
    connection.each_row(
        "SELECT key FROM amble.pages WHERE site = ANY ($1::bigint[]) AND NOT unfinished",
        [&](const sql::Row& row) { done.add(row.get<UrlKey>(0)); }, sites);
    done.send();

    ChunkedSender<SharedPage> pages(dispatch, rows_a_chunk,
                                    [this](const auto& some) { take_pages(some); });
    shared_pages.each(
        connection,
        "WITH chosen AS (SELECT *, NOT unfinished AND fetched_at < $3 AS is_stale FROM amble.pages "
        "  WHERE site = ANY ($1::bigint[]) "
        "  AND (unfinished OR fetched_at < $3 OR (fetched_at < $2 AND (may_succeed OR truncated "
        "    OR shortfall > 0 OR ($4 AND NOT is_asset AND was_rendered IS NOT TRUE))))), "
        "copies AS (SELECT g.* FROM amble.good_copies g JOIN chosen USING (site, key) WHERE "
        "is_stale) "
        "SELECT {columns} FROM copies UNION ALL "
        "SELECT {columns} FROM chosen c WHERE NOT EXISTS (SELECT FROM copies WHERE key = c.key)",
        [&](const SharedPage& page) { pages.add(page); }, sites, job_.epoch_began,
        job_.refresh_began, settings_.renders);
    pages.send();

    ChunkedSender<SharedUrl> queued(dispatch, rows_a_chunk,
                                    [this](const auto& some) { take_queued(some); });
    shared_urls.each(
        connection,
        "SELECT {columns} FROM amble.urls u WHERE site = ANY ($1::bigint[]) "
        "AND NOT EXISTS (SELECT FROM amble.pages p "
        "  WHERE p.site = u.site AND p.key = u.key AND NOT p.unfinished) ORDER BY site, number",
        [&](const SharedUrl& url) { queued.add(url); }, sites);
    queued.send();
    fetch_hosts(connection, dispatch);
}

void CrawlTransfer::fetch_traps(pg::Connection& connection, const std::vector<SiteKey>& sites,
                                const Dispatch& dispatch) {
    std::vector<std::pair<SiteKey, traps::Trap>> found;
    connection.each_row(
        traps::traps_table.fill("SELECT site, {columns} FROM amble.traps WHERE site = ANY ($1)"),
        [&](const sql::Row& row) {
            found.emplace_back(row.get<SiteKey>(0), traps::traps_table.read(row, 1));
        },
        sites);
    const auto mirrors = traps::mirrors_table.all(
        connection, "SELECT {columns} FROM amble.mirrors WHERE site = ANY ($1)", sites);
    dispatch([this, found, mirrors] {
        for (auto [site, trap] : found) {
            trap.site = id_of(site);
            memory_.traps.remember(std::move(trap));
        }
        for (const traps::Mirror& mirror : mirrors) {
            memory_.mirrors.remember(mirror);
        }
    });
}

/// Call it after reading URLs, and before they can be taken, or their hosts may seem out of scope.
void CrawlTransfer::fetch_hosts(pg::Connection& connection, const Dispatch& dispatch) {
    ChunkedSender<std::string> hosts(dispatch, rows_a_chunk, [this](const auto& some) {
        coordinator_.import([&] {
            for (const std::string& host : some) {
                memory_.queue.add_landing(host);
            }
        });
    });
    std::int64_t last = last_host_;
    connection.each_row(
        "SELECT number, host FROM amble.hosts WHERE number > $1 ORDER BY number",
        [&](const sql::Row& row) {
            last = row.get<std::int64_t>(0);
            hosts.add(row.get<std::string>(1));
        },
        last_host_);
    hosts.send();
    last_host_ = last;
}

void CrawlTransfer::fetch_news(pg::Connection& connection, const std::vector<SiteKey>& noticed,
                               const ClusterState& cluster_state, const Dispatch& dispatch) {
    if (cluster_state.last_host > last_host_) {
        fetch_hosts(connection, dispatch);
    }
    SharedUrl last{.site = {std::uint64_t{1} << 63}};
    for (bool may_have_more = !noticed.empty(); may_have_more;) {
        std::vector<SharedUrl> urls =
            shared_urls.all(connection,
                            "SELECT {columns} FROM amble.inbox WHERE site = ANY ($1::bigint[]) "
                            "AND (site, number) > ($2, $3) ORDER BY site, number LIMIT $4",
                            noticed, last.site, last.number, rows_a_chunk);
        if (urls.empty()) {
            return;
        }
        may_have_more = urls.size() == rows_a_chunk;
        last = urls.back();
        fetch_hosts(connection, dispatch);
        dispatch([this, all = std::move(urls)] { take_inbox(all); });
    }
}

void CrawlTransfer::take_done(const std::vector<UrlKey>& keys) {
    for (const UrlKey key : keys) {
        memory_.queue.frontier().mark_done(key);
        memory_.budget.set_unfinished(key, false);
    }
}

void CrawlTransfer::take_pages(const std::vector<SharedPage>& pages) {
    coordinator_.import([&] {
        std::vector<PageRow> rows;
        for (const SharedPage& shared : pages) {
            PageRow page = shared.row;
            page.site = id_of(shared.site);
            const bool is_stale = !page.unfinished && memory_.refresh.is_stale(page);
            rows.push_back(is_stale ? keep_for_revisit(shared, std::move(page)) : std::move(page));
        }
        crawl::resume_pages(engine_, settings_, memory_, rows);
    });
}

/// A revisit reads the page's row in the workspace.
PageRow CrawlTransfer::keep_for_revisit(const SharedPage& shared, PageRow page) {
    sql::Database& database = engine_.workspace().database();
    const auto own = find_page(database, key_of(page.url));
    if (own && own->fetched_at == page.fetched_at && !own->unfinished) {
        return *own;
    }
    if (shared.body) {
        page.notes.body = add_body_from_elsewhere(database, *shared.body);
    }
    page.id = save_page(database, page);
    return page;
}

void CrawlTransfer::take_queued(const std::vector<SharedUrl>& urls) {
    coordinator_.import([&] {
        each_find(urls, [&](const SharedUrl& first, std::span<const std::string_view> texts) {
            memory_.queue.add_to_site(id_of(first.site), first.provenance, texts);
        });
    });
}

/// What has come for a site that is leaving stays in its inbox.
void CrawlTransfer::take_inbox(const std::vector<SharedUrl>& urls) {
    const auto working_on = [&](SiteKey key) {
        const std::optional<SiteId> site = coordinator_.ownership().find(key);
        return site && coordinator_.may_work(*site) ? site : std::nullopt;
    };
    each_find(urls, [&](const SharedUrl& first, std::span<const std::string_view> texts) {
        const auto site = working_on(first.site);
        if (site && leads_back(first) && texts.size() == 1) {
            ask_again(*site, first);
        } else if (site) {
            memory_.queue.receive(*site, first.provenance, texts);
        }
    });
    for (const SharedUrl& url : urls) {
        if (const auto site = working_on(url.site)) {
            coordinator_.ownership().note_received(*site, url.number);
        }
    }
}

/// As when one process follows a redirect back to where it has been.
void CrawlTransfer::ask_again(SiteId site, const SharedUrl& url) {
    const UrlKey key = key_of(url.url);
    if (!memory_.budget.is_unfinished(key)) {
        mark_unfinished(engine_.workspace().database(), key);
        memory_.budget.set_unfinished(key, true);
        memory_.queue.add_to_site(site, url.provenance, std::array{std::string_view(url.url)});
    }
}

/// The browser may load a file from a site that is another worker's.
SiteId CrawlTransfer::owner_of(const PageRow& page) {
    return coordinator_.ownership().holds(page.site) ? page.site : crawl_.asker_of(page.site);
}

bool CrawlTransfer::has_work(SiteId site) const {
    return memory_.queue.frontier().waiting(site) > 0 &&
           (engine_.is_wanted(site) || crawl_.comes_back_to(site));
}

std::vector<SiteId> CrawlTransfer::pack(Batch& batch, const Packer& /*packer*/, bool /*is_last*/) {
    std::vector<SiteId> sites;
    for (const SiteId site : crawl_.take_skippers()) {
        batch.add("in_skippers", site_key(engine_.sites(), site));
        sites.push_back(site);
    }
    return sites;
}

void CrawlTransfer::use_room() {
    if (memory_.budget.pages_left() != 0) {
        crawl_.offer_room();
        return;
    }
    if (std::exchange(has_reached_limit_, true)) {
        return;
    }
    // Revisits that stand behind new links can go now.
    for (const SiteId site : memory_.budget.take_line()) {
        engine_.want(site);
    }
}

}  // namespace amble::cluster
