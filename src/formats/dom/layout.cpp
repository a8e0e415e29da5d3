#include "formats/dom/layout.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "formats/dom/word_set.hpp"

namespace amble::dom {
namespace {

Layout default_layout(NodeKind kind, std::string_view tag) {
    // `noscript` is shown, since amble reads pages as they are before any script has run.
    static const NameTable<Layout> html({
        {Layout::none,
         "audio canvas datalist head iframe noembed noframes rp script style template title video"},
        {Layout::box, "button marquee meter progress rt select"},
        {Layout::block,
         "address article aside blockquote body caption center dd details dialog dir div dl dt "
         "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li "
         "main menu nav ol optgroup option p search section summary table tbody tfoot thead ul"},
        {Layout::line_break, "br"},
        {Layout::preformatted, "listing plaintext pre textarea xmp"},
        {Layout::row, "tr"},
        {Layout::cell, "td th"},
    });
    static const NameTable<Layout> foreign({
        {Layout::none, "annotation annotation-xml defs desc metadata script style symbol title"},
        {Layout::box, "foreignobject mtd text"},
    });
    return (kind == NodeKind::html ? html : foreign)[tag];
}

/// Whether a `style` attribute hides its element.
bool style_hides(std::string_view style) {
    struct Property {
        bool hides = false;
        bool is_important = false;
    };
    Property display;
    Property visibility;
    while (!style.empty()) {
        const auto [declaration, later] = split_once(style, ';');
        style = later;
        const auto [name, rest] = split_once(declaration, ':');
        const bool is_display = equals_ignoring_case(trim(name), "display");
        if (!is_display && !equals_ignoring_case(trim(name), "visibility")) {
            continue;
        }
        const auto [written, priority] = split_once(rest, '!');
        const std::string value = lowercase(trim(written));
        const bool is_important = equals_ignoring_case(trim(priority), "important");
        if (Property& set = is_display ? display : visibility; is_important || !set.is_important) {
            set = {is_display ? value == "none" : value == "hidden" || value == "collapse",
                   is_important};
        }
    }
    return display.hides || visibility.hides;
}

bool hides(const Attribute& attribute) {
    if (attribute.name == "hidden") {
        // Such a section is only folded, like a closed `details`.
        return !equals_ignoring_case(attribute.value, "until-found");
    }
    return attribute.name == "style" && style_hides(attribute.value);
}

bool is_hidden(std::string_view tag, std::span<const Attribute> attributes) {
    if (tag == "dialog" && std::ranges::count(attributes, "open", &Attribute::name) == 0) {
        return true;
    }
    // A page that hides all of itself does so only until its scripts have loaded.
    return std::ranges::any_of(attributes, hides) && tag != "html" && tag != "body";
}

std::string_view value_among(std::span<const Attribute> attributes, std::string_view name) {
    const auto found = std::ranges::find(attributes, name, &Attribute::name);
    return found == attributes.end() ? std::string_view() : found->value;
}

bool has_class_of_panel(std::string_view classes) {
    static const WordSet words("accordion collapse collapsible faq spoiler tab tabpanel tabs");
    const std::string lower = lowercase(classes.substr(0, 256));
    return std::ranges::any_of(split(lower, " -_"),
                               [](std::string_view word) { return words.has(word); });
}

}  // namespace

Layout layout_of(NodeKind kind, std::string_view tag, std::span<const Attribute> attributes) {
    return is_hidden(tag, attributes) ? Layout::none : default_layout(kind, tag);
}

Layout layout_of(Node node) {
    return node.is_text() ? Layout::flow : layout_of(node.kind(), node.tag(), node.attributes());
}

char streamed_kind(std::string_view id) {
    const std::size_t colon = id.rfind(':');
    const bool fits =
        colon != std::string_view::npos && colon > 0 && colon + 1 < id.size() &&
        std::string_view("BPS").contains(id[colon - 1]) &&
        std::ranges::all_of(id.substr(colon + 1), [](char c) { return hex_value(c) >= 0; });
    return fits ? id[colon - 1] : '\0';
}

Layout Unfolder::layout_of(NodeKind kind, std::string_view tag,
                           std::span<const Attribute> attributes) {
    const Layout layout = default_layout(kind, tag);
    if (layout == Layout::none || kind != NodeKind::html) {
        return is_hidden(tag, attributes) ? Layout::none : layout;
    }
    if (is_hidden(tag, attributes)) {
        if (tag == "dialog" || !is_panel(attributes, layout)) {
            return Layout::none;
        }
        reach_of_toggle_ = 0;
    }
    reach_of_toggle_ = std::max(reach_of_toggle_ - 1, 0);
    note_toggle(attributes);
    return layout;
}

void Unfolder::note_toggle(std::span<const Attribute> attributes) {
    const auto marks_toggle = [](const Attribute& attribute) {
        return attribute.name == "aria-expanded" || attribute.name == "aria-selected";
    };
    if (std::ranges::none_of(attributes, marks_toggle)) {
        return;
    }
    const std::string_view popup = value_among(attributes, "aria-haspopup");
    if ((!popup.empty() && popup != "false") || value_among(attributes, "role") == "combobox") {
        return;
    }
    const std::vector<std::string_view> ids = split(value_among(attributes, "aria-controls"), " ");
    for (const std::string_view id : ids) {
        panel_ids_.emplace(id);
    }
    // Room for the label and the icon inside the button.
    constexpr int reach = 4;
    reach_of_toggle_ =
        ids.empty() && value_among(attributes, "aria-expanded") == "false" ? reach : 0;
}

bool Unfolder::is_panel(std::span<const Attribute> attributes, Layout layout) const {
    static const WordSet popups("alert alertdialog dialog listbox menu status tooltip");
    const std::string_view role = value_among(attributes, "role");
    if (popups.has(role)) {
        return false;
    }
    const std::string_view id = value_among(attributes, "id");
    if (role == "tabpanel" || panel_ids_.contains(id) || streamed_kind(id) == 'S') {
        return true;
    }
    return layout == Layout::block &&
           (reach_of_toggle_ > 0 || has_class_of_panel(value_among(attributes, "class")) ||
            (role == "region" && !value_among(attributes, "aria-labelledby").empty()));
}

}  // namespace amble::dom
