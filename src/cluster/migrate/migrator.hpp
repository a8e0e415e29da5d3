#pragma once

#include "cluster/migrate/move.hpp"
#include "cluster/schema/change_log.hpp"
#include "cluster/schema/packer.hpp"
#include "engine/store/site_rows.hpp"

namespace amble::migration {

/// All that a workspace knows, on its way into a cluster a piece at a time.
class Migrator {
public:
    /// The connection must be in a transaction, in which the job's row has been made.
    Migrator(Workspace& workspace, pg::Connection& connection, OnProgress on_progress);

    void send();

private:
    /// How far the database's clock is ahead of this machine's.
    struct ClockLead {
        /// For the records, which keep their times unless the clocks plainly differ.
        Duration for_records{};
        /// For waits, which must not come out short.
        Duration for_waits{};
    };

    static ClockLead measure_clocks(pg::Connection& connection);
    cluster::Packer::Mapping mapping();
    cluster::WorkerId worker_of(RunId run) const;
    SiteKey key_of_site(SiteId site) const;

    void send_runs();
    void send_sites();
    void send_starts();
    void send_queue();
    void send_good_copies();
    /// Only the rows of a table that goes in parts count as progress.
    void send_table(std::string_view table, std::optional<std::int64_t> at_once = std::nullopt);
    void conclude();

    // In watch_migrator.cpp.
    void send_watch();
    void pack_lists();
    void send_visits();
    void send_changes();

    void flush_if_full();
    void flush();
    void count(std::uint64_t rows);

    Workspace& workspace_;
    sql::Database& database_;
    pg::Connection& connection_;
    OnProgress on_progress_;
    bool is_watch_;
    cluster::WorkspaceId id_;
    ClockLead clock_lead_;
    std::vector<SiteRow> sites_;
    StringMap<SiteId> site_ids_;
    cluster::ChangeLog changes_;
    cluster::Packer packer_;

    cluster::Batch batch_;
    /// The sites that the batch has URLs, pages or traps of.
    std::unordered_set<SiteId> owners_;
    std::uint64_t rows_sent_ = 0;
    std::uint64_t all_rows_;
};

}  // namespace amble::migration
