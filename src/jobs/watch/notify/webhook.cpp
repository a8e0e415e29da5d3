#include <fmt/core.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include "base/markup/base64.hpp"
#include "base/text.hpp"
#include "engine/net/response_head.hpp"
#include "formats/url/url.hpp"
#include "jobs/watch/notify/channel_kinds.hpp"
#include "jobs/watch/notify/mail_headers.hpp"
#include "jobs/watch/notify/transport.hpp"

namespace amble {

WebhookFormat format_of(const WebhookChannel& webhook) {
    const auto url = Url::parse(webhook.url);
    if (webhook.format || !url) {
        return webhook.format.value_or(WebhookFormat::json);
    }
    const auto is_under = [&](std::string_view domain) {
        return url->host() == domain || url->host().ends_with(fmt::format(".{}", domain));
    };
    if (is_under("hooks.slack.com") || is_under("hooks.slack-gov.com")) {
        return WebhookFormat::slack;
    }
    if (is_under("discord.com") || is_under("discordapp.com")) {
        return url->path().ends_with("/slack") ? WebhookFormat::slack : WebhookFormat::discord;
    }
    return url->host().starts_with("ntfy.") ? WebhookFormat::ntfy : WebhookFormat::json;
}

namespace notify {
namespace {

std::optional<std::string> key_bytes(std::string_view key) {
    constexpr std::string_view prefix = "whsec_";
    return key.starts_with(prefix) ? decode_base64(key.substr(prefix.size())) : std::string(key);
}

/// Standard Webhooks, section "Signature scheme".
std::string signature(std::string_view key, const Message& message, std::int64_t timestamp) {
    const std::string secret = key_bytes(key).value();
    const std::string content = fmt::format("{}.{}.{}", message.id, timestamp, message.body);
    std::string mac(SHA256_DIGEST_LENGTH, '\0');
    HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
         reinterpret_cast<const unsigned char*>(content.data()), content.size(),
         reinterpret_cast<unsigned char*>(mac.data()), nullptr);
    return "v1," + encode_base64(mac);
}

StringList headers_for(const WebhookChannel& webhook, const Message& message) {
    StringList headers;
    if (format_of(webhook) == WebhookFormat::ntfy) {
        append(headers, "Content-Type: text/plain; charset=utf-8");
        append(headers, "Title: " + encode_header_text(message.subject, " "));
    } else {
        append(headers, "Content-Type: application/json");
    }
    append(headers, "Expect:");  // Some receivers never answer "100-continue".
    // The time of this try and not of the visit, since receivers refuse old ones as replays.
    const std::int64_t timestamp = wall_time().time_since_epoch() / 1s;
    append(headers, "webhook-id: " + printable(message.id));
    append(headers, fmt::format("webhook-timestamp: {}", timestamp));
    if (!webhook.signing_key.empty()) {
        append(headers, "webhook-signature: " + signature(webhook.signing_key, message, timestamp));
    }
    return headers;
}

/// Ends the transfer at the reply's first byte of body. The status says everything, and a body can
/// be endless, or quote the secret path.
std::size_t refuse_body(char* /*data*/, std::size_t /*one*/, std::size_t /*size*/, void* /*self*/) {
    return 0;
}

/// Keeps the last head, since a proxy's or an interim one may come first.
std::size_t keep_head(char* data, std::size_t /*one*/, std::size_t size, void* kept) {
    const std::string_view line(data, size);
    std::string& head = *static_cast<std::string*>(kept);
    head.erase(0, line.starts_with("HTTP/") ? head.size() : 0).append(line);
    return size;
}

std::string remedy_for(long status) {
    if (status >= 300 && status < 400) {
        return "redirects are not followed: give the final URL";
    }
    if (status == 401 || status == 403 || status == 404 || status == 410) {
        return "check the URL and any secret";
    }
    return status == 400 || status == 415 ? "check that it takes this format" : "";
}

}  // namespace

Result<> check(const WebhookChannel& webhook) {
    if (!Url::parse(webhook.url)) {
        return bad_input("the webhook's address is not an http or https URL",
                         "write it in full, like https://example.com/hook");
    }
    if (!webhook.signing_key.empty() && key_bytes(webhook.signing_key).value_or("").empty()) {
        return bad_input("the webhook's signing key is not base64 after its \"whsec_\"",
                         "copy the whole key again");
    }
    return {};
}

std::string public_name(const WebhookChannel& webhook) {
    const auto url = Url::parse(webhook.url);
    return url ? fmt::format("the webhook at {}", url->authority()) : "the webhook";
}

Result<> send(const WebhookChannel& webhook, const Message& message, const DeliveryOptions& options,
              DeliveryReport& report) {
    const StringList headers = headers_for(webhook, message);
    const Url url = Url::parse(webhook.url).value();
    Transport transport(options);
    // A proxy looks the name up itself.
    if (const Result<> found =
            options.proxy.empty() ? transport.look_up(url.host(), url.port()) : Result<>();
        !found) {
        return found;
    }
    transport.set(CURLOPT_PROTOCOLS_STR, "http,https");
    transport.set(CURLOPT_URL, url.href().c_str());
    transport.set(CURLOPT_PROXY, options.proxy.c_str());
    transport.set(CURLOPT_USERAGENT, printable(options.user_agent).c_str());
    transport.set(CURLOPT_HTTPHEADER, headers.get());
    transport.set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(message.body.size()));
    transport.set(CURLOPT_POSTFIELDS, message.body.data());
    transport.set(CURLOPT_WRITEFUNCTION, refuse_body);
    std::string head;
    transport.set(CURLOPT_HEADERFUNCTION, keep_head);
    transport.set(CURLOPT_HEADERDATA, &head);

    const CURLcode result = transport.perform();
    const long status = transport.status();
    if (status < 200) {
        return std::unexpected(transport.explain(result));
    }
    if (status == 429 || status == 503) {
        report.retry_after = retry_after(ResponseHead(std::move(head)), wall_time());
    }
    report.objects_to_message = status == 400 || status == 413 || status == 422;
    if (status >= 300) {
        return cannot_do(fmt::format("it answered HTTP {}", status), remedy_for(status));
    }
    return {};
}

}  // namespace notify
}  // namespace amble
