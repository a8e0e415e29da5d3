#pragma once

#include <functional>
#include <string>

#include "base/file.hpp"
#include "base/time.hpp"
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
};

Message compose_message(const Channel& channel, const Digest& digest);

struct DeliveryOptions {
    /// For the whole delivery. A command that outlasts it is killed, with its children.
    Duration timeout = 30s;
    std::string user_agent;
    /// For webhooks. The environment's is never used.
    std::string proxy;
    /// Trusted in place of the system's certificates.
    Path ca_file;
    /// Asked at least once a second. True aborts the delivery.
    std::function<bool()> interrupted;
};

/// One try, which blocks. A message is not a crawl request: it goes past the gate and the address
/// guard. The error names the channel and holds no secret.
Result<> deliver(const Message& message, const Channel& channel, const DeliveryOptions& options);

}  // namespace amble
