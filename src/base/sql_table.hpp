#pragma once

#include <functional>
#include <memory>

#include "base/sql_values.hpp"

// A table is described once, by a function that binds each column to a member of its row:
//
//     const sql::Table<Mirror> mirrors_table("mirrors", [](sql::Columns& column, Mirror& mirror) {
//         column("origin", mirror.origin);
//         column("original", mirror.original);
//     });
//
// A member's type is its column's. The same description names the columns in a statement, reads
// and writes rows in a workspace or a cluster, and fills a worker's batches and an export.
namespace amble::sql {

/// A workspace's database or a cluster's. Methods throw `Failure`.
class Connection {
public:
    using Binder = std::function<void(ValueWriter&)>;
    using Visitor = std::function<void(const Row&)>;

    virtual ~Connection() = default;

    virtual Store store() const = 0;
    bool is_cluster() const { return store() == Store::cluster; }

    template <class... Values>
    void run(Literal sql, const Values&... values) {
        open(sql, binder(values...), Fetch::at_once)->next();
    }
    /// The first column of the first row, or T{}.
    template <class T, class... Values>
    T value(Literal sql, const Values&... values) {
        const auto row = open(sql, binder(values...), Fetch::at_once);
        return row->next() ? row->template get<T>(0) : T{};
    }
    /// The first column of every row.
    template <class T, class... Values>
    std::vector<T> list(Literal sql, const Values&... values) {
        std::vector<T> all;
        each_row(sql, [&all](const Row& row) { all.push_back(row.get<T>(0)); }, values...);
        return all;
    }
    /// For more rows than memory holds. With a cluster, `visit` must not use the connection, which
    /// is of no more use if `visit` throws.
    template <class... Values>
    void each_row(Literal sql, const Visitor& visit, const Values&... values) {
        stream(sql, binder(values...), visit);
    }
    /// For many rows too, but other statements may run meanwhile, and the rest may be left unread.
    /// A cluster's connection must be in a transaction.
    template <class... Values>
    std::unique_ptr<Cursor> cursor(Literal sql, const Values&... values) {
        return open(sql, binder(values...), Fetch::in_parts);
    }

protected:
    enum class Fetch { at_once, in_parts };

    template <class... Values>
    static Binder binder(const Values&... values) {
        return [&values...]([[maybe_unused]] ValueWriter& writer) { (writer.put(values), ...); };
    }

private:
    virtual std::unique_ptr<Cursor> open(Literal sql, const Binder& bind, Fetch fetch) = 0;
    virtual void stream(Literal sql, const Binder& bind, const Visitor& visit);
};

/// How a text is stored.
enum class Text {
    null_if_empty,
    /// Byte for byte, even if it is not UTF-8. A cluster's column is a bytea.
    raw,
    raw_or_null,
};

/// What a table's description is given. It lists the columns' names, reads a row or writes one.
class Columns {
public:
    Columns(Store store, bool is_writing, std::vector<std::string_view>& names)
        : store_(store), is_writing_(is_writing), names_(&names) {}
    Columns(const Row& row, int first) : store_(row.store()), row_(&row), next_(first) {}
    explicit Columns(ValueWriter& writer)
        : store_(writer.store()), is_writing_(true), writer_(&writer) {}

    /// For a column that only one store has, or that the two name differently.
    bool in_cluster() const { return store_ == Store::cluster; }
    bool is_reading() const { return row_ != nullptr; }

    template <class T>
    void operator()(std::string_view name, T& member) {
        row_ ? row_->read_from(next_++, member) : write(name, member);
    }
    template <class T>
    void operator()(std::string_view name, T& text, Text style) {
        row_ ? (*this)(name, text) : write_text(name, text, style);
    }
    /// A list of texts, a line each.
    void lines(std::string_view name, std::vector<std::string>& member);
    /// A member that is stored as `encode` gives it. `decode` takes a `Stored`.
    template <class Stored, class T>
    void encoded(std::string_view name, T& member, const auto& encode, const auto& decode) {
        if (row_) {
            member = decode(row_->get<Stored>(next_++));
        } else {
            write(name, encode(member));
        }
    }
    /// Columns that are NULL together. The first of them says whether the group is there.
    template <class T>
    void group(std::optional<T>& member, const auto& describe) {
        if (row_) {
            member = row_->is_null(next_) ? std::nullopt : std::optional(T{});
        }
        T absent{};
        const bool was_absent = std::exchange(is_absent_, is_absent_ || !member);
        describe(*this, member ? *member : absent);
        is_absent_ = was_absent;
    }
    /// For what the database makes, such as a row's id.
    template <class T>
    void read_only(std::string_view name, T& member) {
        if (!is_writing_) {
            (*this)(name, member);
        }
    }
    /// For what follows from other members, such as a key.
    template <class T>
    void write_only(std::string_view name, const T& value) {
        if (is_writing_) {
            write(name, value);
        }
    }

private:
    template <class T>
    void write(std::string_view name, const T& value) {
        if (names_) {
            names_->push_back(name);
        } else {
            is_absent_ ? writer_->put(std::nullopt) : writer_->put(value);
        }
    }
    void write_text(std::string_view name, std::optional<std::string_view> text, Text style);

    Store store_;
    bool is_writing_ = false;
    std::vector<std::string_view>* names_ = nullptr;
    ValueWriter* writer_ = nullptr;
    const Row* row_ = nullptr;
    int next_ = 0;
    bool is_absent_ = false;
};

/// What can be done with a table without knowing the type of its rows.
class AnyTable {
public:
    constexpr explicit AnyTable(std::string_view name) : name_(name) {}
    virtual ~AnyTable() = default;

    std::string_view name() const { return name_; }
    virtual std::vector<std::string_view> column_names(Store store, bool is_writing) const = 0;
    /// Reads a row, and writes it to what may be another store.
    virtual void copy(const Row& from, ValueWriter& to) const = 0;

    /// Lets the statement say `{table}`, `{columns}`, `{key}` for the first column that is written,
    /// and `{values}` for a row's parameters, which follow its own `$1`, `$2` and so on.
    Literal fill(Literal sql) const {
        sql.table = this;
        return sql;
    }

private:
    std::string_view name_;
};

/// A statement's current row of `table`, as values for another.
struct CopiedRow {
    const AnyTable& table;
    const Row& row;

    void write_to(ValueWriter& writer) const { table.copy(row, writer); }
};

/// Statements are as for `fill`. Those that give a `T` select `{columns}` first.
template <class T>
class Table final : public AnyTable {
public:
    using Description = void (*)(Columns&, T&);

    /// A row as the parameters of a statement.
    struct Values {
        Description describe;
        const T& row;

        void write_to(ValueWriter& writer) const {
            Columns columns(writer);
            // One description reads and writes, so it takes a row that it could change.
            describe(columns, const_cast<T&>(row));
        }
    };

    constexpr Table(std::string_view name, Description description)
        : AnyTable(name), describe(description) {}

    Values values(const T& row) const { return {describe, row}; }
    void read(const Row& from, T& row, int first_column = 0) const {
        Columns columns(from, first_column);
        describe(columns, row);
    }
    T read(const Row& from, int first_column = 0) const {
        T row{};
        read(from, row, first_column);
        return row;
    }

    void each(Connection& connection, Literal sql, const std::function<void(const T&)>& visit,
              const auto&... parameters) const {
        T row{};
        const auto take = [&](const Row& from) {
            read(from, row);
            visit(row);
        };
        connection.each_row(fill(sql), take, parameters...);
    }
    std::vector<T> all(Connection& connection, Literal sql, const auto&... parameters) const {
        std::vector<T> rows;
        connection.each_row(
            fill(sql), [&](const Row& from) { rows.push_back(read(from)); }, parameters...);
        return rows;
    }
    /// For a statement that gives one row at most.
    std::optional<T> find(Connection& connection, Literal sql, const auto&... parameters) const {
        std::optional<T> row;
        connection.each_row(
            fill(sql), [&](const Row& from) { read(from, row.emplace()); }, parameters...);
        return row;
    }

    void write(Connection& connection, Literal sql, const T& row, const auto&... parameters) const {
        connection.run(fill(sql), parameters..., values(row));
    }
    void add(Connection& connection, const T& row) const {
        write(connection, "INSERT INTO amble.{table} ({columns}) VALUES ({values})", row);
    }
    /// For a workspace: adds the row, or replaces the one that has its key.
    void save(Connection& connection, const T& row) const {
        write(connection, "INSERT OR REPLACE INTO {table} ({columns}) VALUES ({values})", row);
    }

    std::vector<std::string_view> column_names(Store store, bool is_writing) const override {
        std::vector<std::string_view> names;
        Columns columns(store, is_writing, names);
        T blank{};
        describe(columns, blank);
        return names;
    }
    void copy(const Row& from, ValueWriter& to) const override { to.put(values(read(from))); }

    /// Another description may call it, for a row that holds a `T`.
    Description describe;
};

}  // namespace amble::sql
