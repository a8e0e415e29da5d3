#pragma once

#include <string>

#include "jobs/watch/notify/message.hpp"

namespace amble::notify {

Result<> check(const ExecChannel& exec);
std::string public_name(const ExecChannel& exec);
/// `exec` has passed `check`. The command's exit status alone says whether it took the message.
Result<> send(const ExecChannel& exec, const Message& message, const DeliveryOptions& options);

}  // namespace amble::notify
