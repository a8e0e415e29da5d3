#include "base/sql_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"

namespace amble::sql {

std::string Literal::text(Store store) const {
    std::string sql = store == Store::cluster ? cluster : workspace;
    if (!table) {
        return sql;
    }
    const auto names =
        table->column_names(store, !sql.starts_with("SELECT") && !sql.starts_with("WITH"));
    std::size_t number = 0;
    while (sql.contains(fmt::format("${}", number + 1))) {
        ++number;
    }
    std::vector<std::string> values(names.size());
    for (std::string& value : values) {
        value = fmt::format("${}", ++number);
    }
    return fmt::format(fmt::runtime(sql), fmt::arg("table", table->name()),
                       fmt::arg("key", table->column_names(store, true).front()),
                       fmt::arg("columns", fmt::to_string(fmt::join(names, ", "))),
                       fmt::arg("values", fmt::to_string(fmt::join(values, ", "))));
}

void Connection::stream(Literal sql, const Binder& bind, const Visitor& visit) {
    for (const auto rows = open(sql, bind, Fetch::in_parts); rows->next();) {
        visit(*rows);
    }
}

void Columns::lines(std::string_view name, std::vector<std::string>& member) {
    encoded<std::string_view>(
        name, member, [](const auto& all) { return fmt::to_string(fmt::join(all, "\n")); },
        [](std::string_view text) {
            const std::vector<std::string_view> all = split(text, "\n");
            return std::vector<std::string>(all.begin(), all.end());
        });
}

void Columns::write_text(std::string_view name, std::optional<std::string_view> text, Text style) {
    if (!text || (text->empty() && style != Text::raw)) {
        write(name, std::nullopt);
    } else if (style != Text::null_if_empty && in_cluster()) {
        write(name, Blob{*text});
    } else {
        write(name, *text);
    }
}

}  // namespace amble::sql
