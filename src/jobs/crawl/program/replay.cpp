#include "jobs/crawl/program/replay.hpp"

#include <algorithm>

#include "engine/store/good_copies.hpp"
#include "engine/store/start_rows.hpp"
#include "formats/url/query.hpp"
#include "jobs/crawl/browser_files.hpp"
#include "jobs/crawl/crawl_task.hpp"
#include "jobs/crawl/resume.hpp"

namespace amble::crawl {
namespace {

class CrawlReplay final : public JobReplay {
public:
    explicit CrawlReplay(const ReplayContext& context)
        : run_(context.run),
          database_(run_.database()),
          settings_(read_crawl_settings(context.flags)),
          recorder_(run_, std::nullopt),
          scope_(settings_.scope, database_),
          lacks_seeds_(context.lacks_seeds) {
        for (const Start& start : load_starts(database_)) {
            for (const Url& url : start.candidates()) {
                start_urls_.insert(url.href());
            }
        }
    }

    void take(Exchange& exchange) override {
        if (!has_row(exchange)) {
            return;
        }
        const UrlKey key = key_of(exchange.url.href());
        const std::optional<PageRow> latest = find_page(database_, key);
        CrawlItem item{exchange.reply.site,
                       {exchange.url.href(), key, provenance_of(exchange, latest)}};
        item.is_for_browser = exchange.purpose == "browser";
        if (item.is_for_browser && latest && !latest->is_embed()) {
            return;
        }
        if (item.is_embed() && !item.is_for_browser) {
            item.frame_depth =
                depth_as_frame(exchange.url, item.queued.provenance, scope_, database_);
        }
        if (latest && !latest->unfinished) {
            item.previous = std::make_shared<const PageRow>(best_copy(database_, *latest));
        }
        if (exchange.is_noted()) {
            purpose_ = exchange.notes.number(warc::note::use);
        }
        if (exchange.lacks_body || (exchange.is_not_modified() && !item.previous)) {
            mark_unfinished(database_, key);
            return;
        }
        if (exchange.reply.will_retry && item.previous) {
            return;
        }
        const PageRow page = keep(exchange, item);
        std::uint64_t& pages = run_.sites().edit(page.site).pages;
        pages = pages + (page.is_asset ? 0 : 1) - (latest && !latest->is_asset ? 1 : 0);
        note_way(exchange, item.queued.provenance, page, latest.has_value());
    }

    void finish(Salvage& /*old*/, RepairNotes& repair) override {
        if (purpose_) {
            run_.workspace().set_fact("purpose", *purpose_);
        }
        queue_starts();
        queue_outlinks(run_, settings_);
        repair.not_recovered.emplace_back(
            "which traps and mirrors it had found; it will find them again");
        if (settings_.renders) {
            repair.not_recovered.emplace_back("the pages as rendered; it will render them again");
        }
        if (lacks_seeds_) {
            repair.not_recovered.emplace_back(
                "the end of a long seed list, as far as it was not yet crawled; give the same "
                "--seeds again");
        }
    }

private:
    bool has_row(const Exchange& exchange) const {
        if (exchange.purpose == "browser") {
            return exchange.notes.number(warc::note::depth) && !exchange.reply.will_retry &&
                   is_browsers_file(exchange.url, exchange.reply, scope_);
        }
        return exchange.purpose == "page" || exchange.purpose == "asset";
    }

    static bool is_embed(const Exchange& exchange) {
        return exchange.purpose != "page" && !exchange.notes.number(warc::note::linked);
    }

    void land(const std::string& landing) {
        save_landing(database_, landing);
        scope_.add(landing);
    }

    Provenance provenance_of(const Exchange& exchange, const std::optional<PageRow>& latest) {
        namespace note = warc::note;
        const warc::Notes& notes = exchange.notes;
        Provenance provenance;
        if (const auto depth = notes.number(note::depth)) {
            provenance.depth = static_cast<int>(*depth);
            provenance.from_start = notes.number(note::from_start).has_value();
            provenance.chain.resize(std::min(
                static_cast<std::size_t>(notes.number(note::hops).value_or(0)), most_redirects));
        } else {
            provenance = likely_provenance(exchange, latest);
        }
        provenance.kind = is_embed(exchange) ? QueuedAs::asset : QueuedAs::link;
        provenance.referrer = exchange.referrer;
        last_depth_ = is_embed(exchange) ? last_depth_ : provenance.depth;
        return provenance;
    }

    /// For an exchange whose notes are damaged.
    Provenance likely_provenance(const Exchange& exchange, const std::optional<PageRow>& latest) {
        if (is_embed(exchange)) {
            return {};
        }
        if (const auto hop = hops_.find(exchange.url.href()); hop != hops_.end()) {
            return hop->second;
        }
        if (latest) {
            return {.depth = latest->depth, .from_start = latest->is_start()};
        }
        if (const auto referrer = find_page(database_, key_of(exchange.referrer))) {
            return {.depth = referrer->depth + 1};
        }
        const bool is_start = start_urls_.contains(exchange.url.href());
        // A crawl goes by depth, so the page before is a fair guide.
        return {.depth = is_start ? 0 : std::max(last_depth_, 1), .from_start = is_start};
    }

    PageRow keep(Exchange& exchange, const CrawlItem& item) {
        Reply& reply = exchange.reply;
        const Url& url = exchange.url;
        const bool was_withheld = reply.is_withheld;
        const Takings& takes = settings_.takes;
        const Reading reading =
            read_reply(url, reply, nullptr, rules_for(item, url, run_.settings(), takes));
        Request request{.url = url};
        if (exchange.earlier) {
            request.stored = exchange.earlier->original;
            reply.request = exchange.earlier->request;
        }
        PageRecorder::Choice choice;
        if (reply.status()) {
            choice = recorder_.choose(request, item, reading, {}, reply);
        }
        reply.is_withheld = was_withheld;
        choice.preferences.add(sql::from_integer<robots::UsagePreferences>(
            exchange.notes.number(warc::note::preferences).value_or(0)));
        choice.is_private = choice.is_private || exchange.notes.number(warc::note::credentials);
        if (!exchange.earlier) {
            choice.earlier.reset();
        }
        const Difference difference =
            item.previous && item.previous->was_served() && reply.is_success()
                ? EarlierVersion(run_.workspace(), *item.previous).compare(reply, std::nullopt)
                : Difference();
        const PageRecorder::Answer answer{url, reply, reading, choice, difference};
        // A body that was kept was a document's, whatever the last run's flags say.
        const bool is_document = !item.is_embed() && reply.kind() == ReplyKind::document &&
                                 !reply.media_type.empty() && reply.http.cut != Cut::unwanted;
        PageRow page = recorder_.row_for(
            item, answer, is_document ? Role::document : role_of(item, url, reply, takes));
        // Its links were followed but not kept, so the crawl may lack what they lead to.
        page.unfinished = page.unfinished || was_withheld;
        recorder_.save(page, item, answer);
        return page;
    }

    /// Keeps track of where starts and redirects lead.
    void note_way(const Exchange& exchange, const Provenance& provenance, const PageRow& page,
                  bool was_known) {
        const Url& url = exchange.url;
        hops_.erase(url.href());
        const std::optional<Url>& target = exchange.reply.redirect;
        if (target && page.error.empty() && (provenance.from_start || !exchange.is_noted())) {
            Provenance hop = provenance;
            hop.chain.push_back(key_of(url.href()));
            hops_[without_tracking(*target).href()] = std::move(hop);
        }
        if (!provenance.from_start) {
            return;
        }
        if (provenance.chain.empty() || (target && url.target() == "/")) {
            land(std::string(url.host()));
        }
        if (!target) {
            land(scope_.landing_at(url));
        }
        if (provenance.chain.empty() && !was_known && !start_urls_.contains(url.href())) {
            save_start(database_, {.url = url, .is_named = !lacks_seeds_});
        }
    }

    bool is_done(const Url& url) {
        const auto page = find_page(database_, key_of(url.href()));
        return page && !page->unfinished;
    }

    /// Those that were never reached, and where the others redirect.
    void queue_starts() {
        Frontier frontier(database_);
        const auto queue = [&](const Url& url, std::string_view text, const Provenance& how) {
            frontier.add(run_.sites().id_of(url.host()), how, std::array{text});
        };
        for (const Start& start : load_starts(database_)) {
            if (std::ranges::none_of(start.candidates(),
                                     [&](const Url& url) { return is_done(url); })) {
                queue(start.url, start.to_string(), {.from_start = true});
            }
        }
        for (const auto& [text, hop] : hops_) {
            const Outlink outlink = link_to(Url::parse(text).value(), settings_.takes);
            const UrlPatterns& filter = run_.settings().sites.of(outlink.url.host()).filter;
            if (hop.from_start && is_done(outlink.url)) {
                land(scope_.landing_at(outlink.url));
            } else if (hop.from_start && !outlink.skip && !filter.excludes(text)) {
                queue(outlink.url, text, {.kind = QueuedAs::redirect, .from_start = true});
            }
        }
    }

    RunContext& run_;
    sql::Database& database_;
    CrawlSettings settings_;
    PageRecorder recorder_;
    CrawlScope scope_;
    bool lacks_seeds_;
    StringSet start_urls_;
    /// The targets of redirects that have not been met since.
    StringMap<Provenance> hops_;
    int last_depth_ = 0;
    /// The latest `--purpose`.
    std::optional<std::int64_t> purpose_;
};

}  // namespace

std::unique_ptr<JobReplay> make_replay(const ReplayContext& context) {
    return std::make_unique<CrawlReplay>(context);
}

}  // namespace amble::crawl
