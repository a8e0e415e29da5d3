#include "engine/store/regroup.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "engine/store/frontier.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/store/policy_snapshots.hpp"
#include "engine/store/site_rows.hpp"

namespace amble {
namespace {

void inherit(SiteRow& heir, const SiteRow& from) {
    PaceMemory& pace = heir.pace;
    pace.last_end = std::max(pace.last_end, from.pace.last_end);
    pace.not_before = std::max(pace.not_before, from.pace.not_before);
    pace.crawl_delay = std::max(pace.crawl_delay, from.pace.crawl_delay);
    pace.back_off = std::max(pace.back_off, from.pace.back_off);
    if (heir.reason.empty()) {
        heir.reason = from.reason;
    }
}

class Regrouping {
public:
    Regrouping(sql::Database& database, SiteUnit unit)
        : database_(database), unit_(unit), sites_(load_sites(database)) {
        for (SiteId site; site.value < sites_.size(); ++site.value) {
            ids_.emplace(sites_[site.value].name, site);
        }
    }

    void run() {
        // Also the hosts that have neither a page nor a queue, such as a robots.txt's own.
        const std::size_t known = sites_.size();
        for (SiteId site; site.value < known; ++site.value) {
            heir_of(site, std::string(sites_[site.value].name));
        }
        move_pages();
        for (const auto batch :
             database_.list<std::int64_t>("SELECT id FROM frontier ORDER BY id")) {
            move_batch(batch);
        }
        for (SiteId site; site.value < sites_.size(); ++site.value) {
            save_site(database_, site, sites_[site.value]);
        }
    }

private:
    SiteId heir_of(SiteId old, std::string_view host) {
        const auto [place, is_new] = ids_.try_emplace(site_name(unit_, host));
        if (is_new) {
            place->second.value = static_cast<decltype(old.value)>(sites_.size());
            sites_.push_back({.name = place->first});
        }
        inherit(sites_[place->second.value], sites_[old.value]);
        return place->second;
    }

    /// A start that was given as a bare name is queued as that.
    SiteId heir_for_url(SiteId old, std::string_view text) {
        const auto start = Start::parse(text);
        return start ? heir_of(old, start->url.host()) : old;
    }

    void move_pages() {
        std::vector<std::pair<PageId, SiteId>> moves;
        each_page(database_, [&](const PageRow& page) {
            const SiteId heir = heir_for_url(page.site, page.url);
            if (heir == page.site) {
                return;
            }
            moves.emplace_back(page.id, heir);
            if (std::uint64_t& count = sites_[page.site.value].pages; !page.is_asset && count > 0) {
                --count;
                ++sites_[heir.value].pages;
            }
        });
        for (const auto& [page, site] : moves) {
            database_.run("UPDATE pages SET site = ? WHERE id = ?", site, page);
        }
    }

    struct Share {
        std::string keys;
        std::string urls;
    };

    /// A domain's batch may hold several hosts.
    std::map<SiteId, Share> shares_of(std::int64_t batch) {
        constexpr std::size_t key_size = 8;
        auto row = database_.query("SELECT site, keys, urls FROM frontier WHERE id = ?", batch);
        row.next();
        auto urls = row.get<std::string_view>(2);
        std::map<SiteId, Share> shares;
        for (auto keys = row.get<std::string_view>(1); keys.size() >= key_size;
             keys.remove_prefix(key_size)) {
            const std::string_view url = take_line(urls);
            Share& share = shares[heir_for_url(row.get<SiteId>(0), url)];
            share.keys += keys.substr(0, key_size);
            share.urls.append(url).push_back('\n');
        }
        return shares;
    }

    /// Every batch is written anew, so that they keep their order.
    void move_batch(std::int64_t batch) {
        for (const auto& [site, share] : shares_of(batch)) {
            database_.run(
                frontier_table.fill("INSERT INTO frontier (site, keys, urls, {columns}) "
                                    "SELECT $1, $2, $3, {columns} FROM frontier WHERE id = $4"),
                site, sql::Blob{share.keys}, share.urls, batch);
        }
        database_.run("DELETE FROM frontier WHERE id = ?", batch);
    }

    sql::Database& database_;
    SiteUnit unit_;
    std::vector<SiteRow> sites_;
    StringMap<SiteId> ids_;
};

}  // namespace

void regroup_sites(sql::Database& database, SiteUnit unit) {
    const auto last =
        load_policy_snapshots(database, database.value<RunId>("SELECT max(run) FROM promises"));
    if (last && last->general.named_policy.unit != unit) {
        Regrouping(database, unit).run();
    }
}

}  // namespace amble
