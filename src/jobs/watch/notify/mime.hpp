#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jobs/watch/notify/message.hpp"

// Writing a mail (RFC 5322, MIME) in 7-bit lines, which every server carries.
namespace amble::notify {

struct Mailbox {
    std::string name;
    std::string address;
};

/// "a@example.com" or "Name <a@example.com>", or several with commas between them.
Result<std::vector<Mailbox>> parse_mailboxes(std::string_view text);

/// Any text as a header's value: itself if short and plain, else RFC 2047 words with `separator`
/// between them. No line end of the text's own survives.
std::string encode_header_text(std::string_view text, std::string_view separator = "\r\n ");

struct Envelope {
    Mailbox from;
    std::vector<Mailbox> to;
};

/// The headers, and the text and HTML as alternatives.
std::string write_mail(const Envelope& envelope, const Message& message, Time now);

}  // namespace amble::notify
