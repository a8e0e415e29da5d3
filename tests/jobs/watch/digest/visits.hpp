#pragma once

#include <fmt/core.h>

#include <string>

#include "formats/diff/unified.hpp"
#include "jobs/watch/digest/history.hpp"

// Digests of made-up sites, for the tests of every rendering and channel.
namespace amble::test {

/// Markup, terminal codes, mentions, header breaks and bad UTF-8, all in one.
constexpr std::string_view hostile_text =
    "</script><img src=x onerror=alert(1)><!-- ]]> &amp; \x1b[2J \x01 \xff\xfe @everyone "
    "<!channel> <@U1> ``` [a](http://evil.test) *b*\r\nBcc: evil@evil.test";

inline PageChange edited(std::string url, std::string title, std::string_view before,
                         std::string_view after) {
    return {.url = std::move(url),
            .diff = diff::unified(before, after),
            .detected_at = Time(1'769'826'660s),
            .previous_at = Time(1'769'740'260s),
            .title = std::move(title)};
}

/// Visit 12 starts at 2026-01-31T02:30:00Z, and there is one a day.
inline Digest quiet_visit(std::int64_t number) {
    const Time start = Time(1'769'826'600s) + std::chrono::days(number - 12);
    return {.visit = {number},
            .started_at = start,
            .ended_at = start + 200s,
            .sites = {"shop.example", "docs.example"},
            .baseline = number == 1,
            .counts = {.listed = 1204, .fetched = 37, .unchanged = 1190}};
}

inline std::string with_footer(std::string_view text, bool is_new) {
    return fmt::format("{}\nContact\nCall us on {}, Monday to Friday.\n", text,
                       is_new ? "555 0199" : "555 0100");
}

/// Every kind of change, a footer that changed on six pages, and a problem.
inline Digest busy_visit(std::int64_t number = 12) {
    Digest digest = quiet_visit(number);
    const auto pricing = [](std::string_view price, std::string_view extra) {
        return fmt::format(
            "Plans and pricing\nStarter\nFree for one project and up to three people.\nTeam\n"
            "{} a seat each month, billed yearly. Includes priority support and audit logs.\n{}"
            "Enterprise\nTalk to us about volume discounts.\nFrequently asked questions",
            price, extra);
    };
    digest.changes = {
        {.url = "https://www.shop.example/blog/caf%C3%A9",
         .kind = ChangeKind::added,
         .title = "Opening our Lisbon office"},
        edited("https://www.shop.example/pricing", "Plans and pricing",
               with_footer(pricing("$12", ""), false),
               with_footer(pricing("$15", "Single sign-on is now part of Team.\n"), true)),
        edited("https://docs.example/legal/retention", "Data retention",
               "Backups\nWe keep deleted projects for 90 days, after which they are erased.\n"
               "You may ask for a copy at any time.\nLogs\n",
               "Backups\nWe keep deleted projects for 30 days, after which they may be erased.\n"
               "Logs\n"),
        {.url = "https://docs.example/handbook.pdf"},
        {.url = "https://docs.example/v1/start",
         .kind = ChangeKind::moved,
         .title = "Getting started",
         .moved_to = "https://docs.example/v2/start"},
        {.url = "https://www.shop.example/jobs/7", .kind = ChangeKind::gone, .title = "Designer"},
        {.url = "https://www.shop.example/sale",
         .kind = ChangeKind::removed,
         .title = "Winter sale"},
    };
    for (const char* name : {"about", "careers", "press", "security", "partners"}) {
        digest.changes.push_back(edited(fmt::format("https://www.shop.example/{}", name), name,
                                        with_footer(name, false), with_footer(name, true)));
    }
    digest.problems = {{.site = "docs.example",
                        .kind = ProblemKind::failing,
                        .count = 4,
                        .examples = {"https://docs.example/api/search"},
                        .detail = "HTTP 503"}};
    return digest;
}

/// `hostile_text` in every place that a site can reach.
inline Digest hostile_visit() {
    const std::string text(hostile_text);
    Digest digest = quiet_visit(12);
    digest.sites = {text};
    digest.changes = {
        edited("https://a.example/\"><b>|@everyone", text, "one two\n", "one two\n" + text + "\n"),
        {.url = "javascript:alert(1)", .kind = ChangeKind::moved, .moved_to = "javascript:" + text},
    };
    digest.problems = {
        {.site = text, .kind = ProblemKind::bot_check, .examples = {text}, .detail = text}};
    return digest;
}

/// `count` pages with the same new footer, and then one page that is gone.
inline Digest flooded_visit(std::size_t count) {
    Digest digest = quiet_visit(12);
    digest.changes.assign(count, edited("", "", with_footer("", false), with_footer("", true)));
    for (std::size_t i = 0; i < count; ++i) {
        digest.changes[i].url = fmt::format("https://shop.example/item/{}", i);
    }
    digest.changes.push_back({.url = "https://shop.example/last", .kind = ChangeKind::gone});
    return digest;
}

}  // namespace amble::test
