#include "jobs/watch/page_text.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/dom/streamed.hpp"
#include "formats/html/charset.hpp"
#include "formats/html/error_page.hpp"
#include "formats/html/media_type.hpp"

namespace amble::watch {
namespace {

/// `visible` is what `filter` left of the page.
bool reads_like_an_error(const dom::Document& document, std::string_view title,
                         const dom::TextFilter& filter, const std::string& visible) {
    // A filter only takes text away, so the page is read again only if little is left.
    const bool is_filtered = filter.main || !filter.only.empty() || !filter.ignore.empty();
    return is_filtered && size_of(visible) < html::short_page
               ? html::is_error_page(title, dom::visible_text(document, {}))
               : html::is_error_page(title, visible);
}

bool is_plain_text(std::string_view media_type) {
    return media_type.starts_with("text/") || media_type.ends_with("/json") ||
           media_type.ends_with("+json") || media_type == "application/xml";
}

bool counts_title(const dom::Document& document, const dom::TextFilter& filter) {
    const std::vector<dom::Node> titles = document.elements("title");
    const auto hides_title = [&](const dom::Selector& selector) {
        return !titles.empty() && selector.matches(titles.front());
    };
    return filter.only.empty() && !filter.main && std::ranges::none_of(filter.ignore, hides_title);
}

std::string without_ignored(std::string line, const PageFilter& filter) {
    for (const Pattern& pattern : filter.ignore_text) {
        pattern.erase_from(line);
    }
    return line;
}

void append_lines(std::string& lines, std::string_view text, const PageFilter& filter,
                  std::string_view label = {}) {
    while (!text.empty()) {
        const std::string line =
            collapse_spaces(without_ignored(std::string(take_line(text)), filter));
        if (!line.empty()) {
            lines.append(label).append(line).append("\n");
        }
    }
}

/// As `append_lines`, but the tabs between cells stay, so that a value which moves to another
/// column is a change. Patterns see a space there; a row in which one spans cells loses its tabs.
void append_rows(std::string& lines, std::string_view text, const PageFilter& filter) {
    while (!text.empty()) {
        const std::string_view row = take_line(text);
        std::string line = collapse_spaces(without_ignored(collapse_spaces(row), filter));
        if (line.empty()) {
            continue;
        }
        if (row.contains('\t')) {
            const std::string kept = without_ignored(std::string(row), filter);
            std::string cells;
            for (const auto cell : std::views::split(kept, '\t')) {
                cells.append(collapse_spaces(std::string_view(cell.begin(), cell.end())))
                    .append("\t");
            }
            cells.pop_back();
            line = collapse_spaces(cells) == line ? cells : line;
        }
        lines.append(line).append("\n");
    }
}

PageText text_of_html(const std::string& markup, const PageFilter& filter) {
    PageText text{.is_text = true};
    const auto document = dom::Document::parse(markup);
    if (!document) {
        append_rows(text.lines, dom::text_without_tree(markup), filter);
        return text;
    }
    const std::string title = document->title();
    const std::string visible = dom::visible_text(*document, filter.elements);
    if (counts_title(*document, filter.elements)) {
        append_lines(text.lines, title, filter, "Title: ");
    }
    append_rows(text.lines, visible, filter);
    text.is_unmatched = visible.empty() && dom::only_matches_nothing(*document, filter.elements);
    text.reads_like_an_error = reads_like_an_error(*document, title, filter.elements, visible);
    return text;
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

PageText text_of(const Body& body, const PageFilter& filter) {
    if (body.is_html()) {
        return text_of_html(
            dom::with_chunks_in_place(html::decode_document(body.content, body.content_type).text),
            filter);
    }
    PageText text{.is_text = is_plain_text(html::media_type(body.content_type))};
    if (text.is_text) {
        append_lines(text.lines, html::decode_document(body.content, body.content_type).text,
                     filter);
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
