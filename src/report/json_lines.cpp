#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "report/row_writer.hpp"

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

/// JSON allows DEL and the C1 controls as they are, but a terminal would obey them.
void append_escaping_controls(std::string& line, std::string_view json) {
    for (std::size_t i = 0; i < json.size(); ++i) {
        const bool is_c1 = json[i] == '\xc2' && static_cast<unsigned char>(json[i + 1]) < 0xa0;
        if (is_c1 || json[i] == '\x7f') {
            i += is_c1 ? 1 : 0;
            line += fmt::format("\\u{:04x}", static_cast<unsigned char>(json[i]));
        } else {
            line += json[i];
        }
    }
}

class JsonLinesWriter final : public RowWriter {
public:
    explicit JsonLinesWriter(TextSink sink) : sink_(std::move(sink)) {}

    void begin(std::vector<std::string_view> columns) override {
        for (const std::string_view name : columns) {
            keys_.push_back(Json(name).dump(-1, ' ', true, Json::error_handler_t::replace) + ":");
        }
    }

    void write(const std::vector<Cell>& row) override {
        std::string line = "{";
        for (std::size_t i = 0; i < row.size(); ++i) {
            line.append(i == 0 ? "" : ",").append(keys_.at(i));
            const Json value = std::visit(ToJson(), row[i]);
            append_escaping_controls(line,
                                     value.dump(-1, ' ', false, Json::error_handler_t::replace));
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
