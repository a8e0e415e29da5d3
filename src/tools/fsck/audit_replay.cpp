#include "engine/store/start_rows.hpp"
#include "jobs/crawl/page_task.hpp"
#include "tools/fsck/job_replay.hpp"

namespace amble::fsck {
namespace {

/// Brings back the pages and files of the latest audit, as they were served.
class AuditReplay final : public JobReplay {
public:
    AuditReplay(Engine& engine, Catalog& catalog)
        : engine_(engine), database_(engine.workspace().database()), catalog_(catalog) {
        auto last = catalog.database().query(
            "SELECT round, archive FROM exchanges WHERE purpose = 'page' "
            "ORDER BY round DESC, id DESC LIMIT 1");
        if (last.next()) {
            last.read(round_, archive_);
        }
    }

    void take(Exchange& exchange) override {
        const bool is_page = exchange.purpose == "page";
        const bool is_latest =
            round_ > 0 ? exchange.round == round_ : exchange.place.archive == archive_;
        if (!is_latest || exchange.lacks_body ||
            !(is_page || exchange.purpose == "asset" || exchange.purpose == "outside")) {
            return;
        }
        const auto known = find_page(database_, key_of(exchange.url.href()));
        const bool was_page = known && !known->is_asset;
        if (is_page || !was_page) {
            save(exchange, is_page || exchange.notes.number(warc::note::depth));
        }
    }

    void finish(Repair& repair) override {
        engine_.workspace().set_fact("audits", round_);
        const bool has_findings = database_.value<bool>("SELECT EXISTS (SELECT 1 FROM findings)");
        repair.not_recovered.emplace_back(
            "the audit's results, which are in no archive: its rendered pages, and what the checks "
            "made of each page; run `amble audit` again, and until then read the report.html that "
            "it left");
        if (!has_findings) {
            repair.not_recovered.emplace_back(
                "its findings, so the next audit cannot tell which are new");
        }
    }

private:
    void save(const Exchange& exchange, bool is_page) {
        const Url& url = exchange.url;
        const Reply stored =
            exchange.is_not_modified() ? reply_at(catalog_, exchange.earlier->place) : Reply();
        const Reply& reply = exchange.is_not_modified() ? stored : exchange.reply;
        const std::string& token = engine_.settings().sites.of(url.host()).identity.name;
        const crawl::Reading reading = crawl::read_reply(url, reply, !is_page, {token});
        const auto known = find_page(database_, key_of(url.href()));
        PageRow row = reply.page_row(url);
        row.site = exchange.reply.site;
        row.fetched_at = exchange.reply.started_at;
        row.unfinished = false;
        row.is_asset = !is_page;
        row.title = reply.is_success() ? reading.title : "";
        row.nofollow = reading.nofollow;
        row.depth =
            static_cast<int>(exchange.notes.number(warc::note::depth).value_or(PageRow::no_depth));
        const PageId id = save_page(database_, row);
        if (!reading.packed_links.empty()) {
            save_links(database_, id, reading.packed_links);
        }
        engine_.sites().edit(row.site).pages += is_page && (!known || known->is_asset) ? 1U : 0U;
        // An audit has one start, which is the first page that it asks for.
        if (is_page && !database_.value<bool>("SELECT EXISTS (SELECT 1 FROM starts)")) {
            save_start(database_, {.url = url, .is_named = true});
        }
    }

    Engine& engine_;
    sql::Database& database_;
    Catalog& catalog_;
    /// Of the latest audit. Without notes, its last archive stands for it.
    std::int64_t round_ = 0;
    ArchiveId archive_;
};

}  // namespace

std::unique_ptr<JobReplay> audit_replay(Engine& engine, Catalog& catalog) {
    return std::make_unique<AuditReplay>(engine, catalog);
}

}  // namespace amble::fsck
