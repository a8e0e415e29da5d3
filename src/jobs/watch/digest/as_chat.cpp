// Slack and Discord. Both have a markup of their own, in which a site's text could ping people.

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "formats/url/percent.hpp"
#include "jobs/watch/digest/listing.hpp"
#include "jobs/watch/digest/render.hpp"

namespace amble {
namespace {

constexpr ListingLimits chat_limits{
    .items_a_section = 15,
    .links_an_item = 2,
    .diffs = {.rows = 4, .edits_a_line = 6, .longest_span = 100},
};

/// Slack splits a message past 4,000 characters and Discord refuses one past 2,000. Text has no
/// more characters than bytes.
constexpr Bytes longest_for_slack{3'900};
constexpr Bytes longest_for_discord{2'000};

/// Invisible, but it breaks up a mention or a marker.
constexpr std::string_view zero_width_space = "\u200b";

/// Neither service can escape a backtick in a code block, so a look-alike stands in.
std::string defused(std::string_view text) {
    std::string safe;
    for (const char c : text) {
        safe += c == '`' ? std::string_view("\u02cb") : std::string_view(&c, 1);
        safe += c == '@' ? zero_width_space : "";
    }
    return safe;
}

/// The same address, spelled with nothing that could end a link or mention everyone.
std::string defused_url(std::string_view url) {
    std::string safe;
    for (; !url.empty(); url.remove_prefix(1)) {
        const bool pings =
            url.starts_with("@everyone") || url.starts_with("@here") || url.starts_with("@channel");
        if (pings || std::string_view("<>|`\\").contains(url.front())) {
            append_escape(safe, url.front());
        } else {
            safe += url.front();
        }
    }
    return safe;
}

struct Slack {
    static std::string entities(std::string_view text) {
        std::string safe;
        for (const char c : text) {
            if (c == '&') {
                safe += "&amp;";
            } else if (c == '<' || c == '>') {
                safe += c == '<' ? "&lt;" : "&gt;";
            } else {
                safe += c;
            }
        }
        return safe;
    }
    /// Slack cannot escape its formatting marks, but they take effect only at the edge of a word.
    static std::string text(std::string_view plain) {
        std::string safe;
        for (const char c : entities(defused(plain))) {
            const bool is_marker = c == '*' || c == '_' || c == '~';
            safe += is_marker ? fmt::format("{0}{1}{0}", zero_width_space, c) : std::string(1, c);
        }
        return safe;
    }
    static std::string bold(std::string_view plain) { return fmt::format("*{}*", text(plain)); }
    static std::string link(std::string_view url) {
        return fmt::format("<{}>", entities(defused_url(url)));
    }
    static std::string code(std::string_view lines) {
        return fmt::format("```\n{}```", entities(defused(lines)));
    }
};

struct Discord {
    static std::string text(std::string_view plain) {
        std::string safe;
        for (const char c : defused(plain)) {
            safe += std::string_view("\\*_~|<>[]#-").contains(c) ? "\\" : "";
            safe += c;
        }
        return safe;
    }
    static std::string bold(std::string_view plain) { return fmt::format("**{}**", text(plain)); }
    static std::string link(std::string_view url) { return fmt::format("<{}>", defused_url(url)); }
    static std::string code(std::string_view lines) {
        return fmt::format("```diff\n{}```", defused(lines));
    }
};

template <class Dialect>
std::string write_item(const Listing::Item& item) {
    std::string out;
    const auto add = [&](const std::string& line) {
        if (!line.empty()) {
            out += (out.empty() ? "\n• " : "\n") + line;
        }
    };
    const auto linked = [](const Listing::Link& link) {
        return link.url.empty() ? Dialect::text(link.text) : Dialect::link(link.url);
    };
    add(Dialect::text(item.label));
    add(Dialect::text(item.detail));
    for (const Listing::Link& link : item.links) {
        add(linked(link));
    }
    add(item.more_links);
    add(item.moved_to.text.empty() ? "" : "now at " + linked(item.moved_to));
    add(item.diff.empty() ? "" : Dialect::code(item.diff_text(false)));
    add(item.diff_note);
    return out;
}

template <class Dialect>
std::string write_message(const Listing& listing) {
    std::string out = fmt::format("{}\n{}", Dialect::bold(listing.headline), listing.facts);
    for (const Listing::Section& section : listing.sections) {
        out += "\n\n" + Dialect::bold(section.heading);
        for (const Listing::Item& item : section.items) {
            out += write_item<Dialect>(item);
        }
        out += section.more_items.empty() ? "" : "\n• " + section.more_items;
    }
    for (const std::string& note : listing.notes) {
        out += "\n\n" + Dialect::text(note);
    }
    return out;
}

}  // namespace

std::string digest_for_slack(const Digest& digest) {
    const nlohmann::json payload = {
        {"text", render_within(longest_for_slack, digest, chat_limits, write_message<Slack>)},
        // A preview would have Slack fetch the pages, with no regard for the site's pace.
        {"unfurl_links", false},
        {"unfurl_media", false},
    };
    return json_text(payload);
}

std::string digest_for_discord(const Digest& digest) {
    constexpr int suppress_embeds = 4;
    const nlohmann::json payload = {
        {"content",
         render_within(longest_for_discord, digest, chat_limits, write_message<Discord>)},
        {"allowed_mentions", {{"parse", nlohmann::json::array()}}},
        {"flags", suppress_embeds},
    };
    return json_text(payload);
}

}  // namespace amble
