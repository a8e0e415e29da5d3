#include "formats/html/token.hpp"

#include <set>

namespace amble::html {
namespace {

std::string decode_name(std::string_view name) {
    return lowercase(decode(name, TextKind::raw));
}

void skip_spaces(std::string_view& text) {
    text = {std::ranges::find_if_not(text, is_space), text.end()};
}

/// Takes a quoted identifier and the spaces round it. False if either quote is missing.
bool take_identifier(std::string_view& text, std::optional<std::string>& identifier) {
    skip_spaces(text);
    if (!text.starts_with('"') && !text.starts_with('\'')) {
        return false;
    }
    const std::size_t close = text.find(text.front(), 1);
    identifier = decode(text.substr(1, close - 1), TextKind::raw);
    if (close == std::string_view::npos) {
        return false;
    }
    text.remove_prefix(close + 1);
    skip_spaces(text);
    return true;
}

/// The "after DOCTYPE name" state and those that follow. Leaves in `text` what the "bogus DOCTYPE"
/// state would pass over. False if the DOCTYPE is malformed enough to force quirks mode.
bool take_identifiers(std::string_view& text, Doctype& doctype) {
    if (text.empty()) {
        return true;
    }
    const std::string keyword = lowercase(text.substr(0, 6));
    text.remove_prefix(keyword.size());
    if (keyword == "public") {
        return take_identifier(text, doctype.public_identifier) &&
               (text.empty() || take_identifier(text, doctype.system_identifier));
    }
    return keyword == "system" && take_identifier(text, doctype.system_identifier);
}

}  // namespace

std::string Token::name() const {
    return decode_name(data);
}

std::optional<std::string> Token::attribute(std::string_view lower_case_name) const {
    const Attribute* found = find(lower_case_name);
    if (found == nullptr) {
        return std::nullopt;
    }
    return decode(found->value, TextKind::attribute);
}

std::vector<std::pair<std::string, std::string>> Token::decoded_attributes() const {
    std::vector<std::pair<std::string, std::string>> decoded;
    std::set<std::string> seen;
    for (const Attribute& each : attributes) {
        if (const auto [known, is_new] = seen.insert(decode_name(each.name)); is_new) {
            decoded.emplace_back(*known, decode(each.value, TextKind::attribute));
        }
    }
    return decoded;
}

Doctype read_doctype(const Token& token) {
    std::string_view text = token.data;
    skip_spaces(text);
    if (text.empty()) {
        return {.force_quirks = true};
    }
    const std::string_view name(text.begin(), std::ranges::find_if(text, is_space));
    text.remove_prefix(name.size());
    skip_spaces(text);

    Doctype doctype{.name = decode_name(name)};
    const bool well_formed = take_identifiers(text, doctype);
    // The end of the file forces quirks mode in every state but "bogus DOCTYPE".
    doctype.force_quirks = !well_formed || (text.empty() && !token.source.ends_with('>'));
    return doctype;
}

}  // namespace amble::html
