#include "formats/diff/terminal.hpp"

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::diff {
namespace {

struct Marks {
    std::string_view open;
    std::string_view close;
};

struct Style {
    Marks removed;
    Marks added;
    Marks note;
};

constexpr Style plain_style{{"[-", "-]"}, {"{+", "+}"}, {}};
/// Struck out and underlined as well, for those who cannot tell red from green.
constexpr Style colour_style{
    {"\x1b[31;9m", "\x1b[0m"}, {"\x1b[32;4m", "\x1b[0m"}, {"\x1b[36m", "\x1b[0m"}};

class Printer {
public:
    explicit Printer(const TerminalOptions& options)
        : style_(options.colour ? colour_style : plain_style) {}

    void print(const Hunk& hunk) {
        out_ += fmt::format("{}@@ line {} @@{}{}{}\n", style_.note.open, hunk.new_start,
                            hunk.heading.empty() ? "" : " ", printable(hunk.heading),
                            style_.note.close);
        for (const Row& row : paired_rows(hunk)) {
            if (row.is_edit()) {
                print_edit(*row.left, *row.right);
                continue;
            }
            if (row.left) {
                print_whole(*row.left);
            }
            if (row.right && row.right != row.left) {
                print_whole(*row.right);
            }
        }
    }

    std::string finish() && { return std::move(out_); }

private:
    void write(std::string_view text, Marks marks = {}) {
        if (!text.empty()) {
            out_ += marks.open;
            out_ += printable(text);
            out_ += marks.close;
        }
    }

    void print_whole(const Line& line) {
        if (line.kind == LineKind::removed) {
            print_line('-', line.text, style_.removed);
        } else if (line.kind == LineKind::added) {
            print_line('+', line.text, style_.added);
        } else {
            print_line(' ', line.text, {});
        }
    }

    void print_line(char sign, std::string_view text, Marks marks) {
        out_ += {sign, ' '};
        write(text, marks);
        out_ += '\n';
    }

    void print_edit(const Line& removed, const Line& added) {
        out_ += "~ ";
        std::uint32_t at = 0;
        for (std::size_t i = 0; i < added.edits.size(); ++i) {
            write(added.slice({at, added.edits[i].start}));
            write(removed.slice(removed.edits[i]), style_.removed);
            write(added.slice(added.edits[i]), style_.added);
            at = added.edits[i].end;
        }
        write(std::string_view(added.text).substr(at));
        out_ += '\n';
    }

    Style style_;
    std::string out_;
};

}  // namespace

std::string without_middle(std::string_view text, Bytes longest) {
    if (size_of(text) <= longest) {
        return std::string(text);
    }
    std::string_view tail = text.substr(text.size() - (longest.count / 2));
    while (!tail.empty() && is_utf8_continuation(tail.front())) {
        tail.remove_prefix(1);
    }
    return shortened(text, longest.count / 2).append(tail);
}

std::string for_terminal(const Diff& diff, const TerminalOptions& options) {
    Printer printer(options);
    for (const Hunk& hunk : diff) {
        printer.print(hunk);
    }
    return std::move(printer).finish();
}

}  // namespace amble::diff
