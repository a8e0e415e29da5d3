#include "engine/store/sqlite.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <cerrno>

#include "base/natural_order.hpp"
#include "base/text.hpp"

namespace amble::sql {
namespace {

constexpr int busy_timeout_ms = 5000;

/// For a finished workspace on a read-only disk, where SQLite cannot make its shared-memory file.
std::string immutable_uri(const Path& path) {
    std::string uri = "file:";
    for (const char c : path.string()) {
        uri +=
            is_alnum(c) ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return uri + "?immutable=1";
}

/// SQLite would take `$2` for a name, and number it by where it first stands.
std::string with_numbered_parameters(std::string sql) {
    for (std::size_t at = 0; at + 1 < sql.size(); ++at) {
        if (sql[at] == '$' && is_digit(sql[at + 1])) {
            sql[at] = '?';
        }
    }
    return sql;
}

int collate_naturally(void* /*context*/, int a_size, const void* a, int b_size, const void* b) {
    return compare_naturally({static_cast<const char*>(a), static_cast<std::size_t>(a_size)},
                             {static_cast<const char*>(b), static_cast<std::size_t>(b_size)});
}

}  // namespace

Bytes journal_size(const Path& database) {
    std::error_code missing;
    const std::uintmax_t size = std::filesystem::file_size(database.string() + "-wal", missing);
    return {missing ? 0 : size};
}

Query::Query(Database& database, Literal sql, const Connection::Binder& bind)
    : database_(database),
      statement_(database.prepared(sql)),
      may_leave_out_values_(sql.workspace != sql.cluster) {
    bind(*this);
}

Query::~Query() {
    sqlite3_reset(statement_);
}

bool Query::next() {
    const int status = sqlite3_step(statement_);
    if (status != SQLITE_ROW && status != SQLITE_DONE) {
        database_.fail();
    }
    return status == SQLITE_ROW;
}

/// A value that is refused would otherwise leave the last one, or NULL, in its place.
void Query::check_bound(int status) const {
    if (status != SQLITE_OK && (status != SQLITE_RANGE || !may_leave_out_values_)) {
        database_.fail();
    }
}

void Query::put_null() {
    check_bound(sqlite3_bind_null(statement_, ++bound_));
}

// Values are copied, since a query often outlives the temporaries that it was made from.
// SQLite would store a null pointer as NULL, not as empty.
void Query::put_text(std::string_view text) {
    check_bound(sqlite3_bind_text64(statement_, ++bound_, text.empty() ? "" : text.data(),
                                    text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Query::put_blob(std::string_view bytes) {
    check_bound(sqlite3_bind_blob64(statement_, ++bound_, bytes.empty() ? "" : bytes.data(),
                                    bytes.size(), SQLITE_TRANSIENT));
}

void Query::put_integer(std::int64_t number) {
    check_bound(sqlite3_bind_int64(statement_, ++bound_, number));
}

void Query::put_integers(std::span<const std::int64_t> numbers) {
    std::string packed(numbers.size() * 8, '\0');
    for (std::size_t at = 0; at < packed.size(); ++at) {
        packed[at] = static_cast<char>(numbers[at / 8] >> (at % 8 * 8));
    }
    put_blob(packed);
}

bool Query::is_null(int column) const {
    return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Query::integer_at(int column) const {
    return sqlite3_column_int64(statement_, column);
}

std::string_view Query::bytes_at(int column) const {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

std::vector<std::int64_t> Query::integers_at(int column) const {
    const std::string_view packed = bytes_at(column);
    std::vector<std::int64_t> numbers(packed.size() / 8);
    for (std::size_t at = 0; at < numbers.size() * 8; ++at) {
        numbers[at / 8] |= std::int64_t{static_cast<unsigned char>(packed[at])} << (at % 8 * 8);
    }
    return numbers;
}

Database::Database(const Path& path, Access access) : path_(std::filesystem::absolute(path)) {
    // A reader opens for writing too, where it may, so that it can recover the log after a crash.
    if (open_file(path_,
                  SQLITE_OPEN_READWRITE | (access == Access::create ? SQLITE_OPEN_CREATE : 0))) {
        return;
    }
    const bool may_be_immutable = access == Access::read && journal_size(path_) == Bytes();
    if (!may_be_immutable ||
        !open_file(immutable_uri(path_), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI)) {
        fail();
    }
}

bool Database::open_file(const std::string& name, int flags) {
    sqlite3* connection = nullptr;
    const int status =
        sqlite3_open_v2(name.c_str(), &connection, flags | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(connection);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_MAINDBNAME, "amble");  // "main" still works.
    sqlite3_busy_timeout(connection, busy_timeout_ms);
    sqlite3_create_collation(connection, "naturally", SQLITE_UTF8, nullptr, collate_naturally);
    // SQLite reads nothing until it is first asked something.
    return status == SQLITE_OK && sqlite3_exec(connection, "PRAGMA schema_version", nullptr,
                                               nullptr, nullptr) == SQLITE_OK;
}

void Database::close(sqlite3* connection) {
    sqlite3_close_v2(connection);
}

void Database::finalize(sqlite3_stmt* statement) {
    sqlite3_finalize(statement);
}

std::unique_ptr<Cursor> Database::open(Literal sql, const Binder& bind, Fetch /*fetch*/) {
    return std::unique_ptr<Cursor>(new Query(*this, sql, bind));
}

sqlite3_stmt* Database::prepared(Literal sql) {
    auto& statement = statements_[sql.key(Store::workspace)];
    if (!statement) {
        sqlite3_stmt* made = nullptr;
        if (sqlite3_prepare_v3(connection_.get(),
                               with_numbered_parameters(sql.text(Store::workspace)).c_str(), -1,
                               SQLITE_PREPARE_PERSISTENT, &made, nullptr) != SQLITE_OK) {
            fail();
        }
        statement.reset(made);
    }
    return statement.get();
}

void Database::run_script(const std::string& script) {
    if (sqlite3_exec(connection_.get(), script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
        fail();
    }
}

std::int64_t Database::last_row_id() const {
    return sqlite3_last_insert_rowid(connection_.get());
}

std::int64_t Database::rows_written() const {
    return sqlite3_total_changes64(connection_.get());
}

Bytes Database::checkpoint() {
    int pages = 0;
    int moved = 0;
    const int status = sqlite3_wal_checkpoint_v2(connection_.get(), nullptr,
                                                 SQLITE_CHECKPOINT_PASSIVE, &pages, &moved);
    if (status != SQLITE_OK && status != SQLITE_BUSY) {
        fail();
    }
    return value<Bytes>("PRAGMA page_size") * static_cast<std::uint64_t>(pages - moved);
}

void Database::fail() const {
    const std::string cause =
        fmt::format("{}: {}", path_.string(), sqlite3_errmsg(connection_.get()));
    switch (sqlite3_errcode(connection_.get())) {
        case SQLITE_FULL:
            throw Failure(system_error("write " + path_.string(), ENOSPC));
        case SQLITE_IOERR:
            if (const int number = sqlite3_system_errno(connection_.get());
                number == ENOSPC || number == EDQUOT || number == EFBIG) {
                throw Failure(system_error("use " + path_.string(), number));
            }
            // A rollback has often overwritten the number by now.
            throw Failure(cannot_do(cause,
                                    "the disk reports a fault, or is full: check it, then run the "
                                    "same command to go on"));
        case SQLITE_CANTOPEN:
        case SQLITE_READONLY:
            throw Failure(
                cannot_do(cause, "check that the disk is not full and may be written to"));
        case SQLITE_BUSY:
            throw Failure(cannot_do(cause, "close the other program that is using it"));
        case SQLITE_CORRUPT:
        case SQLITE_NOTADB:
            throw Damaged(cannot_do(
                cause, "`amble fsck --repair` rebuilds it from the archives, which are unharmed"));
        default:
            if (cause.contains(": no such table")) {
                throw Damaged(cannot_do(cause, "check the workspace with `amble fsck`"));
            }
            throw Failure(cannot_do(cause));
    }
}

}  // namespace amble::sql
