#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace amble {

/// An absolute http or https URL, as the WHATWG URL Standard parses it, without its fragment.
/// It is one string and four offsets into it. A default-constructed Url is empty in every part.
class Url {
public:
    /// Longer input is rejected. Chromium has the same limit.
    static constexpr Bytes longest_input = mebibytes(2);

    /// Nothing if `input` is invalid, or is not http or https. Non-ASCII bytes in the path and
    /// query are percent-encoded unchanged, whether or not they are valid UTF-8.
    static std::optional<Url> parse(std::string_view input);
    /// `reference` resolved against this URL.
    std::optional<Url> resolve(std::string_view reference) const;

    /// The form in which amble requests and stores a URL: as it was written, since a server or a
    /// replay tool may tell "%d1" from "%D1".
    Url without_credentials() &&;
    /// The form in which amble compares URLs and holds them against rules: no credentials, and
    /// percent-encoding normalised as in RFC 3986 section 6.2.2.
    Url normalized() const&;
    /// The same in place, with no allocation.
    Url normalized() &&;

    /// The WHATWG serialisation.
    const std::string& href() const { return href_; }
    bool is_https() const { return href_.starts_with("https"); }
    /// Both still percent-encoded.
    std::string_view username() const;
    std::string_view password() const;
    /// Lower-case ASCII, without the port. An IPv6 address keeps its brackets.
    std::string_view host() const { return between(host_start_, host_end_); }
    /// The host, and the port unless it is the scheme's default: the value of a Host header.
    std::string_view authority() const { return between(host_start_, path_start_); }
    std::uint16_t port() const;
    /// Such as "https://example.com:8443".
    std::string origin() const;
    std::string_view path() const { return between(path_start_, path_end_); }
    /// Without its "?".
    std::optional<std::string_view> query() const;
    /// The path and query, as a request line has them.
    std::string_view target() const { return between(path_start_, href_.size()); }

    bool operator==(const Url& other) const { return href() == other.href(); }

private:
    class Parser;

    std::string_view between(std::size_t start, std::size_t end) const {
        return std::string_view(href_).substr(start, end - start);
    }
    /// "http://" or "https://".
    std::string_view scheme_prefix() const { return is_https() ? "https://" : "http://"; }
    /// The username and password, without the "@".
    std::string_view credentials() const;
    void drop_credentials();

    // https://user:password@example.com:8443/path?query
    //                       |          |    |    `path_end_
    //                       |          |    `path_start_
    //                       |          `host_end_
    //                       `host_start_
    std::string href_;
    std::uint32_t host_start_ = 0;
    std::uint32_t host_end_ = 0;
    std::uint32_t path_start_ = 0;
    std::uint32_t path_end_ = 0;
};

/// The text of a URL, with its percent-encoding as `Url::normalized` has it.
std::string normal_href(std::string_view href);

}  // namespace amble
