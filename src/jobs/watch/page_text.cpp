#include "jobs/watch/page_text.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/dom/streamed.hpp"
#include "formats/html/charset.hpp"
#include "formats/html/media_type.hpp"

namespace amble::watch {
namespace {

/// A whole heading, or one part of a title such as "404 - Not Found | Shop".
bool is_error_heading(std::string_view heading) {
    static const Pattern pattern = or_throw(Pattern::parse(
        R"((?i)(^|[|:·–—]|\s-)\s*((http )?error )?([45]\d\d\W*)?)"
        R"(((page |file )?not found|forbidden|access denied|(internal )?server error|bad gateway|)"
        R"(gateway time-?out|too many requests|(service|site) (temporarily )?unavailable|)"
        R"(database error|error establishing a database connection|)"
        R"((site )?(is )?(down for|under) maintenance)[.!]?\s*($|[|:·–—]|-\s))"));
    return pattern.is_found_in(heading.substr(0, 200));
}

/// Weaker signs count only on a page that says little else. `visible` is what `filter` left of it.
bool reads_like_an_error(const dom::Document& document, std::string_view title,
                         const dom::TextFilter& filter, const std::string& visible) {
    constexpr Bytes short_page{1000};
    static const Pattern vague_title = or_throw(Pattern::parse(
        R"((?i)^(error|oops|maintenance|(temporarily )?unavailable|just a moment)\W*$)"));
    if (is_error_heading(title)) {
        return true;
    }
    // A filter only takes text away, so the page is read again only if little is left.
    const bool is_filtered = filter.main || !filter.only.empty() || !filter.ignore.empty();
    if (size_of(visible) >= short_page) {
        return false;
    }
    const std::string text = is_filtered ? dom::visible_text(document, {}) : visible;
    return size_of(text) < short_page &&
           (vague_title.is_found_in(title) || is_error_heading(split_once(text, '\n').first) ||
            (title.empty() && text.empty()));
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
    const std::string type = html::media_type(content_type);
    return type.empty() ? html::looks_like_html(content) : html::is_html_type(type);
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
