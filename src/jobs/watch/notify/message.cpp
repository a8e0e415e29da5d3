#include "jobs/watch/notify/message.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "jobs/watch/digest/render.hpp"
#include "jobs/watch/notify/exec.hpp"
#include "jobs/watch/notify/mail.hpp"
#include "jobs/watch/notify/webhook.hpp"

namespace amble {
namespace {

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

Message compose_message(const Channel& channel, const Digest& digest) {
    Message message{.channel = channel_key(channel), .subject = headline(digest)};
    message.id = message_id(message.channel, digest);
    if (const auto* webhook = std::get_if<WebhookChannel>(&channel)) {
        message.body = webhook_body(format_of(*webhook), digest);
    } else if (std::holds_alternative<MailChannel>(channel)) {
        message.body = digest_as_mail_text(digest);
        message.html = digest_as_mail_html(digest);
    } else {
        message.body = digest_as_json(digest) + '\n';
    }
    return message;
}

Result<> deliver(const Message& message, const Channel& channel, const DeliveryOptions& options) {
    Result<> result = check_channel(channel);
    if (result) {
        result = std::visit([&](const auto& kind) { return notify::send(kind, message, options); },
                            channel);
    }
    if (!result) {
        return std::unexpected(result.error().at(describe(channel)));
    }
    return {};
}

}  // namespace amble
