#pragma once

#include "base/handle.hpp"
#include "base/sql_values.hpp"
#include "cluster/pg/values.hpp"

struct pg_result;

namespace amble::pg {

/// What a statement gave. A `string_view` from it lasts as long as it does.
class Rows : public sql::Cursor {
public:
    explicit Rows(pg_result* result = nullptr) : result_(result) {}

    sql::Store store() const override { return sql::Store::cluster; }
    bool next() override;
    bool is_null(int column) const override;
    std::size_t size() const;

private:
    friend class Connection;
    static void clear(pg_result* result);

    std::string_view bytes_at(int column) const override;
    std::int64_t integer_at(int column) const override { return integer_from(bytes_at(column)); }
    Time time_at(int column) const override { return time_from(bytes_at(column)); }
    Duration duration_at(int column) const override { return duration_from(bytes_at(column)); }
    std::vector<std::int64_t> integers_at(int column) const override {
        return integers_from(bytes_at(column));
    }

    Handle<pg_result, clear> result_;
    int row_ = -1;
};

}  // namespace amble::pg
