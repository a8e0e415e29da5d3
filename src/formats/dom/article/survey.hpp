#pragma once

#include <cstdint>
#include <vector>

#include "formats/dom/article/names.hpp"
#include "formats/dom/excerpt.hpp"

namespace amble::dom::article {

/// The elements that finding an article tells apart.
enum class Kind : std::uint8_t {
    other,
    link,
    heading,
    paragraph,
    list,
    item,
    quote,
    code,
    table,
    figure,
    caption,
    image,
    form,
    control,
    field,
    article,
    section,
    main,
    header,
    footer,
    aside,
    navigation,
    noscript,
};

/// What a subtree holds. Lengths are in visible characters, of which an ideograph counts as two.
struct Amounts {
    std::uint32_t length = 0;
    std::uint32_t in_links = 0;
    /// The part of `in_links` that leads to places on the same page.
    std::uint32_t in_fragment_links = 0;
    /// The part of the length that is in sentences, as opposed to labels and links.
    std::uint32_t prose = 0;
    /// Blocks that have text of their own.
    std::uint32_t blocks = 0;
    std::uint32_t headings = 0;
    std::uint32_t images = 0;
    std::uint32_t fields = 0;
    /// Data tables and listings of code.
    std::uint32_t exhibits = 0;

    Amounts& operator+=(const Amounts& other);
    Amounts& operator-=(const Amounts& other);
    double link_density() const { return length == 0 ? 0 : static_cast<double>(in_links) / length; }
};

struct Facts : Amounts {
    Kind kind = Kind::other;
    Purpose purpose = Purpose::unknown;
    /// The purpose comes from its tag or role, and not from a name.
    bool is_declared = false;
    /// Inside code or a data table, where "comment" or "header" describes content.
    bool is_in_exhibit = false;
    /// It has a heading that links to another page.
    bool has_linked_heading = false;
    /// The prose that is not in a block further in.
    std::uint32_t own_prose = 0;
};

/// Whether two elements have the same tag and classes, as the sections of one text do.
bool are_alike(Node a, Node b);

/// The facts about every node that an excerpt of a whole document has.
class Survey {
public:
    explicit Survey(const Excerpt& page);

    const Facts& operator[](Node node) const { return facts_[node.index()]; }
    Facts& operator[](Node node) { return facts_[node.index()]; }
    /// The elements with text or an image in them, in document order.
    const std::vector<Node>& elements() const { return elements_; }

private:
    std::vector<Facts> facts_;
    std::vector<Node> elements_;
};

}  // namespace amble::dom::article
