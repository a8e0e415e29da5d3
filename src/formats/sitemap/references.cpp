#include "formats/sitemap/references.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::sitemap {
namespace {

constexpr std::size_t longest_reference = 16;

/// HTML's names for U+00A0 to U+00FF, in order.
constexpr auto latin1_names = std::to_array<std::string_view>({
    "nbsp",   "iexcl",  "cent",   "pound",  "curren", "yen",    "brvbar", "sect",   "uml",
    "copy",   "ordf",   "laquo",  "not",    "shy",    "reg",    "macr",   "deg",    "plusmn",
    "sup2",   "sup3",   "acute",  "micro",  "para",   "middot", "cedil",  "sup1",   "ordm",
    "raquo",  "frac14", "frac12", "frac34", "iquest", "Agrave", "Aacute", "Acirc",  "Atilde",
    "Auml",   "Aring",  "AElig",  "Ccedil", "Egrave", "Eacute", "Ecirc",  "Euml",   "Igrave",
    "Iacute", "Icirc",  "Iuml",   "ETH",    "Ntilde", "Ograve", "Oacute", "Ocirc",  "Otilde",
    "Ouml",   "times",  "Oslash", "Ugrave", "Uacute", "Ucirc",  "Uuml",   "Yacute", "THORN",
    "szlig",  "agrave", "aacute", "acirc",  "atilde", "auml",   "aring",  "aelig",  "ccedil",
    "egrave", "eacute", "ecirc",  "euml",   "igrave", "iacute", "icirc",  "iuml",   "eth",
    "ntilde", "ograve", "oacute", "ocirc",  "otilde", "ouml",   "divide", "oslash", "ugrave",
    "uacute", "ucirc",  "uuml",   "yacute", "thorn",  "yuml",
});

struct Named {
    std::string_view name;
    char32_t character;
};

constexpr auto other_names = std::to_array<Named>({
    {"amp", U'&'},    {"lt", U'<'},     {"gt", U'>'},    {"quot", U'"'},  {"apos", U'\''},
    {"AMP", U'&'},    {"ndash", U'–'},  {"mdash", U'—'}, {"lsquo", U'‘'}, {"rsquo", U'’'},
    {"sbquo", U'‚'},  {"ldquo", U'“'},  {"rdquo", U'”'}, {"bdquo", U'„'}, {"bull", U'•'},
    {"hellip", U'…'}, {"euro", U'€'},   {"trade", U'™'}, {"OElig", U'Œ'}, {"oelig", U'œ'},
    {"Scaron", U'Š'}, {"scaron", U'š'},
});

std::optional<char32_t> numbered_character(std::string_view number) {
    const bool is_hex = starts_with_ignoring_case(number, "x");
    number.remove_prefix(is_hex ? 1 : 0);
    std::uint32_t value = 0;
    const auto [end, error] =
        std::from_chars(number.begin(), number.end(), value, is_hex ? 16 : 10);
    if (error != std::errc{} || end != number.end()) {
        return std::nullopt;
    }
    return value;
}

std::optional<char32_t> character_of(std::string_view name) {
    if (name.starts_with('#')) {
        return numbered_character(name.substr(1));
    }
    if (const auto* named = std::ranges::find(other_names, name, &Named::name);
        named != other_names.end()) {
        return named->character;
    }
    if (const auto* named = std::ranges::find(latin1_names, name); named != latin1_names.end()) {
        return static_cast<char32_t>(0xa0 + (named - latin1_names.begin()));
    }
    return std::nullopt;
}

}  // namespace

void repair_reference(std::string_view& text, std::string& out) {
    text.remove_prefix(1);
    const std::size_t end = text.substr(0, longest_reference).find(';');
    const std::optional<char32_t> character =
        end == std::string_view::npos ? std::nullopt : character_of(text.substr(0, end));
    if (!character) {
        out += "&amp;";
        return;
    }
    text.remove_prefix(end + 1);
    if (*character >= 0x80 && is_xml_character(*character)) {
        append_utf8(out, *character);
    } else if (is_xml_character(*character)) {
        out += "&#";
        out += std::to_string(*character);
        out += ';';
    }
}

}  // namespace amble::sitemap
