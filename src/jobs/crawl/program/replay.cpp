#include "jobs/crawl/program/replay.hpp"

#include <algorithm>

#include "engine/store/good_copies.hpp"
#include "engine/store/start_rows.hpp"
#include "formats/url/query.hpp"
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
          lacks_seeds_(context.lacks_seeds) {
        for (const Start& start : load_starts(database_)) {
            for (const Url& url : start.candidates()) {
                start_urls_.insert(url.href());
            }
        }
    }

    void take(Exchange& exchange) override {
        if (exchange.purpose != "page" && exchange.purpose != "asset") {
            return;
        }
        const UrlKey key = key_of(exchange.url.href());
        const std::optional<PageRow> latest = find_page(database_, key);
        CrawlItem item{exchange.reply.site,
                       {exchange.url.href(), key, provenance_of(exchange, latest)}};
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
        run_.sites().edit(page.site).pages += latest || page.is_asset ? 0U : 1U;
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
        if (lacks_seeds_) {
            repair.not_recovered.emplace_back(
                "the end of a long seed list, as far as it was not yet crawled; give the same "
                "--seeds again");
        }
    }

private:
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
        provenance.kind = exchange.purpose == "asset" ? QueuedAs::asset : QueuedAs::link;
        last_depth_ = provenance.depth;
        return provenance;
    }

    /// For an exchange whose notes are damaged.
    Provenance likely_provenance(const Exchange& exchange, const std::optional<PageRow>& latest) {
        const bool is_asset = exchange.purpose == "asset";
        if (const auto hop = hops_.find(exchange.url.href()); hop != hops_.end()) {
            return hop->second;
        }
        if (latest) {
            return {.depth = latest->depth, .from_start = latest->depth == 0 && !is_asset};
        }
        if (const auto referrer = find_page(database_, key_of(exchange.referrer))) {
            return {.depth = referrer->depth + (is_asset ? 0 : 1)};
        }
        const bool is_start = start_urls_.contains(exchange.url.href());
        // A crawl goes by depth, so the page before is a fair guide.
        return {.depth = is_start ? 0 : std::max(last_depth_, 1), .from_start = is_start};
    }

    PageRow keep(Exchange& exchange, const CrawlItem& item) {
        Reply& reply = exchange.reply;
        const Url& url = exchange.url;
        const bool was_withheld = reply.is_withheld;
        const std::string& token = run_.settings().sites.of(url.host()).identity.name;
        const Reading reading =
            read_reply(url, reply, item.is_asset(), {token, settings_.with_assets});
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
        const PageRecorder::Answer answer{url, reply, reading, choice};
        PageRow page = recorder_.row_for(item, answer);
        // Its links were followed but not kept, so the crawl may lack what they lead to.
        page.unfinished = page.unfinished || was_withheld;
        recorder_.save(page, answer);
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
        if (!target || provenance.chain.empty()) {
            save_landing(database_, url.host());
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
            const Outlink outlink = outlink_to(Url::parse(text).value(), false);
            const UrlPatterns& filter = run_.settings().sites.of(outlink.url.host()).filter;
            if (hop.from_start && is_done(outlink.url)) {
                save_landing(database_, outlink.url.host());
            } else if (hop.from_start && !outlink.skip && !filter.excludes(text)) {
                queue(outlink.url, text, {.kind = QueuedAs::redirect, .from_start = true});
            }
        }
    }

    RunContext& run_;
    sql::Database& database_;
    CrawlSettings settings_;
    PageRecorder recorder_;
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
