#include <fmt/format.h>

#include "base/text.hpp"
#include "results/export/row_writer.hpp"

namespace amble {
namespace {

/// Keeps line ends, and nothing else that could steer a terminal.
std::string printable_lines(std::string_view text) {
    std::string safe = printable(take_line(text));
    while (!text.empty()) {
        safe.append("\n").append(printable(take_line(text)));
    }
    return safe;
}

std::string text_field(std::string_view text) {
    std::string safe = printable_lines(text);
    if (const std::string_view start = trim(safe);
        !start.empty() && std::string_view("=+-@").contains(start.front())) {
        safe.insert(0, "'");
    }
    // Where the semicolon is the separator, a spreadsheet would start a new cell at one.
    if (safe.find_first_of(",;\"\n") == std::string::npos) {
        return safe;
    }
    std::string quoted = "\"";
    for (const char c : safe) {
        quoted.append(c == '"' ? 2 : 1, c);
    }
    return quoted + '"';
}

struct ToField {
    std::string operator()(std::nullptr_t) const { return {}; }
    std::string operator()(std::string_view text) const { return text_field(text); }
    std::string operator()(Time time) const { return format_time(time); }
    std::string operator()(std::span<const std::string> list) const {
        return text_field(fmt::format("{}", fmt::join(list, "\n")));
    }
    std::string operator()(auto plain) const { return fmt::format("{}", plain); }
};

class CsvWriter final : public RowWriter {
public:
    explicit CsvWriter(TextSink sink) : sink_(std::move(sink)) {}

    void begin(std::vector<std::string_view> columns) override {
        write({columns.begin(), columns.end()});
    }

    void write(const std::vector<Cell>& row) override {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line.append(i == 0 ? "" : ",").append(std::visit(ToField(), row[i]));
        }
        sink_(line + "\r\n");
    }

private:
    TextSink sink_;
};

}  // namespace

std::unique_ptr<RowWriter> csv_writer(TextSink sink) {
    return std::make_unique<CsvWriter>(std::move(sink));
}

}  // namespace amble
