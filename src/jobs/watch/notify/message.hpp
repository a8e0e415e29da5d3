#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/time.hpp"
#include "engine/net/fixed_answer.hpp"
#include "jobs/watch/digest/digest.hpp"
#include "jobs/watch/notify/channel.hpp"

namespace amble {

/// A digest rendered for one channel: a row of the outbox. Every field is UTF-8 text, and none
/// holds a secret.
struct Message {
    /// The same on every try, so that a receiver can drop repeats.
    std::string id;
    /// A `channel_key`.
    std::string channel;
    std::string subject;
    std::string body;
    /// For mail only.
    std::string html;
    /// For a mail that some recipients have taken: the addresses that are still to get it.
    std::vector<std::string> only_to;
    /// The receiver has asked to be left alone until then.
    std::optional<Time> not_before;
    /// How often the receiver has objected to this very message.
    std::int64_t rejections = 0;
};

Message compose_message(const Channel& channel, const Digest& digest);
/// For a channel of which only the `channel_key` is known.
Message compose_message_for(std::string_view key, const Digest& digest);

/// What a receiver said, beyond yes or no.
struct DeliveryReport {
    std::optional<Duration> retry_after;
    /// It may well take other messages.
    bool objects_to_message = false;
    /// Of a mail that went to others: a sentence on each recipient that did not get it, and the
    /// addresses of those that may later.
    std::vector<std::string> refusals;
    std::vector<std::string> deferred;
};

struct DeliveryOptions {
    /// For the whole delivery. A command that outlasts it is killed, with its children.
    Duration timeout = 30s;
    std::string user_agent;
    /// For webhooks. The environment's is never used.
    std::string proxy;
    /// Trusted in place of the system's certificates.
    Path ca_file;
    /// As for `Resolver`. With neither, the system looks the receiver up.
    std::vector<FixedAnswer> fixed_answers;
    std::string dns_servers;
    /// Asked at least once a second. True aborts the delivery.
    std::function<bool()> interrupted;
};

/// One try, which blocks. A message is not a crawl request: it goes past the gate and the address
/// guard. The error names the channel and holds no secret.
Result<> deliver(const Message& message, const Channel& channel, const DeliveryOptions& options,
                 DeliveryReport* report = nullptr);

}  // namespace amble
