#include "robots/pattern.hpp"

#include <cstring>

#include "url/percent.hpp"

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

/// Drops `text` up to the end of the first `piece` in it. False if there is none.
bool skip_past(std::string_view& text, std::string_view piece) {
    // memmem is linear, where string_view::find can be quadratic.
    const void* found = memmem(text.data(), text.size(), piece.data(), piece.size());
    if (found == nullptr) {
        return false;
    }
    text = {static_cast<const char*>(found) + piece.size(), text.end()};
    return true;
}

/// Taking the first place where each piece between stars fits leaves the most room for the rest.
bool wildcard_match(std::string_view pattern, std::string_view text) {
    const bool anchored = pattern.ends_with('$');
    pattern.remove_suffix(anchored ? 1 : 0);
    std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) {
        return anchored ? text == pattern : text.starts_with(pattern);
    }
    if (!text.starts_with(pattern.substr(0, star))) {
        return false;
    }
    text.remove_prefix(star);
    while (true) {
        pattern.remove_prefix(star + 1);
        star = pattern.find('*');
        if (star == std::string_view::npos) {
            return anchored ? text.ends_with(pattern) : skip_past(text, pattern);
        }
        if (!skip_past(text, pattern.substr(0, star))) {
            return false;
        }
    }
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
        with_decoded_query_ = decode_query(text_);
    }
}

bool Target::matches(std::string_view pattern) const {
    const bool decoded = !with_decoded_query_.empty() && pattern.contains('?');
    return wildcard_match(pattern, decoded ? with_decoded_query_ : text_);
}

}  // namespace amble::robots
