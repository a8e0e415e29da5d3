#pragma once

#include <algorithm>

#include "base/handle.hpp"
#include "base/sql_values.hpp"
#include "cluster/pg/values.hpp"

struct pg_result;

namespace amble::pg {

/// What a statement gave. A `string_view` from it lasts as long as it does. NULL reads as T{}.
class Rows : public sql::RowReader<Rows> {
public:
    explicit Rows(pg_result* result = nullptr) : result_(result) {}

    /// Moves to the next row, or the first. False after the last.
    bool next();
    std::size_t size() const;
    bool is_null(int column) const;

private:
    friend class Connection;
    friend class sql::RowReader<Rows>;
    static void clear(pg_result* result);

    std::string_view bytes_at(int column) const;
    void read_column(int column, std::string_view& field) const { field = bytes_at(column); }
    void read_column(int column, std::string& field) const { field = bytes_at(column); }
    void read_column(int column, Time& field) const { field = time_from(bytes_at(column)); }
    void read_column(int column, Duration& field) const { field = duration_from(bytes_at(column)); }
    template <sql::Integer T>
    void read_column(int column, T& field) const {
        field = sql::from_integer<T>(integer_from(bytes_at(column)));
    }
    template <class T>
    void read_column(int column, std::optional<T>& field) const {
        field = is_null(column) ? std::nullopt : std::optional(get<T>(column));
    }
    template <Number T>
    void read_column(int column, std::vector<T>& field) const {
        field.clear();
        std::ranges::transform(integers_from(bytes_at(column)), std::back_inserter(field),
                               sql::from_integer<T>);
    }

    Handle<pg_result, clear> result_;
    int row_ = -1;
};

}  // namespace amble::pg
