#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/json_text.hpp"
#include "base/utf8.hpp"
#include "results/export/row_writer.hpp"

namespace amble {
namespace {

/// JSON allows all but the first 32 as they are. But a terminal obeys DEL and the C1 controls, and
/// some readers end a line at U+2028 and U+2029.
bool needs_escape(char32_t character) {
    return character < ' ' || (character >= 0x7f && character < 0xa0) || character == 0x2028 ||
           character == 0x2029;
}

void append_json_character(std::string& line, char32_t character) {
    constexpr std::u32string_view special = U"\"\\\b\f\n\r\t";
    constexpr std::string_view letters = "\"\\bfnrt";
    if (const std::size_t at = special.find(character); at != std::u32string_view::npos) {
        line.append({'\\', letters[at]});
    } else if (needs_escape(character)) {
        line += fmt::format("\\u{:04x}", static_cast<unsigned>(character));
    } else {
        append_utf8(line, character);
    }
}

/// Text is nearly all of a corpus, so runs of it are copied whole. Bad UTF-8 becomes U+FFFD.
void append_json_string(std::string& line, std::string_view text) {
    const auto is_plain = [](char c) { return c >= ' ' && c < 0x7f && c != '"' && c != '\\'; };
    line += '"';
    while (!text.empty()) {
        const std::string_view run(text.begin(), std::ranges::find_if_not(text, is_plain));
        line += run;
        text.remove_prefix(run.size());
        if (!text.empty()) {
            append_json_character(line, take_code_point(text));
        }
    }
    line += '"';
}

struct AppendJson {
    std::string& line;

    void operator()(std::string_view text) const { append_json_string(line, text); }
    void operator()(Time time) const { append_json_string(line, format_time(time)); }
    void operator()(std::span<const std::string> list) const {
        line += '[';
        for (const std::string& item : list) {
            append_json_string(line += &item == list.data() ? "" : ",", item);
        }
        line += ']';
    }
    void operator()(const auto& plain) const { line += json_text(nlohmann::json(plain)); }
};

class JsonLinesWriter final : public RowWriter {
public:
    explicit JsonLinesWriter(TextSink sink) : sink_(std::move(sink)) {}

    void begin(std::vector<std::string_view> columns) override {
        for (const std::string_view name : columns) {
            keys_.push_back(ascii_json_text(nlohmann::json(name)) + ":");
        }
    }

    void write(const std::vector<Cell>& row) override {
        std::string line = "{";
        for (std::size_t i = 0; i < row.size(); ++i) {
            line.append(i == 0 ? "" : ",").append(keys_.at(i));
            std::visit(AppendJson{line}, row[i]);
        }
        sink_(line += "}\n");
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
