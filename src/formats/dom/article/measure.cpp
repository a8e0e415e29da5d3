#include "formats/dom/article/measure.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/dom/article/hints.hpp"

namespace amble::dom::article {
namespace {

/// Latin, Arabic, ideographic and full-width.
bool is_comma(char32_t c) {
    return c == ',' || c == 0x60c || c == 0x3001 || c == 0xff0c;
}

bool is_ideograph_or_kana(char32_t c) {
    return c >= 0x3040 && c <= 0x9fff;
}

Measure measure_text(std::string_view text) {
    Measure measure;
    bool after_space = false;
    for (text = trim(text); !text.empty();) {
        const bool is_blank = is_space(text.front());
        const char32_t c = take_code_point(text);
        if (!is_blank || !after_space) {
            measure.length += is_ideograph_or_kana(c) ? 2 : 1;
        }
        measure.commas += is_comma(c) ? 1 : 0;
        after_space = is_blank;
    }
    return measure;
}

/// As opposed to a table that lays the page out.
bool is_data_table(Node table, const Measure& inside) {
    if (table.value_of("role") == "presentation") {
        return false;
    }
    if (table.has_attribute("summary") || inside.header_cells > 0) {
        return true;
    }
    const bool is_grid = inside.rows > 1 && inside.cells > inside.rows;
    return inside.tables == 0 && is_grid && inside.cells > 10;
}

void count_table_part(Node element, Measure& measure) {
    if (element.is("tr")) {
        ++measure.rows;
    } else if (element.is("td")) {
        ++measure.cells;
    } else if (element.is("th") || element.is("caption")) {
        ++measure.header_cells;
    } else if (element.is("table")) {
        measure.data_tables += is_data_table(element, measure) ? 1 : 0;
        ++measure.tables;
    }
}

/// Adds the element itself to the measure of what is inside it.
void count_element(Node element, Layout layout, Measure& measure) {
    const bool is_text_block = element.is("div") && measure.blocks == 0 && measure.length > 0;
    if (element.is("p") || is_text_block) {
        ++measure.paragraphs;
    } else if (element.is("a") && element.has_attribute("href")) {
        // Footnotes and tables of contents belong to the article more often than other links do.
        const bool stays_on_page = element.value_of("href").starts_with('#');
        measure.in_links = stays_on_page ? measure.length / 3 : measure.length;
    } else if (element.is("img")) {
        ++measure.images;
    } else if (element.is("input") && element.value_of("type") != "hidden") {
        ++measure.fields;
    } else if (is_list(element)) {
        measure.in_lists = measure.length;
    } else if (is_heading(element.tag())) {
        measure.in_headings = measure.length;
    } else {
        count_table_part(element, measure);
    }
    if (!is_inline(layout) && !element.is("br")) {
        ++measure.blocks;
    }
}

}  // namespace

Measure& Measure::operator+=(const Measure& other) {
    length += other.length;
    in_links += other.in_links;
    in_lists += other.in_lists;
    in_headings += other.in_headings;
    commas += other.commas;
    paragraphs += other.paragraphs;
    blocks += other.blocks;
    images += other.images;
    fields += other.fields;
    rows += other.rows;
    cells += other.cells;
    header_cells += other.header_cells;
    tables += other.tables;
    data_tables += other.data_tables;
    return *this;
}

double Measure::share(std::uint32_t part) const {
    return length == 0 ? 0 : static_cast<double>(part) / length;
}

Measures::Measures(Excerpt& excerpt, const Rejects& rejects) : measures_(excerpt.root().size()) {
    const auto leave = [&](Node node) {
        Measure& measure = measures_[node.index()];
        if (node.is_text()) {
            measure = measure_text(node.data());
        } else {
            count_element(node, excerpt.layout(node), measure);
        }
        if (node.is_element() && rejects(node, measure)) {
            excerpt.drop(node);
            measure = {};
        } else if (const Node parent = node.parent()) {
            measures_[parent.index()] += measure;
        }
    };
    walk(excerpt.root(), [&](Node node) { return excerpt.has(node); }, leave);
}

Measures::Measures(Excerpt& excerpt)
    : Measures(excerpt, [](Node, const Measure&) { return false; }) {}

}  // namespace amble::dom::article
