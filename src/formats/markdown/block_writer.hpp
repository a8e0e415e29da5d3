#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace amble::markdown {

/// A row's cells, each as `InlineWriter` wrote it.
using Row = std::vector<std::string>;

/// Puts blocks together, inside their quotes and lists. An empty block or container is left out.
class BlockWriter {
public:
    /// Each `text` is from `InlineWriter`.
    void paragraph(std::string_view text);
    /// `text` is one line.
    void heading(int level, std::string text);
    /// `language` is letters, digits and the like.
    void code(std::string_view code, std::string_view language);
    /// With no `header`, the table gets an empty one, since Markdown needs it.
    void table(Row header, const std::vector<Row>& rows);
    /// Only between two blocks.
    void rule() { has_rule_ = !out_.empty() && open_.empty(); }

    /// These return false, and open nothing, past a depth that no reader could follow.
    bool open_quote();
    /// `first_number` is for a numbered list.
    bool open_list(std::optional<std::size_t> first_number);
    /// Also false unless a list is the innermost container.
    bool open_item();
    void close();

    std::string finish() && { return std::move(out_); }

private:
    struct Container {
        enum class Kind { quote, list, item };

        Kind kind = Kind::quote;
        /// A numbered list's next number.
        std::optional<std::size_t> number;
        /// What follows a number, or the bullet.
        char sign = '-';
        /// What goes before each of its lines but the first.
        std::string indentation;
        std::size_t blocks = 0;
    };

    bool open(Container container);
    bool follows_closely() const;
    void start_block();
    void write_block(std::string_view lines);

    std::string out_;
    std::vector<Container> open_;
    bool has_rule_ = false;
    /// Whether the last block was the first of an item.
    bool is_after_item_start_ = false;
    /// The sign of a list that has just ended. The next must differ, or the two would merge.
    char last_sign_ = 0;
};

}  // namespace amble::markdown
