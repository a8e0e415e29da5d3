#include "formats/robots/pattern.hpp"

#include "formats/url/percent.hpp"

namespace amble::robots {
namespace {

constexpr ByteSet escaped_in_pattern = encode_set::c0_control.with(" \"#$'<>[\\]^`{|}");
constexpr ByteSet escaped_in_target = escaped_in_pattern.with("*");

std::string canonical(std::string_view text, const ByteSet& escaped) {
    std::string spelled;
    append_percent_encoded(spelled, text, escaped);
    if (spelled.contains('%')) {
        normalize_escapes(spelled, 0);
    }
    return spelled;
}

std::string decode_query(std::string_view text) {
    std::string decoded(text.substr(0, text.find('?')));
    text.remove_prefix(decoded.size());
    while (!text.empty()) {
        const char escaped = leading_escape(text).value_or('\0');
        const bool decodes = escaped == ':' || escaped == '/' || escaped == '@';
        decoded += decodes ? escaped : text.front();
        text.remove_prefix(decodes ? 3 : 1);
    }
    return decoded;
}

/// Greedy: matching each piece between stars at its first position leaves most room for the rest.
bool wildcard_match(std::string_view pattern, const Haystack& target) {
    const bool anchored = pattern.ends_with('$');
    pattern.remove_suffix(anchored ? 1 : 0);
    const std::string_view text = target.text();

    std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) {
        return anchored ? text == pattern : text.starts_with(pattern);
    }
    if (!text.starts_with(pattern.substr(0, star))) {
        return false;
    }
    for (std::size_t at = star; star != std::string_view::npos; at += star) {
        pattern.remove_prefix(star + 1);
        star = pattern.find('*');
        if (star == std::string_view::npos && anchored) {
            return text.substr(at).ends_with(pattern);
        }
        at = target.find(pattern.substr(0, star), at);
        if (at == std::string_view::npos) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::string canonical_pattern(std::string_view value) {
    const bool anchored = value.ends_with('$');
    value.remove_suffix(anchored ? 1 : 0);
    return decode_query(canonical(value, escaped_in_pattern)) + (anchored ? "$" : "");
}

std::string_view literal_head(std::string_view pattern) {
    constexpr static ByteSet head_end = ByteSet().with("*$?");
    return head_end.take_until(pattern);
}

Target::Target(const Url& url) : text_(canonical(url.target(), escaped_in_target)) {
    if (url.query() && url.query()->contains('%')) {
        with_decoded_query_ = Haystack(decode_query(text()));
    }
}

bool Target::matches(std::string_view pattern) const {
    const bool decoded = !with_decoded_query_.text().empty() && pattern.contains('?');
    return wildcard_match(pattern, decoded ? with_decoded_query_ : text_);
}

}  // namespace amble::robots
