#include "engine/loop/bot_check.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/text.hpp"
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

}  // namespace

bool is_bot_check(const ResponseHead& head, std::string_view content) {
    const std::string_view start = content.substr(0, most_searched);
    const auto is_in_start = [start](std::string_view sign) { return start.contains(sign); };
    const bool is_refusal = head.status() >= 400 && head.status() != 404 && head.status() != 410;
    return has_header_sign(head) || has_anubis_script(start) ||
           (is_refusal && (head.find("x-dd-b") || std::ranges::any_of(refusal_signs, is_in_start)));
}

}  // namespace amble
