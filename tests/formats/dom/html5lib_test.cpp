// The tree construction cases of html5lib-tests. A `Document` has no comments or DOCTYPE, and keeps
// all names in lower case, so the expected trees are brought to that form first.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "formats/dom/page.hpp"
#include "support/files.hpp"

namespace amble::dom {
namespace {

/// One node or attribute of the suite's notation, which has two spaces for each level.
struct DumpLine {
    std::size_t depth = 0;
    std::string text;

    bool is_text() const { return text.starts_with('"') && text.ends_with('"') && !is_attribute; }

    bool is_attribute = false;
};

std::string written(std::vector<DumpLine> lines) {
    for (auto run = lines.begin(); run != lines.end();) {
        run = std::ranges::find_if(run, lines.end(), &DumpLine::is_attribute);
        const auto end = std::ranges::find_if_not(run, lines.end(), &DumpLine::is_attribute);
        std::ranges::sort(run, end, {}, &DumpLine::text);
        run = end;
    }
    std::string all;
    for (const DumpLine& line : lines) {
        all += std::string(2 * line.depth, ' ') + line.text + '\n';
    }
    return all;
}

// NOLINTNEXTLINE(misc-no-recursion): the cases are small
void dump(Node node, std::size_t depth, std::vector<DumpLine>& lines) {
    if (node.is_text()) {
        lines.push_back({depth, fmt::format("\"{}\"", node.data())});
        return;
    }
    const std::string_view foreign = node.kind() == NodeKind::svg ? "svg " : "math ";
    lines.push_back(
        {depth, fmt::format("<{}{}>", node.kind() == NodeKind::html ? "" : foreign, node.tag())});
    for (const auto& [name, value] : node.attributes()) {
        lines.push_back({depth + 1, fmt::format("{}=\"{}\"", name, value), true});
    }
    if (node.is("template")) {
        lines.push_back({++depth, "content"});
    }
    for (const Node child : (node.template_content() ? node.template_content() : node).children()) {
        dump(child, depth + 1, lines);
    }
}

void add_expected(std::string_view entry, std::vector<DumpLine>& lines) {
    const std::size_t indent = entry.find_first_not_of(' ');
    DumpLine line{indent / 2, std::string(entry.substr(indent))};
    if (line.text.starts_with("<!-- ") || line.text.starts_with("<!DOCTYPE ")) {
        return;
    }
    if (line.text.starts_with('<') && line.text.ends_with('>')) {
        line.text = lowercase(line.text);
    } else if (!line.is_text() && line.text != "content") {
        const std::size_t equals = line.text.find("=\"");
        std::string name = lowercase(line.text.substr(0, equals));
        std::ranges::replace(name, ' ', ':');
        line = {line.depth, (name == "xmlns:xmlns" ? "xmlns" : name) + line.text.substr(equals),
                true};
    } else if (line.is_text() && lines.back().is_text() && lines.back().depth == line.depth) {
        lines.back().text.replace(lines.back().text.size() - 1, 1, line.text.substr(1));
        return;
    }
    lines.push_back(std::move(line));
}

std::vector<std::string_view> pieces_between(std::string_view text, std::string_view mark) {
    std::vector<std::string_view> pieces;
    for (std::size_t at = text.find(mark); at != std::string_view::npos;) {
        const std::size_t start = at + mark.size();
        at = text.find(mark, start);
        pieces.push_back(text.substr(start, at - start));
    }
    return pieces;
}

/// Why a case is left out, or nothing.
std::string_view reason_to_skip(std::string_view example) {
    if (example.contains("\n#document-fragment\n")) {
        return "fragment";
    }
    if (example.contains("\n#script-on\n")) {
        return "scripts on";
    }
    return example.contains("<selectedcontent>") ? "selectedcontent" : "";
}

/// `example` starts with the line end after "#data".
void check_tree_case(std::string_view example) {
    const std::string_view source =
        example.substr(0, std::max<std::size_t>(example.find("\n#errors"), 1)).substr(1);
    std::string_view tree = example.substr(example.find("\n#document\n"));
    tree = tree.substr(0, tree.find_last_not_of('\n') + 1);
    std::vector<DumpLine> expected;
    for (const std::string_view entry : pieces_between(tree, "\n| ")) {
        add_expected(entry, expected);
    }
    std::vector<DumpLine> built;
    dump(page(source).root(), 0, built);
    EXPECT_EQ(written(built), written(expected)) << source;
}

TEST(Html5lib, TreeConstructionCases) {
    const auto folder = test::corpus("html/html5lib/tree-construction");
    if (!folder) {
        GTEST_SKIP() << "AMBLE_CORPUS is not set";
    }
    std::map<std::string_view, int> counts;
    for (const auto& file : std::filesystem::directory_iterator(*folder)) {
        const std::string contents = '\n' + or_throw(read_file(file));
        for (const std::string_view example : pieces_between(contents, "\n#data")) {
            const std::string_view reason = reason_to_skip(example);
            ++counts[reason];
            if (reason.empty()) {
                check_tree_case(example);
            }
        }
    }
    EXPECT_GE(counts[""], 1505);
    EXPECT_LE(counts["selectedcontent"], 4);
}

}  // namespace
}  // namespace amble::dom
