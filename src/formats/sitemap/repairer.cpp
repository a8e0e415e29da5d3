#include "formats/sitemap/repairer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/sitemap/names.hpp"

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

/// Consumes an ampersand, with any character reference that it starts, and appends it as
/// well-formed XML. Common HTML entity names are understood. A reference needs its semicolon, so
/// "?a=1&copy=2" keeps its meaning.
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

/// No step looks further ahead than a tag's name.
constexpr std::size_t lookahead = longest_name + 2;

constexpr ByteSet special_in_text = ByteSet().with("<&]");
constexpr ByteSet capitals = ByteSet().with_range('A', 'Z');

bool take(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

/// A CDATA section that lacks its end must not swallow the entries after it.
bool is_end_of_entry(std::string_view text) {
    return text.starts_with("</loc>") || text.starts_with("</url>") ||
           text.starts_with("</sitemap>") || text.starts_with("</item>") ||
           text.starts_with("</entry>");
}

/// Takes one character off `text`, and appends it as text, whatever it is.
void copy_escaped(std::string_view& text, std::string& out) {
    if (take(text, "<")) {
        out += "&lt;";
    } else if (take(text, "&")) {
        out += "&amp;";
    } else if (take(text, "]")) {
        out += "&#93;";  // Text may not hold "]]>".
    } else {
        out += text.front();
        text.remove_prefix(1);
    }
}

}  // namespace

std::string_view Repairer::repair(std::string_view text) {
    input_ += text;
    return run(lookahead);
}

std::string_view Repairer::finish() {
    return run(0);
}

std::string_view Repairer::run(std::size_t held_back) {
    output_.clear();
    std::string_view rest = input_;
    while (rest.size() > held_back && !tally_.has_stopped()) {
        step(rest);
    }
    input_.erase(0, input_.size() - rest.size());
    return output_;
}

void Repairer::step(std::string_view& text) {
    if (state_ == State::refused) {
        text = {};
    } else if (state_ == State::comment || state_ == State::declaration) {
        read_ignored(text);
    } else if (!special_in_text.contains(text.front())) {
        output_ += special_in_text.take_until(text);
    } else if (state_ == State::cdata) {
        read_cdata(text);
    } else if (text.front() == '<') {
        read_markup(text);
    } else if (text.front() == '&') {
        repair_reference(text, output_);
    } else {
        copy_escaped(text, output_);
    }
}

void Repairer::read_markup(std::string_view& text) {
    const std::size_t opener = text.starts_with("</") ? 2 : 1;
    const std::string_view name = leading_name(text.substr(opener));
    if (!name.empty() && (is_alpha(name.front()) || name.front() == '_')) {
        const std::string_view start = text.substr(0, opener + name.size());
        if (capitals.occurs_in(name)) {
            output_ += lowercase(start);
        } else {
            output_ += start;
        }
        text.remove_prefix(start.size());
    } else if (take(text, "<![CDATA[")) {
        state_ = State::cdata;
    } else if (take(text, "<!--")) {
        state_ = State::comment;
    } else if (starts_with_ignoring_case(text, "<!ENTITY")) {
        // `tally_.stop` would lose the earlier entries of this same chunk.
        tally_.mark_incomplete("the sitemap declares XML entities, which amble refuses to expand",
                               "remove the DOCTYPE");
        state_ = State::refused;
    } else if (starts_with_ignoring_case(text, "<!DOCTYPE html")) {
        output_ += "<html>";  // The page itself may leave this tag out.
        text.remove_prefix(2);
        state_ = State::declaration;
    } else if (take(text, "<!") || take(text, "<?")) {
        state_ = State::declaration;
    } else {
        copy_escaped(text, output_);
    }
}

void Repairer::read_cdata(std::string_view& text) {
    if (take(text, "]]>") || is_end_of_entry(text)) {
        state_ = State::content;
    } else {
        copy_escaped(text, output_);
    }
}

void Repairer::read_ignored(std::string_view& text) {
    // A declaration also ends at "<", so that declarations nested in a DOCTYPE are checked too.
    if (state_ == State::comment ? take(text, "-->") : take(text, ">") || text.front() == '<') {
        state_ = State::content;
        return;
    }
    if (text.front() == '\n') {
        output_ += '\n';
    }
    text.remove_prefix(1);
}

}  // namespace amble::sitemap
