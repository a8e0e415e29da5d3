#pragma once

#include <string>

#include "jobs/watch/notify/message.hpp"

namespace amble::notify {

Result<> check(const MailChannel& mail);
std::string public_name(const MailChannel& mail);
/// `mail` has passed `check`.
Result<> send(const MailChannel& mail, const Message& message, const DeliveryOptions& options);

}  // namespace amble::notify
