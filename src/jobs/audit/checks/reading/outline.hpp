#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/hash.hpp"
#include "formats/dom/document.hpp"
#include "jobs/audit/checks/facts.hpp"

namespace amble::audit {

/// What a node inherits from the elements round it.
struct ElementContext {
    /// Hidden by its markup, by its computed style, or from screen readers.
    bool hidden_by_markup : 1 = false;
    bool hidden_by_style : 1 = false;
    bool aria_hidden : 1 = false;
    bool in_noscript : 1 = false;
    bool in_label : 1 = false;
    bool in_code : 1 = false;
    /// In an article, a section or the main content, whose headers and footers are its own.
    bool in_content : 1 = false;
    Place place = Place::main;
    /// Numbers its shadow root, and is 0 in the document. Each has ids of its own.
    std::uint16_t scope = 0;

    bool is_unseen() const { return hidden_by_markup || hidden_by_style; }
    bool is_hidden() const { return is_unseen() || aria_hidden; }
};

struct Heading {
    dom::Node element;
    int level = 1;
    /// What a reader sees of it.
    std::string text;
};

/// A tree, indexed in one pass for the questions that checks ask of it.
class Outline {
public:
    /// `is_marked` says that a browser wrote it, with `hidden_mark` and the others.
    Outline(dom::Document document, bool is_marked);

    const dom::Document& document() const { return document_; }
    ElementContext around(dom::Node node) const { return surroundings_[node.index()]; }

    /// The HTML elements of that name, except inside `noscript`.
    /// `tag` must be one that `html::Tag` has.
    const std::vector<dom::Node>& all(std::string_view tag) const;
    /// Every element, in document order.
    const std::vector<dom::Node>& elements() const { return elements_; }
    const std::vector<Heading>& headings() const { return headings_; }
    /// How many elements of its scope have the id of `element`, except inside `noscript`.
    std::uint32_t count_with_id_of(dom::Node element) const;
    /// Whether a `label` of its scope is for `control`.
    bool has_label_for(dom::Node control) const;

    /// What a screen reader would call a link or button, cut short. Empty if nothing names it.
    std::string name_of(dom::Node node) const;
    /// The part of that which `aria-label` or `aria-labelledby` gives.
    std::string aria_name_of(dom::Node node) const;
    /// The text inside as the markup has it, whatever style sheets hide. It is cut short.
    std::string written_text_of(dom::Node node) const;

private:
    struct Identified {
        dom::Node first;
        std::uint32_t count = 0;
    };

    /// A scope and an id.
    using ScopedId = std::pair<std::uint16_t, std::string_view>;
    struct ScopedIdHash {
        std::size_t operator()(const ScopedId& id) const { return hash64(id.second) + id.first; }
    };
    enum class Wording { written, shown, spoken };

    ElementContext inside(dom::Node element, ElementContext outer);
    void index(dom::Node element);
    bool is_left_out(dom::Node node, Wording wording) const;
    std::string content_of(dom::Node root, Wording wording) const;

    dom::Document document_;
    std::vector<ElementContext> surroundings_;
    std::vector<dom::Node> elements_;
    std::vector<std::vector<dom::Node>> by_tag_;
    std::unordered_map<ScopedId, Identified, ScopedIdHash> by_id_;
    std::unordered_set<ScopedId, ScopedIdHash> labelled_;
    std::vector<Heading> headings_;
    bool is_marked_;
    std::uint16_t declared_scopes_ = 0;
};

bool is_main_landmark(dom::Node element);

/// Trimmed, with each run of spaces made one. No-break spaces count as spaces.
std::string with_plain_spaces(std::string text);

/// An element's start tag with the attribute that best tells it apart: `<input name="q">`.
std::string describe(dom::Node element);

/// A CSS selector that finds it, from the nearest ancestor with an id or from five levels up.
std::string selector_of(dom::Node element);

}  // namespace amble::audit
