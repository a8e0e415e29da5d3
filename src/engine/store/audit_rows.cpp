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
});

std::vector<CheckRow> load_checks(sql::Database& database) {
    std::vector<CheckRow> checks;
    auto rows =
        database.query("SELECT name, family, title, fix, not_measured FROM checks ORDER BY rowid");
    while (rows.next()) {
        CheckRow& check = checks.emplace_back();
        rows.read(check.name, check.family, check.title, check.fix, check.not_measured);
    }
    return checks;
}

void each_finding(sql::Database& database, bool all,
                  const std::function<void(const FindingRow&)>& visit) {
    auto rows = database.query(
        "SELECT check_name, severity, url, detail, state, cause, title, fix FROM findings "
        "LEFT JOIN checks ON name = check_name WHERE ? OR state IN ('new', 'known') ORDER BY id",
        all);
    for (FindingRow row; rows.next(); visit(row)) {
        rows.read(row.check, row.severity, row.url, row.detail, row.state, row.cause, row.title,
                  row.fix);
    }
}

std::vector<FindingGroup> load_finding_groups(sql::Database& database) {
    std::vector<FindingGroup> groups;
    auto rows = database.query(
        "SELECT title, fix, severity, count(*), count(DISTINCT url) FROM findings "
        "LEFT JOIN checks ON name = check_name WHERE state IN ('new', 'known') "
        "GROUP BY check_name, severity ORDER BY min(id)");
    while (rows.next()) {
        FindingGroup& group = groups.emplace_back();
        rows.read(group.title, group.fix, group.severity, group.findings, group.pages);
    }
    return groups;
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
