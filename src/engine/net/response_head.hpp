#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace amble {

/// A response's status line and header fields, kept byte for byte. No value holds a line break.
class ResponseHead {
public:
    struct Field {
        std::string_view name;
        std::string_view value;
    };

    ResponseHead() = default;
    /// Never fails: a line that is no field is passed over.
    explicit ResponseHead(std::string raw);

    const std::string& raw() const { return raw_; }
    /// Nothing if there is no status line.
    std::optional<int> status() const { return status_; }
    /// Such as "HTTP/1.1" or "HTTP/2".
    std::string_view protocol() const;

    /// The first field of that name, in any case. Of Content-Type, the last, as in browsers.
    std::optional<std::string_view> find(std::string_view name) const;
    std::vector<std::string_view> find_all(std::string_view name) const;
    std::vector<Field> fields() const;

private:
    struct Place {
        std::size_t start;
        std::size_t colon;
        std::size_t end;
    };

    void unfold(std::size_t start, std::size_t end);
    Field field_at(const Place& place) const;

    std::string raw_;
    /// `raw_` with spaces for the line breaks inside fields. Empty if there are none.
    std::string unfolded_;
    std::optional<int> status_;
    std::vector<Place> places_;
};

/// RFC 9112 section 6.3. libcurl would go by the last, and might pass off a part as the whole.
bool has_conflicting_lengths(const ResponseHead& head);

/// Any of the three forms of RFC 9110 section 5.6.7.
std::optional<Time> parse_http_date(std::string_view text);

/// How long Retry-After asks us to wait; the longest, if there are several. Nothing if it makes
/// no sense.
std::optional<Duration> retry_after(const ResponseHead& head, Time now);

}  // namespace amble
