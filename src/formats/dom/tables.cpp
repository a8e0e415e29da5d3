#include "formats/dom/tables.hpp"

namespace amble::dom {

std::vector<Node> rows_of(const Excerpt& excerpt, Node table) {
    std::vector<Node> rows;
    walk(table, [&](Node node) {
        if (excerpt.has(node) && node.is("tr")) {
            rows.push_back(node);
        }
        return node == table || node.is("thead") || node.is("tbody") || node.is("tfoot");
    });
    return rows;
}

bool is_data_table(const Excerpt& excerpt, Node table) {
    // More than this in one cell is a column of the page.
    constexpr std::size_t longest_cell = 1500;
    if (table.value_of("role") == "presentation" || table.value_of("role") == "none") {
        return false;
    }
    std::size_t rows_of_several = 0;
    std::size_t cells = 0;
    std::size_t cell_length = 0;
    bool has_headers = false;
    bool has_long_cell = false;
    for (const Node node : table.subtree()) {
        if (node.is_text()) {
            cell_length += node.data().size();
            has_long_cell = has_long_cell || cell_length > longest_cell;
        } else if (node.is("table") && node != table) {
            return false;
        } else if (excerpt.layout(node) == Layout::row) {
            cells = 0;
        } else if (excerpt.layout(node) == Layout::cell) {
            cell_length = 0;
            rows_of_several += ++cells == 2 ? 1 : 0;
            has_headers = has_headers || node.is("th");
        }
    }
    return has_headers ? rows_of_several > 0 : rows_of_several > 1 && !has_long_cell;
}

}  // namespace amble::dom
