#include "engine/settings/login.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/url/percent.hpp"

namespace amble {
namespace {

/// A shorter value is no secret, and could match other text by chance.
constexpr std::size_t shortest_secret = 8;
constexpr std::string_view how_to_export =
    "export the cookies from your browser as a cookies.txt, in the Netscape format";

bool name_has_any(const Cookie& cookie, std::initializer_list<std::string_view> words) {
    const std::string name = lowercase(cookie.name);
    return std::ranges::any_of(words, [&](std::string_view word) { return name.contains(word); });
}

bool is_preference(const Cookie& cookie) {
    return !is_session_cookie(cookie) &&
           name_has_any(cookie, {"lang", "locale", "currency", "country", "region", "theme"});
}

/// PHP writes "deleted".
bool is_blanked(const Cookie& cookie) {
    return cookie.value.empty() || cookie.value == "deleted";
}

void overwrite(std::string& text, std::size_t start, std::string_view secret) {
    if (secret.size() < shortest_secret) {
        return;
    }
    for (auto at = text.find(secret, start); at != std::string::npos;
         at = text.find(secret, at + secret.size())) {
        text.replace(at, secret.size(), secret.size(), '*');
    }
}

}  // namespace

Result<Cookies> parse_cookie_file(std::string_view contents) {
    if (contents.starts_with("SQLite format")) {
        return bad_input("this is a browser's own database", std::string(how_to_export));
    }
    const std::string text = decode_text_file(contents);
    if (trim(text).starts_with('[') || trim(text).starts_with('{')) {
        return bad_input("this is JSON", std::string(how_to_export));
    }
    Cookies cookies;
    std::size_t first_bad = 0;
    std::string_view rest = text;
    for (std::size_t number = 1; !rest.empty(); ++number) {
        const std::string_view line = trim(take_line(rest));
        if (auto cookie = Cookie::parse(line)) {
            cookies.push_back(std::move(*cookie));
        } else if (!line.empty() && !line.starts_with('#') && first_bad == 0) {
            first_bad = number;
        }
    }
    // Browsers hold a few odd cookies, such as those with no name, and export them too.
    if (cookies.empty()) {
        return bad_input(first_bad == 0 ? "it holds no cookie"
                                        : fmt::format("line {} is not a cookie", first_bad),
                         std::string(how_to_export));
    }
    return cookies;
}

bool is_session_cookie(const Cookie& cookie) {
    // Analytics, bot filters and forms have short-lived sessions and tokens of their own.
    return !name_has_any(cookie, {"_hj", "__cf", "csrf", "xsrf", "sbjs_"}) &&
           name_has_any(cookie, {"sess", "sid", "auth", "login", "logged", "token", "jwt"});
}

Login::Login(const Cookies& from_file) : from_file_(from_file), cookies_(from_file) {
    for (const Cookie& cookie : from_file) {
        if (!is_preference(cookie)) {
            names_.insert(cookie.name);
        }
    }
}

std::string Login::renew(CookieChanges& changes) {
    CookieChanges others;
    Cookies ended;
    for (Cookie& gone : changes.removed) {
        if (!owns(gone.name)) {
            others.removed.push_back(std::move(gone));
        } else if (std::erase(cookies_, gone) > 0) {
            ended.push_back(std::move(gone));
        }
    }
    for (Cookie& cookie : changes.set) {
        if (!owns(cookie.name)) {
            others.set.push_back(std::move(cookie));
            continue;
        }
        // An export does not always say truly which hosts a cookie is for.
        std::erase_if(cookies_, [&](const Cookie& old) {
            return old.name == cookie.name && old.path == cookie.path;
        });
        std::erase_if(ended, [&](const Cookie& old) { return old.name == cookie.name; });
        (is_blanked(cookie) ? ended : cookies_).push_back(std::move(cookie));
    }
    changes = std::move(others);
    const auto vital = std::ranges::find_if(
        ended, [this](const Cookie& one) { return cookies_.empty() || is_session_cookie(one); });
    return vital != ended.end() ? vital->name : "";
}

void Login::mask(std::string& text, std::size_t start) const {
    for (const Cookies* cookies : {&from_file_, &cookies_}) {
        for (const Cookie& cookie : *cookies) {
            overwrite(text, start, cookie.value);
            overwrite(text, start, percent_decode(cookie.value));
        }
    }
}

}  // namespace amble
