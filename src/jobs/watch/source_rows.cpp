#include "jobs/watch/source_rows.hpp"

#include "base/text.hpp"

namespace amble::watch {
namespace {

/// A cluster has each rule's name and value in one column, both ended by a NUL.
void describe_rules(sql::Columns& column, std::vector<PageFilter::Rule>& rules) {
    std::string packed;
    for (const PageFilter::Rule& rule : rules) {
        packed.append(rule.name).append(1, '\0').append(rule.value).append(1, '\0');
    }
    column("filters", packed, sql::Text::raw);
    for (std::string_view rest = packed; column.is_reading() && !rest.empty();) {
        const auto [name, after_name] = split_once(rest, '\0');
        const auto [value, after_value] = split_once(after_name, '\0');
        rules.push_back({std::string(name), std::string(value)});
        rest = after_value;
    }
}

}  // namespace

const sql::Table<SourceRow> sources_table("sources", [](sql::Columns& column, SourceRow& source) {
    column("chosen_lists", source.chosen_lists, sql::Text::raw);
    column("baseline_visit", source.baseline_visit);
    if (column.in_cluster()) {
        describe_rules(column, source.filter_rules);
    } else {
        column.read_only("id", source.id);
    }
});

SourceRow open_source(sql::Database& database, std::string_view name) {
    database.run("INSERT OR IGNORE INTO sources (name, chosen_lists) VALUES (?, '')", name);
    SourceRow source =
        sources_table.find(database, "SELECT {columns} FROM sources WHERE name = $1", name).value();
    source.filter_rules = load_filter_rules(database, source.id);
    return source;
}

std::string name_of_source(sql::Database& database, SourceId source) {
    return database.value<std::string>("SELECT name FROM sources WHERE id = ?", source);
}

void save_source(sql::Database& database, const SourceRow& source) {
    sources_table.write(database, "UPDATE sources SET ({columns}) = ({values}) WHERE id = $1",
                        source, source.id);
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
