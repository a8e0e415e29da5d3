#pragma once

#include <algorithm>

#include "engine/settings/common_options.hpp"
#include "formats/robots/usage_preferences.hpp"
#include "jobs/crawl/takings.hpp"

// The options of `amble crawl`, beyond those of all jobs.
namespace amble::crawl {

Result<robots::Purpose> parse_purpose(std::string_view text);
Result<Scope> parse_crawl_scope(std::string_view text);

namespace option {

using namespace amble::option;

inline constexpr Switch refresh{
    "refresh",
    "Revisit the pages of earlier runs, asking first whether they changed",
    per_command,
    {more, "Fetch the stored pages again"}};
inline constexpr Switch retry_failed{
    "retry-failed",
    "Ask first for the pages that failed in earlier runs, refused ones too",
    per_command,
    {more, "Try failed pages again"}};
inline constexpr Switch pages_only{
    "pages-only",
    "Take only the HTML that links lead to: no embeds, documents or sitemaps",
    archived,
    {40, "Keep only the pages", "", "Quicker, but they replay without their styles and pictures."}};
inline constexpr Switch assets{
    "assets",
    "Add what pages embed to --pages-only, or to `broad`",
    archived,
    {more, "Keep styles and pictures", "", "For a crawl that otherwise keeps only the pages."}};
inline constexpr TypedOption files{
    "files",          "all|EXT,...",
    parse_file_types, "Also take linked archives, installers, audio and video",
    archived,         {more, "Also keep these linked files", "e.g. zip,mp3 or all"}};
inline constexpr TypedOption sitemap{"sitemap",
                                     "URL",
                                     Start::parse,
                                     "Also take the pages of this sitemap; repeatable",
                                     repeatable | login_url,
                                     {more, "Further sitemaps"}};
inline constexpr Switch follow_nofollow{
    "follow-nofollow",
    "Follow links that are marked nofollow; robots.txt still holds",
    archived,
    {more, "Follow links marked nofollow"}};

inline constexpr auto crawl_scope_choices =
    std::to_array<FormField::Choice>({{"", "The usual"},
                                      {"page", "Only this page"},
                                      {"path", "What lies under its folder"},
                                      {"host", "The site, without its subdomains"},
                                      {"domain", "The site, with its subdomains"}});
/// It takes the place of the other jobs' `scope`.
inline constexpr TypedOption crawl_scope{
    "scope",           "page|path|host|domain|any",
    parse_crawl_scope, "How far from the start URLs links are followed [host]",
    archived,          {.place = more, .label = "How far to go", .choices = crawl_scope_choices}};
inline constexpr auto purpose_choices =
    std::to_array<FormField::Choice>({{"", "None is stated"},
                                      {"archive", "An archive"},
                                      {"search", "Search"},
                                      {"ai-train", "Training AI"}});
inline constexpr TypedOption purpose{
    "purpose",
    "archive|search|ai-train",
    or_none<parse_purpose>,
    "Leave out what owners withhold from this use",
    0,
    {.place = more, .label = "Purpose", .choices = purpose_choices}};
inline constexpr Switch queries{"queries",
                                "Follow links that have a query, which `broad` does not",
                                archived,
                                {more, "Follow links with a query"}};
inline constexpr TypedOption trap_limit{"trap-limit",
                                        "N",
                                        or_none<parse_positive_count>,
                                        "Requests with nothing new that end a trap, or `none` [50]",
                                        0,
                                        {more, "Patience with traps"}};
inline constexpr Switch mirrors{"mirrors",
                                "Crawl a host even if it proves to be another's mirror",
                                archived,
                                {more, "Crawl mirrors too"}};

}  // namespace option

inline OptionGroups options() {
    using namespace option;
    OptionGroups groups{{"What to take",
                         {&pages_only, &assets, &files, &option::sitemap, &follow_nofollow,
                          &queries, &option::render, &browser}},
                        {"Crawl",
                         {&refresh, &retry_failed, &purpose, &trap_limit, &mirrors,
                          &max_pages_per_site, &max_disk}}};
    for (OptionGroup& group : common()) {
        std::ranges::replace(group.options, &scope, static_cast<const Option*>(&crawl_scope));
        groups.push_back(std::move(group));
    }
    return groups;
}

}  // namespace amble::crawl
