#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "formats/dom/name_table.hpp"
#include "formats/dom/tables.hpp"
#include "formats/markdown/attributes.hpp"
#include "formats/markdown/block_writer.hpp"
#include "formats/markdown/grid.hpp"
#include "formats/markdown/inline_writer.hpp"
#include "formats/markdown/markdown.hpp"

namespace amble::markdown {
namespace {

using dom::Layout;
using dom::Node;

/// A short link can stand for a long address. Past this much of them, links become plain text.
constexpr std::size_t most_address_bytes = 32'000'000;

enum class Role : std::uint8_t {
    other,
    strong,
    emphasis,
    strikethrough,
    code,
    link,
    image,
    superscript,
    heading,
    quote,
    list,
    item,
    table,
    rule,
};

Role role_of(Node element) {
    static const dom::NameTable<Role> roles({
        {Role::strong, "b dt strong summary"},
        {Role::emphasis, "dfn em i var"},
        {Role::strikethrough, "del s strike"},
        {Role::code, "code kbd samp tt"},
        {Role::link, "a"},
        {Role::image, "img"},
        {Role::superscript, "sup"},
        {Role::heading, "h1 h2 h3 h4 h5 h6"},
        {Role::quote, "blockquote"},
        {Role::list, "dir menu ol ul"},
        {Role::item, "li"},
        {Role::table, "table"},
        {Role::rule, "hr"},
    });
    // What documentation tools mark by a class: a signature, and a box with a note or a warning.
    static const dom::NameTable<Role> by_class({
        {Role::code, "sig"},
        {Role::quote, "admonition callout caution important note tip warning"},
        {Role::strong, "admonition-title sidebar-title topic-title"},
    });
    if (element.kind() != dom::NodeKind::html) {
        return Role::other;
    }
    if (element.is("aside") && element.value_of("class") == "sidebar") {
        return Role::quote;
    }
    const Role named = by_class[split_once(element.value_of("class"), ' ').first];
    const bool fits = named == Role::quote ? element.is("div") || element.is("aside")
                                           : element.is("dt") || element.is("p");
    return named != Role::other && fits ? named : roles[element.tag()];
}

class Converter {
public:
    Converter(const dom::Excerpt& content, const std::optional<Url>& base)
        : content_(content), base_(base) {}

    std::string convert() && {
        content_.walk_as_shown(
            content_.root(), [this](Node node) { return enter(node); },
            [this](Node node) { leave(node); });
        end_paragraph();
        return std::move(blocks_).finish();
    }

private:
    /// What an element has opened.
    struct Opened {
        bool style = false;
        bool container = false;
    };

    /// A data table that is being read. There is no table inside one.
    struct Table {
        Node element;
        Grid grid;
        bool has_header = false;
        bool has_rows = false;
    };

    bool enter(Node node) {
        const Layout layout = content_.layout(node);
        if (!content_.has(node)) {
            if (layout != Layout::none && layout != Layout::flow) {
                words_.space();
            }
            return false;
        }
        if (node.is_text()) {
            words_.write(node.data());
            is_after_break_ = is_after_break_ && trim(node.data()).empty();
            return false;
        }
        if (layout == Layout::line_break) {
            break_line();
            return false;
        }
        mark_edge(layout);
        if (layout == Layout::preformatted && !line_) {
            blocks_.code(content_.text_of(node), language_of_code(node));
            return false;
        }
        const Role role = role_of(node);
        if (line_ && role == Role::item && node.previous_element()) {
            words_.separate();
        }
        opened_.push_back({open_style(node, role), !line_ && open_block(node, role)});
        return true;
    }

    void leave(Node element) {
        const Opened opened = opened_.back();
        opened_.pop_back();
        if (opened.style) {
            words_.close();
        }
        if (element == line_) {
            end_line();
        }
        mark_edge(content_.layout(element));
        if (opened.container) {
            blocks_.close();
        }
        if (table_ && element == table_->element) {
            end_table();
        }
    }

    void mark_edge(Layout layout) {
        if (layout == Layout::box || (line_ && layout != Layout::flow)) {
            words_.space();
        } else if (layout != Layout::flow) {
            end_paragraph();
        }
    }

    /// Two in a row end the paragraph.
    void break_line() {
        if (line_) {
            words_.space();
        } else if (std::exchange(is_after_break_, true)) {
            end_paragraph();
        } else {
            words_.break_line();
        }
    }

    void end_paragraph() { blocks_.paragraph(words_.take()); }

    void end_line() {
        const Node element = std::exchange(line_, {});
        if (content_.layout(element) == Layout::cell) {
            table_->grid.add(element, words_.take());
        } else {
            blocks_.heading(element.tag()[1] - '0', words_.take());
        }
    }

    bool is_in_heading() const { return line_ && content_.layout(line_) != Layout::cell; }

    bool open_style(Node element, Role role) {
        if (content_.is_caption(element)) {
            return words_.open(Style::emphasis);
        }
        switch (role) {
            case Role::strong:
                return !is_in_heading() && words_.open(Style::strong);
            case Role::emphasis:
                return words_.open(Style::emphasis);
            case Role::strikethrough:
                return words_.open(Style::strikethrough);
            case Role::code:
                return words_.open(Style::code);
            case Role::link:
                return open_link(element);
            case Role::image:
                write_image(element);
                return false;
            case Role::superscript:
                mark_exponent(element);
                return false;
            default:
                return content_.layout(element) == Layout::preformatted && words_.open(Style::code);
        }
    }

    bool open_link(Node link) {
        if (is_in_heading() && link.value_of("href").starts_with('#')) {
            return false;
        }
        std::string address =
            address_bytes_ < most_address_bytes ? address_of_link(link, base_) : "";
        address_bytes_ += address.size();
        return !address.empty() && words_.open(Style::link, std::move(address));
    }

    void write_image(Node image) {
        const std::string_view classes = image.value_of("class");
        if (classes.contains("emoji") || classes.contains("smiley")) {
            words_.write(image.value_of("alt"));
        } else if (address_bytes_ < most_address_bytes) {
            if (const std::string address = address_of_image(image, base_); !address.empty()) {
                address_bytes_ += address.size();
                words_.image(address, image.value_of("alt"));
            }
        }
        is_after_break_ = false;
    }

    /// Without a mark, 2<sup>32</sup> would read as 232.
    void mark_exponent(Node superscript) {
        const std::string_view text =
            superscript.size() == 2 ? superscript.first_child().data() : "";
        if (is_digit(words_.last()) && !text.empty() &&
            (is_digit(text.back()) || text.size() == 1) && !is_space(text.front())) {
            words_.write("^");
        }
    }

    /// Returns whether it has opened a container.
    bool open_block(Node element, Role role) {
        constexpr std::size_t highest_start = 99'999'999;
        if (table_) {
            enter_table_part(element);
            return false;
        }
        switch (role) {
            case Role::heading:
                line_ = element;
                return false;
            case Role::quote:
                return blocks_.open_quote();
            case Role::list:
                return blocks_.open_list(
                    element.is("ol")
                        ? std::optional(number_in(element, "start", highest_start).value_or(1))
                        : std::nullopt);
            case Role::item:
                return blocks_.open_item();
            case Role::table:
                if (fits_grid(element)) {
                    table_ = Table{.element = element};
                }
                return false;
            case Role::rule:
                blocks_.rule();
                return false;
            default:
                return false;
        }
    }

    /// A cell of Markdown is one line, which would spoil a listing or a section.
    bool fits_grid(Node table) const {
        const auto needs_lines = [this](Node node) {
            return content_.has(node) && (node.is("h1") || node.is("h2") || node.is("pre"));
        };
        return dom::is_data_table(content_, table) &&
               std::ranges::none_of(table.subtree(), needs_lines);
    }

    void enter_table_part(Node element) {
        if (content_.layout(element) == Layout::row) {
            table_->grid.start_row();
            if (!std::exchange(table_->has_rows, true)) {
                const auto is_value = [](Node cell) { return cell.is("td") && cell.size() > 1; };
                table_->has_header = element.parent().is("thead") ||
                                     std::ranges::none_of(element.children(), is_value);
            }
        } else if (content_.layout(element) == Layout::cell && table_->has_rows) {
            line_ = element;
        }
    }

    void end_table() {
        std::vector<Row> rows = std::move(table_->grid).take();
        Row header;
        if (table_->has_header) {
            header = std::move(rows.front());
            rows.erase(rows.begin());
        }
        blocks_.table(std::move(header), rows);
        table_.reset();
    }

    const dom::Excerpt& content_;
    const std::optional<Url>& base_;
    InlineWriter words_;
    BlockWriter blocks_;
    std::vector<Opened> opened_;
    /// The heading or cell that is being read, all of which must go on one line.
    Node line_;
    std::optional<Table> table_;
    bool is_after_break_ = false;
    std::size_t address_bytes_ = 0;
};

}  // namespace

std::string from_html(const dom::Excerpt& content, const std::optional<Url>& base) {
    return Converter(content, base).convert();
}

}  // namespace amble::markdown
