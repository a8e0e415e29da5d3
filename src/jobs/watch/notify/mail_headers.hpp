#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/net/curl_handles.hpp"
#include "jobs/watch/notify/message.hpp"

// A mail's addresses and headers (RFC 5322), in 7-bit lines. libcurl writes the MIME body.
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

StringList mail_headers(const Envelope& envelope, const Message& message, Time now);

}  // namespace amble::notify
