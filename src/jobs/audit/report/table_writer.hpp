#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace amble::audit {

/// Writes tables of JSON rows as `script` elements that web/audit/data.js reads. It holds one
/// element at a time, so its memory does not grow with the site. A small report stays plain text
/// that can be searched; the rest of a large one is gzip in base64.
class TableWriter {
public:
    using Sink = std::function<void(std::string_view)>;

    explicit TableWriter(Sink sink) : sink_(std::move(sink)) {}

    /// Ends the table before. `name` must outlive this one.
    void begin(std::string_view name);
    void add(std::string_view json);
    /// Ends the last table, with a mark by which the reader knows that the file is whole.
    void finish();

private:
    void write_element();

    Sink sink_;
    std::string_view name_;
    std::string rows_;
    Bytes plain_;
};

}  // namespace amble::audit
