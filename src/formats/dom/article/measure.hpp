#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "formats/dom/excerpt.hpp"

namespace amble::dom::article {

/// What a subtree, or a run of siblings, holds.
struct Measure {
    /// In characters, with white space collapsed. One of Chinese or Japanese counts as two.
    std::uint32_t length = 0;
    std::uint32_t in_links = 0;
    std::uint32_t in_lists = 0;
    std::uint32_t in_headings = 0;
    std::uint32_t commas = 0;
    std::uint32_t paragraphs = 0;
    std::uint32_t blocks = 0;
    std::uint32_t images = 0;
    std::uint32_t fields = 0;
    std::uint32_t rows = 0;
    std::uint32_t cells = 0;
    std::uint32_t header_cells = 0;
    std::uint32_t tables = 0;
    std::uint32_t data_tables = 0;

    Measure& operator+=(const Measure& other);
    /// `part` as a fraction of the length.
    double share(std::uint32_t part) const;
    double link_density() const { return share(in_links); }
};

class Measures {
public:
    /// Decides on an element once all that is inside it has been decided on.
    using Rejects = std::function<bool(Node element, const Measure& measure)>;

    /// Measures a whole page from the leaves up. An element that `rejects` is dropped from
    /// `excerpt`, and adds nothing to its ancestors.
    Measures(Excerpt& excerpt, const Rejects& rejects);
    explicit Measures(Excerpt& excerpt);

    const Measure& operator[](Node node) const { return measures_[node.index()]; }

private:
    std::vector<Measure> measures_;
};

}  // namespace amble::dom::article
