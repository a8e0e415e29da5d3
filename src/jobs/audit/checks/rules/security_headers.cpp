#include <algorithm>

#include "base/word_list.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/rules/rule.hpp"

namespace amble::audit {
namespace {

constexpr Rule csp_missing{
    .id = "csp-missing",
    .title = "No Content-Security-Policy",
    .when = "A page has no Content-Security-Policy, as a header or a meta tag.",
    .why = "A policy limits the harm when someone manages to put a script into the page.",
    .fix = "Send a Content-Security-Policy that names where scripts may come from.",
    .weight = slight_harm,
    .fold = Fold::always,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (!page.response.has_policy("")) {
                notes.add("Neither a header nor a meta tag sets a policy.");
            }
        },
};

constexpr Rule nosniff_missing{
    .id = "nosniff-missing",
    .title = "No X-Content-Type-Options",
    .when = "A page comes without X-Content-Type-Options: nosniff.",
    .why = "Browsers may guess at a file's type, and run an upload as a script.",
    .fix = "Send X-Content-Type-Options: nosniff.",
    .weight = slight_harm,
    .fold = Fold::always,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (!starts_with_ignoring_case(page.response.header("x-content-type-options"),
                                           "nosniff")) {
                notes.add("The response does not say nosniff.");
            }
        },
};

constexpr Rule framing_unrestricted{
    .id = "framing-unrestricted",
    .title = "Any site may frame the page",
    .when =
        "A page's headers have neither X-Frame-Options DENY or SAMEORIGIN, nor frame-ancestors.",
    .why = "Another site can hide it under its own buttons, and trick visitors into clicking.",
    .fix = "Send Content-Security-Policy: frame-ancestors 'self'.",
    .weight = slight_harm,
    .fold = Fold::always,
    .on_page =
        [](const Page& page, Notes& notes) {
            const std::string options = lowercase(page.response.header("x-frame-options"));
            if (!options.contains("deny") && !options.contains("sameorigin") &&
                !page.response.has_policy("frame-ancestors")) {
                notes.add("Neither X-Frame-Options nor frame-ancestors restricts framing.");
            }
        },
};

constexpr Rule referrer_policy_weak{
    .id = "referrer-policy-weak",
    .title = "Referrer-Policy is missing or lax",
    .when = "A page sets no referrer policy, or sets unsafe-url or no-referrer-when-downgrade.",
    .why =
        "A lax policy tells other sites the full address that a visitor came from. Without one, "
        "only old browsers do.",
    .fix = "Send Referrer-Policy: strict-origin-when-cross-origin.",
    .weight = slight_harm,
    .fold = Fold::always,
    .on_page =
        [](const Page& page, Notes& notes) {
            // The last value that a browser knows wins, and a meta tag comes after the headers.
            const std::string all = lowercase(fmt::format(
                "{},{}", fmt::join(page.response.fetched.head.find_all("referrer-policy"), ","),
                page.seen.meta("referrer")));
            std::string_view policy;
            for (const std::string_view each : split(all, ",")) {
                if (is_one_of(
                        each,
                        "no-referrer no-referrer-when-downgrade same-origin origin strict-origin "
                        "origin-when-cross-origin strict-origin-when-cross-origin unsafe-url")) {
                    policy = each;
                }
            }
            if (policy.empty()) {
                notes.add("No referrer policy is set.");
            } else if (is_one_of(policy, "unsafe-url no-referrer-when-downgrade")) {
                notes.add_for(policy, "The policy {} sends full addresses to other sites.", policy);
            }
        },
};

constexpr Rule cookie_flags_missing{
    .id = "cookie-flags-missing",
    .title = "Cookie lacks protective flags",
    .when = "A response sets a cookie without all of Secure, HttpOnly and SameSite.",
    .why = "It can travel over HTTP, be read by scripts, or be sent along from other sites.",
    .fix = "Add Secure and SameSite, and HttpOnly unless a script needs the cookie.",
    .weight = slight_harm,
    .fold = Fold::always,
    .on_response =
        [](const Response& response, Notes& notes) {
            for (const std::string_view cookie : response.fetched.head.find_all("set-cookie")) {
                const auto [pair, rest] = split_once(cookie, ';');
                const std::vector<std::string_view> flags = split(rest, ";");
                std::vector<std::string_view> lacking{"Secure", "HttpOnly", "SameSite"};
                std::erase_if(lacking, [&](std::string_view wanted) {
                    return std::ranges::any_of(flags, [&](std::string_view flag) {
                        return equals_ignoring_case(trim(split_once(flag, '=').first), wanted);
                    });
                });
                // The value may be a secret, and is never shown. Without one, the cookie is being
                // deleted.
                const auto [name, value] = split_once(pair, '=');
                if (!lacking.empty() && !trim(value).empty() && trim(value) != "deleted") {
                    notes.add_for(trim(name), "The cookie {} lacks {}.", in_quotes(trim(name)),
                                  fmt::join(lacking, ", "));
                }
            }
        },
};

}  // namespace

Family security_header_rules() {
    return {"Security",
            {&csp_missing, &nosniff_missing, &framing_unrestricted, &referrer_policy_weak,
             &cookie_flags_missing}};
}

}  // namespace amble::audit
