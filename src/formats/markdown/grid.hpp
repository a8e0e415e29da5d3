#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "formats/markdown/attributes.hpp"
#include "formats/markdown/block_writer.hpp"

namespace amble::markdown {

/// Lays cells out in columns. Markdown has no spans, so the places that one covers stay empty.
class Grid {
public:
    void start_row() {
        rows_.emplace_back();
        for (std::size_t& left : rows_covered_) {
            left -= left > 0 ? 1 : 0;
        }
    }

    void add(dom::Node cell, std::string text) {
        constexpr std::size_t widest_spanned = 30;
        constexpr std::size_t tallest_span = 1000;
        Row& row = rows_.back();
        while (row.size() < rows_covered_.size() && rows_covered_[row.size()] > 0) {
            row.emplace_back();
        }
        const std::size_t first = row.size();
        row.push_back(std::move(text));
        if (first < widest_spanned) {
            row.resize(
                std::max(row.size(),
                         first + number_in(cell, "colspan", widest_spanned - first).value_or(1)));
            rows_covered_.resize(std::max(rows_covered_.size(), row.size()));
            std::fill_n(&rows_covered_[first], row.size() - first,
                        number_in(cell, "rowspan", tallest_span).value_or(1));
        }
    }

    std::vector<Row> take() && { return std::move(rows_); }

private:
    std::vector<Row> rows_;
    /// By column: for how many more rows, this one included, a cell covers it.
    std::vector<std::size_t> rows_covered_;
};

}  // namespace amble::markdown
