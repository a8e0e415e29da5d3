#include "engine/store/audit_rows.hpp"

namespace amble {

const sql::Table<AuditedPageRow> audited_pages_table("audited_pages", [](sql::Columns& column,
                                                                         AuditedPageRow& page) {
    using enum sql::Text;
    column("description", page.description, null_if_empty);
    column("h1", page.h1, null_if_empty);
    column("canonical", page.canonical, null_if_empty);
    column("indexability", page.indexability);
    column("inlinks", page.inlinks);
    column("outlinks", page.outlinks);
    column("link_score", page.link_score);
    column("words", page.words);
    column("lastmod", page.lastmod, null_if_empty);
    column("segment", page.segment, null_if_empty);
    column("language", page.language, null_if_empty);
    column("in_sitemap", page.in_sitemap);
    column("first_byte", page.first_byte);
    column("size", page.size);
    column("errors", page.errors);
    column("warnings", page.warnings);
    column("notices", page.notices);
    column("lcp", page.lcp);
    column("cls_thousandths", page.cls_thousandths);
    column("blocking_time", page.blocking_time);
});

const sql::Table<IssueRow> issues_table("issues", [](sql::Columns& column, IssueRow& issue) {
    column("check_name", issue.check);
    column("severity", issue.severity);
    column("priority", issue.priority);
    column("cases", issue.cases);
    column("new_cases", issue.new_cases);
    column("urls", issue.urls);
    column.read_only("title", issue.title);
    column.read_only("fix", issue.fix);
});

const sql::Table<OutcomeRow> outcomes_table("outcomes", [](sql::Columns& column,
                                                           OutcomeRow& outcome) {
    using enum sql::Text;
    column.write_only("key", key_of(outcome.url));
    column("url", outcome.url);
    column("status", outcome.status);
    column("final_url", outcome.final_url, null_if_empty);
    column("final_status", outcome.final_status);
    column("hops", outcome.hops);
    column("expected", outcome.expected, null_if_empty);
    column("is_mapped", outcome.is_mapped);
    column("problem", outcome.problem, null_if_empty);
});

const sql::Table<AuditRow> audits_table("audits", [](sql::Columns& column, AuditRow& audit) {
    column("id", audit.number);
    column("ended_at", audit.ended_at);
    column("home", audit.home);
    column("is_whole", audit.is_whole);
    column("was_rendered", audit.was_rendered);
});

const sql::Table<PageStateRow> page_states_table("page_states", [](sql::Columns& column,
                                                                   PageStateRow& page) {
    using enum sql::Text;
    column("url", page.url);
    column("status", page.status);
    column("redirect_to", page.redirect_to, null_if_empty);
    column("indexability", page.indexability);
    column("title", page.title, null_if_empty);
    column("description", page.description, null_if_empty);
    column("h1", page.h1, null_if_empty);
    column("canonical", page.canonical, null_if_empty);
    column("words", page.words);
    column("depth", page.depth);
    column("language", page.language);
    column("in_sitemap", page.in_sitemap);
    column("was_measured", page.was_measured);
});

std::vector<CheckRow> load_checks(sql::Database& database) {
    std::vector<CheckRow> checks;
    auto rows = database.query(
        "SELECT name, family, title, fix, not_measured FROM checks WHERE is_shown ORDER BY rowid");
    while (rows.next()) {
        CheckRow& check = checks.emplace_back();
        rows.read(check.name, check.family, check.title, check.fix, check.not_measured);
    }
    return checks;
}

void each_finding(sql::Database& database, bool all,
                  const std::function<void(const FindingRow&)>& visit) {
    auto rows = database.query(
        "SELECT check_name, severity, url, detail, state, cause, title, fix, other_urls, segment, "
        "follows_from FROM findings "
        "LEFT JOIN checks ON name = check_name WHERE ? OR state IN ('new', 'known') ORDER BY id",
        all);
    for (FindingRow row; rows.next(); visit(row)) {
        rows.read(row.check, row.severity, row.url, row.detail, row.state, row.cause, row.title,
                  row.fix, row.other_urls, row.segment, row.follows_from);
    }
}

std::vector<IssueRow> load_issues(sql::Database& database) {
    return issues_table.all(
        database, "SELECT {columns} FROM issues LEFT JOIN checks ON name = check_name ORDER BY id");
}

std::vector<std::string> load_broken_targets(sql::Database& database) {
    return database.list<std::string>(
        "SELECT DISTINCT cause FROM findings WHERE state IN ('new', 'known') AND "
        "check_name IN ('link-internal-broken', 'link-external-broken')");
}

std::optional<OutcomeRow> find_outcome(sql::Database& database, UrlKey key) {
    return outcomes_table.find(database, "SELECT {columns} FROM outcomes WHERE key = $1", key);
}

void each_redirect(sql::Database& database, const std::function<void(const OutcomeRow&)>& visit) {
    outcomes_table.each(
        database,
        "SELECT {columns} FROM outcomes WHERE hops > 0 OR is_mapped ORDER BY NOT is_mapped, url",
        visit);
}

std::string load_link_details(sql::Database& database, PageId page) {
    return database.value<std::string>("SELECT lines FROM link_details WHERE page = ?", page);
}

std::vector<AuditRow> load_audits(sql::Database& database) {
    return audits_table.all(database, "SELECT {columns} FROM audits ORDER BY id DESC");
}

std::vector<PageStateRow> load_page_states(sql::Database& database, std::int64_t audit) {
    return page_states_table.all(database, "SELECT {columns} FROM page_states WHERE audit = $1",
                                 audit);
}

std::optional<PageStateRow> find_page_state(sql::Database& database, std::int64_t audit,
                                            std::string_view url) {
    return page_states_table.find(
        database, "SELECT {columns} FROM page_states WHERE audit = $1 AND url = $2", audit, url);
}

std::optional<AuditedPageRow> find_audited_page(sql::Database& database, PageId page) {
    return audited_pages_table.find(database, "SELECT {columns} FROM audited_pages WHERE page = $1",
                                    page);
}

void each_indexable_page(
    sql::Database& database, std::int64_t longest,
    const std::function<void(std::string_view url, std::string_view lastmod)>& visit) {
    auto rows = database.query(
        "SELECT url, lastmod FROM audited_pages JOIN pages ON id = page "
        "WHERE indexability = 'indexable' AND words NOT NULL AND length(url) <= ? ORDER BY url",
        longest);
    while (rows.next()) {
        visit(rows.get<std::string_view>(0), rows.get<std::string_view>(1));
    }
}

std::string screenshot_of(sql::Database& database, PageId page) {
    return database.value<std::string>("SELECT screenshot FROM renderings WHERE page = ?", page);
}

std::vector<std::string> load_extractions(sql::Database& database) {
    return database.list<std::string>("SELECT name FROM extractions ORDER BY id");
}

std::vector<std::string> load_extracted(sql::Database& database, PageId page,
                                        std::size_t extraction) {
    return database.list<std::string>(
        "SELECT value FROM extracted WHERE page = ? AND extraction = ? ORDER BY position", page,
        extraction);
}

}  // namespace amble
