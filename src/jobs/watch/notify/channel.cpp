#include "jobs/watch/notify/channel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "formats/url/url.hpp"
#include "jobs/watch/digest/render.hpp"
#include "jobs/watch/notify/channel_kinds.hpp"

namespace amble {
namespace {

constexpr std::array<std::string_view, 4> format_names{"json", "slack", "discord", "ntfy"};

/// Tells channels apart. Too short to reveal a secret that `identity` holds.
std::string fingerprint(std::string_view identity) {
    return fmt::format("{:08x}", hash64(identity) >> 32U);
}

std::string key_of(const WebhookChannel& webhook) {
    const auto url = Url::parse(webhook.url);
    const std::string without_login = url ? url->normalized().href() : "";
    return fmt::format("webhook/{}/{}", name_of(format_of(webhook)), fingerprint(without_login));
}

std::string key_of(const MailChannel& mail) {
    return fmt::format("mail/{}", fingerprint(fmt::format("{}", fmt::join(mail.to, "\n"))));
}

std::string key_of(const ExecChannel& exec) {
    return fmt::format("exec/{}", fingerprint(exec.command));
}

std::string_view without_fingerprint(std::string_view key) {
    return key.substr(0, key.rfind('/'));
}

/// The times tell apart two workspaces that watch one site, and the parts of a resumed visit.
std::string message_id(std::string_view channel, const Digest& digest) {
    const std::string identity =
        fmt::format("{} {} {} {}", channel, format_time(digest.started_at),
                    format_time(digest.ended_at), fmt::join(digest.sites, " "));
    return fmt::format("msg_{}_{:016x}", digest.visit.value, hash64(identity));
}

std::string webhook_body(WebhookFormat format, const Digest& digest) {
    switch (format) {
        case WebhookFormat::slack:
            return digest_for_slack(digest);
        case WebhookFormat::discord:
            return digest_for_discord(digest);
        case WebhookFormat::ntfy:
            return digest_for_ntfy(digest);
        case WebhookFormat::json:
            break;
    }
    return digest_as_json(digest);
}

}  // namespace

std::string_view name_of(WebhookFormat format) {
    return format_names.at(static_cast<std::size_t>(format));
}

Result<WebhookFormat> parse_webhook_format(std::string_view name) {
    const auto* found = std::ranges::find(format_names, lowercase(name));
    if (found == format_names.end()) {
        return bad_input(fmt::format("{} is not a webhook format", in_quotes(name)),
                         "use json, slack, discord or ntfy");
    }
    return static_cast<WebhookFormat>(found - format_names.begin());
}

Result<> check_channel(const Channel& channel) {
    return std::visit([](const auto& kind) { return notify::check(kind); }, channel);
}

std::string channel_key(const Channel& channel) {
    return std::visit([](const auto& kind) { return key_of(kind); }, channel);
}

std::string describe(const Channel& channel) {
    return std::visit([](const auto& kind) { return notify::public_name(kind); }, channel);
}

const Channel* find_channel(const std::vector<Channel>& channels, std::string_view key) {
    std::vector<const Channel*> alike;
    for (const Channel& channel : channels) {
        const std::string own_key = channel_key(channel);
        if (own_key == key) {
            return &channel;
        }
        if (without_fingerprint(own_key) == without_fingerprint(key)) {
            alike.push_back(&channel);
        }
    }
    return alike.size() == 1 ? alike.front() : nullptr;
}

Message compose_message(const Channel& channel, const Digest& digest) {
    return compose_message_for(channel_key(channel), digest);
}

Message compose_message_for(std::string_view key, const Digest& digest) {
    Message message{
        .id = message_id(key, digest), .channel = std::string(key), .subject = headline(digest)};
    const auto [kind, rest] = split_once(key, '/');
    if (kind == "webhook") {
        const auto format = parse_webhook_format(split_once(rest, '/').first);
        message.body = webhook_body(format.value_or(WebhookFormat::json), digest);
    } else if (kind == "mail") {
        message.body = digest_as_mail_text(digest);
        message.html = digest_as_mail_html(digest);
    } else {
        message.body = digest_as_json(digest) + '\n';
    }
    return message;
}

Result<> deliver(const Message& message, const Channel& channel, const DeliveryOptions& options,
                 DeliveryReport* report) {
    DeliveryReport unwanted;
    Result<> result = check_channel(channel);
    if (result) {
        result = std::visit(
            [&](const auto& kind) {
                return notify::send(kind, message, options, report ? *report : unwanted);
            },
            channel);
    }
    if (!result) {
        return std::unexpected(result.error().at(describe(channel)));
    }
    return {};
}

}  // namespace amble
