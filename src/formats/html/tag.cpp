#include "formats/html/tag.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "base/text.hpp"

namespace amble::html {
namespace {

/// In the order of `Tag`.
// clang-format off
constexpr auto names = std::to_array<std::string_view>({
    "", "a", "abbr", "address", "annotation-xml", "applet", "area", "article", "aside", "audio",
    "b", "base", "basefont", "bgsound", "big", "blockquote", "body", "br", "button", "canvas",
    "caption", "center", "cite", "code", "col", "colgroup", "datalist", "dd", "del", "desc",
    "details", "dialog", "dir", "div", "dl", "dt", "em", "embed", "fieldset", "figcaption",
    "figure", "font", "footer", "foreignobject", "form", "frame", "frameset", "g", "h1", "h2", "h3",
    "h4", "h5", "h6", "head", "header", "hgroup", "hr", "html", "i", "iframe", "image", "img",
    "input", "ins", "kbd", "keygen", "label", "legend", "li", "link", "listing", "main",
    "malignmark", "mark", "marquee", "math", "menu", "meta", "mglyph", "mi", "mn", "mo", "ms",
    "mtext", "nav", "nobr", "noembed", "noframes", "noscript", "object", "ol", "optgroup", "option",
    "p", "param", "path", "picture", "plaintext", "pre", "q", "rb", "rp", "rt", "rtc", "ruby", "s",
    "samp", "script", "search", "section", "select", "slot", "small", "source", "span", "strike",
    "strong", "style", "sub", "summary", "sup", "svg", "table", "tbody", "td", "template",
    "textarea", "tfoot", "th", "thead", "time", "title", "tr", "track", "tt", "u", "ul", "use",
    "var", "video", "wbr", "xmp",
});
// clang-format on
static_assert(names.size() == tag_count && std::ranges::is_sorted(names));

/// A name's first eight bytes, the first of them lowest.
using Key = std::uint64_t;

constexpr Key key_of(std::string_view name) {
    Key key = 0;
    for (std::size_t at = 0; at < std::min(name.size(), sizeof key); ++at) {
        key |= Key{static_cast<unsigned char>(name[at])} << (8 * at);
    }
    return key;
}

Key load_key(std::string_view name, std::size_t readable) {
    if (std::endian::native != std::endian::little || readable < sizeof(Key) || name.empty()) {
        return key_of(name);
    }
    Key key = 0;
    std::memcpy(&key, name.data(), sizeof key);
    return key & (~Key{0} >> (8 * (sizeof key - std::min(name.size(), sizeof key))));
}

/// Also changes some bytes that are no letters, but into none that a known name has.
constexpr Key fold_case(Key key) {
    return key | ((key & 0x4040404040404040) >> 1);
}

/// A perfect hash table. The compiler tries multipliers until no two names share a slot.
class NameTable {
public:
    consteval NameTable() {
        while (!try_to_fill()) {
            multiplier_ *= 0x9e3779b97f4a7c15;
        }
    }

    Tag find(Key key) const {
        const std::uint8_t index = slots_[slot_of(key)];
        return keys_[index] == key ? static_cast<Tag>(index) : Tag::other;
    }

private:
    static constexpr int slot_bits = 12;

    constexpr std::size_t slot_of(Key key) const { return (key * multiplier_) >> (64 - slot_bits); }

    constexpr bool try_to_fill() {
        slots_ = {};
        for (std::size_t index = 1; index < names.size(); ++index) {
            keys_[index] = key_of(names[index]);
            if (std::exchange(slots_[slot_of(keys_[index])], static_cast<std::uint8_t>(index)) !=
                0) {
                return false;
            }
        }
        return true;
    }

    Key multiplier_ = 1;
    std::array<std::uint8_t, std::size_t{1} << slot_bits> slots_{};
    std::array<Key, names.size()> keys_{};
};

constexpr NameTable name_table;

}  // namespace

Tag tag_named(std::string_view name, std::size_t readable) {
    const Tag tag = name_table.find(fold_case(load_key(name, readable)));
    if (name.size() > sizeof(Key)) {
        return tag != Tag::other && equals_ignoring_case(name, name_of(tag)) ? tag : Tag::other;
    }
    return name.size() == name_of(tag).size() ? tag : Tag::other;
}

std::string_view name_of(Tag tag) {
    return names[std::to_underlying(tag)];
}

bool is_void(Tag tag) {
    using enum Tag;
    static constexpr TagSet tags{area,  base, br,   col,   embed,  frame, hr, img,
                                 input, link, meta, param, source, track, wbr};
    return tags.contains(tag);
}

bool leaves_foreign_content(Tag tag) {
    using enum Tag;
    static constexpr TagSet tags{
        b,     big,   blockquote, body,   br,   center, code,  dd, div,  dl,   dt,
        em,    embed, h1,         h2,     h3,   h4,     h5,    h6, head, hr,   i,
        img,   li,    listing,    menu,   meta, nobr,   ol,    p,  pre,  ruby, s,
        small, span,  strike,     strong, sub,  sup,    table, tt, u,    ul,   var};
    return tags.contains(tag);
}

bool parts_words(Tag tag) {
    using enum Tag;
    static constexpr TagSet tags{
        article, aside,  blockquote, br, caption, center,  dd,    div, dl,     dt, figcaption,
        figure,  footer, h1,         h2, h3,      h4,      h5,    h6,  header, hr, li,
        main,    nav,    ol,         p,  pre,     section, table, td,  th,     tr, ul};
    return tags.contains(tag);
}

bool belongs_in_head(Tag tag) {
    using enum Tag;
    static constexpr TagSet tags{
        base, head, html, link, meta, noframes, noscript, object, script, style, template_element,
        title};
    return tags.contains(tag);
}

}  // namespace amble::html
