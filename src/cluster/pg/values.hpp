#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/sql_values.hpp"
#include "base/time.hpp"

// Values in PostgreSQL's binary form. A `bool` is a boolean, a `Time` a timestamptz, a `Duration`
// an interval, any other number a bigint, a `Blob` a bytea, and a vector an array of bigint.
namespace amble::pg {

using sql::Blob;

/// PostgreSQL refuses text with a NUL or bad UTF-8, so each becomes U+FFFD.
std::string safe_text(std::string_view text);

/// Values in a row, each after its length.
class Fields final : public sql::ValueWriter {
public:
    /// Appends to `bytes`. Each time is written as `clock_offset` later.
    explicit Fields(std::string& bytes, Duration clock_offset = {})
        : bytes_(bytes), clock_offset_(clock_offset) {}

    sql::Store store() const override { return sql::Store::cluster; }

    /// For COPY, which has each row's number of fields before them.
    template <class... Values>
    void put_row(const Values&... values) {
        const std::size_t start = bytes_.size();
        put_bits(0, 2);
        fields_ = 0;
        (put(values), ...);
        bytes_[start] = static_cast<char>(fields_ >> 8);
        bytes_[start + 1] = static_cast<char>(fields_);
    }

private:
    void put_null() override;
    void put_text(std::string_view text) override;
    void put_blob(std::string_view bytes) override;
    void put_integer(std::int64_t number) override;
    void put_integers(std::span<const std::int64_t> numbers) override;
    void put_flag(bool flag) override;
    void put_time(Time time) override;
    void put_duration(Duration duration) override;
    void begin_field(std::size_t length);
    void put_bits(std::uint64_t bits, int bytes);

    std::string& bytes_;
    Duration clock_offset_;
    unsigned fields_ = 0;
};

/// Big-endian and signed, of any width up to eight bytes.
std::int64_t integer_from(std::string_view bytes);
Time time_from(std::string_view bytes);
Duration duration_from(std::string_view bytes);
std::vector<std::int64_t> integers_from(std::string_view array);

}  // namespace amble::pg
