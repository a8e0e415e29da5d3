#pragma once

#include "base/schedule/schedule.hpp"
#include "engine/settings/common_options.hpp"
#include "formats/dom/selector.hpp"
#include "jobs/watch/notify/channel.hpp"

// The options of `amble watch`, beyond those of all jobs.
namespace amble::watch {

struct FailOn {
    bool change = false;
    bool unreachable = false;
};

enum class NotifyOn { major, any };

Result<NotifyOn> parse_notify_on(std::string_view name);
Result<FailOn> parse_fail_on(std::string_view names);
Result<Schedule> parse_daily(std::string_view text);

namespace option {

using namespace amble::option;

inline constexpr TypedOption sitemap{
    "sitemap",
    "URL",
    Start::parse,
    "Read this sitemap or feed, not those of robots.txt; repeatable",
    repeatable | login_url | per_site,
    {more, "Sitemaps or feeds", "",
     "One address a line, in place of those that robots.txt names."}};
inline constexpr TypedOption urls{
    "urls",
    "FILE",
    parse_path,
    "Watch the pages that this file lists, one a line",
    list_file | limit,
    {more, "A list of pages", "", "One address a line, or a sheet with a column of them."}};
inline constexpr TypedOption recheck{"recheck",
                                     "D",
                                     or_none<parse_duration>,
                                     "Read a page again within this time, whatever its date [7d]",
                                     per_site,
                                     {more, "Read every page within"}};

inline constexpr Switch documents{
    "documents",
    "Also watch the PDFs and other documents that pages link to",
    per_site,
    {55, "Also watch linked documents", "", "Such as the PDFs that pages link to."}};
inline constexpr Switch follow_links{
    "follow-links",
    "Find pages by their links where there is no sitemap",
    per_site,
    {56, "Follow links if there is no sitemap", "", "Each visit then asks for every page."}};

inline constexpr TypedOption ignore{
    "ignore",
    "CSS",
    dom::Selector::parse,
    "Leave out these elements; repeatable",
    repeatable | per_page,
    {more, "Parts of pages to pass over", "e.g. .advert", "A CSS selector on each line."}};
inline constexpr TypedOption only{
    "only",
    "CSS",
    dom::Selector::parse,
    "Compare just these elements; repeatable",
    repeatable | per_page,
    {more, "Compare only these parts", "e.g. #prices", "A CSS selector on each line."}};
inline constexpr TypedOption ignore_text{
    "ignore-text",
    "RE",
    Pattern::parse,
    "Leave out text that matches, in each line; repeatable",
    repeatable | per_page,
    {more, "Text to pass over", "e.g. Updated .* ago", "A regular expression on each line."}};
inline constexpr Switch main_text{
    "main",
    "Compare just the main text, without menus",
    per_page,
    {50, "Compare only the main text", "", "Changes to menus and footers are passed over."}};

inline constexpr auto notify_on_choices =
    std::to_array<FormField::Choice>({{"", "Major changes"}, {"any", "Minor ones too"}});
inline constexpr auto webhook_format_choices =
    std::to_array<FormField::Choice>({{"", "Guess from the address"},
                                      {"json", "JSON"},
                                      {"slack", "Slack"},
                                      {"discord", "Discord"},
                                      {"ntfy", "ntfy"}});

inline constexpr TypedOption notify_on{
    "notify-on",     "major|any",
    parse_notify_on, "The changes that count for messages and --fail-on [major]",
    per_page,        {.place = more, .label = "Tell me of", .choices = notify_on_choices}};
inline constexpr TypedOption alert_on{
    "alert-on",
    "RE",
    Pattern::parse,
    "Send only changes whose added or removed text matches; repeatable",
    repeatable | per_page,
    {more, "Only if the change has these words", "e.g. (?i)price",
     "A regular expression on each line."}};
inline constexpr TypedOption webhook{"webhook",
                                     "URL",
                                     parse_text,
                                     "POST each digest here; repeatable",
                                     repeatable | per_site | secret,
                                     {more, "Webhooks", "https://hooks.slack.com/…",
                                      "One address a line: Slack, Discord, ntfy, or your own."}};
inline constexpr TypedOption webhook_format{
    "webhook-format",
    "NAME",
    parse_webhook_format,
    "json, slack, discord or ntfy [guessed from the URL]",
    per_site | per_process,
    {.place = more, .label = "Format of webhooks", .choices = webhook_format_choices}};
inline constexpr TypedOption webhook_secret{
    "webhook-secret",  "KEY",
    parse_text,        "Sign webhooks, as Standard Webhooks does",
    per_site | secret, {more, "Key for signing webhooks"}};
inline constexpr TypedOption mail_to{"mail-to",
                                     "EMAIL",
                                     parse_line,
                                     "Mail each digest here; repeatable",
                                     repeatable | per_site | per_process,
                                     {more, "Mail to", "you@example.org", "One address a line."}};
inline constexpr TypedOption mail_from{"mail-from", "EMAIL",
                                       parse_text,  "The sender [the first recipient]",
                                       per_process, {more, "Mail from"}};
inline constexpr TypedOption smtp{"smtp",     "URL",
                                  parse_text, "The mail server: smtps://HOST or smtp://HOST:587",
                                  secret,     {more, "Mail server", "smtps://mail.example.org"}};
inline constexpr TypedOption smtp_user{"smtp-user", "NAME",
                                       parse_text,  "The login for the mail server",
                                       secret,      {more, "User at the mail server"}};
inline constexpr TypedOption smtp_password{
    "smtp-password",
    "TEXT",
    parse_text,
    "Its password; try env:NAME",
    secret,
    {more, "Password at the mail server", "", "Many providers issue one just for apps."}};
inline constexpr Switch smtp_allow_plain{"smtp-allow-plain",
                                         "Go on without TLS if the mail server offers none",
                                         per_process,
                                         {more, "Allow mail without TLS"}};
inline constexpr TypedOption exec{"exec", "COMMAND", parse_text,
                                  "Run this with each digest's JSON on its stdin",
                                  repeatable | per_site | secret};
inline constexpr TypedOption heartbeat{"heartbeat",
                                       "D",
                                       or_none<parse_duration>,
                                       "Send a digest this often, even with no news",
                                       per_worker,
                                       {more, "Send a message at least every", "e.g. 7d"}};
inline constexpr Switch send_test{
    "send-test", "Send each channel a test message, and visit nothing", per_command};
inline constexpr TypedOption fail_on{"fail-on", "change,unreachable", parse_fail_on,
                                     "Exit 1 if the visit finds this", repeatable | per_command};

inline constexpr Switch daemon{"daemon",
                               "Keep visiting: daily, between 01:00 and 05:00",
                               per_process,
                               {40, "Keep watching", "", "Visit again each night."}};
inline constexpr TypedOption at{"at",
                                "\"HH:MM [ZONE]\"",
                                parse_daily,
                                "Visit daily at this time",
                                per_site | per_worker,
                                {more, "Time of the nightly visit", "e.g. 02:30"}};
inline constexpr TypedOption every{"every",
                                   "D",
                                   parse_every,
                                   "Visit at this interval",
                                   per_site | per_worker,
                                   {more, "Or visit every", "e.g. 6h"}};
inline constexpr TypedOption keep{"keep",
                                  "D",
                                  or_none<parse_duration>,
                                  "Prune history older than this",
                                  per_process,
                                  {more, "Keep history for", "For ever"}};

}  // namespace option

inline OptionGroups options() {
    using namespace option;
    OptionGroups groups{
        {"What to watch",
         {&sitemap, &urls, &follow_links, &documents, &recheck, &option::render, &browser},
         {{&max_depth, {}}}},
        {"What counts as a change", {&ignore, &only, &ignore_text, &main_text}},
        {"Telling people",
         {&notify_on, &alert_on, &webhook, &webhook_format, &webhook_secret, &mail_to, &mail_from,
          &smtp, &smtp_user, &smtp_password, &smtp_allow_plain, &exec, &heartbeat, &send_test,
          &fail_on}},
        {"Every day", {&option::daemon, &at, &every, &keep}},
    };
    std::ranges::move(common(), std::back_inserter(groups));
    return groups;
}

}  // namespace amble::watch
