#include "engine/store/start_rows.hpp"

namespace amble {

bool save_start(sql::Database& database, const Start& start) {
    const std::string text = start.to_string();
    const std::int64_t before = database.rows_written();
    database.run("INSERT OR IGNORE INTO starts VALUES (?, ?)", text, start.is_named);
    const bool is_new = database.rows_written() != before;
    if (!is_new && start.is_named) {
        database.run("UPDATE starts SET named = 1 WHERE url = ?", text);
    }
    return is_new;
}

std::vector<Start> load_starts(sql::Database& database) {
    std::vector<Start> starts;
    for (auto rows = database.query("SELECT url, named FROM starts ORDER BY rowid"); rows.next();) {
        if (auto start = Start::parse(rows.get<std::string_view>(0))) {
            start->is_named = rows.get<bool>(1);
            starts.push_back(std::move(*start));
        }
    }
    return starts;
}

void save_landing(sql::Database& database, std::string_view host) {
    database.run("INSERT OR IGNORE INTO landings VALUES (?)", host);
}

std::vector<std::string> load_landings(sql::Database& database) {
    std::vector<std::string> hosts;
    for (auto rows = database.query("SELECT host FROM landings"); rows.next();) {
        hosts.push_back(rows.get<std::string>(0));
    }
    return hosts;
}

}  // namespace amble
