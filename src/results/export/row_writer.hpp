#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/time.hpp"

namespace amble {

/// One field of an exported row. Text need not be valid UTF-8.
using Cell = std::variant<std::nullptr_t, bool, std::int64_t, double, std::string_view, Time,
                          std::span<const std::string>>;

inline Cell text_or_null(std::string_view text) {
    return text.empty() ? Cell(nullptr) : Cell(text);
}
template <class Number>
Cell number(Number value) {
    return static_cast<std::int64_t>(value);
}
template <class Number>
Cell number(std::optional<Number> value) {
    return value ? number(*value) : Cell(nullptr);
}

/// Writes a table in some format, a row at a time.
class RowWriter {
public:
    virtual ~RowWriter() = default;

    /// Once, before any row. The names must outlive the writer.
    virtual void begin(std::vector<std::string_view> columns) = 0;
    /// A cell for each column.
    virtual void write(const std::vector<Cell>& row) = 0;
};

using TextSink = std::function<void(std::string_view)>;

/// An object a line.
std::unique_ptr<RowWriter> json_lines_writer(TextSink sink);
/// RFC 4180, with a header. Text that a spreadsheet would run as a formula gets a leading "'".
std::unique_ptr<RowWriter> csv_writer(TextSink sink);

}  // namespace amble
