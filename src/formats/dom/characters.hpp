#pragma once

// How characters show in running text.
namespace amble::dom {

/// Unicode's White_Space.
constexpr bool is_blank(char32_t c) {
    return c == ' ' || (c >= '\t' && c <= '\r') || c == 0x85 || c == 0xa0 || c == 0x1680 ||
           (c >= 0x2000 && c <= 0x200a) || c == 0x2028 || c == 0x2029 || c == 0x202f ||
           c == 0x205f || c == 0x3000;
}

/// Controls, and hints on where a line may break. The joiners stay: they change how text reads.
constexpr bool leaves_no_mark(char32_t c) {
    return c < ' ' || (c >= 0x7f && c <= 0x9f) || c == 0xad || c == 0x200b || c == 0x2060 ||
           c == 0xfeff;
}

constexpr bool is_ascii_graphic(char c) {
    return c > ' ' && c < 0x7f;
}

}  // namespace amble::dom
