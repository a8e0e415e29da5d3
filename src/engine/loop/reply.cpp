#include "engine/loop/reply.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "engine/net/content_encoding.hpp"
#include "engine/net/location.hpp"
#include "engine/net/response_head.hpp"
#include "formats/html/media_type.hpp"
#include "formats/html/token_stream.hpp"

namespace amble {
namespace {

/// Challenges are small, and say what they are early.
constexpr std::size_t most_searched = 32'768;

struct HeaderSign {
    std::string_view name;
    std::string_view value;
};

constexpr auto header_signs = std::to_array<HeaderSign>({
    {"cf-mitigated", "challenge"},
    {"x-vercel-mitigated", "challenge"},
    {"x-amzn-waf-action", "challenge"},
    {"x-amzn-waf-action", "captcha"},
    {"sg-captcha", "challenge"},
});

/// These also stand in real pages, so they count only in a refusal.
constexpr auto refusal_signs = std::to_array<std::string_view>({
    "_cf_chl_opt",                            // Cloudflare
    "captcha-delivery.com/",                  // DataDome
    "px-captcha",                             // HUMAN
    "_Incapsula_Resource?",                   // Imperva
    "/.well-known/ddos-guard/js-challenge/",  // DDoS-Guard
    "AwsWafIntegration",
});

bool has_header_sign(const ResponseHead& head) {
    return std::ranges::any_of(header_signs, [&](const HeaderSign& sign) {
        return equals_ignoring_case(head.find(sign.name).value_or(""), sign.value);
    });
}

/// Anubis answers 200. Its mark must be a real element, not the text of a page about Anubis.
bool has_anubis_script(std::string_view content) {
    constexpr std::string_view id = "anubis_challenge";
    if (memmem(content.data(), content.size(), id.data(), id.size()) == nullptr) {
        return false;
    }
    html::TokenStream tokens(content);
    while (const html::Token* token = tokens.next()) {
        if (token->tag == html::Tag::script && token->attribute("id") == id) {
            return true;
        }
    }
    return false;
}

/// Whether a response is a challenge that stands in for the page. A vendor's cookie or script on a
/// real page is none, and nor is an article about CAPTCHAs.
bool is_bot_check(const ResponseHead& head, std::string_view content) {
    const std::string_view start = content.substr(0, most_searched);
    const auto is_in_start = [start](std::string_view sign) { return start.contains(sign); };
    const bool is_refusal = head.status() >= 400 && head.status() != 404 && head.status() != 410;
    return has_header_sign(head) || has_anubis_script(start) ||
           (is_refusal && (head.find("x-dd-b") || std::ranges::any_of(refusal_signs, is_in_start)));
}

/// A 206 that nobody asked for, and that does not hold it all (RFC 9110 section 15.3.7).
bool is_unasked_part(const HttpResponse& http) {
    if (http.head.status() != 206 || lowercase(http.request_head).contains("\r\nrange:")) {
        return false;
    }
    const std::string range = lowercase(http.head.find("Content-Range").value_or(""));
    const auto length = parse_unsigned(split_once(range, '/').second);
    return !length || range != fmt::format("bytes 0-{}/{}", *length - 1, *length);
}

std::optional<Url> redirect_target(const Url& from, const ResponseHead& head) {
    const int status = head.status().value_or(0);
    const bool redirects =
        status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
    const auto location = redirects ? head.find("Location") : std::nullopt;
    if (!location || location->empty()) {
        return std::nullopt;
    }
    auto target = from.resolve(reference_in_location(*location));
    return target ? std::optional(std::move(*target).without_credentials()) : std::nullopt;
}

}  // namespace

void classify(Reply& reply, const Request& request) {
    const ResponseHead& head = reply.http.head;
    reply.media_type = html::media_type(reply.content_type());
    reply.is_bot_check = is_bot_check(head, reply.content());
    reply.redirect = reply.is_bot_check ? std::nullopt : redirect_target(request.url, head);
    reply.has_too_many_redirects = reply.redirect && request.redirects >= request.redirect_limit;
    reply.was_conditional = request.stored.has_value();
}

ReplyKind Reply::kind() const {
    if (!status()) {
        return ReplyKind::no_answer;
    }
    if (is_bot_check) {
        return ReplyKind::bot_check;
    }
    if (is_success()) {
        return is_html() ? ReplyKind::page : ReplyKind::document;
    }
    if (redirect) {
        return ReplyKind::redirect;
    }
    if (status() == 304 && was_conditional) {
        return ReplyKind::not_modified;
    }
    return status() == 404 || status() == 410 ? ReplyKind::gone : ReplyKind::error;
}

bool Reply::is_success() const {
    return status() >= 200 && status() < 300 && !is_bot_check;
}

bool Reply::is_html() const {
    return html::is_html(media_type, content());
}

bool Reply::is_truncated() const {
    return (http.cut != Cut::none && http.cut != Cut::unwanted) ||
           (decoded && decoded->end != DecodeEnd::complete) || is_unasked_part(http);
}

std::string Reply::error() const {
    if (http.error) {
        return http.error->cause;
    }
    if (is_bot_check) {
        return "a bot check";
    }
    if (is_unasked_part(http)) {
        return "the server sent only a part";
    }
    const DecodeEnd end = decoded ? decoded->end : DecodeEnd::complete;
    if (end == DecodeEnd::corrupt || (end == DecodeEnd::cut && http.cut == Cut::none)) {
        const std::string_view coding = coding_that_we_lack(http.head);
        return coding.empty()
                   ? "the compressed body is damaged"
                   : fmt::format("the body is encoded as {}, which was not asked for", coding);
    }
    return {};
}

std::string Reply::fault() const {
    return has_too_many_redirects ? "too many redirects" : error();
}

std::string Reply::outcome_text() const {
    const std::string cause = fault();
    return cause.empty() ? fmt::format("status {}", status().value_or(0)) : cause;
}

PageRow Reply::page_row(const Url& url) const {
    return {
        .site = site,
        .url = url.href(),
        .status = status(),
        .error = fault(),
        .content_type = to_valid_utf8(media_type),
        .truncated = is_truncated(),
        .bytes = status() && http.cut != Cut::unwanted ? std::optional(size_of(content()))
                                                       : std::nullopt,
        .fetched_at = started_at,
        .redirect_to = redirect ? redirect->href() : "",
        .bot_check = is_bot_check,
        .unfinished = will_retry,
        .place = place,
    };
}

}  // namespace amble
