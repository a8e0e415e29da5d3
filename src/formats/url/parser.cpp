// The basic URL parser of the URL Standard, section 4.4, for http and https alone. It takes a
// component at a time where the standard takes a character; comments name the standard's states.

#include <algorithm>
#include <utility>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "formats/url/domain.hpp"
#include "formats/url/percent.hpp"
#include "formats/url/scheme.hpp"
#include "formats/url/url.hpp"

namespace amble {
namespace {

constexpr ByteSet tab_or_newline = ByteSet().with("\t\n\r");
constexpr ByteSet tab_newline_or_hash = tab_or_newline.with("#");
constexpr ByteSet slashes = ByteSet().with("/\\");
constexpr ByteSet authority_end = slashes.with("?");
/// The bytes that must be rewritten in a path. Dot segments are handled separately.
constexpr ByteSet rewritten_in_path = encode_set::path.with("\\");

bool starts_with_slash(std::string_view text) {
    return !text.empty() && slashes.contains(text.front());
}

std::string_view trim_controls_and_spaces(std::string_view text) {
    while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') {
        text.remove_prefix(1);
    }
    while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') {
        text.remove_suffix(1);
    }
    return text;
}

/// Scheme state. Takes the scheme and its colon off `text`; empty if there is none.
std::string_view take_scheme(std::string_view& text) {
    if (text.empty() || !is_alpha(text.front())) {
        return {};
    }
    const std::string_view scheme(text.begin(), std::ranges::find_if_not(text, [](char c) {
                                      return is_alnum(c) || c == '+' || c == '-' || c == '.';
                                  }));
    if (scheme.size() == text.size() || text[scheme.size()] != ':') {
        return {};
    }
    text.remove_prefix(scheme.size() + 1);
    return scheme;
}

/// Splits into host and port. The colons inside an IPv6 address are skipped.
std::pair<std::string_view, std::string_view> split_port(std::string_view authority) {
    const std::size_t colon =
        authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
    if (colon == std::string_view::npos) {
        return {authority, {}};
    }
    return {authority.substr(0, colon), authority.substr(colon + 1)};
}

/// 1 if the first segment of `path` is ".", 2 if it is "..", however they are escaped; else 0.
int leading_dots(std::string_view path) {
    int dots = 0;
    for (; !path.empty() && !starts_with_slash(path); ++dots) {
        if (dots == 2 || (path.front() != '.' && leading_escape(path) != '.')) {
            return 0;
        }
        path.remove_prefix(path.front() == '.' ? 1 : 3);
    }
    return dots;
}

/// Whether `path` is already as it would be serialised, which nearly every real one is.
bool is_plain_path(std::string_view path) {
    for (std::size_t at = 0; at < path.size(); ++at) {
        if (rewritten_in_path.contains(path[at]) ||
            (path[at] == '/' && leading_dots(path.substr(at + 1)) != 0)) {
            return false;
        }
    }
    return true;
}

}  // namespace

/// Writes one Url from left to right. It allocates once, unless escapes lengthen the text.
class Url::Parser {
public:
    /// An empty `base` means that there is no base URL.
    static std::optional<Url> run(std::string_view input, const Url& base) {
        if (size_of(input) > longest_input) {
            return std::nullopt;
        }
        input = trim_controls_and_spaces(input);
        std::string_view text = tab_newline_or_hash.take_until(input);
        std::string joined;
        if (!input.empty() && input.front() != '#') {
            joined = std::string(text).append(split_once(input, '#').first);
            std::erase_if(joined, [](char c) { return tab_or_newline.contains(c); });
            text = joined;
        }
        std::optional<Url> url(std::in_place);
        if (!Parser(*url).read(text, base)) {
            url.reset();
        }
        return url;
    }

private:
    explicit Parser(Url& url) : url_(url), href_(url.href_) {}

    std::uint32_t position() const { return static_cast<std::uint32_t>(href_.size()); }

    bool read(std::string_view text, const Url& base) {
        const bool has_base = !base.href_.empty();
        const std::string_view scheme = take_scheme(text);
        const bool https = scheme.empty() ? base.is_https() : equals_ignoring_case(scheme, "https");
        if (scheme.empty() ? !has_base : !https && !equals_ignoring_case(scheme, "http")) {
            return false;
        }
        const bool two_slashes = starts_with_slash(text) && starts_with_slash(text.substr(1));
        if (two_slashes || !has_base || https != base.is_https()) {
            return read_absolute(text, https);
        }
        read_relative(text, base);
        return true;
    }

    /// Special authority ignore slashes state, and the states after it.
    bool read_absolute(std::string_view text, bool https) {
        while (starts_with_slash(text)) {
            text.remove_prefix(1);
        }
        const std::string_view prefix = https ? "https://" : "http://";
        href_.reserve(prefix.size() + text.size() + 1);
        href_ += prefix;
        if (!read_authority(authority_end.take_until(text))) {
            return false;
        }
        url_.path_start_ = position();
        href_ += '/';
        read_path_and_query(text.substr(starts_with_slash(text) ? 1 : 0));
        return true;
    }

    /// Relative state and relative slash state.
    void read_relative(std::string_view text, const Url& base) {
        url_.host_start_ = base.host_start_;
        url_.host_end_ = base.host_end_;
        url_.path_start_ = base.path_start_;
        url_.path_end_ = base.path_end_;
        const auto keep = [&](std::size_t size) {
            href_.reserve(size + text.size());
            href_ += base.between(0, size);
        };
        if (text.empty()) {
            keep(base.href_.size());
        } else if (text.front() == '?') {
            keep(base.path_end_);
            append_percent_encoded(href_, text, encode_set::special_query);
        } else if (starts_with_slash(text)) {
            keep(base.path_start_ + 1);
            read_path_and_query(text.substr(1));
        } else {
            keep(base.between(0, base.path_end_).rfind('/') + 1);
            read_path_and_query(text);
        }
    }

    /// Authority state and host state.
    bool read_authority(std::string_view authority) {
        if (authority.contains('@')) {
            const std::size_t at_sign = authority.rfind('@');
            read_credentials(authority.substr(0, at_sign));
            authority.remove_prefix(at_sign + 1);
        }
        const auto [host, port] = split_port(authority);
        url_.host_start_ = position();
        if (!append_host(href_, host)) {
            return false;
        }
        url_.host_end_ = position();
        return port.empty() || read_port(port);
    }

    void read_credentials(std::string_view credentials) {
        const auto [username, password] = split_once(credentials, ':');
        append_percent_encoded(href_, username, encode_set::userinfo);
        if (!password.empty()) {
            href_ += ':';
            append_percent_encoded(href_, password, encode_set::userinfo);
        }
        if (!username.empty() || !password.empty()) {
            href_ += '@';
        }
    }

    /// Port state.
    bool read_port(std::string_view digits) {
        const std::optional<std::uint64_t> port = parse_unsigned(digits);
        if (!port || *port > UINT16_MAX) {
            return false;
        }
        if (*port != (url_.is_https() ? 443 : 80)) {
            href_ += ':';
            href_ += std::to_string(*port);
        }
        return true;
    }

    /// Path state and query state. What has been written so far ends in a slash.
    void read_path_and_query(std::string_view text) {
        std::string_view path = text.substr(0, text.find('?'));
        const std::string_view query = text.substr(path.size());
        while (leading_dots(path) != 0) {
            read_segment(path);
        }
        if (is_plain_path(path)) {
            href_ += path;
        } else {
            while (!path.empty()) {
                read_segment(path);
            }
        }
        url_.path_end_ = position();
        if (!query.empty()) {
            append_percent_encoded(href_, query, encode_set::special_query);
        }
    }

    /// Takes one segment, and the slash after it, off `path`.
    void read_segment(std::string_view& path) {
        const int dots = leading_dots(path);
        const std::string_view segment = slashes.take_until(path);
        if (dots == 0) {
            append_percent_encoded(href_, segment, encode_set::path);
            href_ += path.empty() ? "" : "/";
        } else if (dots == 2 && position() > url_.path_start_ + 1) {
            href_.resize(href_.rfind('/', href_.size() - 2) + 1);
        }
        path.remove_prefix(path.empty() ? 0 : 1);
    }

    Url& url_;
    std::string& href_;
};

std::optional<Url> Url::parse(std::string_view input) {
    return Parser::run(input, Url());
}

std::optional<Url> Url::resolve(std::string_view reference) const {
    return Parser::run(reference, *this);
}

std::string scheme_of(std::string_view reference) {
    return lowercase(take_scheme(reference));
}

}  // namespace amble
