#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/error.hpp"

// Where digests go. A channel holds secrets, so it lives in the settings and is never stored.
namespace amble {

enum class WebhookFormat { json, slack, discord, ntfy };

std::string_view name_of(WebhookFormat format);
Result<WebhookFormat> parse_webhook_format(std::string_view name);

struct WebhookChannel {
    /// A user and password in it are sent as Basic authentication.
    std::string url;
    /// Guessed from the URL unless given.
    std::optional<WebhookFormat> format;
    /// Signs as Standard Webhooks does. "whsec_" and base64, or any other text as it stands.
    std::string signing_key;
};

WebhookFormat format_of(const WebhookChannel& webhook);

struct MailChannel {
    /// "smtps://HOST[:465]", or "smtp://HOST[:587]", which must offer STARTTLS.
    std::string server;
    /// "a@example.com" or "Name <a@example.com>". The first recipient if empty.
    std::string from;
    std::vector<std::string> to;
    /// The server's URL may hold these instead.
    std::string user;
    std::string password;
    /// Goes on if the server offers no STARTTLS, as is always done for one on loopback.
    bool allow_plain = false;
};

/// Runs through /bin/sh with the digest's JSON on its standard input.
struct ExecChannel {
    std::string command;
};

using Channel = std::variant<WebhookChannel, MailChannel, ExecChannel>;

/// Finds what is wrong with the settings before a visit starts. The error holds no secret.
Result<> check_channel(const Channel& channel);

/// Names a channel in the outbox and holds no secret: "webhook/slack/1f0c9a7b".
std::string channel_key(const Channel& channel);
/// For people, with no secret: "the webhook at hooks.slack.com".
std::string describe(const Channel& channel);

/// The channel for a stored message: the one with its key, or else the only one of its kind and
/// format, so that correcting an address does not strand the outbox. Null if there is neither.
const Channel* find_channel(const std::vector<Channel>& channels, std::string_view key);

}  // namespace amble
