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
    /// If it is one finding for many URLs, the others, a line each.
    std::string_view other_urls;
    std::string_view segment;
    std::string_view follows_from;
};

/// The latest audit's findings of one check and severity. Each of them is a case.
struct IssueRow {
    std::string check;
    std::string severity;
    /// Its place among what to fix first, from 1. Nothing if it only follows from other issues.
    std::optional<std::int64_t> priority;
    std::uint64_t cases = 0;
    std::uint64_t new_cases = 0;
    std::uint64_t urls = 0;
    /// Set when read.
    std::string title;
    std::string fix;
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
    std::string segment;
    std::string language;
    std::optional<bool> in_sitemap;
    std::optional<Duration> first_byte;
    /// Of the body, as it was sent.
    std::optional<Bytes> size;
    /// How many issues of each severity it has.
    std::optional<std::int64_t> errors;
    std::optional<std::int64_t> warnings;
    std::optional<std::int64_t> notices;
    /// Lab figures.
    std::optional<Duration> lcp;
    std::optional<std::int64_t> cls_thousandths;
    std::optional<Duration> blocking_time;
};

/// Where a request ended, for a URL that redirects, is on another site or is in a redirect map.
struct OutcomeRow {
    std::string url;
    std::optional<int> status;
    /// Empty for a loop.
    std::string final_url;
    std::optional<int> final_status;
    int hops = 0;
    std::string expected;
    bool is_mapped = false;
    /// Why it has no final status.
    std::string problem;
};

/// An audit that read something.
struct AuditRow {
    std::int64_t number = 0;
    Time ended_at;
    /// Where its start URL led.
    std::string home;
    bool is_whole = false;
    bool was_rendered = false;
};

/// What is kept of a page, to compare it with another audit's.
struct PageStateRow {
    std::string url;
    std::optional<int> status;
    std::string redirect_to;
    std::string indexability;
    std::string title;
    std::string description;
    std::string h1;
    std::string canonical;
    /// Nothing unless it is an HTML page.
    std::optional<std::int64_t> words;
    std::optional<std::int64_t> depth;
    /// An earlier release kept neither of these two.
    std::optional<std::string> language;
    std::optional<bool> in_sitemap;
    bool was_measured = false;
};

/// Without the column `page`.
extern const sql::Table<AuditedPageRow> audited_pages_table;
extern const sql::Table<IssueRow> issues_table;
extern const sql::Table<OutcomeRow> outcomes_table;
extern const sql::Table<AuditRow> audits_table;
/// Without the column `audit`.
extern const sql::Table<PageStateRow> page_states_table;

/// Empty until an audit has ended.
std::vector<CheckRow> load_checks(sql::Database& database);
/// The latest audit's, gravest first. With `all`, the fixed and unchecked ones too.
void each_finding(sql::Database& database, bool all,
                  const std::function<void(const FindingRow&)>& visit);
/// Gravest first.
std::vector<IssueRow> load_issues(sql::Database& database);
/// The targets of the links that the latest audit found broken.
std::vector<std::string> load_broken_targets(sql::Database& database);

std::optional<OutcomeRow> find_outcome(sql::Database& database, UrlKey key);
/// The URLs that redirect or are in the redirect map, those of the map first.
void each_redirect(sql::Database& database, const std::function<void(const OutcomeRow&)>& visit);
/// A line for each of the page's links: its place, a space, and its fragment.
std::string load_link_details(sql::Database& database, PageId page);

/// The last two, the latest first.
std::vector<AuditRow> load_audits(sql::Database& database);
std::vector<PageStateRow> load_page_states(sql::Database& database, std::int64_t audit);
std::optional<PageStateRow> find_page_state(sql::Database& database, std::int64_t audit,
                                            std::string_view url);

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
