#include "jobs/audit/checks/reading/outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"
#include "formats/dom/layout.hpp"
#include "jobs/audit/checks/examine.hpp"
#include "jobs/audit/checks/reading/words.hpp"

namespace amble::audit {
namespace {

// Links and headings can nest, so reading each one whole could take quadratic time.
constexpr std::uint32_t most_nodes_read = 300;
constexpr std::size_t longest_name = 1000;

/// Any number of links may be labelled by one element, so even white space is read only so far.
std::string_view start_of(std::string_view text) {
    return trim(text.substr(0, 4 * longest_name));
}

/// The "¶" that documentation tools put after a heading. Some draw it by CSS, round a space.
bool is_permalink(dom::Node node) {
    return node.is(html::Tag::a) && node.size() == 2 && node.value_of("href").starts_with('#') &&
           is_one_of(start_of(node.first_child().data()), "¶ # § 🔗 \u200b");
}

/// What stands for an element in the name of one round it. Empty if that is its content.
std::string_view stand_in(dom::Node node) {
    const std::string_view label = start_of(node.value_of("aria-label"));
    if (!label.empty() || !(node.is("img") || node.is("area"))) {
        return label;
    }
    const std::string_view alt = start_of(node.value_of("alt"));
    return alt.empty() ? start_of(node.value_of("title")) : alt;
}

std::string tidied(std::string text) {
    text = with_plain_spaces(std::move(text));
    return text.size() <= longest_name ? text : shortened(text, longest_name);
}

std::optional<Place> place_named(std::string_view name, bool in_content) {
    if (name.empty()) {
        return std::nullopt;
    }
    if (name == "nav" || name == "navigation") {
        return Place::nav;
    }
    if (name == "aside" || name == "complementary" || name == "sidebar") {
        return Place::aside;
    }
    if (name == "banner" || (name == "header" && !in_content)) {
        return Place::header;
    }
    if (name == "contentinfo" || (name == "footer" && !in_content)) {
        return Place::footer;
    }
    return name == "main" ? std::optional(Place::main) : std::nullopt;
}

/// A role counts first. Older pages have no landmarks, and say the same by the id of a `div`.
void enter_place(dom::Node element, ElementContext& context) {
    using enum html::Tag;
    static constexpr html::TagSet landmarks{nav, aside, header, footer, main};
    std::string_view name = element.value_of("role");
    if (name.empty() && landmarks.contains(element.html_tag())) {
        name = element.tag();
    } else if (name.empty() && element.is(div) && element.value_of("id") != "banner") {
        name = element.value_of("id");
    }
    context.place = place_named(name, context.in_content).value_or(context.place);
    context.in_content =
        context.in_content || name == "main" || element.is(article) || element.is(section);
}

void read_marks(dom::Node element, ElementContext& context) {
    context.hidden_by_style = element.has_attribute(hidden_mark) ||
                              (context.hidden_by_style && !element.has_attribute(shown_mark));
    if (const auto scope = parse_unsigned(element.value_of(scope_mark))) {
        context.scope = static_cast<std::uint16_t>(*scope);
    }
}

bool is_plain_name(std::string_view name) {
    return !name.empty() && name.size() <= 60 && is_alpha(name.front()) &&
           std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '-' || c == '_'; });
}

/// Such as "li.item:nth-of-type(2)".
std::string step_to(dom::Node element) {
    std::string step = shortened(element.tag(), 40);
    if (const std::string_view id = element.value_of("id"); is_plain_name(id)) {
        return fmt::format("{}#{}", step, id);
    }
    const std::string_view first_class = split_once(start_of(element.value_of("class")), ' ').first;
    if (is_plain_name(first_class)) {
        step.append(".").append(first_class);
    }
    const dom::Rank rank = element.rank_among_type();
    return rank.from_start + rank.from_end > 2
               ? fmt::format("{}:nth-of-type({})", step, rank.from_start)
               : step;
}

}  // namespace

Outline::Outline(dom::Document document, bool is_marked)
    : document_(std::move(document)),
      surroundings_(document_.size()),
      by_tag_(html::tag_count),
      is_marked_(is_marked) {
    elements_.reserve(document_.size());
    for (const dom::Node node : document_.nodes()) {
        const ElementContext outer = node.parent() ? around(node.parent()) : ElementContext{};
        surroundings_[node.index()] = node.is_text() ? outer : inside(node, outer);
        if (node.is_element()) {
            index(node);
        }
    }
}

ElementContext Outline::inside(dom::Node element, ElementContext outer) {
    using enum html::Tag;
    static constexpr html::TagSet literal{pre, code, kbd, samp, tt, textarea, xmp};
    // No other template has children.
    const bool is_shadow_root = element.is(template_element) && element.size() > 1;
    if (is_shadow_root) {
        outer.scope = ++declared_scopes_;
    } else if (!outer.hidden_by_markup) {
        outer.hidden_by_markup = dom::layout_of(element) == dom::Layout::none;
    }
    outer.aria_hidden = outer.aria_hidden || element.value_of("aria-hidden") == "true";
    outer.in_noscript = outer.in_noscript || element.is(noscript);
    outer.in_label = outer.in_label || element.is(label);
    outer.in_code = outer.in_code || literal.contains(element.html_tag());
    enter_place(element, outer);
    if (is_marked_) {
        read_marks(element, outer);
    }
    return outer;
}

void Outline::index(dom::Node element) {
    elements_.push_back(element);
    if (around(element).in_noscript) {
        return;
    }
    if (const std::string_view id = element.value_of("id"); !id.empty()) {
        ++by_id_.try_emplace({around(element).scope, id}, element).first->second.count;
    }
    if (element.is(html::Tag::other)) {
        return;
    }
    by_tag_[std::to_underlying(element.html_tag())].push_back(element);
    if (dom::is_heading(element.tag())) {
        headings_.push_back({element, element.tag()[1] - '0', content_of(element, Wording::shown)});
    } else if (element.is(html::Tag::label) && !element.value_of("for").empty()) {
        labelled_.emplace(around(element).scope, element.value_of("for"));
    }
}

bool Outline::is_left_out(dom::Node node, Wording wording) const {
    if (node.is_text()) {
        return false;
    }
    if (node.tag() == "script" || node.tag() == "style" || is_permalink(node)) {
        return true;
    }
    if (wording == Wording::shown && dom::layout_of(node) == dom::Layout::none) {
        return true;
    }
    // The title of an SVG icon is never shown, and names the icon all the same.
    return wording != Wording::written && is_marked_ && node.kind() == dom::NodeKind::html &&
           node.has_attribute(hidden_mark);
}

/// The text inside, with images as their `alt`.
std::string Outline::content_of(dom::Node root, Wording wording) const {
    static constexpr html::TagSet parts_name{html::Tag::br, html::Tag::div, html::Tag::li,
                                             html::Tag::p};
    std::string text;
    std::uint32_t at = root.index();
    const std::uint32_t end = at + root.size();
    for (std::uint32_t read = 0; at < end && text.size() < 4 * longest_name; ++read) {
        if (read == most_nodes_read) {
            text += "…";
            break;
        }
        const dom::Node node = root.at_index(at);
        if (node != root && is_left_out(node, wording)) {
            at += node.size();
            continue;
        }
        const bool may_stand_in =
            node == root ? node.is("area")
                         : wording == Wording::spoken || node.is("img") || node.tag() == "svg";
        const std::string_view label = may_stand_in ? stand_in(node) : "";
        if (node.is_text()) {
            text += shortened(node.data(), 4 * longest_name);
        } else if (!label.empty() || parts_name.contains(node.html_tag())) {
            text.append(" ").append(shortened(label, longest_name)).append(" ");
        }
        at += label.empty() ? 1 : node.size();
    }
    return tidied(std::move(text));
}

std::string Outline::written_text_of(dom::Node node) const {
    return content_of(node, Wording::written);
}

const std::vector<dom::Node>& Outline::all(std::string_view tag) const {
    const html::Tag known = html::tag_named(tag);
    if (known == html::Tag::other) {
        throw std::logic_error(fmt::format("html::Tag lacks {}", tag));
    }
    return by_tag_[std::to_underlying(known)];
}

std::uint32_t Outline::count_with_id_of(dom::Node element) const {
    const std::string_view id = element.value_of("id");
    const auto found = id.empty() ? by_id_.end() : by_id_.find({around(element).scope, id});
    return found == by_id_.end() ? 0 : found->second.count;
}

bool Outline::has_label_for(dom::Node control) const {
    return labelled_.contains({around(control).scope, control.value_of("id")});
}

std::string Outline::aria_name_of(dom::Node node) const {
    if (!node.has_attribute("aria-label") && !node.has_attribute("aria-labelledby")) {
        return {};
    }
    for (const std::string_view id : split(node.value_of("aria-labelledby").substr(0, 200), " ")) {
        if (const auto found = by_id_.find({around(node).scope, id}); found != by_id_.end()) {
            if (std::string name = content_of(found->second.first, Wording::spoken);
                !name.empty()) {
                return name;
            }
        }
    }
    return tidied(std::string(node.value_of("aria-label")));
}

std::string Outline::name_of(dom::Node node) const {
    std::string name = aria_name_of(node);
    if (name.empty()) {
        name = content_of(node, Wording::spoken);
    }
    // An icon is often an empty element that has only a title.
    for (std::uint32_t i = 0; name.empty() && i < std::min(node.size(), 10U); ++i) {
        name = tidied(shortened(node.at_index(node.index() + i).value_of("title"), longest_name));
    }
    return name;
}

bool is_main_landmark(dom::Node element) {
    return element.is("main") || has_word(element.value_of("role"), "main");
}

std::string with_plain_spaces(std::string text) {
    for (std::size_t at = text.find("\u00a0"); at != std::string::npos;
         at = text.find("\u00a0", at)) {
        text.replace(at, 2, "  ");
    }
    return collapse_spaces(text);
}

std::string describe(dom::Node element) {
    const std::string tag = shortened(element.tag(), 40);
    for (const std::string_view name : {"name", "id", "class", "type"}) {
        if (const std::string_view value = trim(element.value_of(name)); !value.empty()) {
            return fmt::format("<{} {}={}>", tag, name, in_quotes(value));
        }
    }
    return fmt::format("<{}>", tag);
}

std::string selector_of(dom::Node element) {
    constexpr int most_steps = 5;
    std::string selector = step_to(element);
    for (int steps = 1;
         steps < most_steps && element.depth() > 1 && !is_plain_name(element.value_of("id"));
         ++steps) {
        element = element.parent();
        selector = fmt::format("{} > {}", step_to(element), selector);
    }
    return selector;
}

}  // namespace amble::audit
