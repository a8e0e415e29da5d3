// The renderings that are lines of text: terminal, plain mail and ntfy.

#include <fmt/core.h>

#include "base/text.hpp"
#include "jobs/watch/digest/listing.hpp"
#include "jobs/watch/digest/render.hpp"

namespace amble {
namespace {

constexpr ListingLimits page_limits{
    .items_a_section = 40,
    .links_an_item = 3,
    .diffs = {.rows = 12, .edits_a_line = 16, .longest_span = 160},
};
constexpr ListingLimits phone_limits{
    .items_a_section = 10,
    .links_an_item = 2,
    .diffs = {.rows = 4, .edits_a_line = 4, .longest_span = 80},
};

constexpr Bytes longest_page = kilobytes(40);
/// ntfy turns a message over 4,096 bytes into an attachment, and cuts push notifications sooner.
constexpr Bytes longest_for_ntfy{3'500};

constexpr std::string_view bold = "1";
constexpr std::string_view dim = "2";
constexpr std::string_view bold_yellow = "1;33";
constexpr std::string_view cyan = "36";

class TextWriter {
public:
    explicit TextWriter(TerminalColor color) : colored_(color == TerminalColor::on) {}

    std::string whole(const Listing& listing) && {
        add_line(0, listing.headline, bold);
        return std::move(*this).under_headline(listing);
    }

    std::string under_headline(const Listing& listing) && {
        add_line(0, listing.facts, dim);
        for (const Listing::Section& section : listing.sections) {
            text_ += '\n';
            add_line(0, section.heading, section.is_warning ? bold_yellow : bold);
            for (const Listing::Item& item : section.items) {
                add_item(item);
            }
            add_line(1, section.more_items, dim);
        }
        for (const std::string& note : listing.notes) {
            text_ += '\n';
            add_line(0, note);
        }
        return std::move(text_);
    }

private:
    void add_line(std::size_t depth, std::string_view line, std::string_view style = {}) {
        if (line.empty()) {
            return;
        }
        text_.append(2 * depth, ' ');
        text_ += colored_ && !style.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", style, line) : line;
        text_ += '\n';
    }

    void add_item(const Listing::Item& item) {
        add_line(1, item.label);
        add_line(2, item.detail, dim);
        for (const Listing::Link& link : item.links) {
            add_line(item.label.empty() ? 1 : 2, link.text, cyan);
        }
        add_line(2, item.more_links, dim);
        if (!item.moved_to.text.empty()) {
            add_line(2, "now at " + item.moved_to.text, cyan);
        }
        const std::string edits = item.diff_text(colored_);
        for (std::string_view rest = edits; !rest.empty();) {
            add_line(2, take_line(rest));
        }
        add_line(2, item.diff_note, dim);
    }

    bool colored_;
    std::string text_;
};

}  // namespace

std::string digest_for_terminal(const Digest& digest, TerminalColor color) {
    return render_within(longest_page, digest, page_limits,
                         [&](const Listing& listing) { return TextWriter(color).whole(listing); });
}

std::string digest_as_mail_text(const Digest& digest) {
    return digest_for_terminal(digest, TerminalColor::off) +
           "\n-- \nSent by amble watch. The full diffs are in the workspace's changes.html.\n";
}

std::string digest_for_ntfy(const Digest& digest) {
    return render_within(longest_for_ntfy, digest, phone_limits, [](const Listing& listing) {
        return TextWriter(TerminalColor::off).under_headline(listing);
    });
}

}  // namespace amble
