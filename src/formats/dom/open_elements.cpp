#include "formats/dom/open_elements.hpp"

#include <algorithm>

#include "formats/dom/word_set.hpp"

namespace amble::dom {
namespace {

/// Deeper elements are taken to be empty.
constexpr std::size_t most_open = 100'000;

bool is_void(std::string_view tag) {
    static const WordSet tags(
        "area base basefont bgsound br col embed frame hr image img input keygen link meta param "
        "source track wbr");
    return tags.has(tag);
}

bool is_table_part(std::string_view tag) {
    static const WordSet tags("td tr th tbody thead tfoot caption colgroup");
    return tags.has(tag);
}

/// Whether it ends a paragraph, and end tags of inline elements cannot reach past it.
bool is_block(std::string_view tag) {
    const Layout layout = layout_of(NodeKind::html, tag, {});
    return layout != Layout::none && !is_inline(layout) && tag != "br" && tag != "option" &&
           tag != "optgroup" && tag != "textarea";
}

}  // namespace

bool is_formatting(std::string_view tag) {
    static const WordSet tags("a b big code em font i nobr s small strike strong tt u");
    return tags.has(tag);
}

bool is_scope(std::string_view tag) {
    static const WordSet tags("applet caption marquee object table td template th");
    return tags.has(tag);
}

OpenElements::Position OpenElements::innermost(std::initializer_list<std::string_view> tags) const {
    Position position = 0;
    for (const std::string_view tag : tags) {
        if (const auto found = innermost_.find(tag); found != innermost_.end()) {
            position = std::max(position, found->second);
        }
    }
    return position;
}

bool OpenElements::make_way_for(std::string_view tag) {
    if (tag == "html" || tag == "head" || tag == "body" ||
        (tag == "form" && innermost({"form"}) != 0)) {
        return false;
    }
    if (is_table_part(tag)) {
        return make_way_in_table(tag);
    }
    if (tag == "li") {
        close_if_inside(innermost({"li"}), std::max(scope(), innermost({"ul", "ol", "menu"})));
    } else if (tag == "dd" || tag == "dt") {
        close_if_inside(innermost({"dd", "dt"}), std::max(scope(), innermost({"dl"})));
    } else if (tag == "rt" || tag == "rp" || tag == "rb") {
        close_if_inside(innermost({"rt", "rp", "rb"}), innermost({"ruby"}));
    } else if (tag == "option" || tag == "optgroup") {
        close("option");
        close(tag);
    } else if (tag == "a" || tag == "nobr" || tag == "button" || tag == "select") {
        close(tag);
    } else if (tag == "table" && scope() == innermost({"table"})) {
        close("table");
    }
    if (is_block(tag)) {
        close_if_inside(innermost({"p"}), std::max(scope(), innermost({"button"})));
    }
    if (is_heading(tag) && !stack_.empty() && is_heading(stack_.back().tag)) {
        close(tag);
    }
    return true;
}

bool OpenElements::make_way_in_table(std::string_view tag) {
    Position holder = innermost({"table", "template"});
    if (holder == 0) {
        return false;
    }
    if (tag == "tr") {
        holder = std::max(holder, innermost({"tbody", "thead", "tfoot"}));
    } else if (tag == "td" || tag == "th") {
        holder = std::max(holder, innermost({"tbody", "thead", "tfoot", "tr"}));
    }
    close_if_inside(holder + 1, holder);
    return true;
}

void OpenElements::open(std::string_view tag, Layout layout, bool is_self_closed) {
    if (is_self_closed || is_void(tag) || stack_.size() == most_open) {
        on_close_(tag, layout);
        return;
    }
    const Position position = stack_.size() + 1;
    stack_.push_back({
        .tag = std::string(tag),
        .layout = layout,
        .outer_namesake = std::exchange(innermost_[std::string(tag)], position),
        .scope = is_scope(tag) ? position : scope(),
        .block = is_block(tag) ? position : block(),
    });
    ++depth_;
}

bool OpenElements::close(std::string_view tag) {
    const Position position =
        is_heading(tag) ? innermost({"h1", "h2", "h3", "h4", "h5", "h6"}) : innermost({tag});
    if (position == 0) {
        return false;
    }
    if (tag == "table" || tag == "template" || is_table_part(tag)) {
        return close_if_inside(position, tag == "template" ? 0 : innermost({"table"}));
    }
    if (position >= block() || is_block(tag) || tag == "button" || tag == "object") {
        return close_if_inside(position, scope());
    }
    if (!is_formatting(tag) || position < scope()) {
        return false;
    }
    retire(stack_[position - 1]);
    return true;
}

/// Closes `element` and all that is inside it, unless `boundary` is among those.
bool OpenElements::close_if_inside(Position element, Position boundary) {
    if (element == 0 || element < boundary) {
        return false;
    }
    while (stack_.size() >= element || (!stack_.empty() && !stack_.back().is_open)) {
        if (stack_.back().is_open) {
            retire(stack_.back());
        }
        stack_.pop_back();
    }
    return true;
}

void OpenElements::retire(Entry& entry) {
    entry.is_open = false;
    --depth_;
    if (entry.outer_namesake == 0) {
        innermost_.erase(entry.tag);
    } else {
        innermost_[entry.tag] = entry.outer_namesake;
    }
    on_close_(entry.tag, entry.layout);
}

}  // namespace amble::dom
