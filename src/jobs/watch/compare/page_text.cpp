#include "jobs/watch/compare/page_text.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/document/document.hpp"
#include "formats/dom/streamed.hpp"
#include "formats/html/charset.hpp"
#include "formats/html/empty_shell.hpp"
#include "formats/html/media_type.hpp"
#include "jobs/watch/compare/json_lines.hpp"

namespace amble::watch {
namespace {

bool counts_title(const dom::Document& document, const dom::TextFilter& filter) {
    const std::vector<dom::Node> titles = document.elements("title");
    const auto hides_title = [&](const dom::Selector& selector) {
        return !titles.empty() && selector.matches(titles.front());
    };
    return filter.only.empty() && !filter.main && std::ranges::none_of(filter.ignore, hides_title);
}

/// The tabs between cells stay, so that a value which moves to another column is a change. Patterns
/// see a space there; a row in which one spans cells loses its tabs.
std::string row_that_counts(std::string_view row, const PageFilter& filter) {
    std::string line = collapse_spaces(without_ignored(collapse_spaces(row), filter));
    if (line.empty() || !row.contains('\t')) {
        return line;
    }
    const std::string kept = without_ignored(std::string(row), filter);
    std::string cells;
    for (const auto cell : std::views::split(kept, '\t')) {
        cells.append(collapse_spaces(std::string_view(cell.begin(), cell.end()))).append("\t");
    }
    cells.resize(cells.size() - std::min<std::size_t>(cells.size(), 1));
    return collapse_spaces(cells) == line ? cells : line;
}

std::vector<dom::PlacedLine> lines_without_title(std::string_view text) {
    std::vector<dom::PlacedLine> lines(1);
    while (!text.empty()) {
        lines.push_back({.text = std::string(take_line(text)), .is_in_main = true});
    }
    return lines;
}

PageText text_of_html(const std::string& markup, const PageFilter& filter) {
    const dom::TextFilter& elements = filter.elements;
    PageText text{.form = PageText::Form::page, .is_chosen = !elements.only.empty()};
    const auto document = dom::Document::parse(markup);
    text.lines = document ? dom::placed_lines(*document, elements)
                          : lines_without_title(dom::text_without_tree(markup));
    text.is_unmatched =
        document && text.lines.size() == 1 && dom::only_matches_nothing(*document, elements);
    for (dom::PlacedLine& line : text.lines) {
        line.text = row_that_counts(line.text, filter);
    }
    if (std::string& title = text.lines.front().text; !title.empty()) {
        title = counts_title(document.value(), elements) ? "Title: " + title : "";
    }
    return text;
}

PageText text_of_plain_text(std::string_view whole, const PageFilter& filter, JsonAs json) {
    PageText text{.form = PageText::Form::other, .lines = lines_without_title(whole)};
    std::string kept;
    for (dom::PlacedLine& line : text.lines) {
        line.text = without_ignored(std::move(line.text), filter);
        kept.append(line.text).push_back('\n');
        line.text = collapse_spaces(line.text);
    }
    auto members = json == JsonAs::members ? text_of_json(kept) : std::nullopt;
    return members ? std::move(*members) : std::move(text);
}

PageText text_of_document(const document::Contents& contents, const PageFilter& filter) {
    PageText text{.form = PageText::Form::other, .lines = std::vector<dom::PlacedLine>(1)};
    std::optional<std::uint32_t> heading;
    for (const document::Block& block : contents.blocks) {
        const bool is_heading = block.role == document::Block::Role::heading;
        const auto first = static_cast<std::uint32_t>(text.lines.size());
        for (std::string_view rest = block.text; !rest.empty();) {
            text.lines.push_back({.text = row_that_counts(take_line(rest), filter),
                                  .is_in_main = true,
                                  .parent = is_heading ? std::nullopt : heading});
        }
        heading = is_heading && first < text.lines.size() ? first : heading;
    }
    return text;
}

PageText lines_of(const Body& body, const PageFilter& filter, JsonAs json) {
    using document::Kind;
    const Kind kind =
        body.is_html() ? Kind::html : document::kind_of(body.content, body.content_type);
    if (kind == Kind::html || kind == Kind::text) {
        std::string decoded = html::decode_document(body.content, body.content_type).text;
        return kind == Kind::text
                   ? text_of_plain_text(decoded, filter, json)
                   : text_of_html(dom::with_chunks_in_place(std::move(decoded)), filter);
    }
    if (kind == Kind::other || body.truncated) {
        return {};
    }
    const document::Contents contents = document::read(body.content, body.content_type);
    return contents.problem ? PageText() : text_of_document(contents, filter);
}

/// Ends both after the last place where `from`'s closing passage stands in each.
bool end_at_passage(std::string& from, std::string& other, std::size_t end) {
    constexpr std::size_t passage_size = 100;
    if (end < passage_size) {
        return false;
    }
    const std::size_t found = other.rfind(from.substr(end - passage_size, passage_size));
    if (found == std::string::npos) {
        return false;
    }
    from.resize(end);
    other.resize(found + passage_size);
    return true;
}

/// Before the last words, which the cut may have spoilt.
std::size_t sound_end(std::string_view text) {
    constexpr std::size_t margin = 100;
    std::size_t end = text.size() - std::min(text.size(), margin);
    while (end > 0 && is_utf8_continuation(text[end])) {
        --end;
    }
    return end;
}

}  // namespace

bool Body::is_html() const {
    return html::is_html(html::media_type(content_type), content);
}

bool Body::is_empty_shell() const {
    return !is_rendered && is_html() && html::is_empty_shell(content);
}

std::string PageText::joined() const {
    std::string text;
    for (const std::uint32_t line : shown) {
        text.append(lines[line].text).push_back('\n');
    }
    return text;
}

std::string without_ignored(std::string line, const PageFilter& filter) {
    for (const Pattern& pattern : filter.ignore_text) {
        pattern.erase_from(line);
    }
    return line;
}

PageText text_of(const Body& body, const PageFilter& filter, JsonAs json) {
    PageText text = lines_of(body, filter, json);
    for (std::uint32_t line = 0; line < text.lines.size(); ++line) {
        if (!text.lines[line].text.empty()) {
            text.shown.push_back(line);
        }
    }
    return text;
}

void end_at_the_same_place(std::string& a, std::string& b) {
    const std::size_t end = sound_end(a.size() < b.size() ? a : b);
    const bool agree = a.compare(0, end, b, 0, end) == 0;
    if (agree || !(end_at_passage(a, b, sound_end(a)) || end_at_passage(b, a, sound_end(b)))) {
        a.resize(end);
        b.resize(end);
    }
    for (std::string* text : {&a, &b}) {
        if (!text->empty() && !text->ends_with('\n')) {
            *text += '\n';
        }
    }
}

}  // namespace amble::watch
