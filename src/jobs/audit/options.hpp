#pragma once

#include "engine/settings/common_options.hpp"
#include "jobs/audit/check_options.hpp"
#include "jobs/audit/checks/config.hpp"
#include "jobs/audit/segments.hpp"

// The options of `amble audit`, beyond those of all jobs.
namespace amble::audit {

Result<std::string> parse_asset_host(std::string_view text);
Result<Override> parse_check(std::string_view text);
Result<Override> parse_threshold(std::string_view text);
Result<std::string> parse_extraction(std::string_view text);
/// Nothing for all pages.
Result<std::optional<std::size_t>> parse_sample_size(std::string_view text);

namespace option {

using namespace amble::option;

inline constexpr TypedOption urls{
    "urls",
    "FILE",
    parse_path,
    "Audit only these pages, one a line; - is stdin",
    list_file | limit,
    {more, "Only these pages", "", "One address a line, or a sheet with a column of them."}};
inline constexpr TypedOption redirects{
    "redirects", "FILE",
    parse_path,  "A sheet of old and new URLs, to check where each old one ends",
    list_file,   {more, "A map of redirects"}};
inline constexpr TypedOption segment{
    "segment",      "NAME=RE",
    Segment::parse, "Name a section, for the report and the exports; repeatable",
    pairs,          {more, "Segments", "e.g. Blog=^/blog/"}};
inline constexpr TypedOption max_assets{
    "max-assets",         "N",
    or_none<parse_count>, "Most images, scripts and other files [1,000]",
    per_run | limit,      {more, "Most files"}};
inline constexpr TypedOption asset_host{
    "asset-host",     "HOST",
    parse_asset_host, "A host of the site's files; repeatable",
    repeatable,       {more, "Hosts of the site's files", "e.g. cdn.example.com"}};
inline constexpr Switch external{
    "external", "Also check links to other sites", 0, {40, "Check links to other sites too"}};
inline constexpr Switch refresh{"refresh",
                                "Start afresh, and use nothing that an earlier run stored",
                                per_process,
                                {more, "Fetch the stored pages again"}};
inline constexpr TypedOption robots_file{"robots-file",  "FILE",
                                         parse_path,     "Try other rules on a staging site",
                                         path | per_run, {more, "Another robots.txt"}};

/// It is read as `--no-render=false`.
inline constexpr Switch do_render{"render",
                                  "Load each page in Chromium, even after a --no-render [default]"};
inline constexpr TypedOption measure{"measure",
                                     "N|all|none",
                                     parse_sample_size,
                                     "How many pages get speed and accessibility checks [20]",
                                     0,
                                     {more, "Pages to measure"}};
inline constexpr Switch no_render{
    "no-render",
    "Judge the HTML as it is served, without a browser",
    0,
    {50, "Do without a browser", "", "Quicker, but it misses whatever a page's scripts add."}};
inline constexpr Switch mobile{
    "mobile", "Render on a phone's screen", 0, {more, "Use a phone's screen"}};
inline constexpr Switch screenshots{
    "screenshots", "Keep a picture of each page", 0, {more, "Keep screenshots"}};
inline constexpr TypedOption allow_request{
    "allow-request",      "RE",
    Pattern::parse,       "Send a page's matching beacons, forms and the like; repeatable",
    repeatable | per_run, {more, "Requests to allow"}};

inline constexpr TypedOption fail_on{"fail-on", "error|warning", or_none<parse_severity>,
                                     "Exit with 1 if a finding is this grave", per_command};
inline constexpr Switch only_new{"only-new", "Fail only on what is new since the last audit",
                                 per_command};
inline constexpr TypedOption check{
    "check",     "ID=STATE[@RE]",
    parse_check, "Make a check off, on, notice, warning or error; repeatable",
    pairs,       {more, "Checks to change", "e.g. title-long=off"}};
inline constexpr TypedOption threshold{
    "threshold",     "NAME=N[@RE]",
    parse_threshold, "Change a limit, such as title-max=70; repeatable",
    pairs,           {more, "Thresholds"}};
inline constexpr TypedOption extract{"extract",
                                     "NAME=CSS",
                                     parse_extraction,
                                     "Keep what matches CSS, CSS@attribute or re:RE; repeatable",
                                     pairs,
                                     {more, "Things to extract", "e.g. price=.price"}};
inline constexpr TypedOption generic_link_text{
    "generic-link-text", "TEXT",
    parse_line,          "Your own phrases for link-text-generic; repeatable",
    repeatable,          {more, "Vague link texts"}};

}  // namespace option

inline OptionGroups options() {
    using namespace option;
    OptionGroups groups{
        {"Audit",
         {&urls, &redirects, &segment, &max_assets, &asset_host, &external, &refresh, &robots_file},
         {{&max_pages, {20, "Most pages", "500"}}}},
        {"Rendering",
         {&do_render, &no_render, &browser, &mobile, &measure, &screenshots, &allow_request}},
        {"Checks",
         {&fail_on, &only_new, &option::check, &threshold, &extract, &require, &forbid,
          &generic_link_text}},
    };
    std::ranges::move(common(), std::back_inserter(groups));
    return groups;
}

}  // namespace amble::audit
