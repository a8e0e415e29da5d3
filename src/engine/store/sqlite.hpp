#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "base/file.hpp"
#include "base/handle.hpp"
#include "base/id.hpp"
#include "base/sql_table.hpp"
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

/// The size of a database's write-ahead log, or 0.
Bytes journal_size(const Path& database);

class Database;

/// A running statement. A list of numbers is a blob of eight bytes each, least significant first.
class Query final : public Cursor, private ValueWriter {
public:
    Query(const Query&) = delete;
    Query& operator=(const Query&) = delete;
    ~Query() override;

    Store store() const override { return Store::workspace; }
    bool next() override;
    bool is_null(int column) const override;

private:
    friend class Database;

    Query(Database& database, Literal sql, const Connection::Binder& bind);

    void check_bound(int status) const;
    void put_null() override;
    void put_text(std::string_view text) override;
    void put_blob(std::string_view bytes) override;
    void put_integer(std::int64_t number) override;
    void put_integers(std::span<const std::int64_t> numbers) override;

    std::string_view bytes_at(int column) const override;
    std::int64_t integer_at(int column) const override;
    std::vector<std::int64_t> integers_at(int column) const override;

    Database& database_;
    sqlite3_stmt* statement_;
    bool may_leave_out_values_;
    int bound_ = 0;
};

/// A connection, for one thread.
class Database final : public Connection {
public:
    enum class Access { create, read };

    Database(const Path& path, Access access);

    Store store() const override { return Store::workspace; }

    /// Statements are prepared once, so one literal cannot be running twice at the same time.
    template <class... Values>
    Query query(Literal sql, const Values&... values) {
        return {*this, sql, binder(values...)};
    }

    /// Several statements, without parameters.
    void run_script(const std::string& script);
    std::int64_t last_row_id() const;
    /// Rises with every row that is written.
    std::int64_t rows_written() const;
    /// Moves what it can of the journal into the database, and says how much a reader holds back.
    /// No transaction may be open.
    Bytes checkpoint();
    const Path& path() const { return path_; }
    /// For adding functions to it.
    sqlite3* connection() { return connection_.get(); }

private:
    friend class Query;

    static void close(sqlite3* connection);
    static void finalize(sqlite3_stmt* statement);

    bool open_file(const std::string& name, int flags);
    std::unique_ptr<Cursor> open(Literal sql, const Binder& bind, Fetch fetch) override;
    sqlite3_stmt* prepared(Literal sql);
    [[noreturn]] void fail() const;

    Path path_;
    Handle<sqlite3, close> connection_;
    std::map<Literal::Key, Handle<sqlite3_stmt, finalize>> statements_;
};

}  // namespace amble::sql
