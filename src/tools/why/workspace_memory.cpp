#include "base/text.hpp"
#include "engine/gate/exclusion_file.hpp"
#include "engine/store/start_rows.hpp"
#include "results/verify/other_policy.hpp"
#include "results/verify/workspace_log_reader.hpp"
#include "tools/why/answer.hpp"
#include "tools/why/held_back.hpp"

namespace amble::why {
namespace {

class WorkspaceMemory final : public JobMemory {
public:
    WorkspaceMemory(Workspace& workspace, std::string host)
        : workspace_(workspace),
          database_(workspace.database()),
          log_reader_(workspace),
          host_(std::move(host)) {}

    std::string job() override { return workspace_.job(); }
    verify::RequestLogReader& log_reader() override { return log_reader_; }

    verify::Findings findings() override {
        return verify::replay(
            log_reader_,
            {.restrictions = verify::users_exclusions(), .host = host_, .most_listed = 0});
    }

    ExclusionList exclusions() override { return or_throw(load_exclusions()); }
    std::vector<Start> starts() override { return load_starts(database_); }
    std::vector<std::string> landings() override { return load_landings(database_); }

    std::string first_referrer(std::string_view url) override {
        return database_.value<std::string>(
            "SELECT referrer FROM requests WHERE url = ? ORDER BY id LIMIT 1", url);
    }

    std::string links_of(std::string_view page) override {
        const auto row = find_page(database_, key_of(page));
        return row ? load_links(database_, row->id) : "";
    }

    void search_links(std::string_view /*url*/, const LinksVisitor& visit) override {
        auto rows = database_.query(
            "SELECT url, nofollow, packed FROM links JOIN pages ON pages.id = page");
        while (rows.next() && !visit(rows.get<std::string_view>(0), rows.get<bool>(1),
                                     rows.get<std::string_view>(2))) {
        }
    }

    std::string redirector_of(std::string_view url) override {
        if (!redirectors_) {
            redirectors_ = pairs_in(database_.query(
                "SELECT redirect_to, url FROM pages WHERE instr(redirect_to, ?)", host_));
        }
        const auto found = redirectors_->find(url);
        return found == redirectors_->end() ? "" : found->second;
    }

    bool has_queued(std::string_view text, const UrlTest& test) override {
        auto rows = database_.query("SELECT urls FROM frontier WHERE instr(urls, ?)", text);
        while (rows.next()) {
            if (std::ranges::any_of(split(rows.get<std::string_view>(0), "\n"), test)) {
                return true;
            }
        }
        return false;
    }

    bool has_pages_of(std::string_view site) override {
        return database_.value<bool>(
            "SELECT 1 FROM pages JOIN sites ON sites.id = site WHERE name = ? AND NOT is_asset "
            "LIMIT 1",
            site);
    }

    std::string reason_for_leaving(std::string_view site) override {
        return database_.value<std::string>("SELECT reason FROM sites WHERE name = ?", site);
    }

    std::string original_of(std::string_view origin) override {
        return database_.value<std::string>("SELECT original FROM mirrors WHERE origin = ?",
                                            origin);
    }

    std::optional<traps::Trap> trap_holding(const Url& url, std::optional<int> limit) override {
        return why::trap_holding(database_, url, limit);
    }

    std::optional<std::string> sitemap_of(std::string_view url) override {
        if (!sitemaps_) {
            sitemaps_ = pairs_in(
                database_.query("SELECT watched.url, sitemaps.url FROM watched JOIN sitemaps "
                                "ON sitemaps.id = sitemap WHERE instr(watched.url, ?)",
                                host_));
        }
        const auto found = sitemaps_->find(url);
        return found == sitemaps_->end() ? std::nullopt : std::optional(found->second);
    }

    std::string trouble_of(std::string_view url) override {
        return database_.value<std::string>("SELECT trouble_detail FROM watched WHERE key = ?",
                                            key_of(url));
    }

private:
    static StringMap<std::string> pairs_in(sql::Query rows) {
        StringMap<std::string> pairs;
        while (rows.next()) {
            pairs.emplace(rows.get<std::string>(0), rows.get<std::string>(1));
        }
        return pairs;
    }

    Workspace& workspace_;
    sql::Database& database_;
    verify::WorkspaceLogReader log_reader_;
    std::string host_;
    /// Read when first needed, since each takes a pass over its table.
    std::optional<StringMap<std::string>> redirectors_;
    std::optional<StringMap<std::string>> sitemaps_;
};

}  // namespace

Answer answer(Workspace& workspace, const Question& question) {
    WorkspaceMemory memory(workspace, question.subject.host);
    return answer(memory, question);
}

}  // namespace amble::why
