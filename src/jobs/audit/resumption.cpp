#include "jobs/audit/resumption.hpp"

#include <fmt/core.h>

#include "engine/store/back_offs.hpp"

namespace amble::audit {
namespace {

/// Findings should describe one moment, more or less.
constexpr Duration longest_break = 24h;
constexpr std::string_view unfinished_fact = "audit_is_unfinished";

/// The settings that may change a site's answers.
std::string manner_of(const SiteSettings& site, const AuditSettings& settings) {
    return fmt::format("{} {}", site.identity.user_agent,
                       settings.browser && settings.browser->mobile);
}

}  // namespace

Resumption::Resumption(RunContext& run, const AuditSettings& settings, Time now)
    : workspace_(run.workspace()), started_at_(now) {
    const std::string manner = manner_of(run.settings().sites.general, settings);
    if (settings.refresh || workspace_.fact<std::string>("audit_manner") != manner) {
        workspace_.database().run("DELETE FROM receipts");
    }
    workspace_.set_fact("audit_manner", manner);
    workspace_.set_fact(unfinished_fact, true);
    workspace_.database().run("DELETE FROM receipts WHERE kept_at NOT BETWEEN ? AND ?",
                              started_at_ - longest_break, started_at_);
    if (workspace_.database().value<bool>("SELECT EXISTS (SELECT 1 FROM receipts)")) {
        run.log().warn("going on with the audit that was cut short; --refresh starts afresh");
    } else {
        workspace_.set_fact("audits", workspace_.fact<std::int64_t>("audits") + 1);
    }
}

std::optional<CacheEntry> Resumption::find(CacheKey key, const CacheRequest& /*wanted*/) const {
    auto row = workspace_.database().query(
        "SELECT archive, offset, size, wire_size, first_byte, fetched_at, head_only, fetched_for "
        "FROM receipts WHERE key = ? AND kept_at < ?",
        key, started_at_);
    if (!row.next()) {
        return std::nullopt;
    }
    CacheEntry entry;
    ArchivePlace& place = entry.place.emplace();
    row.read(place.archive, place.offset, place.size, entry.wire_size, entry.first_byte,
             entry.fetched_at, entry.head_only, entry.fetched_for);
    return entry;
}

void Resumption::keep(CacheKey key, const CacheEntry& entry, const Reply& reply) {
    // A redirect may set a cookie that what follows needs, and cookies do not outlive a run.
    const bool is_final = !is_failure(reply.status()) && *reply.status() / 100 != 3;
    if (!is_final || !entry.place || entry.error || entry.truncated || reply.is_bot_check ||
        entry.is_no_store) {
        return;
    }
    workspace_.database().run(
        "INSERT OR REPLACE INTO receipts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", key, started_at_,
        entry.place->archive, entry.place->offset, entry.place->size, entry.wire_size,
        entry.first_byte, entry.fetched_at, entry.head_only, entry.fetched_for);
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
