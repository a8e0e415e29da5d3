#pragma once

#include "engine/settings/common_options.hpp"

// The options of `amble watch`, beyond those of all jobs.
namespace amble::watch::option {

using namespace amble::option;

inline constexpr Option sitemap{"sitemap", "URL",
                                "Read this sitemap or feed, not those of robots.txt; repeatable",
                                Option::repeatable | Option::per_site};
inline constexpr Option urls{"urls", "FILE", "Watch the pages that this file lists, one a line",
                             Option::path};
inline constexpr Option recheck{
    "recheck", "D", "Read a page again within this time, whatever its date [7d]", Option::per_site};

inline constexpr Option ignore{"ignore", "CSS", "Leave out these elements; repeatable",
                               Option::repeatable | Option::per_site};
inline constexpr Option only{"only", "CSS", "Compare just these elements; repeatable",
                             Option::repeatable | Option::per_site};
inline constexpr Option ignore_text{"ignore-text", "RE",
                                    "Leave out text that matches, in each line; repeatable",
                                    Option::repeatable | Option::per_site};
inline constexpr Option main_text{"main", "", "Compare just the main text, without menus",
                                  Option::per_site};

inline constexpr Option webhook{"webhook", "URL", "POST each digest here; repeatable",
                                Option::repeatable | Option::secret};
inline constexpr Option webhook_format{"webhook-format", "NAME",
                                       "json, slack, discord or ntfy [guessed from the URL]"};
inline constexpr Option webhook_secret{"webhook-secret", "KEY",
                                       "Sign webhooks, as Standard Webhooks does", Option::secret};
inline constexpr Option mail_to{"mail-to", "EMAIL", "Mail each digest here; repeatable",
                                Option::repeatable};
inline constexpr Option mail_from{"mail-from", "EMAIL", "The sender [the first recipient]"};
inline constexpr Option smtp{"smtp", "URL", "The mail server: smtps://HOST or smtp://HOST:587",
                             Option::secret};
inline constexpr Option smtp_user{"smtp-user", "NAME", "The login for the mail server",
                                  Option::secret};
inline constexpr Option smtp_password{"smtp-password", "TEXT", "Its password; try env:NAME",
                                      Option::secret};
inline constexpr Option smtp_allow_plain{"smtp-allow-plain", "",
                                         "Go on without TLS if the mail server offers none"};
inline constexpr Option exec{"exec", "COMMAND", "Run this with each digest's JSON on its stdin",
                             Option::repeatable | Option::secret};
inline constexpr Option heartbeat{"heartbeat", "D", "Send a digest this often, even with no news"};
inline constexpr Option fail_on{"fail-on", "change,unreachable", "Exit 1 if the visit finds this",
                                Option::repeatable};

inline constexpr Option daemon{"daemon", "", "Keep visiting: daily, between 01:00 and 05:00"};
inline constexpr Option at{"at", "\"HH:MM [ZONE]\"", "Visit daily at this time"};
inline constexpr Option every{"every", "D", "Visit at this interval"};
inline constexpr Option keep{"keep", "D", "Prune history older than this"};

}  // namespace amble::watch::option
