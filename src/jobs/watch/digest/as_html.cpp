
#include <fmt/core.h>

#include "base/markup/escape.hpp"
#include "base/text.hpp"
#include "embedded/mail_html.hpp"
#include "jobs/watch/digest/listing.hpp"
#include "jobs/watch/digest/render.hpp"

namespace amble {
namespace {

constexpr ListingLimits html_limits{
    .items_a_section = 40,
    .links_an_item = 3,
    .diffs = {.rows = 12, .edits_a_line = 16, .longest_span = 240},
};

/// Gmail hides what comes after about 100 KB.
constexpr Bytes longest_mail = kilobytes(80);

// Each background comes with its text colour, so that a reader's dark theme cannot clash with it.
constexpr std::string_view quiet_style = "color:#6b7584;font-size:13px";
constexpr std::string_view warning_style =
    "margin:0 0 8px;padding:8px 12px;border-left:3px solid "
    "#855200;background:#fdf3d9;color:#1b2028";

struct LineLook {
    std::string_view sign;
    std::string_view tag;
    std::string_view background;
    std::string_view mark;
};

constexpr LineLook removed_look{"−", "del", "#fdeceb", "#fbc2bf"};
constexpr LineLook added_look{"+", "ins", "#e6f6eb", "#aee8bf"};

std::string block(std::string_view style, std::string_view markup) {
    return markup.empty() ? "" : fmt::format("<div style=\"{}\">{}</div>\n", style, markup);
}

std::string write_line(const diff::Line& line) {
    const LineLook& look = line.kind == diff::LineKind::removed ? removed_look : added_look;
    std::string markup = fmt::format("{} ", look.sign);
    for (const diff::Span& span : line.spans()) {
        const std::string text = escape_markup(printable(span.text));
        markup += span.changed && line.counterpart != 0
                      ? fmt::format(R"(<{0} style="background:{1};text-decoration:none">{2}</{0}>)",
                                    look.tag, look.mark, text)
                      : text;
    }
    return block(fmt::format("padding:3px 8px;color:#1b2028;background:{}", look.background),
                 markup);
}

std::string write_item(const Listing::Item& item) {
    std::string markup = block("font-weight:600", escape_markup(item.label));
    markup += block("font-size:13px", escape_markup(item.detail));
    for (const Listing::Link& link : item.links) {
        markup += block("font-size:13px", html_link(link.url, link.text));
    }
    markup += block(quiet_style, item.more_links);
    if (!item.moved_to.text.empty()) {
        markup +=
            block("font-size:13px", "now at " + html_link(item.moved_to.url, item.moved_to.text));
    }
    for (const diff::Hunk& hunk : item.diff) {
        std::string lines = block(quiet_style, escape_markup(printable(hunk.heading)));
        for (const diff::Line& line : hunk.lines) {
            lines += write_line(line);
        }
        markup += block("margin-top:6px;font-size:14px", lines);
    }
    return markup + block(quiet_style, item.diff_note);
}

std::string write_fragment(const Listing& listing) {
    std::string markup = block(quiet_style, listing.facts);
    for (const Listing::Section& section : listing.sections) {
        markup += fmt::format("<h2 style=\"margin:24px 0 8px;font-size:17px\">{}</h2>\n",
                              section.heading);
        for (const Listing::Item& item : section.items) {
            markup +=
                block(section.is_warning ? warning_style : "margin:0 0 14px", write_item(item));
        }
        markup += block(quiet_style, section.more_items);
    }
    for (const std::string& note : listing.notes) {
        markup += block("margin-top:16px", escape_markup(note));
    }
    return markup;
}

}  // namespace

std::string digest_as_html_fragment(const Digest& digest, Bytes most) {
    return render_within(most, digest, html_limits, write_fragment);
}

std::string digest_as_mail_html(const Digest& digest) {
    return fmt::format(fmt::runtime(embedded::mail_html),
                       fmt::arg("headline", escape_markup(headline(digest))),
                       fmt::arg("digest", digest_as_html_fragment(digest, longest_mail)));
}

}  // namespace amble
