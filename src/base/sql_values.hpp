#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/bytes.hpp"
#include "base/id.hpp"
#include "base/time.hpp"

// How values go into a database and come out of it, whether it is SQLite or PostgreSQL.
namespace amble::sql {

/// SQL is always a literal, so no text from outside can become part of a statement.
struct Literal {
    consteval Literal(const char* literal) : text(literal) {}

    const char* text;
};

struct Blob {
    std::string_view bytes;
};

/// Times and durations are stored as microseconds.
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

/// The ways to read the current row, for a `Source` that has `read_column(int, Field&)`.
template <class Source>
class RowReader {
public:
    /// Reads the row's first columns into `fields`.
    template <class... Fields>
    void read(Fields&... fields) const {
        read_from(0, fields...);
    }

    template <class... Fields>
    void read_from(int column, Fields&... fields) const {
        (static_cast<const Source&>(*this).read_column(column++, fields), ...);
    }

    template <class T>
    T get(int column) const {
        T field{};
        read_from(column, field);
        return field;
    }

private:
    friend Source;
    RowReader() = default;
};

}  // namespace amble::sql
