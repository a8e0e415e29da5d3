#include "jobs/watch/source_rows.hpp"

namespace amble::watch {

SourceRow open_source(sql::Database& database, std::string_view name) {
    database.run("INSERT OR IGNORE INTO sources (name, chosen_lists) VALUES (?, '')", name);
    auto row =
        database.query("SELECT id, chosen_lists, baseline_visit FROM sources WHERE name = ?", name);
    row.next();
    SourceRow source;
    row.read(source.id, source.chosen_lists, source.baseline_visit);
    source.filter_rules = load_filter_rules(database, source.id);
    return source;
}

void save_source(sql::Database& database, const SourceRow& source) {
    database.run("UPDATE sources SET chosen_lists = ?, baseline_visit = ? WHERE id = ?",
                 source.chosen_lists, source.baseline_visit, source.id);
    database.run("DELETE FROM filters WHERE source = ?", source.id);
    for (const PageFilter::Rule& rule : source.filter_rules) {
        database.run("INSERT INTO filters VALUES (?, ?, ?)", source.id, rule.name, rule.value);
    }
}

std::vector<PageFilter::Rule> load_filter_rules(sql::Database& database, SourceId source) {
    std::vector<PageFilter::Rule> rules;
    auto rows =
        database.query("SELECT name, value FROM filters WHERE source = ? ORDER BY rowid", source);
    while (rows.next()) {
        rules.push_back({rows.get<std::string>(0), rows.get<std::string>(1)});
    }
    return rules;
}

}  // namespace amble::watch
