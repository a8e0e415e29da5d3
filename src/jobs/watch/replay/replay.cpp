#include "jobs/watch/replay/replay.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "engine/loop/run_context.hpp"
#include "engine/store/start_rows.hpp"
#include "jobs/replay/exchange.hpp"
#include "jobs/watch/missing_pages.hpp"
#include "jobs/watch/options.hpp"
#include "jobs/watch/ranking.hpp"
#include "jobs/watch/replay/listing_replay.hpp"
#include "jobs/watch/replay/page_replay.hpp"
#include "jobs/watch/source.hpp"
#include "jobs/watch/visit_rows.hpp"

namespace amble::watch {
namespace {

/// Differs from any real choice of lists, so that the next visit reports no page as added or
/// removed.
constexpr std::string_view unknown_lists = "unknown";

/// All of a watch's own state. Whole, it is better than what the archives can tell.
constexpr auto history_tables =
    std::to_array<std::string_view>({"visits", "sources", "filters", "sitemaps", "watched",
                                     "versions", "revisited", "changes", "problems"});

/// Such a source may well have no sitemap.
bool names_pages(std::string_view chosen_lists) {
    return chosen_lists.contains("typed ") || chosen_lists.ends_with("links\n");
}

std::vector<PageFilter::Rule> rules_in(const warc::Notes& notes) {
    std::vector<PageFilter::Rule> rules;
    for (const std::string& rule : notes.all(warc::note::filter)) {
        const auto [name, value] = split_once(rule, '=');
        rules.push_back({std::string(name), std::string(value)});
    }
    return rules;
}

/// Goes through the visits again, as far as their requests tell.
class WatchReplay final : public JobReplay {
public:
    explicit WatchReplay(const ReplayContext& context)
        : workspace_(context.run.workspace()),
          database_(workspace_.database()),
          listing_(workspace_),
          pages_(context.run),
          renders_(context.flags.general().get(option::render)) {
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

    void finish(Salvage& old, RepairNotes& repair) override {
        end_run();
        for (auto& [name, source] : sources_) {
            settle(source);
        }
        database_.run_script("DROP INDEX while_rebuilding");
        salvage(old, repair);
    }

private:
    struct Watched {
        SourceRow row;
        PageFilter filter;
        VisitId last_visit;
        bool has_notes = false;
        bool has_listing = false;
        bool is_listed_in_this_run = false;
    };

    void salvage(Salvage& old, RepairNotes& repair) {
        if (old.restore_placed(database_, history_tables)) {
            workspace_.set_fact("pruned_before", old.fact<Time>("pruned_before"));
            repair.done.emplace_back("kept the old database's history, which was undamaged");
        } else {
            repair.not_recovered.emplace_back(
                "the problems that each visit met, and any visit that sent no request");
            if (renders_) {
                repair.not_recovered.emplace_back(
                    "what the browser made of pages, and the changes found in that");
            }
        }
        // An older outbox would report changes a second time.
        if (!old.is_current() || !old.restore(database_, "outbox")) {
            repair.not_recovered.emplace_back(
                "messages that were not yet delivered; `amble export changes --all` has their "
                "changes");
        }
    }

    void enter_run(const Exchange& exchange) {
        if (run_ == exchange.run) {
            return;
        }
        end_run();
        run_ = exchange.run;
        const VisitId id{exchange.round > 0 ? exchange.round : visit_.digest.visit.value + 1};
        const Time now = exchange.reply.started_at;
        if (id != visit_.digest.visit) {
            visit_ = {.digest = {.visit = id, .started_at = now},
                      .state = VisitState::done,
                      .has_digest = true};
        }
        visit_.run_started_at = now;
        listing_.begin_run();
    }

    void take_page(Exchange& exchange) {
        const warc::Notes& notes = exchange.notes;
        const std::string name =
            exchange.is_noted() ? notes.text(warc::note::source) : source_name(exchange.url);
        Watched& source = source_named(name, exchange.url);
        if (exchange.is_noted()) {
            source.has_notes = true;
            source.row.chosen_lists = notes.text(warc::note::lists);
            if (auto rules = rules_in(notes); rules != source.row.filter_rules) {
                source.filter = PageFilter::from_rules(rules);
                source.row.filter_rules = std::move(rules);
            }
        }
        list(name, source);
        const VisitId visit = source.last_visit = visit_.digest.visit;
        const bool is_baseline = source.row.baseline_visit == visit;
        pages_.take(exchange, {visit, source.row.id, name, source.filter,
                               is_baseline ? PageState::in_baseline : PageState::unannounced});
    }

    Watched& source_named(const std::string& name, const Url& page) {
        const auto [place, is_new] = sources_.try_emplace(name);
        SourceRow& row = place->second.row;
        if (is_new) {
            row = open_source(database_, name);
            row.baseline_visit = visit_.digest.visit;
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
        StringMap<VisitCounts> reach;
        digest.counts = {};
        for (auto& [name, source] : sources_) {
            list(name, source);
            if (source.last_visit == digest.visit) {
                settle_missing_pages(database_, source.row.id, {digest.visit, name},
                                     source.has_listing && listing_.has_failed_in_this_run(name),
                                     digest.ended_at);
            }
            digest.counts += reach[name] = counts_of(source.row.id);
            source.is_listed_in_this_run = false;
            digest.baseline = digest.baseline && source.row.baseline_visit == digest.visit;
            if (source.last_visit == digest.visit) {
                digest.sites.push_back(name);
            }
        }
        rank_changes(database_, digest.visit, reach);
        visit_.told_change = last_change(database_);
        save_visit(database_, visit_);
    }

    VisitCounts counts_of(SourceId source) {
        auto row = database_.query(
            "SELECT count(*), sum(tried_visit = ?1), sum(news_visit != ?1 AND trouble IS NULL) "
            "FROM watched WHERE source = ?2 AND sitemap NOT NULL",
            visit_.digest.visit, source);
        row.next();
        VisitCounts counts;
        row.read(counts.listed, counts.fetched, counts.unchanged);
        return counts;
    }

    /// Leaves the source so that the next visit reports what has changed since, and no more.
    void settle(Watched& source) {
        SourceRow& row = source.row;
        if (row.chosen_lists.starts_with("urls\n")) {
            // The pages of such a list have no dates, so each visit asks for all of them.
            database_.run(
                "UPDATE watched SET sitemap = NULL WHERE tried_visit != ?1 AND sitemap = "
                "(SELECT id FROM sitemaps WHERE source = ?2 AND url = '')",
                source.last_visit, row.id);
        } else if (!source.has_notes || (!source.has_listing && !names_pages(row.chosen_lists))) {
            row.chosen_lists = unknown_lists;
        }
        save_source(database_, row);
    }

    Workspace& workspace_;
    sql::Database& database_;
    ListingReplay listing_;
    PageReplay pages_;
    bool renders_;
    bool lacks_starts_ = load_starts(database_).empty();
    std::map<std::string, Watched> sources_;
    std::optional<RunId> run_;
    VisitRow visit_;
};

}  // namespace

std::unique_ptr<JobReplay> make_replay(const ReplayContext& context) {
    return std::make_unique<WatchReplay>(context);
}

}  // namespace amble::watch
