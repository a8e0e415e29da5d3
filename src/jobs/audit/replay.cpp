#include "jobs/audit/replay.hpp"

#include <array>

#include "engine/store/start_rows.hpp"
#include "jobs/audit/history.hpp"
#include "jobs/audit/page_records.hpp"

namespace amble::audit {
namespace {

/// Brings back the pages and files of the latest audit, as they were served.
class AuditReplay final : public JobReplay {
public:
    explicit AuditReplay(const ReplayContext& context)
        : run_(context.run), round_(context.last_round) {}

    void take(Exchange& exchange) override {
        const bool is_page = exchange.purpose == "page";
        if (exchange.round != round_ || exchange.lacks_body ||
            !(is_page || exchange.purpose == "asset" || exchange.purpose == "outside")) {
            return;
        }
        const auto known = find_page(run_.database(), key_of(exchange.url.href()));
        const bool was_page = known && !known->is_asset;
        if (is_page || !was_page) {
            // A request for a file has a depth if a page turned out to be the same URL.
            const bool serves_page = is_page || exchange.notes.number(warc::note::depth);
            record(exchange,
                   {.purpose = serves_page ? Purpose::page : Purpose::file, .is_repeat = was_page});
        }
    }

    void finish(Salvage& old, RepairNotes& repair) override {
        Workspace& workspace = run_.workspace();
        workspace.set_fact("audits", round_);
        old.restore(run_.database(),
                    std::to_array<std::string_view>(
                        {"findings", "issues", "checks", "audits", "page_states"}));
        repair.not_recovered.emplace_back(
            "the audit's results, which are in no archive: its rendered pages, and what the checks "
            "made of each page; run `amble audit` again, and until then read the report.html that "
            "it left");
        if (!has_findings(run_.database())) {
            repair.not_recovered.emplace_back(
                "its findings, so the next audit cannot tell which are new");
        }
    }

private:
    std::optional<Download> download_in(Exchange& exchange) {
        if (!exchange.is_not_modified()) {
            return download_of(exchange.url, std::move(exchange.reply));
        }
        auto download =
            unchanged(exchange.url, exchange.reply, {{.place = exchange.earlier->place}},
                      run_.workspace().archives());
        // The size that it had on the wire is not known, so the next audit must fetch it whole.
        if (download) {
            download->copy.reset();
        }
        return download;
    }

    void record(Exchange& exchange, AuditItem item) {
        const std::optional<Download> download = download_in(exchange);
        if (!download) {
            return;
        }
        Reading reading = Reading::of(item, exchange.url, *download);
        reading.examine(download->reply.content(), {.is_everywhere = true}, checks_);
        const std::int64_t depth =
            exchange.notes.number(warc::note::depth).value_or(PageRow::no_depth);
        record_reading(run_, reading,
                       {.depth = depth == PageRow::no_depth ? Route::no_depth
                                                            : static_cast<std::uint16_t>(depth)});

        // An audit has one start, which is the first page that it asks for.
        if (item.purpose == Purpose::page && count_starts(run_.database()) == 0) {
            save_start(run_.database(), {.url = exchange.url, .is_named = true});
        }
    }

    RunContext& run_;
    std::int64_t round_;
    Settings checks_;
};

}  // namespace

std::unique_ptr<JobReplay> make_replay(const ReplayContext& context) {
    return std::make_unique<AuditReplay>(context);
}

}  // namespace amble::audit
