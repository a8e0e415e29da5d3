#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "base/utf8.hpp"
#include "results/export/row_writer.hpp"

namespace amble {
namespace {

using Json = nlohmann::json;

struct ToJson {
    Json operator()(Time time) const { return format_time(time); }
    Json operator()(std::span<const std::string> list) const {
        return std::vector(list.begin(), list.end());
    }
    Json operator()(const auto& plain) const { return plain; }
};

/// JSON allows these as they are. But a terminal obeys DEL and the C1 controls, and some readers
/// end a line at U+2028 and U+2029.
bool needs_escape(char32_t character) {
    return (character >= 0x7f && character < 0xa0) || character == 0x2028 || character == 0x2029;
}

void append_escaping_controls(std::string& line, std::string_view json) {
    while (!json.empty()) {
        const std::string_view before = json;
        if (const char32_t character = take_code_point(json); needs_escape(character)) {
            line += fmt::format("\\u{:04x}", static_cast<unsigned>(character));
        } else {
            line += before.substr(0, before.size() - json.size());
        }
    }
}

class JsonLinesWriter final : public RowWriter {
public:
    explicit JsonLinesWriter(TextSink sink) : sink_(std::move(sink)) {}

    void begin(std::vector<std::string_view> columns) override {
        for (const std::string_view name : columns) {
            keys_.push_back(ascii_json_text(Json(name)) + ":");
        }
    }

    void write(const std::vector<Cell>& row) override {
        std::string line = "{";
        for (std::size_t i = 0; i < row.size(); ++i) {
            line.append(i == 0 ? "" : ",").append(keys_.at(i));
            const Json value = std::visit(ToJson(), row[i]);
            append_escaping_controls(line, json_text(value));
        }
        sink_(line + "}\n");
    }

private:
    TextSink sink_;
    std::vector<std::string> keys_;
};

}  // namespace

std::unique_ptr<RowWriter> json_lines_writer(TextSink sink) {
    return std::make_unique<JsonLinesWriter>(std::move(sink));
}

}  // namespace amble
