#include "formats/html/collapsed_text.hpp"

#include <array>
#include <cstdint>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::html {
namespace {

constexpr unsigned blank_byte = 1;
constexpr unsigned needs_decoding = 2;
constexpr unsigned past_ascii = 4;

constexpr auto byte_kinds = [] {
    std::array<std::uint8_t, 256> kinds{};
    for (std::size_t byte = 0; byte < kinds.size(); ++byte) {
        if (is_space(static_cast<char>(byte))) {
            kinds[byte] = blank_byte;
        } else if (byte == '&' || byte == 0) {
            kinds[byte] = needs_decoding;
        } else if (byte >= 0x80) {
            kinds[byte] = past_ascii;
        }
    }
    return kinds;
}();

}  // namespace

std::string valid_prefix(std::string_view bytes, std::size_t most) {
    constexpr std::size_t longest_character = 4;
    std::string text = to_valid_utf8(bytes.substr(0, most + longest_character));
    if (text.size() > most) {
        while (is_utf8_continuation(text[most])) {
            --most;
        }
        text.resize(most);
    }
    return text;
}

void CollapsedText::append(std::string_view source, TextKind kind) {
    // Most text needs no decoding, so it is copied first and checked on the way.
    const std::size_t size_before = size_;
    unsigned kinds = copy_collapsed(source);
    if ((kinds & needs_decoding) != 0) {
        size_ = size_before;
        std::string decoded = decode(source, kind);
        std::erase(decoded, '\0');
        kinds = copy_collapsed(decoded);
    }
    is_ascii_ = is_ascii_ && (kinds & past_ascii) == 0;
}

unsigned CollapsedText::copy_collapsed(std::string_view text) {
    char* const start = buffer_.data();
    char* const end = start + buffer_.size();
    char* out = start + size_;
    unsigned after_space = empty() || out[-1] == ' ' ? blank_byte : 0;
    unsigned kinds = 0;
    for (const char c : text) {
        if (out == end) {
            break;
        }
        const unsigned kind = byte_kinds[static_cast<unsigned char>(c)];
        *out = kind == blank_byte ? ' ' : c;
        out += 1 - (kind & after_space);
        after_space = kind & blank_byte;
        kinds |= kind;
    }
    size_ = static_cast<std::size_t>(out - start);
    return kinds;
}

std::string CollapsedText::take() {
    const std::string_view gathered(buffer_.data(), size_);
    const bool is_ready = size_ <= most_ && (is_ascii_ || is_valid_utf8(gathered));
    std::string text = is_ready ? std::string(gathered) : valid_prefix(gathered, most_);
    if (text.ends_with(' ')) {
        text.pop_back();
    }
    size_ = 0;
    is_ascii_ = true;
    return text;
}

}  // namespace amble::html
