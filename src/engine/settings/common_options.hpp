#pragma once

#include <array>

#include "engine/net/fixed_answer.hpp"
#include "engine/settings/listen_address.hpp"
#include "engine/settings/option.hpp"
#include "engine/settings/pattern.hpp"
#include "engine/settings/start.hpp"
#include "engine/settings/value_types.hpp"

// The options of all jobs.
namespace amble::option {

using enum Option::Trait;

constexpr int more = FormField::more;

/// The command line's positional arguments. The workspace has a table for them.
inline constexpr TypedOption start{"start", "URL", Start::parse, "Where to start",
                                   repeatable | login_url | per_run | limit};
inline constexpr TypedOption seeds{
    "seeds",
    "FILE",
    parse_path,
    "A file of start URLs, one a line; - is stdin; repeatable",
    path | repeatable | per_command,
    {more, "A list of sites", "", "One address a line, or a sheet with a column of them."}};
inline constexpr TypedOption config{"config", "FILE", parse_path,
                                    "A TOML file whose keys are these flags; repeatable",
                                    repeatable | per_command};
inline constexpr TypedOption dir{"dir", "DIR", parse_path,
                                 "The workspace [./HOST.JOB.amble, or the only one here]",
                                 path | per_command};
/// A switch that may instead name some options.
inline constexpr TypedOption forget{
    "forget", "", parse_line, "Drop what the workspace remembers; --forget=NAME drops one flag",
    repeatable | per_command};
inline constexpr TypedOption profile{
    "profile",           "NAME",
    parse_line,          "The policy to start from; `own` is for your own site",
    per_site | archived, {10, "Pace"}};
inline constexpr Switch json{"json", "Print the summary on stdout as JSON", per_command};
inline constexpr Switch quiet{"quiet", "Print no progress, only warnings and the summary",
                              per_command};

inline constexpr TypedOption name{"name",
                                  "TOKEN",
                                  parse_token,
                                  "The name that robots.txt knows the bot by [Amble]",
                                  per_site | archived,
                                  {more, "The bot's name", "Amble"}};
inline constexpr TypedOption contact{
    "contact",
    "EMAIL",
    parse_contact,
    "Your address, for the From header",
    per_site,
    {30, "Your email address", "you@example.org",
     "Optional. It goes with each request, so that a site's owner can reach you."}};
inline constexpr TypedOption info_url{
    "info-url",     "URL",
    parse_info_url, "A page about your bot, for the User-Agent",
    per_site,       {more, "A page about the bot", "https://example.org/bot"}};
inline constexpr TypedOption user_agent{"user-agent", "TEXT",
                                        parse_line,   "Other wording; it must hold the name",
                                        per_site,     {more, "User-Agent"}};
inline constexpr TypedOption sign_key{"sign-key", "FILE", or_none<parse_key_file>,
                                      "Sign requests with this Ed25519 key (Web Bot Auth)",
                                      path | per_site | per_worker};
inline constexpr TypedOption signature_form{
    "signature-form", "NAME", parse_signature_form,
    "Signature-Agent as a `string` [default], or a `dictionary`", per_site};

inline constexpr TypedOption delay{"delay",
                                   "D",
                                   parse_duration,
                                   "Least gap from one response's end to the site's next request",
                                   per_site | pace | archived,
                                   {more, "Gap between requests", "e.g. 5s"}};
inline constexpr TypedOption mean_delay{"mean-delay",
                                        "D",
                                        or_none<parse_duration>,
                                        "Make the gap random, with this mean",
                                        per_site | pace | archived,
                                        {more, "Average gap"}};
inline constexpr TypedOption per_host{
    "per-host",           "N",
    parse_positive_count, "Requests at once to a site, while the gap is 0",
    per_site | pace,      {more, "Requests at once"}};
inline constexpr TypedOption per_address{"per-address",
                                         "N",
                                         parse_positive_count,
                                         "Most lanes for an address with many domains [16]",
                                         pace,
                                         {more, "Lanes at one address"}};
inline constexpr TypedOption site_bytes{"site-bytes",
                                        "SIZE",
                                        or_none<parse_positive_bytes>,
                                        "Most bytes an hour from one site",
                                        per_site | pace,
                                        {more, "Bytes an hour from a site", "e.g. 500MB"}};
inline constexpr TypedOption max_wait{"max-wait",
                                      "D",
                                      or_none<parse_duration>,
                                      "Leave a site that asks for a longer wait [1h]",
                                      per_site | per_run,
                                      {more, "Longest wait"}};
inline constexpr TypedOption max_bandwidth{
    "max-bandwidth",          "SIZE",
    or_none<parse_bandwidth>, "Most bytes a second from all sites together, on average",
    per_worker | pace,        {more, "Bytes a second in all", "e.g. 2MB"}};

inline constexpr TypedOption window{
    "window",
    "WHEN",
    or_none<parse_window>,
    "Send only then, as in \"Mon-Fri 22:00-06:00 Europe/Berlin\"; repeatable",
    repeatable | per_site,
    {more, "Work only during", "e.g. Mon-Fri 22:00-06:00"}};
inline constexpr TypedOption attended{"attended",
                                      "D",
                                      or_none<parse_positive_duration>,
                                      "Pause after so long without a key or a steering command",
                                      per_process,
                                      {more, "Pause when unattended for", "e.g. 1h",
                                       "Pressing one of the job's buttons is a sign of life."}};
inline constexpr TypedOption metrics{"metrics", "ADDR", or_none<ListenAddress::parse>,
                                     "Serve Prometheus metrics, as at 127.0.0.1:9464", per_process};

inline constexpr TypedOption max_pages{"max-pages",
                                       "N",
                                       or_none<parse_count>,
                                       "End at this many pages",
                                       per_site | per_run | limit,
                                       {20, "Most pages", "No limit"}};
inline constexpr TypedOption max_depth{"max-depth",
                                       "N",
                                       or_none<parse_small_count>,
                                       "Most links from a start URL, which has depth 0",
                                       per_site | limit | archived,
                                       {more, "Most clicks from the start", "No limit"}};
inline constexpr TypedOption max_time{"max-time",
                                      "D",
                                      or_none<parse_duration>,
                                      "End this run after so long",
                                      per_process | limit,
                                      {more, "Stop after", "e.g. 3h"}};
inline constexpr TypedOption timeout{"timeout",
                                     "D",
                                     or_none<parse_positive_duration>,
                                     "Deadline for one request [20s]",
                                     per_site | per_run,
                                     {more, "Time for one request"}};
inline constexpr TypedOption max_body{"max-body",
                                      "SIZE",
                                      or_none<parse_positive_bytes>,
                                      "Cut a body at this size on the wire",
                                      per_site | per_run | limit,
                                      {more, "Largest download", "e.g. 500MB"}};
inline constexpr TypedOption warc_size{"warc-size",
                                       "SIZE",
                                       or_none<parse_positive_bytes>,
                                       "Begin a new archive file at this size [1GB]",
                                       per_process,
                                       {more, "Size of an archive file"}};

inline constexpr auto scope_choices = std::to_array<FormField::Choice>(
    {{"", "The usual"}, {"host", "Leave them out"}, {"domain", "Take them in"}});
inline constexpr TypedOption scope{
    "scope",     "host|domain|any",
    parse_scope, "Keep to the start hosts, to their domains, or go anywhere [host]",
    archived,    {.place = more, .label = "Subdomains", .choices = scope_choices}};
inline constexpr TypedOption include_url{
    "include-url",
    "RE",
    Pattern::parse,
    "Keep to URLs that match; repeatable",
    repeatable | per_site | archived,
    {more, "Keep to addresses that match", "e.g. /docs/", "A regular expression on each line."}};
inline constexpr TypedOption exclude_url{"exclude-url",
                                         "RE",
                                         Pattern::parse,
                                         "Leave out URLs that match; repeatable",
                                         repeatable | per_site | archived,
                                         {more, "Leave out addresses that match", "e.g. /archive/",
                                          "A regular expression on each line."}};
inline constexpr TypedOption blocklist{"blocklist",
                                       "FILE",
                                       parse_path,
                                       "Hosts, URLs and address ranges never to ask; repeatable",
                                       list_file | repeatable | limit,
                                       {more, "Never ask for these"}};

inline constexpr TypedOption header{"header",
                                    "\"NAME: VALUE\"",
                                    parse_users_header,
                                    "Sent to the start hosts only, never stored; repeatable",
                                    repeatable | per_site | credential,
                                    {more, "Headers for a login", "Authorization: Bearer …",
                                     "One header on each line. They go to this site alone."}};
inline constexpr TypedOption basic_auth{"basic-auth",
                                        "USER:PASSWORD",
                                        parse_basic_auth,
                                        "Sent to the start hosts only, never stored",
                                        per_site | credential,
                                        {more, "User and password", "name:password",
                                         "For a site whose login is the browser's own dialog."}};
inline constexpr TypedOption cookies{
    "cookies",
    "FILE",
    parse_path,
    "A browser's cookies.txt, for the start hosts; never stored",
    path | per_site | credential,
    {more, "Cookies of a login", "",
     "Log in with your browser, and export its cookies as a cookies.txt."}};
inline constexpr TypedOption proxy{"proxy", "URL", parse_proxy, "An http, https or socks5 proxy",
                                   per_site | essential_secret};
inline constexpr TypedOption ca_file{"ca-file", "FILE", parse_ca_file,
                                     "Trust these certificates instead of the system's",
                                     path | per_site | per_process};
inline constexpr TypedOption resolve{"resolve", "HOST=ADDR", FixedAnswer::parse,
                                     "A fixed DNS answer; HOST may be *.test; repeatable",
                                     repeatable | per_process};
inline constexpr TypedOption dns_server{"dns-server", "ADDR", parse_dns_server,
                                        "Ask this resolver, not the system's; repeatable",
                                        repeatable | per_process};
inline constexpr TypedOption allow_net{"allow-net", "CIDR", Network::parse,
                                       "Allow this non-public range; repeatable",
                                       repeatable | per_run};

// Each job offers these in a group of its own.

inline constexpr Switch render{
    "render",
    "Load each page in Chromium, and run its scripts",
    archived,
    {45, "Run each page's scripts", "", "Slower. For sites that are empty without them."}};
inline constexpr TypedOption browser{"browser", "PROGRAM", parse_text,
                                     "The Chromium to use [the one on PATH]", per_process};

// The engine acts on these two, but only `crawl` offers them.
inline constexpr TypedOption max_pages_per_site{
    "max-pages-per-site", "N",
    or_none<parse_count>, "Take no more pages than this from one site",
    per_run | limit,      {more, "Most pages from one site", "No limit"}};
inline constexpr TypedOption max_disk{"max-disk",
                                      "SIZE",
                                      or_none<parse_positive_bytes>,
                                      "End when the workspace is this large",
                                      per_process,
                                      {more, "Most space on disk", "e.g. 20GB"}};

/// The options of every job. A job adds its own groups to these.
inline OptionGroups common() {
    return {
        {"Job", {&start, &seeds, &config, &dir, &forget, &profile, &json, &quiet}},
        {"Identity", {&name, &contact, &info_url, &user_agent, &sign_key, &signature_form}},
        {"Pace",
         {&delay, &mean_delay, &per_host, &per_address, &site_bytes, &max_wait, &max_bandwidth}},
        {"Steering", {&window, &attended, &metrics}},
        {"Scope", {&scope, &include_url, &exclude_url, &blocklist}},
        {"Limits (most take `none`)",
         {&max_pages, &max_depth, &max_time, &timeout, &max_body, &warc_size}},
        {"Logging in", {&header, &basic_auth, &cookies}},
        {"Network", {&proxy, &ca_file, &resolve, &dns_server, &allow_net}},
    };
}

}  // namespace amble::option
