#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/file.hpp"
#include "base/handle.hpp"
#include "base/id.hpp"
#include "base/sql_values.hpp"
#include "base/time.hpp"

struct sqlite3;
struct sqlite3_stmt;

// A thin layer over SQLite. Every failure throws `Failure`.
namespace amble::sql {

/// The file is not what amble wrote, as opposed to being busy or on a failing disk.
class Damaged : public Failure {
public:
    using Failure::Failure;
};

class Database;

/// A running statement. A `string_view` that it gives lasts until the next row.
class Query : public RowReader<Query> {
public:
    Query(const Query&) = delete;
    Query& operator=(const Query&) = delete;
    ~Query();

    /// Moves to the next row, or the first. False after the last.
    bool next();

    bool is_null(int column) const;

private:
    friend class Database;
    friend class RowReader<Query>;

    template <class... Values>
    Query(Database& database, sqlite3_stmt* statement, const Values&... values)
        : database_(database), statement_(statement) {
        (bind(values), ...);
    }

    void check_bound(int status) const;
    void bind(std::nullopt_t /*null*/);
    void bind(std::string_view text);
    void bind(Blob blob);
    void bind_integer(std::int64_t number);
    template <Integer T>
    void bind(T number) {
        bind_integer(to_integer(number));
    }
    template <class T>
    void bind(const std::optional<T>& value) {
        value ? bind(*value) : bind(std::nullopt);
    }

    std::int64_t integer_at(int column) const;
    void read_column(int column, std::string_view& field) const;
    void read_column(int column, std::string& field) const;
    template <Integer T>
    void read_column(int column, T& field) const {
        field = from_integer<T>(integer_at(column));
    }
    template <class T>
    void read_column(int column, std::optional<T>& field) const {
        field = is_null(column) ? std::nullopt : std::optional(get<T>(column));
    }

    Database& database_;
    sqlite3_stmt* statement_;
    int bound_ = 0;
};

/// A connection, for one thread.
class Database {
public:
    enum class Access { create, read };

    Database(const Path& path, Access access);

    /// Statements are prepared once, so one literal cannot be running twice at the same time.
    template <class... Values>
    Query query(Literal sql, const Values&... values) {
        return Query(*this, prepared(sql), values...);
    }

    template <class... Values>
    void run(Literal sql, const Values&... values) {
        query(sql, values...).next();
    }

    /// The first column of the first row, or T{}.
    template <class T, class... Values>
    T value(Literal sql, const Values&... values) {
        Query row = query(sql, values...);
        return row.next() ? row.get<T>(0) : T{};
    }

    /// Several statements, without parameters.
    void run_script(const std::string& script);
    std::int64_t last_row_id() const;
    /// Rises with every row that is written.
    std::int64_t rows_written() const;
    const Path& path() const { return path_; }
    /// For adding functions to it.
    sqlite3* connection() { return connection_.get(); }

private:
    friend class Query;

    static void close(sqlite3* connection);
    static void finalize(sqlite3_stmt* statement);

    bool open(const std::string& name, int flags);
    sqlite3_stmt* prepared(Literal sql);
    [[noreturn]] void fail() const;

    Path path_;
    Handle<sqlite3, close> connection_;
    std::unordered_map<const char*, Handle<sqlite3_stmt, finalize>> statements_;
};

/// Stores empty text as NULL.
inline std::optional<std::string_view> or_null(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

}  // namespace amble::sql
