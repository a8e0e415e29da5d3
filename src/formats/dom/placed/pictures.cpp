#include "formats/dom/placed/pictures.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "formats/dom/word_set.hpp"

namespace amble::dom {
namespace {

constexpr std::size_t longest_picture_name = 200;

std::string label_of_picture(Node element) {
    for (const std::string_view name : {"alt", "aria-label", "title"}) {
        if (const std::string_view label = trim(element.value_of(name)); !label.empty()) {
            return std::string(label);
        }
    }
    for (const Node child : element.children()) {
        if (child.tag() == "title") {
            return child.text();
        }
    }
    return {};
}

/// "check" for the classes "fa fa-check", or for the address "/icons.svg#check".
std::string verdict_in(std::string_view names, bool fills_a_cell) {
    static const WordSet anywhere("check checkmark cross tick xmark");
    static const WordSet in_a_cell(
        "ban cancel close dash done excluded false included minus no not ok remove times true x "
        "yes");
    const std::string lower = lowercase(names.substr(0, 256));
    std::string verdict;
    for (const std::string_view word : split(lower, " -_#/.")) {
        if (anywhere.has(word) || (fills_a_cell && in_a_cell.has(word))) {
            verdict.append(verdict.empty() ? "" : " ").append(word);
        }
    }
    return verdict;
}

/// Tells one drawing from another, though not what either shows.
std::string name_of_drawing(Node svg) {
    std::string shapes;
    walk(svg, [&](Node part) {
        for (const std::string_view name : {"d", "points", "href", "xlink:href"}) {
            const std::string_view value = part.value_of(name);
            shapes += value.substr(value.rfind('#') + 1);
        }
        return part == svg || part.tag() != "svg";
    });
    return fmt::format("icon {:04x}", hash64(shapes) >> 48U);
}

/// Without what follows the first dot, where a build puts its checksum.
std::string name_of_image_file(std::string_view address) {
    if (address.starts_with("data:")) {
        return fmt::format("icon {:04x}", hash64(address) >> 48U);
    }
    const std::string_view path = split_once(address, '?').first;
    return std::string(split_once(path.substr(path.rfind('/') + 1), '.').first);
}

std::string name_of_icon(Node icon, bool fills_a_cell) {
    const bool is_drawn = icon.tag() == "svg";
    const bool is_marked = is_drawn || fills_a_cell || icon.is("i");
    std::string name = is_marked ? label_of_picture(icon) : "";
    if (name.empty()) {
        name = verdict_in(icon.value_of("class"), fills_a_cell);
    }
    return name.empty() && is_drawn && fills_a_cell ? name_of_drawing(icon) : name;
}

std::string whole_name_of_picture(Node element, bool fills_a_cell) {
    if (element.is("img")) {
        const std::string label = label_of_picture(element);
        return label.empty() && fills_a_cell ? name_of_image_file(element.value_of("src")) : label;
    }
    if (element.is("input")) {
        const bool is_shown = element.value_of("type") == "checkbox" &&
                              (fills_a_cell || element.has_attribute("disabled"));
        return is_shown && element.has_attribute("checked") ? "x" : "";
    }
    const bool is_glyph = element.size() == 1 && (element.is("i") || element.is("span") ||
                                                  (fills_a_cell && element.is("td")));
    if (is_glyph || element.tag() == "svg") {
        return name_of_icon(element, fills_a_cell);
    }
    return element.value_of("role") == "img" ? label_of_picture(element) : "";
}

}  // namespace

std::string name_of_picture(Node element, bool fills_a_cell) {
    return shortened(collapse_spaces(whole_name_of_picture(element, fills_a_cell)),
                     longest_picture_name);
}

}  // namespace amble::dom
