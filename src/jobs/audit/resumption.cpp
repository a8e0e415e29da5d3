#include "jobs/audit/resumption.hpp"

#include <fmt/core.h>

#include "engine/store/back_offs.hpp"

namespace amble::audit {
namespace {

/// Findings should describe one moment, more or less.
constexpr Duration longest_break = 24h;
constexpr std::string_view unfinished_fact = "audit_is_unfinished";

/// What may make a site answer otherwise.
std::string manner_of(const SiteSettings& site, const AuditSettings& settings) {
    return fmt::format("{} {}", site.identity.user_agent,
                       settings.browser && settings.browser->mobile);
}

}  // namespace

Resumption::Resumption(Engine& engine, const AuditSettings& settings)
    : workspace_(engine.workspace()), started_at_(engine.loop().now()) {
    const std::string manner = manner_of(engine.settings().sites.general, settings);
    if (settings.refresh || workspace_.fact<std::string>("audit_manner") != manner) {
        workspace_.database().run("DELETE FROM receipts");
    }
    workspace_.set_fact("audit_manner", manner);
    workspace_.set_fact(unfinished_fact, true);
    workspace_.database().run("DELETE FROM receipts WHERE kept_at NOT BETWEEN ? AND ?",
                              started_at_ - longest_break, started_at_);
    if (workspace_.database().value<bool>("SELECT EXISTS (SELECT 1 FROM receipts)")) {
        engine.log().warn("going on with the audit that was cut short; --refresh starts afresh");
    } else {
        workspace_.set_fact("audits", workspace_.fact<std::int64_t>("audits") + 1);
    }
    engine.set_round(workspace_.fact<std::int64_t>("audits"));
}

std::optional<Receipt> Resumption::find(DownloadKey key) const {
    auto row = workspace_.database().query(
        "SELECT archive, offset, size, wire_size, first_byte, fetched_at, head_only, fetched_for "
        "FROM receipts WHERE key = ? AND kept_at < ?",
        key, started_at_);
    if (!row.next()) {
        return std::nullopt;
    }
    Receipt receipt;
    ArchivePlace& place = receipt.place.emplace();
    row.read(place.archive, place.offset, place.size, receipt.wire_size, receipt.first_byte,
             receipt.fetched_at, receipt.head_only, receipt.fetched_for);
    return receipt;
}

void Resumption::keep(DownloadKey key, const Receipt& receipt, std::optional<int> status) {
    // A redirect may set a cookie that what follows needs, and cookies do not outlive a run.
    const bool is_final = !is_failure(status) && *status / 100 != 3;
    if (!is_final || !receipt.place || receipt.error || receipt.truncated || receipt.is_bot_check ||
        receipt.is_no_store) {
        return;
    }
    workspace_.database().run(
        "INSERT OR REPLACE INTO receipts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", key, started_at_,
        receipt.place->archive, receipt.place->offset, receipt.place->size, receipt.wire_size,
        receipt.first_byte, receipt.fetched_at, receipt.head_only, receipt.fetched_for);
}

void Resumption::finish() {
    workspace_.database().run("DELETE FROM receipts");
    workspace_.set_fact(unfinished_fact, false);
}

void settle_last_audit(Workspace& workspace) {
    if (!workspace.fact<bool>(unfinished_fact)) {
        end_back_offs(workspace);
    }
}

}  // namespace amble::audit
