#include "formats/robots/lines.hpp"

#include <algorithm>
#include <array>

#include "base/decompress.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/robots/rules.hpp"

namespace amble::robots {
namespace {

struct Spelling {
    std::string_view name;
    Field field;
    bool is_right = false;
};

constexpr auto spellings = std::to_array<Spelling>({
    {"disallow", Field::disallow, true},
    {"allow", Field::allow, true},
    {"user-agent", Field::user_agent, true},
    {"sitemap", Field::sitemap, true},
    {"crawl-delay", Field::crawl_delay, true},
    {"dissallow", Field::disallow},
    {"dissalow", Field::disallow},
    {"disalow", Field::disallow},
    {"diasllow", Field::disallow},
    {"disallaw", Field::disallow},
    {"disallowed", Field::disallow},
    {"dis-allow", Field::disallow},
    {"alow", Field::allow},
    {"allowed", Field::allow},
    {"useragent", Field::user_agent},
    {"user agent", Field::user_agent},
    {"user_agent", Field::user_agent},
    {"user-agents", Field::user_agent},
    {"site-map", Field::sitemap},
    {"site map", Field::sitemap},
    {"sitemaps", Field::sitemap},
    {"crawldelay", Field::crawl_delay},
    {"crawl delay", Field::crawl_delay},
    {"crawl_delay", Field::crawl_delay},
});

/// Text pasted from a web page brings no-break spaces with it.
std::string_view trim_pasted(std::string_view text) {
    constexpr std::string_view no_break_space = "\xc2\xa0";
    text = trim(text);
    while (text.starts_with(no_break_space)) {
        text = trim(text.substr(no_break_space.size()));
    }
    return text;
}

Line read_line(int number, std::string_view text) {
    for (const Spelling& spelling : spellings) {
        if (!starts_with_ignoring_case(text, spelling.name)) {
            continue;
        }
        const std::string_view after = text.substr(spelling.name.size());
        const std::string_view rest = trim_pasted(after);
        if (rest.starts_with(':')) {
            return {number, text, spelling.field, trim_pasted(rest.substr(1)), !spelling.is_right};
        }
        // Without a colon, accept only a one-word value, so that prose is not read as a rule.
        if (rest.size() < after.size() && std::ranges::none_of(rest, is_space)) {
            return {number, text, spelling.field, rest, true};
        }
    }
    return {number, text};
}

}  // namespace

LineReader::LineReader(std::string_view file) {
    // One byte past the limit shows whether the last line ends exactly there.
    constexpr Bytes limit = most_read + Bytes{1};
    // Gzipped files are often served without a Content-Encoding.
    const std::string start = is_gzip(file) ? decompress(Codec::gzip, file, limit).data
                                            : std::string(file.substr(0, limit.count));
    text_ = decode_text_file(start);
    if (size_of(start) > most_read) {
        text_.resize(text_.find_last_of("\r\n") + 1);
    }
    // Skips a byte order mark that an editor has doubled or truncated.
    position_ =
        static_cast<std::size_t>(std::ranges::mismatch(utf8_bom, text_).in2 - text_.begin());
}

std::optional<Line> LineReader::next() {
    std::string_view rest = std::string_view(text_).substr(position_);
    while (!rest.empty()) {
        const std::string_view text = trim_pasted(split_once(take_line(rest), '#').first);
        position_ = text_.size() - rest.size();
        ++number_;
        if (!text.empty()) {
            return read_line(number_, text);
        }
    }
    return std::nullopt;
}

std::optional<Duration> parse_crawl_delay(std::string_view value) {
    constexpr auto units = std::to_array<Unit>(
        {{"", 1}, {"s", 1}, {"sec", 1}, {"secs", 1}, {"second", 1}, {"seconds", 1}, {"ms", 0.001}});
    std::string number(value);
    std::ranges::replace(number, ',', '.');
    std::string_view rest = number;
    const std::optional<double> seconds = take_quantity(rest, units);
    if (!seconds) {
        const bool overflows = !value.empty() && std::ranges::all_of(value, is_digit);
        return overflows ? std::optional(longest_crawl_delay) : std::nullopt;
    }
    if (!rest.empty() && rest != ";") {
        return std::nullopt;
    }
    const double clamped = std::min(*seconds, to_seconds(longest_crawl_delay));
    return std::chrono::round<Duration>(std::chrono::duration<double>(clamped));
}

bool has_leading_token(std::string_view name, std::string_view token) {
    if (token.empty() || !starts_with_ignoring_case(name, token)) {
        return false;
    }
    // RFC 9309 allows no digits in a token, but real names have them, and MJ12bot is not MJ.
    const char next = name.size() > token.size() ? name[token.size()] : ' ';
    return !is_alnum(next) && next != '-' && next != '_';
}

}  // namespace amble::robots
