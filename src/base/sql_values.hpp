#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "base/id.hpp"
#include "base/time.hpp"

// How values go into a database and come out of it, whether it is SQLite or PostgreSQL.
namespace amble::sql {

/// A workspace has SQLite, and a cluster PostgreSQL.
enum class Store { workspace, cluster };

class AnyTable;

/// SQL is always a literal, so no text from outside can become part of a statement. Both stores
/// understand `amble.pages` for a table and `$1` for a parameter.
struct Literal {
    consteval Literal(const char* both) : workspace(both), cluster(both) {}
    /// The cluster's must use every parameter. The workspace's may leave out the last ones.
    consteval Literal(const char* for_workspace, const char* for_cluster)
        : workspace(for_workspace), cluster(for_cluster) {}

    std::string text(Store store) const;
    /// Tells statements apart without reading them.
    using Key = std::pair<const void*, const void*>;
    Key key(Store store) const { return {store == Store::cluster ? cluster : workspace, table}; }

    const char* workspace;
    const char* cluster;
    /// See `AnyTable::fill`.
    const AnyTable* table = nullptr;
};

struct Blob {
    std::string_view bytes;
};

/// Stores empty text as NULL.
inline std::optional<std::string_view> or_null(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

/// A workspace stores times and durations as microseconds.
template <class T>
concept Integer = std::integral<T> || std::is_enum_v<T> || std::same_as<T, Duration> ||
                  std::same_as<T, Time> || requires(T value) {
                      { value.count } -> std::convertible_to<std::uint64_t>;
                  } || requires(T id) {
                      { id.value } -> std::convertible_to<std::uint64_t>;
                  };

template <Integer T>
constexpr std::int64_t to_integer(T number) {
    if constexpr (std::same_as<T, Time>) {
        return number.time_since_epoch().count();
    } else if constexpr (std::same_as<T, Duration>) {
        return number.count();
    } else if constexpr (std::same_as<T, Bytes>) {
        return static_cast<std::int64_t>(number.count);
    } else if constexpr (std::is_class_v<T>) {
        return static_cast<std::int64_t>(number.value);
    } else {
        return static_cast<std::int64_t>(number);
    }
}

template <Integer T>
constexpr T from_integer(std::int64_t number) {
    if constexpr (std::same_as<T, Time> || std::same_as<T, Duration>) {
        return T(Duration(number));
    } else if constexpr (std::same_as<T, Bytes>) {
        return {static_cast<std::uint64_t>(number)};
    } else if constexpr (std::is_class_v<T>) {
        return {static_cast<decltype(T::value)>(number)};
    } else {
        return static_cast<T>(number);
    }
}

/// Takes values in order: a statement's parameters, or a row's fields.
class ValueWriter {
public:
    virtual ~ValueWriter() = default;
    virtual Store store() const = 0;

    template <class T>
    void put(const T& value) {
        if constexpr (std::same_as<T, std::nullopt_t>) {
            put_null();
        } else if constexpr (std::same_as<T, bool>) {
            put_flag(value);
        } else if constexpr (std::same_as<T, Time>) {
            put_time(value);
        } else if constexpr (std::same_as<T, Duration>) {
            put_duration(value);
        } else if constexpr (std::same_as<T, Blob>) {
            put_blob(value.bytes);
        } else if constexpr (Integer<T>) {
            put_integer(to_integer(value));
        } else if constexpr (std::convertible_to<const T&, std::string_view>) {
            put_text(value);
        } else {
            value.write_to(*this);
        }
    }
    template <class T>
    void put(const std::optional<T>& value) {
        value ? put(*value) : put_null();
    }
    template <Integer T>
    void put(const std::vector<T>& values) {
        std::vector<std::int64_t> numbers;
        numbers.reserve(values.size());
        for (const T value : values) {
            numbers.push_back(to_integer(value));
        }
        put_integers(numbers);
    }

private:
    virtual void put_null() = 0;
    virtual void put_text(std::string_view text) = 0;
    virtual void put_blob(std::string_view bytes) = 0;
    virtual void put_integer(std::int64_t number) = 0;
    virtual void put_integers(std::span<const std::int64_t> numbers) = 0;
    virtual void put_flag(bool flag) { put_integer(flag ? 1 : 0); }
    virtual void put_time(Time time) { put_integer(to_integer(time)); }
    virtual void put_duration(Duration duration) { put_integer(duration.count()); }
};

/// The current row of a statement. NULL reads as T{}. A `string_view` lasts until the next row.
class Row {
public:
    virtual ~Row() = default;
    virtual Store store() const = 0;
    virtual bool is_null(int column) const = 0;

    /// Reads the row's first columns into `fields`.
    template <class... Fields>
    void read(Fields&... fields) const {
        read_from(0, fields...);
    }
    template <class... Fields>
    void read_from(int column, Fields&... fields) const {
        (read_column(column++, fields), ...);
    }
    template <class T>
    T get(int column) const {
        T field{};
        read_column(column, field);
        return field;
    }

private:
    template <class T>
    void read_column(int column, T& field) const {
        if constexpr (std::same_as<T, Time>) {
            field = time_at(column);
        } else if constexpr (std::same_as<T, Duration>) {
            field = duration_at(column);
        } else if constexpr (Integer<T>) {
            field = from_integer<T>(integer_at(column));
        } else {
            field = bytes_at(column);
        }
    }
    template <class T>
    void read_column(int column, std::optional<T>& field) const {
        field = is_null(column) ? std::nullopt : std::optional(get<T>(column));
    }
    template <Integer T>
    void read_column(int column, std::vector<T>& field) const {
        field.clear();
        for (const std::int64_t number : integers_at(column)) {
            field.push_back(from_integer<T>(number));
        }
    }

    virtual std::string_view bytes_at(int column) const = 0;
    virtual std::int64_t integer_at(int column) const = 0;
    virtual std::vector<std::int64_t> integers_at(int column) const = 0;
    virtual Time time_at(int column) const { return Time(duration_at(column)); }
    virtual Duration duration_at(int column) const { return Duration(integer_at(column)); }
};

class Cursor : public Row {
public:
    /// Moves to the next row, or the first. False after the last.
    virtual bool next() = 0;
};

}  // namespace amble::sql
