#include "engine/store/good_copies.hpp"

namespace amble {

const sql::Table<PageRow> good_copies_table("good_copies", describe_answer);

void save_good_copy(sql::Database& database, const PageRow& copy) {
    good_copies_table.write(
        database, "INSERT INTO good_copies (page, {columns}) VALUES ($1, {values})", copy, copy.id);
}

std::optional<PageRow> find_good_copy(sql::Database& database, const PageRow& latest) {
    // This spares most pages the query.
    if (latest.status && *latest.status < 400 && latest.error.empty() && !latest.bot_check) {
        return std::nullopt;
    }
    auto row = database.query(
        good_copies_table.fill("SELECT {columns} FROM good_copies WHERE page = $1"), latest.id);
    if (!row.next()) {
        return std::nullopt;
    }
    PageRow copy = latest;
    copy.bot_check = false;
    copy.withheld = false;
    good_copies_table.read(row, copy);
    return copy;
}

PageRow best_copy(sql::Database& database, PageRow latest) {
    return find_good_copy(database, latest).value_or(std::move(latest));
}

void each_best_copy(sql::Database& database, const std::function<void(const PageRow&)>& visit) {
    each_page(database, [&](const PageRow& latest) {
        const auto copy = find_good_copy(database, latest);
        visit(copy ? *copy : latest);
    });
}

}  // namespace amble
