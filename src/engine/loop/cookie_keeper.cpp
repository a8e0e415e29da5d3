#include "engine/loop/cookie_keeper.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "formats/html/token_stream.hpp"
#include "formats/url/query.hpp"

namespace amble {
namespace {

/// A job need not follow every redirect, so some chains are never taken.
constexpr std::size_t most_open_chains = 10'000;
/// One such page may be for administrators, or for changing a password.
constexpr int closed_pages_of_a_logout = 3;

bool is_login_page(const Url& url) {
    constexpr std::string_view words =
        " login log-in log_in logon signin sign-in sign_in wp-login userlogin sso authorize"
        " anmelden ";
    const std::string place = fmt::format("{}{}", split_once(url.host(), '.').first, url.target());
    return std::ranges::any_of(split(place, "/?&=.:"),
                               [&](std::string_view word) { return is_listed(word, words); });
}

bool asks_for_password(const Reply& reply) {
    if (!reply.content().contains("password")) {
        return false;
    }
    html::TokenStream tokens(reply.content());
    while (const html::Token* token = tokens.next()) {
        if (token->tag == html::Tag::input && token->attribute("type") == "password") {
            return true;
        }
    }
    return false;
}

/// The browser's copy may be out of date, and it would send it to any port.
void drop_login_from(std::vector<Header>& headers, const Login& login) {
    for (Header& header : headers) {
        if (equals_ignoring_case(header.name, "Cookie")) {
            std::vector<std::string_view> pairs = split(header.value, ";");
            std::erase_if(pairs, [&](auto pair) { return login.owns(cookie_name(pair)); });
            header.value = fmt::format("{}", fmt::join(pairs, "; "));
        }
    }
    std::erase_if(headers, [](const Header& header) {
        return header.value.empty() && equals_ignoring_case(header.name, "Cookie");
    });
}

/// A renewed cookie opens the user's account just as the one in the file does.
ResponseHead with_login_masked(const ResponseHead& head, const Login& login) {
    std::string raw = head.raw();
    for (std::string_view rest = head.raw(); !rest.empty();) {
        const auto [name, cookie] = split_once(take_line(rest), ':');
        const std::string_view value = split_once(split_once(cookie, ';').first, '=').second;
        if (equals_ignoring_case(name, "Set-Cookie") && login.owns(cookie_name(cookie)) &&
            !value.empty() && value != "deleted") {
            const auto at = static_cast<std::size_t>(value.data() - head.raw().data());
            raw.replace(at, value.size(), value.size(), '*');
        }
    }
    return ResponseHead(std::move(raw));
}

}  // namespace

CookieKeeper::CookieKeeper(const Settings& settings, Log& log)
    : settings_(settings),
      log_(log),
      keeps_cookies_(settings.sites.general.named_policy.keeps_cookies) {}

void CookieKeeper::check_logins(Time now) {
    for (const std::string& warning : settings_.login_warnings) {
        log_.warn(warnings_.emplace_back(warning));
    }
    const auto has_expired = [now](const Cookie& cookie) { return cookie.has_expired(now); };
    for (const auto& [host, secrets] : settings_.secrets) {
        if (!secrets.login) {
            continue;
        }
        const Cookies& cookies = secrets.login->cookies();
        const auto expired = std::ranges::find_if(
            cookies, [&](const Cookie& one) { return has_expired(one) && is_session_cookie(one); });
        if (std::ranges::all_of(cookies, has_expired)) {
            warn(*secrets.login, host, "its cookies have expired");
        } else if (expired != cookies.end()) {
            warn(*secrets.login, host,
                 fmt::format("the cookie {} has expired", in_quotes(expired->name)));
        }
    }
}

Login* CookieKeeper::login_for(const Request& request) const {
    const Secrets* secrets = request.anonymous ? nullptr : settings_.secrets_for(request.url);
    return secrets ? secrets->login.get() : nullptr;
}

RedirectChain CookieKeeper::take_chain(const Request& request) {
    if (open_chains_.empty()) {
        return {};
    }
    const auto found = open_chains_.find(normal_href(request.url.href()));
    if (found == open_chains_.end()) {
        return {};
    }
    const std::vector<std::string>& urls = found->second.urls;
    // A link may lead to the same URL, and is then another page.
    const bool is_next_hop = request.redirects > 0 ||
                             normal_href(request.referrer) == urls.back() ||
                             std::ranges::count(urls, found->first) > 0;
    return is_next_hop ? std::move(open_chains_.extract(found).mapped()) : RedirectChain();
}

void CookieKeeper::add_cookies(const Request& request, const RedirectChain& chain,
                               HttpRequest& http) const {
    http.cookies = keeps_cookies_ ? jars_.for_host(request.url.host()) : chain.cookies;
    if (const auto own = settings_.secrets.find(request.url.host());
        own != settings_.secrets.end() && own->second.login) {
        drop_login_from(http.headers, *own->second.login);
    }
    if (const Login* login = login_for(request)) {
        std::erase_if(http.cookies, [&](const Cookie& one) { return login->owns(one.name); });
        // First, so that what a page has chosen replaces what the file says.
        http.cookies.insert(http.cookies.begin(), login->cookies().begin(), login->cookies().end());
        http.has_secret_cookies = true;
    }
}

void CookieKeeper::take_cookies(const Request& request, RedirectChain& chain, Reply& reply) {
    HttpResponse& http = reply.http;
    CookieChanges changes = std::exchange(http.cookie_changes, {});
    if (Login* login = login_for(request)) {
        login->mask(http.request_head, http.request_head.find("\r\nAccept"));
        http.head = with_login_masked(http.head, *login);
        if (const std::string ended = login->renew(changes); !ended.empty()) {
            chain.has_lost_login = true;
            warn(*login, request.url.host(),
                 fmt::format("the cookie {} ended at {}", in_quotes(ended), request.url.href()));
        }
    }
    if (!keeps_cookies_) {
        changes.apply_to(chain.cookies);
        reply.cookies = chain.cookies;
    } else if (!changes.empty()) {
        jars_.update(request.url.host(), changes);
    }
}

void CookieKeeper::conclude(const Request& request, RedirectChain& chain, Reply& reply) {
    const Login* login = login_for(request);
    if (login && request.accept == accept_pages && !chain.has_lost_login) {
        if (const std::string sign = sign_of_logout(request, reply, *login); !sign.empty()) {
            chain.has_lost_login = true;
            warn(*login, request.url.host(), sign);
        }
    }
    reply.has_lost_login = chain.has_lost_login;
    // The browser follows its own redirects, with its own cookies.
    if (reply.redirect && request.purpose != "browser" && (!keeps_cookies_ || login)) {
        if (open_chains_.size() >= most_open_chains) {
            open_chains_.clear();
        }
        RedirectChain& next = open_chains_[normal_href(reply.redirect->href())] = chain;
        next.urls.push_back(normal_href(request.url.href()));
    }
}

std::string CookieKeeper::sign_of_logout(const Request& request, const Reply& reply,
                                         const Login& login) {
    const std::string& url = request.url.href();
    if (is_login_page(request.url)) {
        return {};
    }
    if (reply.status() == 401) {
        return fmt::format("{} gave status 401", url);
    }
    if (reply.redirect && is_login_page(*reply.redirect)) {
        return fmt::format("{} redirects to a login page", url);
    }
    const bool is_page = reply.kind() == ReplyKind::page;
    int& closed_pages = suspicions_[&login].closed_pages;
    if (reply.status() != 403 && !(is_page && asks_for_password(reply))) {
        closed_pages = is_page ? 0 : closed_pages;
        return {};
    }
    if (++closed_pages < closed_pages_of_a_logout) {
        return {};
    }
    return fmt::format("{} pages in a row {}, such as {}", closed_pages,
                       is_page ? "ask for a password" : "gave status 403", url);
}

void CookieKeeper::warn(const Login& login, std::string_view host, std::string_view sign) {
    if (!std::exchange(suspicions_[&login].was_told, true)) {
        warnings_.push_back(
            fmt::format("the login to {} seems to have ended: {}; log in again, and give "
                        "--cookies a new export",
                        host, sign));
        log_.warn(warnings_.back());
    }
}

}  // namespace amble
