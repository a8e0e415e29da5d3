#include "formats/html/link_header.hpp"

#include "base/text.hpp"

namespace amble::html {
namespace {

/// Takes what stands before the next ";" or "," outside quotes.
std::string_view take_parameter(std::string_view& text) {
    bool is_quoted = false;
    std::size_t end = 0;
    for (; end < text.size() && (is_quoted || (text[end] != ';' && text[end] != ',')); ++end) {
        is_quoted = is_quoted != (text[end] == '"');
    }
    const std::string_view taken = text.substr(0, end);
    text.remove_prefix(end);
    return taken;
}

void read_parameter(std::string_view parameter, HeaderLink& link) {
    const auto [written, quoted] = split_once(parameter, '=');
    const std::string name = lowercase(trim(written));
    const std::vector<std::string_view> pieces = split(quoted, "\"");
    const std::string_view value = pieces.empty() ? "" : pieces.front();
    if (name == "rel") {
        link.rel = lowercase(value);
    } else if (name == "type") {
        link.type = value;
    } else if (name == "hreflang") {
        link.hreflang = value;
    }
}

}  // namespace

std::vector<HeaderLink> read_link_header(std::string_view value) {
    std::vector<HeaderLink> links;
    while (value.contains('<')) {
        const auto [target, rest] = split_once(split_once(value, '<').second, '>');
        HeaderLink& link = links.emplace_back(HeaderLink{.target = std::string(target)});
        for (value = trim(rest); value.starts_with(';');) {
            value.remove_prefix(1);
            read_parameter(take_parameter(value), link);
        }
    }
    return links;
}

}  // namespace amble::html
