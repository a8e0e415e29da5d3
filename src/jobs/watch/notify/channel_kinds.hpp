#pragma once

#include <string>

#include "jobs/watch/notify/message.hpp"

// What each kind of channel provides. `send` takes only a channel that has passed `check`.
namespace amble::notify {

Result<> check(const WebhookChannel& webhook);
std::string public_name(const WebhookChannel& webhook);
Result<> send(const WebhookChannel& webhook, const Message& message, const DeliveryOptions& options,
              DeliveryReport& report);

Result<> check(const MailChannel& mail);
std::string public_name(const MailChannel& mail);
Result<> send(const MailChannel& mail, const Message& message, const DeliveryOptions& options,
              DeliveryReport& report);

Result<> check(const ExecChannel& exec);
std::string public_name(const ExecChannel& exec);
/// The command's exit status alone says whether it took the message.
Result<> send(const ExecChannel& exec, const Message& message, const DeliveryOptions& options,
              DeliveryReport& report);

}  // namespace amble::notify
