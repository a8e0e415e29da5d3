#include "tools/about/document.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/markup/escape.hpp"
#include "base/markup/page.hpp"
#include "base/markup/wrap.hpp"
#include "base/text.hpp"
#include "embedded/about_css.hpp"

namespace amble::about {
namespace {

using Style = Prose::Style;

constexpr std::size_t mail_width = 72;

/// Whether both formats can make a link of it as it stands.
bool is_plain_address(std::string_view text) {
    const bool is_web = is_safe_link(text);
    const std::string_view marks = is_web ? "-._~:/?#@!$&+,;=%" : "-._+@";
    return (is_web || text.contains('@')) &&
           std::ranges::all_of(text, [marks](char c) { return is_alnum(c) || marks.contains(c); });
}

std::string markdown_escaped(std::string_view text) {
    std::string escaped;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool is_in_word =
            i > 0 && i + 1 < text.size() && is_alnum(text[i - 1]) && is_alnum(text[i + 1]);
        const bool is_markup =
            std::string_view("\\`*[]<>&#|~").contains(text[i]) || (text[i] == '_' && !is_in_word);
        escaped += is_markup ? "\\" : "";
        escaped += text[i];
    }
    return escaped;
}

/// Longer than any run of backticks in `text`.
std::string fence_for(std::string_view text, std::size_t least) {
    std::string fence(least, '`');
    while (text.contains(fence)) {
        fence += '`';
    }
    return fence;
}

std::string markdown_of(const Prose& prose) {
    std::string line;
    for (const auto& [style, text] : prose.spans()) {
        if (style == Style::code) {
            line += fmt::format("{0}{1}{2}{1}{0}", fence_for(text, 1),
                                text.contains('`') ? " " : "", text);
        } else if (style == Style::link && is_plain_address(text)) {
            line += fmt::format("<{}>", text);
        } else {
            line += markdown_escaped(text);
        }
    }
    return line;
}

std::string html_of(const Prose& prose) {
    std::string html;
    for (const auto& [style, text] : prose.spans()) {
        if (style == Style::code) {
            html += fmt::format("<code>{}</code>", escape_markup(text));
        } else if (style == Style::link && is_plain_address(text)) {
            html += fmt::format(R"(<a href="{0}{1}">{1}</a>)",
                                is_safe_link(text) ? "" : "mailto:", escape_markup(text));
        } else {
            html += escape_markup(text);
        }
    }
    return html;
}

/// `lead` starts the first line, and as many spaces start the others.
std::string wrapped(const Prose& prose, std::string_view lead) {
    std::string plain;
    for (const auto& [style, text] : prose.spans()) {
        plain += style == Style::link ? fmt::format("<{}>", text) : text;
    }
    return wrap_lines(lead, plain, mail_width);
}

}  // namespace

void Document::heading(std::string_view text) {
    blocks_.push_back({Kind::heading, {Prose("{}", {text})}});
}

std::string Document::to_markdown() const {
    std::string text = fmt::format("# {}\n", markdown_escaped(title_));
    for (const Block& block : blocks_) {
        text += "\n";
        if (block.kind == Kind::verbatim) {
            text += fmt::format("{0}\n{1}\n{0}\n", fence_for(block.lines, 3), block.lines);
        }
        for (const Prose& part : block.parts) {
            text += block.kind == Kind::heading ? "## " : "";
            text += block.kind == Kind::list ? "- " : "";
            text += markdown_of(part) + "\n";
        }
    }
    return text;
}

std::string Document::to_html() const {
    std::string body = fmt::format("<main>\n<h1>{}</h1>\n", escape_markup(title_));
    for (const Block& block : blocks_) {
        if (block.kind == Kind::verbatim) {
            body += fmt::format("<pre><code>{}</code></pre>\n", escape_markup(block.lines));
        } else if (block.kind == Kind::list) {
            body += "<ul>\n";
            for (const Prose& part : block.parts) {
                body += fmt::format("<li>{}</li>\n", html_of(part));
            }
            body += "</ul>\n";
        } else {
            body += fmt::format("<{0}>{1}</{0}>\n", block.kind == Kind::heading ? "h2" : "p",
                                html_of(block.parts.front()));
        }
    }
    return render_page({.title = title_, .body = body + "</main>", .style = embedded::about_css});
}

std::string Document::to_text() const {
    std::string text;
    for (const Block& block : blocks_) {
        text += text.empty() ? "" : "\n";
        for (std::string_view lines = block.lines; !lines.empty();) {
            text += fmt::format("    {}\n", printable(take_line(lines)));
        }
        for (const Prose& part : block.parts) {
            text += wrapped(part, block.kind == Kind::list ? "- " : "");
        }
    }
    return text;
}

}  // namespace amble::about
