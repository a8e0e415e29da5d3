#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/hash.hpp"
#include "engine/store/audit_rows.hpp"
#include "jobs/audit/checks/results.hpp"

namespace amble::audit {

/// Identifies a finding at one URL, across audits.
using FindingKey = Id<struct FindingKeyTag, std::uint64_t>;

FindingKey key_for(const FindingName& name, const Results& results);
/// A finding that stands for many URLs has a key at each.
FindingKey key_at(UrlId url, const Finding& finding, const Model& model, const Results& results);

/// What earlier audits found and could have found, which tells whether a finding is new.
class Past {
public:
    /// The arguments must outlive it.
    Past(sql::Database& database, const AuditRow& previous, const Model& model,
         const Results& results);

    /// Checks note when they first ran only since their rules last changed.
    bool is_of_another_release() const { return checks_run_.empty(); }
    void add(const std::vector<FindingKey>& keys) { keys_.insert(keys.begin(), keys.end()); }
    /// A finding by another release's rules, whose cause means nothing now.
    void add_outdated(std::string_view check, std::string_view url);
    bool lacks(const Finding& finding) const;

private:
    void mark_first_seen();
    bool was_plainly_sound(std::string_view check, std::string_view url) const;
    bool has_run_at(std::string_view check, std::string_view url) const;
    bool was_out_of_reach(const Finding& finding) const;

    sql::Database& database_;
    const AuditRow& previous_;
    const Model& model_;
    const Results& results_;
    StringSet checks_run_;
    std::unordered_set<FindingKey> keys_;
    /// Keys without a cause, and also without a check.
    std::unordered_set<FindingKey> outdated_;
    /// By `UrlId`: it was requested now, and may have been there before without being requested.
    std::vector<bool> is_first_seen_;
};

}  // namespace amble::audit
