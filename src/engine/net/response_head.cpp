#include "engine/net/response_head.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <utility>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

constexpr Duration longest_retry_after = 24h * 365;

std::optional<int> read_status(std::string_view status_line) {
    const std::string_view code = trim(split_once(status_line, ' ').second).substr(0, 3);
    const auto number = parse_unsigned(code);
    if (!starts_with_ignoring_case(status_line, "HTTP/") || !number) {
        return std::nullopt;
    }
    return static_cast<int>(*number);
}

std::optional<Duration> read_wait(std::string_view value, Time servers_now) {
    if (const auto seconds = parse_decimal(value)) {
        const std::chrono::duration<double> wait(
            std::min(*seconds, to_seconds(longest_retry_after)));
        return std::chrono::ceil<Duration>(wait);
    }
    if (const auto with_unit = parse_duration(value)) {
        return std::min(*with_unit, longest_retry_after);
    }
    const auto date = parse_http_date(value);
    if (!date || *date < servers_now) {
        return std::nullopt;
    }
    return std::min(*date - servers_now, longest_retry_after);
}

/// RFC 9112 section 2.2. Readers differ on whether a lone CR ends a line, and so on where an
/// archived head ends.
std::string without_bare_returns(std::string head) {
    for (std::size_t at = 0; (at = head.find('\r', at)) != std::string::npos; ++at) {
        if (head[at + 1] != '\n') {
            head[at] = ' ';
        }
    }
    return head;
}

}  // namespace

ResponseHead::ResponseHead(std::string raw) : raw_(without_bare_returns(std::move(raw))) {
    std::string_view rest = raw_;
    status_ = read_status(take_line(rest));
    places_.reserve(16);
    while (!rest.empty()) {
        const std::size_t start = raw_.size() - rest.size();
        const std::string_view line = take_line(rest);
        const std::size_t colon = line.find(':');
        if (!line.empty() && is_space(line.front()) && !places_.empty()) {
            unfold(start, start + line.size());
        } else if (colon != std::string_view::npos) {
            places_.push_back({start, start + colon, start + line.size()});
        }
    }
}

/// RFC 9112 section 5.2: a line that starts with a space goes on with the last field.
void ResponseHead::unfold(std::size_t start, std::size_t end) {
    if (unfolded_.empty()) {
        unfolded_ = raw_;
    }
    for (std::size_t at = std::exchange(places_.back().end, end); at < start; ++at) {
        unfolded_[at] = ' ';
    }
}

std::string_view ResponseHead::protocol() const {
    return split_once(raw_, ' ').first;
}

ResponseHead::Field ResponseHead::field_at(const Place& place) const {
    const std::string_view raw = unfolded_.empty() ? raw_ : unfolded_;
    return {trim(raw.substr(place.start, place.colon - place.start)),
            trim(raw.substr(place.colon + 1, place.end - place.colon - 1))};
}

std::optional<std::string_view> ResponseHead::find(std::string_view name) const {
    std::optional<std::string_view> found;
    for (const Place& place : places_) {
        if (place.colon - place.start < name.size()) {
            continue;
        }
        const Field field = field_at(place);
        if (!equals_ignoring_case(field.name, name)) {
            continue;
        }
        if (!equals_ignoring_case(name, "Content-Type")) {
            return field.value;
        }
        // RFC 9110 section 8.3. A bare repeat of the type does not cancel its charset.
        if (!found || !starts_with_ignoring_case(*found, field.value)) {
            found = field.value;
        }
    }
    return found;
}

std::vector<std::string_view> ResponseHead::find_all(std::string_view name) const {
    std::vector<std::string_view> values;
    for (const Place& place : places_) {
        if (const Field field = field_at(place); equals_ignoring_case(field.name, name)) {
            values.push_back(field.value);
        }
    }
    return values;
}

std::vector<ResponseHead::Field> ResponseHead::fields() const {
    std::vector<Field> all;
    all.reserve(places_.size());
    for (const Place& place : places_) {
        all.push_back(field_at(place));
    }
    return all;
}

std::optional<Time> parse_http_date(std::string_view text) {
    const time_t seconds = curl_getdate(std::string(text).c_str(), nullptr);
    constexpr time_t year_10000 = 253'402'300'800;
    if (seconds < 0) {
        return std::nullopt;
    }
    return Time(std::chrono::seconds(std::min(seconds, year_10000)));
}

std::optional<Duration> retry_after(const ResponseHead& head, Time now) {
    // A date is on the server's clock, which may be wrong, so it counts from the server's Date.
    const Time servers_now = parse_http_date(head.find("Date").value_or("")).value_or(now);
    std::optional<Duration> longest;
    for (const std::string_view value : head.find_all("Retry-After")) {
        longest = std::max(longest, read_wait(value, servers_now));
        // A proxy may have joined several fields with commas. No piece of a date is a number.
        for (const std::string_view piece : split(value, ",")) {
            if (parse_decimal(piece)) {
                longest = std::max(longest, read_wait(piece, servers_now));
            }
        }
    }
    return longest;
}

bool has_conflicting_lengths(const ResponseHead& head) {
    std::optional<std::uint64_t> earlier;
    for (const std::string_view value : head.find_all("Content-Length")) {
        for (const std::string_view piece : split(value, ",")) {
            const auto length = parse_unsigned(piece);
            if (earlier && length != earlier) {
                return !head.find("Transfer-Encoding");
            }
            earlier = length;
        }
    }
    return false;
}

}  // namespace amble
