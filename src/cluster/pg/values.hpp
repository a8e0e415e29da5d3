#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/sql_values.hpp"
#include "base/time.hpp"

// Values in PostgreSQL's binary form. A `bool` is a boolean, a `Time` a timestamptz, a `Duration`
// an interval, any other number a bigint, a `Blob` a bytea, and a vector an array of bigint.
namespace amble::pg {

using sql::Blob;

template <class T>
concept Number = sql::Integer<T> && !std::same_as<T, bool> && !std::same_as<T, Time> &&
                 !std::same_as<T, Duration>;

/// PostgreSQL refuses text with a NUL or bad UTF-8, so each becomes U+FFFD.
std::string safe_text(std::string_view text);

/// Values in a row, each after its length.
class Fields {
public:
    void put(std::nullopt_t /*null*/);
    void put(std::string_view text);
    void put(Blob blob);
    void put(Time time);
    void put(Duration duration);
    void put(std::same_as<bool> auto flag) { put_flag(flag); }
    void put(Number auto number) { put_integer(sql::to_integer(number)); }
    template <class T>
    void put(const std::optional<T>& value) {
        value ? put(*value) : put(std::nullopt);
    }
    template <Number T>
    void put(const std::vector<T>& numbers) {
        begin_array(numbers.size());
        for (const T number : numbers) {
            put(number);
        }
    }
    /// For COPY, which has each row's number of fields before them.
    void begin_row(std::size_t fields);

    const std::string& bytes() const { return bytes_; }

private:
    void put_flag(bool flag);
    void put_integer(std::int64_t number);
    void begin_array(std::size_t size);
    void put_bits(std::uint64_t bits, int bytes);

    std::string bytes_;
};

/// Big-endian and signed, of any width up to eight bytes.
std::int64_t integer_from(std::string_view bytes);
Time time_from(std::string_view bytes);
Duration duration_from(std::string_view bytes);
std::vector<std::int64_t> integers_from(std::string_view array);

}  // namespace amble::pg
