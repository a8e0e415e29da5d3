#include "engine/net/cookie.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

constexpr std::size_t most_cookies = 100;
constexpr std::string_view http_only_mark = "#HttpOnly_";

/// Six, and the value, which may be empty. Copying a file's text often turns its tabs into spaces.
std::vector<std::string_view> fields_of_cookie(std::string_view line) {
    const bool has_tabs = line.contains('\t');
    std::vector<std::string_view> fields;
    while (fields.size() < 6 && !line.empty()) {
        const auto [field, rest] = split_once(line, has_tabs ? '\t' : ' ');
        fields.push_back(trim(field));
        line = has_tabs ? rest : trim(rest);
    }
    fields.push_back(trim(line));
    return fields;
}

std::optional<bool> flag_in(std::string_view field) {
    const bool is_set = equals_ignoring_case(field, "TRUE");
    return is_set || equals_ignoring_case(field, "FALSE") ? std::optional(is_set) : std::nullopt;
}

/// Some programs write a fraction, and nothing or -1 for a session's cookie.
std::optional<std::int64_t> expiry_in(std::string_view field) {
    if (field.empty() || field == "-1") {
        return 0;
    }
    const auto seconds = parse_unsigned(split_once(field, '.').first);
    if (!seconds) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(std::min<std::uint64_t>(*seconds, INT64_MAX));
}

}  // namespace

std::optional<Cookie> Cookie::parse(std::string_view line) {
    const bool is_http_only = line.starts_with(http_only_mark);
    const auto fields = fields_of_cookie(line.substr(is_http_only ? http_only_mark.size() : 0));
    const auto has_control = [](std::string_view field) {
        return std::ranges::any_of(field, is_control);
    };
    if (fields.size() < 7 || std::ranges::any_of(fields, has_control)) {
        return std::nullopt;
    }
    const std::string_view domain =
        fields[0].substr(std::min(fields[0].find_first_not_of('.'), fields[0].size()));
    const auto covers_subdomains = flag_in(fields[1]);
    const auto is_secure = flag_in(fields[3]);
    const auto expires = expiry_in(fields[4]);
    if (domain.empty() || domain.starts_with('#') || domain.contains(' ') || !covers_subdomains ||
        !is_secure || !expires || fields[5].empty()) {
        return std::nullopt;
    }
    return Cookie{.domain = lowercase(domain),
                  .covers_subdomains = *covers_subdomains || fields[0].starts_with('.'),
                  .path = std::string(fields[2].empty() ? "/" : fields[2]),
                  .is_secure = *is_secure,
                  .is_http_only = is_http_only,
                  .expires = *expires,
                  .name = std::string(fields[5]),
                  .value = std::string(fields[6])};
}

std::string Cookie::line() const {
    return fmt::format("{}{}{}\t{}\t{}\t{}\t{}\t{}\t{}", is_http_only ? http_only_mark : "",
                       covers_subdomains ? "." : "", domain, covers_subdomains ? "TRUE" : "FALSE",
                       path, is_secure ? "TRUE" : "FALSE", expires, name, value);
}

bool Cookie::is_for(std::string_view host) const {
    if (host.starts_with('[')) {
        host = host.substr(1, host.size() - 2);
    }
    return host == domain || (covers_subdomains && host.ends_with("." + domain));
}

bool Cookie::has_expired(Time now) const {
    return expires != 0 &&
           expires < std::chrono::floor<std::chrono::seconds>(now.time_since_epoch()).count();
}

CookieChanges CookieChanges::between(const Cookies& before, const Cookies& after) {
    CookieChanges changes;
    for (const Cookie& cookie : after) {
        if (std::ranges::find(before, cookie) == before.end()) {
            changes.set.push_back(cookie);
        }
    }
    for (const Cookie& old : before) {
        if (std::ranges::none_of(after, [&](const Cookie& one) { return one.has_place_of(old); })) {
            changes.removed.push_back(old);
        }
    }
    return changes;
}

void CookieChanges::apply_to(Cookies& cookies) const {
    for (const Cookie& gone : removed) {
        std::erase(cookies, gone);
    }
    for (const Cookie& cookie : set) {
        std::erase_if(cookies, [&](const Cookie& old) { return old.has_place_of(cookie); });
        cookies.push_back(cookie);
        if (cookies.size() > most_cookies) {
            cookies.erase(cookies.begin());
        }
    }
}

std::string_view cookie_name(std::string_view text) {
    return trim(text.substr(0, text.find_first_of("=;")));
}

}  // namespace amble
