#pragma once

#include <string>

#include "formats/url/url.hpp"
#include "jobs/watch/notify/message.hpp"

namespace amble::notify {

Result<> check(const WebhookChannel& webhook);
std::string public_name(const WebhookChannel& webhook);
/// `webhook` has passed `check`.
Result<> send(const WebhookChannel& webhook, const Message& message,
              const DeliveryOptions& options);

}  // namespace amble::notify
