#pragma once

#include <string_view>
#include <vector>

#include "engine/gate/gate.hpp"
#include "engine/settings/settings.hpp"
#include "engine/store/request_log.hpp"
#include "engine/store/site_rows.hpp"

namespace amble {

/// The job's sites: their numbers, their policies in the gate, and their rows in the workspace.
class Sites {
public:
    /// Gives the gate each known site with the pace that earlier runs left it. `requests` is null
    /// if nothing will be sent.
    Sites(const Settings& settings, Gate& gate, sql::Database& database, RequestLog* requests,
          Time now);

    /// Adds the host's site if it is new.
    SiteId id_of(std::string_view host);
    /// Nothing if the host's site is new.
    std::optional<SiteId> find(std::string_view host) const;
    std::string name_of(std::string_view host) const { return site_name(unit_, host); }
    /// Gives the host the pace of those that the user named.
    void treat_as_named(std::string_view host);
    bool is_named(SiteId id) const { return named_.contains(row(id).name); }
    const Policy& policy(SiteId id) const { return gate_.pace(id).policy(); }
    /// Takes that pace away again.
    void treat_as_other(SiteId id);

    std::size_t size() const { return rows_.size(); }
    const SiteRow& row(SiteId id) const { return rows_[id.value]; }
    /// The row will be written by the next `save`.
    SiteRow& edit(SiteId id);
    /// Why an earlier run left a site says nothing about this one.
    void forget_reasons();
    /// The next run starts from the system's clock. If that was set ahead, what is saved must move
    /// with it, or gaps and waits would seem to be over.
    void set_clock_correction(Duration correction);
    void save();

private:
    const Policy& policy_of(const std::string& name) const;

    const Settings& settings_;
    Gate& gate_;
    sql::Database& database_;
    Time crash_noticed_at_;
    Time started_at_;
    Duration saved_ahead_{};
    SiteUnit unit_;
    StringSet named_;
    /// For domains that are paced as one: the slowest of their subdomains' own tables.
    StringMap<const SiteSettings*> slowed_domains_;
    StringMap<SiteId> ids_;
    std::vector<SiteRow> rows_;
    std::vector<bool> is_edited_;
    std::vector<SiteId> edited_;
};

}  // namespace amble
