#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/dom/document.hpp"
#include "jobs/audit/checks/facts.hpp"

namespace amble::audit {

/// What a node inherits from the elements round it.
struct ElementContext {
    /// Not shown, or hidden from screen readers.
    bool hidden : 1 = false;
    bool in_noscript : 1 = false;
    bool in_label : 1 = false;
    bool in_code : 1 = false;
    bool in_shadow_root : 1 = false;
    Place place : 3 = Place::main;
};

struct Heading {
    int level = 1;
    std::string text;
    bool hidden = false;
};

/// A tree, indexed in one pass for the questions that checks ask of it.
class Outline {
public:
    explicit Outline(dom::Document document);

    const dom::Document& document() const { return document_; }
    ElementContext around(dom::Node node) const { return surroundings_[node.index()]; }

    /// The HTML elements of that name, except inside `noscript`.
    /// `tag` must be one that `html::Tag` has.
    const std::vector<dom::Node>& all(std::string_view tag) const;
    /// Every element, in document order.
    const std::vector<dom::Node>& elements() const { return elements_; }
    const std::vector<Heading>& headings() const { return headings_; }
    /// How many elements have that id, except inside `noscript`. A shadow root has ids of its own,
    /// so an id in one never makes the count more than 1.
    std::uint32_t count_id(std::string_view id) const;

    /// What a screen reader would call a link or button, cut short. Empty if nothing names it.
    std::string name_of(dom::Node node) const;
    /// The part of that which `aria-label` or `aria-labelledby` gives.
    std::string aria_name_of(dom::Node node) const;

private:
    struct Identified {
        dom::Node first;
        std::uint32_t count = 0;
    };

    void index(dom::Node element);

    dom::Document document_;
    std::vector<ElementContext> surroundings_;
    std::vector<dom::Node> elements_;
    std::vector<std::vector<dom::Node>> by_tag_;
    std::unordered_map<std::string_view, Identified> by_id_;
    std::vector<Heading> headings_;
};

bool is_main_landmark(dom::Node element);

/// Trimmed, with each run of spaces made one. No-break spaces count as spaces.
std::string with_plain_spaces(std::string text);

/// An element's start tag with the attribute that best tells it apart: `<input name="q">`.
std::string describe(dom::Node element);

}  // namespace amble::audit
