#include "cluster/pg/values.hpp"

#include <endian.h>

#include <array>
#include <bit>
#include <limits>

#include "base/utf8.hpp"

namespace amble::pg {
namespace {

using namespace std::chrono;

constexpr Time postgres_epoch = sys_days(2000y / January / 1);
constexpr std::uint64_t bigint_type = 20;
/// Dimensions, whether it has NULLs, the element type, its length, and its first index.
constexpr std::size_t array_head = 20;
constexpr std::size_t array_element = 12;

}  // namespace

std::string safe_text(std::string_view text) {
    std::string safe;
    for (const char c : to_valid_utf8(text)) {
        c == '\0' ? append_utf8(safe, replacement_character) : safe.push_back(c);
    }
    return safe;
}

void Fields::put_bits(std::uint64_t bits, int bytes) {
    const auto big_endian = std::bit_cast<std::array<char, 8>>(htobe64(bits));
    bytes_.append(big_endian.end() - bytes, static_cast<std::size_t>(bytes));
}

void Fields::begin_field(std::size_t length) {
    ++fields_;
    put_bits(length, 4);
}

void Fields::put_null() {
    begin_field(std::numeric_limits<std::uint32_t>::max());
}

void Fields::put_text(std::string_view text) {
    is_valid_utf8(text) && !text.contains('\0') ? put_blob(text) : put_blob(safe_text(text));
}

void Fields::put_blob(std::string_view bytes) {
    begin_field(bytes.size());
    bytes_ += bytes;
}

void Fields::put_time(Time time) {
    put_integer((time + clock_offset_ - postgres_epoch).count());
}

void Fields::put_duration(Duration duration) {
    begin_field(16);
    put_bits(static_cast<std::uint64_t>(duration.count()), 8);
    put_bits(0, 8);  // Days and months.
}

void Fields::put_flag(bool flag) {
    begin_field(1);
    put_bits(flag ? 1 : 0, 1);
}

void Fields::put_integer(std::int64_t number) {
    begin_field(8);
    put_bits(static_cast<std::uint64_t>(number), 8);
}

void Fields::put_integers(std::span<const std::int64_t> numbers) {
    begin_field(array_head + (numbers.size() * array_element));
    put_bits(1, 4);
    put_bits(0, 4);
    put_bits(bigint_type, 4);
    put_bits(numbers.size(), 4);
    put_bits(1, 4);
    for (const std::int64_t number : numbers) {
        put_bits(8, 4);
        put_bits(static_cast<std::uint64_t>(number), 8);
    }
}

std::int64_t integer_from(std::string_view bytes) {
    const bool is_negative = !bytes.empty() && static_cast<unsigned char>(bytes.front()) >= 0x80;
    std::uint64_t bits = is_negative ? std::numeric_limits<std::uint64_t>::max() : 0;
    for (const char byte : bytes) {
        bits = bits << 8 | static_cast<unsigned char>(byte);
    }
    return static_cast<std::int64_t>(bits);
}

Time time_from(std::string_view bytes) {
    return bytes.empty() ? Time() : postgres_epoch + Duration(integer_from(bytes));
}

Duration duration_from(std::string_view bytes) {
    if (bytes.empty()) {
        return {};
    }
    const days whole(integer_from(bytes.substr(8, 4)) + (30 * integer_from(bytes.substr(12))));
    return Duration(integer_from(bytes.substr(0, 8))) + whole;
}

std::vector<std::int64_t> integers_from(std::string_view array) {
    std::vector<std::int64_t> numbers;
    for (std::size_t at = array_head; at < array.size(); at += array_element) {
        numbers.push_back(integer_from(array.substr(at + 4, 8)));
    }
    return numbers;
}

}  // namespace amble::pg
