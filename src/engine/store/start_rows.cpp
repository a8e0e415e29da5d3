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

void delete_starts(sql::Database& database) {
    database.run("DELETE FROM starts");
}

std::vector<Start> load_starts(sql::Connection& database, std::int64_t most) {
    std::vector<Start> starts;
    const auto take = [&](const sql::Row& row) {
        if (auto start = Start::parse(row.get<std::string_view>(0))) {
            start->is_named = row.get<bool>(1);
            starts.push_back(std::move(*start));
        }
    };
    database.each_row({"SELECT url, named FROM starts ORDER BY rowid LIMIT $1",
                       "SELECT url, named FROM amble.starts ORDER BY number LIMIT $1"},
                      take, most);
    return starts;
}

std::uint64_t count_starts(sql::Connection& database) {
    return database.value<std::uint64_t>("SELECT count(*) FROM amble.starts");
}

void save_landing(sql::Database& database, std::string_view host) {
    database.run("INSERT OR IGNORE INTO landings VALUES (?)", host);
}

std::vector<std::string> load_landings(sql::Connection& database) {
    return database.list<std::string>(
        {"SELECT host FROM landings", "SELECT host FROM amble.hosts"});
}

}  // namespace amble
