#include "results/export/exported_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>

namespace amble {
namespace {

/// Collects a row's values as cells.
class CellCollector final : public sql::ValueWriter {
public:
    sql::Store store() const override { return sql::Store::workspace; }
    const std::vector<Cell>& cells() const { return cells_; }

private:
    void put_null() override { cells_.emplace_back(nullptr); }
    void put_text(std::string_view text) override {
        cells_.emplace_back(texts_.emplace_back(text));
    }
    void put_blob(std::string_view bytes) override { put_text(bytes); }
    void put_integer(std::int64_t value) override { cells_.emplace_back(value); }
    void put_flag(bool flag) override { cells_.emplace_back(flag); }
    void put_time(Time time) override { cells_.emplace_back(time); }
    void put_duration(Duration duration) override { cells_.emplace_back(to_seconds(duration)); }
    void put_integers(std::span<const std::int64_t> values) override {
        put_text(fmt::to_string(fmt::join(values, " ")));
    }

    std::vector<Cell> cells_;
    std::deque<std::string> texts_;
};

}  // namespace

sql::Connection::Visitor begin_table(const sql::AnyTable& table, RowWriter& writer) {
    writer.begin(table.column_names(sql::Store::workspace, true));
    return [&table, &writer](const sql::Row& row) {
        CellCollector collector;
        table.copy(row, collector);
        writer.write(collector.cells());
    };
}

void ExportedTable::write(sql::Connection& database, Workspace* workspace,
                          const ExportOptions& options, RowWriter& writer) const {
    if (const auto* plain = std::get_if<Plain>(&source)) {
        database.each_row((*plain)->fill("SELECT {columns} FROM amble.{table} ORDER BY {key}"),
                          begin_table(**plain, writer));
    } else if (const auto* from_database = std::get_if<FromDatabase>(&source)) {
        (*from_database)(database, options, writer);
    } else if (workspace) {
        std::get<FromWorkspace>(source)(*workspace, options, writer);
    } else {
        throw Failure(bad_input(
            fmt::format("{} needs the pages' bodies, which lie in the workers' folders", name),
            "run it on each worker with --dir in place of --cluster"));
    }
}

}  // namespace amble
