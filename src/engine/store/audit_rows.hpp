#pragma once

#include "engine/store/page_rows.hpp"

// The tables that an audit leaves, for what shows its results.
namespace amble {

/// As the latest audit ran it.
struct CheckRow {
    std::string name;
    std::string family;
    std::string title;
    std::string fix;
    /// Why, or empty.
    std::string not_measured;
};

/// With its check's title and fix.
struct FindingRow {
    std::string_view check;
    std::string_view severity;
    std::string_view url;
    std::string_view detail;
    std::string_view state;
    std::string_view cause;
    std::string_view title;
    std::string_view fix;
};

/// The latest audit's findings of one check and severity.
struct FindingGroup {
    std::string title;
    std::string fix;
    std::string severity;
    std::uint64_t findings = 0;
    std::uint64_t pages = 0;
};

/// What the checks know of a row of `pages`.
struct AuditedPageRow {
    std::string description;
    std::string h1;
    std::string canonical;
    std::string indexability;
    std::int64_t inlinks = 0;
    std::int64_t outlinks = 0;
    std::int64_t link_score = 0;
    std::optional<std::int64_t> words;
    /// As a sitemap has it, if that is a valid date.
    std::string lastmod;
};

/// Without the column `page`.
extern const sql::Table<AuditedPageRow> audited_pages_table;

/// Empty until an audit has ended.
std::vector<CheckRow> load_checks(sql::Database& database);
/// The latest audit's, gravest first. With `all`, the fixed and unchecked ones too.
void each_finding(sql::Database& database, bool all,
                  const std::function<void(const FindingRow&)>& visit);
/// Gravest first.
std::vector<FindingGroup> load_finding_groups(sql::Database& database);

/// Nothing while the audit runs.
std::optional<AuditedPageRow> find_audited_page(sql::Database& database, PageId page);
/// The HTML pages that may be indexed, and whose URL has at most `longest` characters, by URL.
void each_indexable_page(
    sql::Database& database, std::int64_t longest,
    const std::function<void(std::string_view url, std::string_view lastmod)>& visit);
/// Relative to the workspace, or empty.
std::string screenshot_of(sql::Database& database, PageId page);

/// The names of the custom extractions, in the order of their numbers.
std::vector<std::string> load_extractions(sql::Database& database);
std::vector<std::string> load_extracted(sql::Database& database, PageId page,
                                        std::size_t extraction);

}  // namespace amble
