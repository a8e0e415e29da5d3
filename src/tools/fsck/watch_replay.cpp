#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "engine/store/start_rows.hpp"
#include "jobs/watch/source.hpp"
#include "jobs/watch/visit_rows.hpp"
#include "tools/fsck/job_replay.hpp"
#include "tools/fsck/watch_listing.hpp"
#include "tools/fsck/watch_pages.hpp"

namespace amble::fsck {
namespace {

/// Differs from any real choice of lists, which makes the next listing no news.
constexpr std::string_view unknown_lists = "unknown";

std::vector<watch::PageFilter::Rule> rules_in(const warc::Notes& notes) {
    std::vector<watch::PageFilter::Rule> rules;
    for (const std::string& rule : notes.all(warc::note::filter)) {
        const auto [name, value] = split_once(rule, '=');
        rules.push_back({std::string(name), std::string(value)});
    }
    return rules;
}

/// Goes through the visits again, as far as their requests tell.
class WatchReplay final : public JobReplay {
public:
    WatchReplay(Engine& engine, Catalog& catalog)
        : database_(engine.workspace().database()),
          listing_(database_, catalog),
          pages_(engine, catalog) {
        database_.run_script("CREATE INDEX while_rebuilding ON watched (key)");
    }

    void take(Exchange& exchange) override {
        if (exchange.purpose == "recheck") {
            return;
        }
        enter_run(exchange);
        visit_.digest.ended_at = std::max(visit_.digest.ended_at, exchange.reply.ended_at);
        if (exchange.purpose == "sitemap") {
            listing_.take(exchange);
        } else if (exchange.purpose == "page") {
            take_page(exchange);
        }
    }

    void finish(Repair& repair) override {
        end_run();
        for (auto& [name, source] : sources_) {
            settle(source);
        }
        // What counted as a change then is not known.
        database_.run("DELETE FROM changes WHERE visit <= ?", last_unnoted_visit_);
        database_.run_script("DROP INDEX while_rebuilding");
        if (last_unnoted_visit_ != VisitId()) {
            repair.not_recovered.emplace_back(
                "the changes of visits whose archives do not name their filters; `amble history` "
                "and `amble diff` have the pages' versions");
        }
    }

private:
    struct Watched {
        watch::SourceRow row;
        watch::PageFilter filter;
        VisitId last_visit;
        bool has_notes = false;
        bool has_listing = false;
        bool is_listed_in_this_run = false;
    };

    void enter_run(const Exchange& exchange) {
        const bool is_unnoted = exchange.run == RunId();
        const std::pair run{exchange.run, is_unnoted ? exchange.place.archive : ArchiveId()};
        if (run_ == run) {
            return;
        }
        end_run();
        run_ = run;
        const VisitId id{exchange.round > 0 ? exchange.round : visit_.digest.visit.value + 1};
        const Time now = exchange.reply.started_at;
        if (id != visit_.digest.visit) {
            visit_ = {.digest = {.visit = id, .started_at = now},
                      .state = watch::VisitState::done,
                      .has_digest = true};
        }
        visit_.run_started_at = now;
        last_unnoted_visit_ = is_unnoted ? id : last_unnoted_visit_;
        listing_.begin_run();
    }

    void take_page(const Exchange& exchange) {
        const warc::Notes& notes = exchange.notes;
        const std::string name =
            exchange.is_noted() ? notes.text(warc::note::source) : watch::source_name(exchange.url);
        Watched& source = source_named(name, exchange.url);
        if (exchange.is_noted()) {
            source.has_notes = true;
            source.row.chosen_lists = notes.text(warc::note::lists);
            if (auto rules = rules_in(notes); rules != source.row.filter_rules) {
                source.filter = watch::PageFilter::from_rules(rules);
                source.row.filter_rules = std::move(rules);
            }
        }
        list(name, source);
        const VisitId visit = source.last_visit = visit_.digest.visit;
        const bool is_baseline = source.row.baseline_visit == visit;
        pages_.take(exchange,
                    {visit, source.row.id, source.filter,
                     is_baseline ? watch::PageState::in_baseline : watch::PageState::unannounced});
    }

    Watched& source_named(const std::string& name, const Url& page) {
        const auto [place, is_new] = sources_.try_emplace(name);
        watch::SourceRow& row = place->second.row;
        if (is_new) {
            row = watch::open_source(database_, name);
            row.baseline_visit = visit_.digest.visit;
            watch::SitemapLedger(database_, row.id, false).open("", "");
        }
        if (is_new && lacks_starts_) {
            save_start(database_, {.url = page.resolve("/").value(), .is_named = true});
        }
        return place->second;
    }

    void list(const std::string& name, Watched& source) {
        if (!std::exchange(source.is_listed_in_this_run, true) &&
            listing_.list(name, source.row, visit_.digest.visit)) {
            source.has_listing = true;
            source.last_visit = visit_.digest.visit;
        }
    }

    void end_run() {
        if (!run_) {
            return;
        }
        pages_.end_run();
        Digest& digest = visit_.digest;
        digest.sites.clear();
        digest.baseline = !sources_.empty();
        for (auto& [name, source] : sources_) {
            list(name, source);
            source.is_listed_in_this_run = false;
            digest.baseline = digest.baseline && source.row.baseline_visit == digest.visit;
            if (source.last_visit == digest.visit) {
                digest.sites.push_back(name);
            }
        }
        auto counts = database_.query(
            "SELECT count(*), sum(tried_visit = ?1), sum(news_visit != ?1 AND trouble IS NULL) "
            "FROM watched WHERE sitemap NOT NULL",
            digest.visit);
        counts.next();
        counts.read(digest.counts.listed, digest.counts.fetched, digest.counts.unchanged);
        visit_.told_change = watch::last_change(database_);
        watch::save_visit(database_, visit_);
    }

    /// Leaves the source so that the next visit reports what has changed since, and no more.
    void settle(Watched& source) {
        watch::SourceRow& row = source.row;
        if (row.chosen_lists.starts_with("urls\n")) {
            // The pages of such a list have no dates, so each visit asks for all of them.
            database_.run(
                "UPDATE watched SET sitemap = NULL WHERE tried_visit != ?1 AND sitemap = "
                "(SELECT id FROM sitemaps WHERE source = ?2 AND url = '')",
                source.last_visit, row.id);
        } else if (!source.has_listing || !source.has_notes) {
            row.chosen_lists = unknown_lists;
        }
        watch::save_source(database_, row);
    }

    sql::Database& database_;
    WatchListing listing_;
    WatchPages pages_;
    bool lacks_starts_ = load_starts(database_).empty();
    std::map<std::string, Watched> sources_;
    /// Without notes, each archive is taken for a run and a visit.
    std::optional<std::pair<RunId, ArchiveId>> run_;
    watch::VisitRow visit_;
    VisitId last_unnoted_visit_;
};

}  // namespace

std::unique_ptr<JobReplay> watch_replay(Engine& engine, Catalog& catalog) {
    return std::make_unique<WatchReplay>(engine, catalog);
}

}  // namespace amble::fsck
