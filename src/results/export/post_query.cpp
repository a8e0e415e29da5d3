#include "results/export/post_query.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/hash.hpp"
#include "base/markup/base64.hpp"
#include "base/text.hpp"
#include "engine/warc/record_reader.hpp"
#include "formats/html/media_type.hpp"
#include "formats/url/percent.hpp"

namespace amble::replay {
namespace {

/// Replay tools compare no more than this.
constexpr std::size_t longest_query = 4096;

/// As `URLSearchParams` writes it.
void append_form_encoded(std::string& out, std::string_view text) {
    for (const char c : text) {
        if (is_alnum(c) || std::string_view("*-._").contains(c)) {
            out += c;
        } else if (c == ' ') {
            out += '+';
        } else {
            append_escape(out, c);
        }
    }
}

/// Writes each value under the name of the nearest member, and numbers the names that repeat.
class JsonFlattener final : public nlohmann::json_sax<nlohmann::json> {
public:
    std::string query;

    bool null() override { return add("null"); }
    bool boolean(bool value) override { return add(value ? "true" : "false"); }
    bool number_integer(number_integer_t value) override { return add(std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
    bool number_float(number_float_t /*value*/, const string_t& text) override { return add(text); }
    bool string(string_t& text) override { return text.empty() || add(text); }
    bool binary(binary_t& /*bytes*/) override { return true; }

    bool start_object(std::size_t /*size*/) override {
        names_.emplace_back();
        return true;
    }
    bool key(string_t& name) override {
        names_.back() = name;
        return true;
    }
    bool end_object() override {
        names_.pop_back();
        return true;
    }
    bool start_array(std::size_t /*size*/) override { return true; }
    bool end_array() override { return true; }
    bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        return false;
    }

private:
    bool add(std::string_view value) {
        const std::string& name = names_.back();
        const int count = ++counts_[name];
        query += query.empty() ? "" : "&";
        append_form_encoded(query, count == 1 ? name : fmt::format("{}.{}_", name, count));
        query += '=';
        append_form_encoded(query, value);
        return true;
    }

    std::vector<std::string> names_{""};
    StringMap<int> counts_;
};

std::string whole_query_for(std::string_view body, std::string_view type) {
    if (type == "application/x-www-form-urlencoded") {
        return std::string(body);
    }
    if (type == "application/json" || type == "text/plain") {
        JsonFlattener flattener;
        return nlohmann::json::sax_parse(body, &flattener) ? flattener.query : "";
    }
    return "__wb_post_data=" + encode_base64(body.substr(0, longest_query));
}

}  // namespace

std::string query_for_body(std::string_view request) {
    const ResponseHead head = warc::take_http_head(request);
    const std::string type = html::media_type(head.find("Content-Type").value_or(""));
    return whole_query_for(request, type).substr(0, longest_query);
}

}  // namespace amble::replay
