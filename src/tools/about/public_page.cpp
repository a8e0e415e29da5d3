#include "tools/about/public_page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "tools/about/wording.hpp"

namespace amble::about {
namespace {

void introduce(const Conduct& conduct, Document& page) {
    Prose opening(
        "{} is a web crawler{}. It {}.",
        {conduct.site.identity.name, conduct.run_by.empty() ? "" : " run by " + conduct.run_by,
         conduct.job.occupation});
    if (!conduct.description.empty()) {
        opening += {"{}", {conduct.description}};
    }
    page.paragraph(opening);
    Prose way_out("You can block it or slow it down with two lines of robots.txt, shown below.");
    if (!conduct.site.identity.contact.empty()) {
        way_out += {"Or write to <{}>.", {conduct.site.identity.contact}};
    }
    page.paragraph(way_out);
}

void show_headers(const Identity& identity, Document& page) {
    page.heading("How to recognise it");
    page.paragraph("Every request says:");
    page.verbatim(fmt::format("User-Agent: {}{}", identity.user_agent,
                              identity.contact.empty() ? "" : "\nFrom: " + identity.contact));
    if (const auto& signer = identity.signer) {
        Prose signing(
            "Anyone can send those words, so it also signs every request, with Web Bot "
            "Auth (RFC 9421, Ed25519).");
        page.paragraph(signing += signer->agent.empty()
                                      ? Prose("This is its key directory:")
                                      : Prose("This is its key directory, which is at <{}{}>:",
                                              {signer->agent, key_directory_path}));
        page.verbatim(std::string(trim(key_directory({signer->key}))));
    }
}

/// A Crawl-delay to suggest, which would slow the bot down, if any can.
std::optional<std::int64_t> seconds_to_suggest(const Policy& policy) {
    const Duration usual = std::max(policy.gap, policy.mean_gap.value_or(0s));
    const Duration delay = std::min(std::max<Duration>(2 * usual, 10s),
                                    policy.crawl_delay_cap.value_or(Duration::max()));
    const auto seconds = std::chrono::floor<std::chrono::seconds>(delay);
    return seconds > policy.gap ? std::optional(seconds.count()) : std::nullopt;
}

Prose spellings_of(const std::string& name, robots::NameMatch match) {
    const std::string other_case = lowercase(name) == name ? std::string() : lowercase(name);
    Prose spellings = other_case.empty()
                          ? Prose("The name matches in upper or lower case.")
                          : Prose("The name matches in any case, so `{}` works too.", {other_case});
    return spellings +=
           match == robots::NameMatch::leading_token
               ? Prose("`{}/1.0` matches as well; a longer name, such as `{}-News`, does not.",
                       {name, name})
               : Prose("Write the name alone: `{}/1.0` and `{}-News` do not match.", {name, name});
}

void show_snippets(const Conduct& conduct, Document& page) {
    const std::string& name = conduct.site.identity.name;
    page.heading("How to block it or slow it down");
    page.paragraph("To keep it off your site, add this to `/robots.txt`:");
    page.verbatim(blocking_lines(name));
    page.paragraph("To keep it out of one part:");
    page.verbatim(fmt::format("User-agent: {}\nDisallow: /private/", name));
    if (const auto seconds = seconds_to_suggest(conduct.site.named_policy)) {
        page.paragraph(
            {"To make it wait {} between requests:", {in_words(std::chrono::seconds(*seconds))}});
        page.verbatim(fmt::format("User-agent: {}\nCrawl-delay: {}", name, *seconds));
    }
    page.list({{"A group that names {} replaces the `User-agent: *` group for it, and does not add "
                "to it. Copy into it any rules that should still apply.",
                {name}},
               {"If no group names it, it obeys the `*` group."},
               spellings_of(name, conduct.site.named_policy.name_match)});
}

void show_contact(const Conduct& conduct, Document& page) {
    page.heading("Whom to write to");
    if (conduct.site.identity.contact.empty()) {
        page.paragraph("Its operator has given no address.");
        return;
    }
    page.paragraph(
        {"Write to <{}>, with the name of your site and, if you have them, a few lines "
         "of your log. Its operator can tell you why each request was made, and can "
         "exclude your site and its subdomains. An exclusion takes effect within a "
         "second, and holds for all later runs.",
         {conduct.site.identity.contact}});
}

}  // namespace

std::string blocking_lines(std::string_view name) {
    return fmt::format("User-agent: {}\nDisallow: /", name);
}

Document public_page(const Conduct& conduct) {
    Document page(conduct.site.identity.name);
    const auto section = [&page](std::string_view heading, Points points) {
        page.heading(heading);
        page.list(std::move(points));
    };
    introduce(conduct, page);
    show_headers(conduct.site.identity, page);
    section("What it fetches", what_it_fetches(conduct));
    section("What it never does", what_it_never_does(conduct));
    section("How fast it goes", how_fast_it_goes(conduct));
    section("When your site is busy", how_it_backs_off(conduct.site.named_policy));
    section("When it comes", when_it_comes(conduct));
    section("How it reads robots.txt", how_it_reads_robots(conduct));
    show_snippets(conduct, page);
    show_contact(conduct, page);

    page.heading("About this page");
    Prose closing("{} runs on amble, which wrote this page from the settings that it runs with.",
                  {conduct.site.identity.name});
    if (conduct.special_sites() > 0) {
        closing += {"Other settings apply to {}; its operator can say whether yours is among them.",
                    {counted(conduct.special_sites(), "particular site")}};
    }
    page.paragraph(closing +=
                   "It logs every request, and `amble verify` checks that log against "
                   "the pace and the robots.txt rules described here.");
    return page;
}

}  // namespace amble::about
