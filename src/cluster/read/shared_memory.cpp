#include "cluster/read/shared_memory.hpp"

#include "cluster/control/exclusions.hpp"
#include "cluster/read/cluster_log_reader.hpp"
#include "cluster/read/held_back.hpp"
#include "cluster/read/site_choice.hpp"
#include "results/verify/verify.hpp"

namespace amble::cluster {
namespace {

SiteKeys sites_of_url(std::string_view url) {
    return url.empty() ? SiteKeys() : possible_sites(verify::host_in(url));
}

class SharedMemory final : public why::JobMemory {
public:
    SharedMemory(Snapshot& snapshot, std::string host)
        : snapshot_(snapshot),
          connection_(snapshot.connection()),
          host_(std::move(host)),
          sites_(sites_within(connection_, host_)),
          log_reader_(snapshot, sites_) {}

    std::string job() override { return snapshot_.job().kind; }
    verify::RequestLogReader& log_reader() override { return log_reader_; }

    verify::Findings findings() override {
        ClusterLogReader wider(snapshot_, with_known_neighbours(connection_, sites_));
        return verify::replay(wider, {.host = host_, .most_listed = 0});
    }

    ExclusionList exclusions() override { return load_exclusions(connection_); }
    std::vector<Start> starts() override { return load_starts(connection_); }

    std::vector<std::string> landings() override {
        std::vector<std::string> hosts;
        connection_.each_row("SELECT host FROM amble.hosts", [&](const pg::Rows& row) {
            hosts.push_back(row.get<std::string>(0));
        });
        return hosts;
    }

    std::string first_referrer(std::string_view url) override {
        return connection_.value<std::string>(
            "SELECT referrer FROM amble.requests WHERE site = ANY ($1) AND url = $2 "
            "ORDER BY started_at LIMIT 1",
            sites_of_url(url), url);
    }

    std::string links_of(std::string_view page) override {
        return connection_.value<std::string>(
            "SELECT links FROM amble.pages WHERE site = ANY ($1) AND key = $2", sites_of_url(page),
            key_of(page));
    }

    void search_links(std::string_view url, const LinksVisitor& visit) override {
        const auto finder = connection_.value<std::string>(
            "SELECT referrer FROM (SELECT key, referrer FROM amble.urls WHERE site = ANY ($1) "
            "UNION ALL SELECT key, referrer FROM amble.inbox WHERE site = ANY ($1)) queued "
            "ORDER BY key = $2 DESC LIMIT 1",
            sites_, key_of(url));
        pg::Rows page = connection_.query(
            "SELECT url, nofollow, links FROM amble.pages WHERE site = ANY ($1) AND key = $2",
            sites_of_url(finder), key_of(finder));
        if (finds_in(page, visit)) {
            return;
        }
        connection_.query(
            "DECLARE linking CURSOR FOR SELECT url, nofollow, links FROM amble.pages "
            "WHERE site = ANY ($1) AND links IS NOT NULL ORDER BY fetched_at",
            sites_);
        if (finds_at_cursor(visit)) {
            return;
        }
        connection_.query(
            "DECLARE linking CURSOR FOR SELECT url, nofollow, links FROM amble.pages "
            "WHERE site != ALL ($1) AND links IS NOT NULL",
            sites_);
        finds_at_cursor(visit);
    }

    std::string redirector_of(std::string_view url) override {
        if (!redirectors_) {
            load_redirectors(false);
        }
        // Only a pass over all pages finds one on another site. Its queue tells if there is any.
        if (!redirectors_->contains(url) && !has_all_redirectors_ &&
            !connection_.value<bool>(
                "SELECT chain IS NULL FROM amble.urls WHERE site = ANY ($1) AND key = $2",
                sites_of_url(url), key_of(url))) {
            load_redirectors(true);
        }
        const auto found = redirectors_->find(url);
        return found == redirectors_->end() ? "" : found->second;
    }

    bool has_queued(std::string_view text, const UrlTest& test) override {
        bool is_found = false;
        connection_.each_row(
            "SELECT url FROM amble.urls WHERE site = ANY ($1) AND strpos(url, $2) > 0 UNION ALL "
            "SELECT url FROM amble.inbox WHERE site = ANY ($1) AND strpos(url, $2) > 0",
            [&](const pg::Rows& row) { is_found = is_found || test(row.get<std::string_view>(0)); },
            sites_, text);
        return is_found;
    }

    bool has_pages_of(std::string_view site) override {
        return connection_.value<bool>(
            "SELECT EXISTS (SELECT FROM amble.pages WHERE site = $1 AND NOT is_asset)",
            site_key(site));
    }

    std::string reason_for_leaving(std::string_view site) override {
        return connection_.value<std::string>("SELECT reason FROM amble.sites WHERE id = $1",
                                              site_key(site));
    }

    std::string original_of(std::string_view origin) override {
        return connection_.value<std::string>(
            "SELECT original FROM amble.mirrors WHERE origin = $1", origin);
    }

    std::optional<traps::Trap> trap_holding(const Url& url, std::optional<int> limit) override {
        return cluster::trap_holding(connection_, url, limit);
    }

    std::optional<std::string> sitemap_of(std::string_view url) override {
        return connection_.value<std::optional<std::string>>(
            "SELECT s.url FROM amble.watched w JOIN amble.sitemaps s "
            "ON (s.source, s.key) = (w.source, w.sitemap) "
            "WHERE w.source = ANY (ARRAY(SELECT id FROM amble.sources)) AND w.key = $1",
            key_of(url));
    }

    std::string trouble_of(std::string_view url) override {
        return connection_.value<std::string>(
            "SELECT trouble_detail FROM amble.watched "
            "WHERE source = ANY (ARRAY(SELECT id FROM amble.sources)) AND key = $1",
            key_of(url));
    }

private:
    static bool finds_in(pg::Rows& pages, const LinksVisitor& visit) {
        while (pages.next()) {
            if (visit(pages.get<std::string_view>(0), pages.get<bool>(1),
                      pages.get<std::string_view>(2))) {
                return true;
            }
        }
        return false;
    }

    bool finds_at_cursor(const LinksVisitor& visit) {
        bool is_found = false;
        for (bool has_more = true; has_more && !is_found;) {
            pg::Rows pages = connection_.query("FETCH 500 FROM linking");
            has_more = pages.size() > 0;
            is_found = finds_in(pages, visit);
        }
        connection_.run_script("CLOSE linking");
        return is_found;
    }

    void load_redirectors(bool on_all_sites) {
        has_all_redirectors_ = on_all_sites;
        redirectors_.emplace();
        connection_.each_row(
            "SELECT redirect_to, url FROM amble.pages WHERE ($1 OR site = ANY ($2)) "
            "AND strpos(redirect_to, $3) > 0 ORDER BY fetched_at",
            [this](const pg::Rows& row) {
                redirectors_->emplace(row.get<std::string>(0), row.get<std::string>(1));
            },
            on_all_sites, sites_, host_);
    }

    Snapshot& snapshot_;
    pg::Connection& connection_;
    std::string host_;
    SiteKeys sites_;
    ClusterLogReader log_reader_;
    std::optional<StringMap<std::string>> redirectors_;
    bool has_all_redirectors_ = false;
};

}  // namespace

why::Answer answer(Snapshot& snapshot, const why::Question& question) {
    SharedMemory memory(snapshot, question.subject.host);
    return why::answer(memory, question);
}

}  // namespace amble::cluster
