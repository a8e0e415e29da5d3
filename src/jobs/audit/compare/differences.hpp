#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/store/audit_rows.hpp"

namespace amble::audit {

/// Null where a page has no such thing, or an audit no such page.
using FieldValue = std::variant<std::nullptr_t, bool, std::int64_t, std::string>;

struct FieldChange {
    /// With the query. A whole URL, if a page on the audit's own origin has the same path.
    std::string path;
    std::string_view field;
    FieldValue before;
    FieldValue after;
};

/// For people: "none", "yes", "404" or the text itself.
std::string in_words(const FieldValue& value);

struct AuditedSite {
    AuditRow audit;
    std::vector<PageStateRow> pages;

    static AuditedSite load(sql::Database& database, const AuditRow& audit) {
        return {audit, load_page_states(database, audit.number)};
    }
};

struct PageDifferences {
    /// By path.
    std::vector<FieldChange> changes;
    /// Pages that both audits have, and those of them that differ.
    std::uint64_t shared = 0;
    std::uint64_t changed = 0;
    /// Pages that only one has, although the other read its whole site.
    std::uint64_t added = 0;
    std::uint64_t removed = 0;
    /// Whole sentences on what could not be compared.
    std::vector<std::string> caveats;

    /// One sentence.
    std::string summary() const;
};

/// Matches pages by their paths, whatever the host.
PageDifferences compare_pages(const AuditedSite& before, const AuditedSite& after);

}  // namespace amble::audit
