#include "jobs/watch/notify/mail_headers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/markup/base64.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::notify {
namespace {

constexpr std::size_t longest_address = 254;
constexpr std::size_t longest_plain_header = 500;
/// As base64 in an encoded word, this fits the 76 columns of RFC 2047 after "Subject: ".
constexpr std::size_t bytes_in_a_word = 39;

bool is_visible_ascii(char c) {
    return c >= ' ' && c <= '~';
}

bool is_address(std::string_view text) {
    const auto is_dot_atom = [](std::string_view part) {
        return !part.empty() && std::ranges::all_of(part, [](char c) {
            return is_alnum(c) || std::string_view(".!#$%&'*+-/=?^_`{|}~").contains(c);
        });
    };
    const auto [local, domain] = split_once(text, '@');
    return text.size() <= longest_address && is_dot_atom(local) && is_dot_atom(domain);
}

/// Takes what stands before the first comma outside quotes, and the comma.
std::string_view take_list_item(std::string_view& text) {
    std::size_t end = 0;
    for (bool quoted = false; end < text.size() && (quoted || text[end] != ','); ++end) {
        quoted = quoted != (text[end] == '"');
    }
    const std::string_view item = text.substr(0, end);
    text.remove_prefix(std::min(end + 1, text.size()));
    return trim(item);
}

std::optional<Mailbox> parse_mailbox(std::string_view text) {
    Mailbox mailbox{.address = std::string(text)};
    if (const std::size_t open = text.rfind('<'); text.ends_with('>') && open < text.size()) {
        mailbox.name = trim(text.substr(0, open));
        mailbox.address = trim(text.substr(open + 1, text.size() - open - 2));
        std::erase_if(mailbox.name, [](char c) { return c == '"' || c == '\\'; });
    }
    const bool valid = is_address(mailbox.address) && std::ranges::none_of(text, is_control);
    return valid ? std::optional(mailbox) : std::nullopt;
}

std::string write_mailbox(const Mailbox& mailbox) {
    if (mailbox.name.empty()) {
        return mailbox.address;
    }
    const std::string name = encode_header_text(mailbox.name);
    return name == mailbox.name ? fmt::format("\"{}\" <{}>", name, mailbox.address)
                                : fmt::format("{}\r\n <{}>", name, mailbox.address);
}

}  // namespace

Result<std::vector<Mailbox>> parse_mailboxes(std::string_view text) {
    std::vector<Mailbox> mailboxes;
    while (!text.empty() || mailboxes.empty()) {
        const std::string_view item = take_list_item(text);
        auto mailbox = parse_mailbox(item);
        if (!mailbox) {
            return bad_input(fmt::format("{} is not a mail address", in_quotes(item)),
                             R"(write one like me@example.com or "Name <me@example.com>")");
        }
        mailboxes.push_back(std::move(*mailbox));
    }
    return mailboxes;
}

std::string encode_header_text(std::string_view text, std::string_view separator) {
    std::string line = printable(text);
    if (line.size() <= longest_plain_header && std::ranges::all_of(line, is_visible_ascii) &&
        !line.contains("=?")) {
        return line;
    }
    std::vector<std::string> words;
    for (std::string_view rest = line; !rest.empty();) {
        // Each word must be whole characters.
        std::size_t size = std::min(bytes_in_a_word, rest.size());
        while (size < rest.size() && is_utf8_continuation(rest[size])) {
            --size;
        }
        words.push_back(fmt::format("=?UTF-8?B?{}?=", encode_base64(rest.substr(0, size))));
        rest.remove_prefix(size);
    }
    return fmt::format("{}", fmt::join(words, separator));
}

StringList mail_headers(const Envelope& envelope, const Message& message, Time now) {
    std::vector<std::string> recipients(envelope.to.size());
    std::ranges::transform(envelope.to, recipients.begin(), write_mailbox);

    StringList headers;
    append(headers, "Date: " + format_time(now, "%a, %d %b %Y %H:%M:%S +0000"));
    append(headers, "From: " + write_mailbox(envelope.from));
    append(headers, fmt::format("To: {}", fmt::join(recipients, ",\r\n ")));
    append(headers, "Subject: " + encode_header_text(message.subject));
    append(headers, fmt::format("Message-ID: <{}@{}>", printable(message.id),
                                split_once(envelope.from.address, '@').second));
    append(headers, "Auto-Submitted: auto-generated");  // RFC 3834: no out-of-office replies.
    append(headers, "Content-Type: multipart/alternative");
    return headers;
}

}  // namespace amble::notify
