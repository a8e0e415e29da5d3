#include "results/dead_links/dead_links.hpp"

#include <algorithm>
#include <tuple>

#include "cluster/read/site_choice.hpp"
#include "cluster/read/tables.hpp"

namespace amble::cluster {
namespace {

class SharedLinks final : public LinkedPages {
public:
    explicit SharedLinks(pg::Connection& connection) : connection_(connection) {}

    StringMap<Time> missing_hosts() override {
        StringMap<Time> hosts;
        connection_.each_row(
            "SELECT host, noticed_at FROM amble.missing_hosts",
            [&](const pg::Rows& row) { hosts.emplace(row.get<std::string>(0), row.get<Time>(1)); });
        return hosts;
    }

    std::vector<PageRow> rechecks() override {
        std::vector<PageRow> answers;
        connection_.each_row(
            "SELECT url, status, bot_check, redirect_to, checked_at FROM amble.rechecks",
            [&](const pg::Rows& row) {
                PageRow& page = answers.emplace_back();
                row.read(page.url, page.status, page.bot_check, page.redirect_to, page.fetched_at);
            });
        return answers;
    }

    void each_state(const StateVisitor& visit) override {
        PageRow page;
        std::string redirect_to;
        connection_.each_row(
            "SELECT p.url, p.is_asset, p.status, p.bot_check, p.fetched_at, "
            "CASE WHEN g.key IS NULL THEN p.redirect_to ELSE g.redirect_to END "
            "FROM amble.pages p LEFT JOIN amble.good_copies g USING (site, key)",
            [&](const pg::Rows& row) {
                row.read(page.url, page.is_asset, page.status, page.bot_check, page.fetched_at,
                         redirect_to);
                visit(page, redirect_to);
            });
    }

    void each_with_links(const LinksVisitor& visit) override {
        connection_.each_row(
            "SELECT url, links, fetched_at FROM amble.pages WHERE links IS NOT NULL",
            [&](const pg::Rows& row) {
                const auto url = row.get<std::string_view>(0);
                if (visit({std::ssize(kept_)}, url, row.get<std::string_view>(1))) {
                    kept_.push_back({row.get<Time>(2), std::string(url)});
                }
            });
    }

    bool has_page(std::string_view url) override {
        return connection_.value<bool>(
            "SELECT EXISTS (SELECT FROM amble.pages WHERE site = ANY ($1) AND key = $2)",
            possible_sites(host_in(url)), key_of(url));
    }

    std::string url_of(PageId page) override { return kept(page).url; }

    /// The pages came in no order.
    void sort_as_fetched(DeadLink& link) const {
        std::ranges::sort(link.linked_from, {}, [this](PageId page) {
            return std::tie(kept(page).fetched_at, kept(page).url);
        });
        std::ranges::sort(link.via);
    }

private:
    struct Kept {
        Time fetched_at;
        std::string url;
    };

    const Kept& kept(PageId page) const { return kept_.at(static_cast<std::size_t>(page.value)); }

    pg::Connection& connection_;
    /// By their ids.
    std::vector<Kept> kept_;
};

}  // namespace

void export_dead_links(Snapshot& snapshot, RowWriter& writer) {
    SharedLinks pages(snapshot.connection());
    std::vector<DeadLink> links = find_dead_links(pages);
    for (DeadLink& link : links) {
        pages.sort_as_fetched(link);
    }
    amble::export_dead_links(pages, links, writer);
}

}  // namespace amble::cluster
