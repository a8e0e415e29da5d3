#include "formats/html/raw_text.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace amble::html {
namespace {

enum class ScriptState { script_data, script_data_escaped, script_data_double_escaped };

/// Whether `text` starts with `opener`, all of a tag's name, and something that ends the name.
bool starts_with_tag(std::string_view text, std::string_view opener, std::string_view name) {
    const std::size_t size = opener.size() + name.size();
    return text.starts_with(opener) && !name.empty() && text.size() > size &&
           (is_space(text[size]) || text[size] == '/' || text[size] == '>') &&
           equals_ignoring_case(text.substr(opener.size(), name.size()), name);
}

/// The state after the "<" or ">" at `at`, which starts no end tag that counts.
ScriptState next_state(ScriptState state, std::string_view content, std::size_t at) {
    using enum ScriptState;
    const std::string_view rest = content.substr(at);
    if (state == script_data) {
        return rest.starts_with("<!--") ? script_data_escaped : state;
    }
    if (rest.front() == '>') {
        return content.substr(0, at).ends_with("--") ? script_data : state;
    }
    if (state == script_data_escaped) {
        return starts_with_tag(rest, "<", "script") ? script_data_double_escaped : state;
    }
    return starts_with_tag(rest, "</", "script") ? script_data_escaped : state;
}

}  // namespace

std::size_t end_of_raw_text(std::string_view content, std::string_view element) {
    std::size_t at = content.find('<');
    while (at < content.size() && !starts_with_tag(content.substr(at), "</", element)) {
        at = content.find('<', at + 1);
    }
    return std::min(at, content.size());
}

std::size_t end_of_script_data(std::string_view content, std::string_view element) {
    using enum ScriptState;
    ScriptState state = script_data;
    for (std::size_t at = content.find('<'); at < content.size();) {
        if (state != script_data_double_escaped &&
            starts_with_tag(content.substr(at), "</", element)) {
            return at;
        }
        state = next_state(state, content, at);
        at = state == script_data ? content.find('<', at + 1) : content.find_first_of("<>", at + 1);
    }
    return content.size();
}

}  // namespace amble::html
