#include "jobs/audit/checks/reading/outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/text.hpp"
#include "formats/dom/layout.hpp"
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

/// The "¶" that documentation tools put after a heading.
bool is_permalink(dom::Node node) {
    return node.is("a") && node.size() == 2 && node.value_of("href").starts_with('#') &&
           is_one_of(start_of(node.first_child().data()), "¶ # § 🔗");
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

/// The text inside, with images as their `alt`.
std::string content_of(dom::Node root) {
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
        const bool is_skipped =
            node.tag() == "script" || node.tag() == "style" || (node != root && is_permalink(node));
        const std::string_view label = node == root && !node.is("area") ? "" : stand_in(node);
        if (node.is_text()) {
            text += shortened(node.data(), 4 * longest_name);
        } else if (!label.empty() || parts_name.contains(node.html_tag())) {
            text.append(" ").append(shortened(label, longest_name)).append(" ");
        }
        at += is_skipped || !label.empty() ? node.size() : 1;
    }
    return tidied(std::move(text));
}

ElementContext inside(dom::Node element, ElementContext outer) {
    outer.hidden = outer.hidden || dom::layout_of(element) == dom::Layout::none ||
                   element.value_of("aria-hidden") == "true";
    outer.in_noscript = outer.in_noscript || element.is(html::Tag::noscript);
    outer.in_label = outer.in_label || element.is(html::Tag::label);
    outer.in_code = outer.in_code || element.is(html::Tag::pre) || element.is(html::Tag::code);
    // No other template has children.
    outer.in_shadow_root =
        outer.in_shadow_root || (element.is(html::Tag::template_element) && element.size() > 1);
    return outer;
}

}  // namespace

Outline::Outline(dom::Document document)
    : document_(std::move(document)), surroundings_(document_.size()), by_tag_(html::tag_count) {
    elements_.reserve(document_.size());
    for (const dom::Node node : document_.nodes()) {
        const ElementContext outer = node.parent() ? around(node.parent()) : ElementContext{};
        surroundings_[node.index()] = node.is_text() ? outer : inside(node, outer);
        if (node.is_element()) {
            index(node);
        }
    }
}

void Outline::index(dom::Node element) {
    elements_.push_back(element);
    if (around(element).in_noscript) {
        return;
    }
    if (const std::string_view id = element.value_of("id"); !id.empty()) {
        by_id_.try_emplace(id, element).first->second.count +=
            around(element).in_shadow_root ? 0U : 1U;
    }
    if (element.is(html::Tag::other)) {
        return;
    }
    by_tag_[std::to_underlying(element.html_tag())].push_back(element);
    if (dom::is_heading(element.tag())) {
        headings_.push_back({element.tag()[1] - '0', content_of(element), around(element).hidden});
    }
}

const std::vector<dom::Node>& Outline::all(std::string_view tag) const {
    const html::Tag known = html::tag_named(tag);
    if (known == html::Tag::other) {
        throw std::logic_error(fmt::format("html::Tag lacks {}", tag));
    }
    return by_tag_[std::to_underlying(known)];
}

std::uint32_t Outline::count_id(std::string_view id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? 0 : std::max(found->second.count, 1U);
}

std::string Outline::aria_name_of(dom::Node node) const {
    if (!node.has_attribute("aria-label") && !node.has_attribute("aria-labelledby")) {
        return {};
    }
    for (const std::string_view id : split(node.value_of("aria-labelledby").substr(0, 200), " ")) {
        if (const auto found = by_id_.find(id); found != by_id_.end()) {
            if (std::string name = content_of(found->second.first); !name.empty()) {
                return name;
            }
        }
    }
    return tidied(std::string(node.value_of("aria-label")));
}

std::string Outline::name_of(dom::Node node) const {
    std::string name = aria_name_of(node);
    if (name.empty()) {
        name = content_of(node);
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

}  // namespace amble::audit
