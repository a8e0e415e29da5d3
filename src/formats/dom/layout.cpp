#include "formats/dom/layout.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <unordered_map>
#include <utility>

#include "base/text.hpp"

namespace amble::dom {
namespace {

using LayoutTable = std::unordered_map<std::string_view, Layout>;

LayoutTable make_table(std::initializer_list<std::pair<Layout, std::string_view>> groups) {
    LayoutTable table;
    for (const auto& [layout, tags] : groups) {
        for (const std::string_view tag : split(tags, " ")) {
            table.emplace(tag, layout);
        }
    }
    return table;
}

Layout default_layout(NodeKind kind, std::string_view tag) {
    // `noscript` is shown, since amble reads pages as they are before any script has run.
    static const LayoutTable html = make_table({
        {Layout::none,
         "audio canvas datalist head iframe noembed noframes rp script style template title video"},
        {Layout::box, "button marquee meter progress rt select"},
        {Layout::block,
         "address article aside blockquote body br caption center dd details dialog dir div dl dt "
         "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li "
         "main menu nav ol optgroup option p search section summary table tbody tfoot thead ul"},
        {Layout::preformatted, "listing plaintext pre textarea xmp"},
        {Layout::row, "tr"},
        {Layout::cell, "td th"},
    });
    static const LayoutTable foreign = make_table({
        {Layout::none, "annotation annotation-xml defs desc metadata script style symbol title"},
        {Layout::box, "foreignobject mtd text"},
    });
    const LayoutTable& table = kind == NodeKind::html ? html : foreign;
    const auto found = table.find(tag);
    return found == table.end() ? Layout::flow : found->second;
}

/// The value that a `style` attribute, in lower case, gives `property`.
std::string_view declared_value(std::string_view style, std::string_view property) {
    std::string_view winner;
    bool winner_is_important = false;
    for (const std::string_view declaration : split(style, ";")) {
        const auto [name, rest] = split_once(declaration, ':');
        const auto [value, priority] = split_once(rest, '!');
        const bool is_important = trim(priority) == "important";
        if (trim(name) == property && (is_important || !winner_is_important)) {
            winner = trim(value);
            winner_is_important = is_important;
        }
    }
    return winner;
}

bool hides(const Attribute& attribute) {
    if (attribute.name == "hidden") {
        // Such a section is only folded, like a closed `details`.
        return !equals_ignoring_case(attribute.value, "until-found");
    }
    if (attribute.name != "style") {
        return false;
    }
    const std::string style = lowercase(attribute.value);
    const std::string_view visibility = declared_value(style, "visibility");
    return declared_value(style, "display") == "none" || visibility == "hidden" ||
           visibility == "collapse";
}

}  // namespace

Layout layout_of(NodeKind kind, std::string_view tag, std::span<const Attribute> attributes) {
    // A page that hides all of itself does so only until its scripts have loaded.
    if (tag == "html" || tag == "body") {
        return Layout::block;
    }
    const bool is_closed_dialog =
        tag == "dialog" && std::ranges::count(attributes, "open", &Attribute::name) == 0;
    if (is_closed_dialog || std::ranges::any_of(attributes, hides)) {
        return Layout::none;
    }
    return default_layout(kind, tag);
}

Layout layout_of(Node node) {
    return node.is_text() ? Layout::flow : layout_of(node.kind(), node.tag(), node.attributes());
}

}  // namespace amble::dom
