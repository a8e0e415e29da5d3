#pragma once

#include "engine/settings/option.hpp"

// The options of all three jobs.
namespace amble::option {

/// The command line's positional arguments.
inline constexpr Option start{"start", "URL", "Where to start", Option::repeatable};
inline constexpr Option seeds{"seeds", "FILE",
                              "A file of start URLs, one a line; - is stdin; repeatable",
                              Option::path | Option::repeatable};
inline constexpr Option config{
    "config", "FILE", "A TOML file whose keys are these flags; repeatable", Option::repeatable};
inline constexpr Option dir{"dir", "DIR", "The workspace [./HOST.JOB.amble, or the only one here]",
                            Option::path};
inline constexpr Option profile{
    "profile", "NAME", "The policy to start from; `own` is for your own site", Option::per_site};
inline constexpr Option json{"json", "", "Print the summary on stdout as JSON"};
inline constexpr Option quiet{"quiet", "", "Print no progress, only warnings and the summary"};

inline constexpr Option name{"name", "TOKEN", "The name that robots.txt knows the bot by [Amble]",
                             Option::per_site};
inline constexpr Option contact{"contact", "EMAIL", "Your address, for the From header",
                                Option::per_site};
inline constexpr Option info_url{"info-url", "URL", "A page about your bot, for the User-Agent",
                                 Option::per_site};
inline constexpr Option user_agent{"user-agent", "TEXT", "Other wording; it must hold the name",
                                   Option::per_site};
inline constexpr Option sign_key{"sign-key", "FILE",
                                 "Sign requests with this Ed25519 key (Web Bot Auth)",
                                 Option::per_site | Option::path};
inline constexpr Option signature_form{
    "signature-form", "NAME", "Signature-Agent as a `dictionary`, or as the older `string`",
    Option::per_site};

inline constexpr Option delay{
    "delay", "D", "Least gap from one response's end to the site's next request", Option::per_site};
inline constexpr Option mean_delay{"mean-delay", "D", "Make the gap random, with this mean",
                                   Option::per_site};
inline constexpr Option per_host{"per-host", "N", "Requests at once to a site, while the gap is 0",
                                 Option::per_site};
inline constexpr Option per_address{"per-address", "N",
                                    "Most lanes for an address with many domains [16]"};
inline constexpr Option site_bytes{"site-bytes", "SIZE", "Most bytes an hour from one site",
                                   Option::per_site};
inline constexpr Option max_wait{"max-wait", "D", "Leave a site that asks for a longer wait [1h]",
                                 Option::per_site};

inline constexpr Option window{
    "window", "WHEN", "Send only then, as in \"Mon-Fri 22:00-06:00 Europe/Berlin\"; repeatable",
    Option::repeatable | Option::per_site};
inline constexpr Option attended{"attended", "D",
                                 "Pause after so long without a key or a steering command"};
inline constexpr Option metrics{"metrics", "ADDR",
                                "Serve Prometheus metrics, as at 127.0.0.1:9464"};
inline constexpr Option max_bandwidth{"max-bandwidth", "SIZE",
                                      "Most bytes a second from all sites together, on average"};

inline constexpr Option max_pages{"max-pages", "N", "End at this many pages", Option::per_site};
inline constexpr Option max_depth{
    "max-depth", "N", "Most links from a start URL, which has depth 0", Option::per_site};
inline constexpr Option max_time{"max-time", "D", "End this run after so long"};
inline constexpr Option timeout{"timeout", "D", "Deadline for one request [20s]", Option::per_site};
inline constexpr Option max_body{"max-body", "SIZE", "Cut a body at this size on the wire",
                                 Option::per_site};
inline constexpr Option warc_size{"warc-size", "SIZE",
                                  "Begin a new archive file at this size [1GB]"};

inline constexpr Option scope{"scope", "host|domain|any",
                              "Keep to the start hosts, to their domains, or go anywhere [host]"};
inline constexpr Option include_url{"include-url", "RE", "Keep to URLs that match; repeatable",
                                    Option::repeatable | Option::per_site};
inline constexpr Option exclude_url{"exclude-url", "RE", "Leave out URLs that match; repeatable",
                                    Option::repeatable | Option::per_site};

inline constexpr Option blocklist{"blocklist", "FILE",
                                  "Hosts, URLs and address ranges never to ask; repeatable",
                                  Option::path | Option::repeatable};

inline constexpr Option header{"header", "\"NAME: VALUE\"",
                               "Sent to the start hosts only, never stored; repeatable",
                               Option::repeatable | Option::per_site | Option::secret};
inline constexpr Option basic_auth{"basic-auth", "USER:PASSWORD",
                                   "Sent to the start hosts only, never stored",
                                   Option::per_site | Option::secret};
inline constexpr Option proxy{"proxy", "URL", "An http, https or socks5 proxy",
                              Option::per_site | Option::secret};
inline constexpr Option ca_file{"ca-file", "FILE",
                                "Trust these certificates instead of the system's",
                                Option::per_site | Option::path};
inline constexpr Option resolve{"resolve", "HOST=ADDR",
                                "A fixed DNS answer; HOST may be *.test; repeatable",
                                Option::repeatable};
inline constexpr Option dns_server{
    "dns-server", "ADDR", "Ask this resolver, not the system's; repeatable", Option::repeatable};
inline constexpr Option allow_net{"allow-net", "CIDR", "Allow this non-public range; repeatable",
                                  Option::repeatable};

// Only `crawl` offers these two, though `Settings` holds them.
inline constexpr Option max_pages_per_site{"max-pages-per-site", "N",
                                           "Take no more pages than this from one site"};
inline constexpr Option max_disk{"max-disk", "SIZE", "End when the workspace is this large"};

/// The options of every job. A job adds its own groups to these.
inline OptionGroups common() {
    return {
        {"Job", {&start, &seeds, &config, &dir, &profile, &json, &quiet}},
        {"Identity", {&name, &contact, &info_url, &user_agent, &sign_key, &signature_form}},
        {"Pace",
         {&delay, &mean_delay, &per_host, &per_address, &site_bytes, &max_wait, &max_bandwidth}},
        {"Steering", {&window, &attended, &metrics}},
        {"Scope", {&scope, &include_url, &exclude_url, &blocklist}},
        {"Limits (most take `none`)",
         {&max_pages, &max_depth, &max_time, &timeout, &max_body, &warc_size}},
        {"Network", {&header, &basic_auth, &proxy, &ca_file, &resolve, &dns_server, &allow_net}},
    };
}

}  // namespace amble::option
