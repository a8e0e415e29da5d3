#include "formats/url/ip_address.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>

#include "base/text.hpp"

namespace amble {
namespace {

constexpr std::uint64_t past_ipv4 = std::uint64_t{1} << 32;

/// Saturates at `past_ipv4`.
std::optional<std::uint64_t> parse_ipv4_number(std::string_view part) {
    if (part.empty()) {
        return std::nullopt;
    }
    unsigned radix = part.front() == '0' ? 8 : 10;
    if (part.starts_with("0x")) {
        radix = 16;
        part.remove_prefix(2);
    }
    std::uint64_t number = 0;
    for (const char c : part) {
        const auto digit = static_cast<unsigned>(hex_value(c));
        if (digit >= radix) {
            return std::nullopt;
        }
        number = std::min((number * radix) + digit, past_ipv4);
    }
    return number;
}

std::string_view without_final_dot(std::string_view domain) {
    return domain.substr(0, domain.size() - (domain.ends_with('.') ? 1 : 0));
}

std::optional<std::uint32_t> parse_ipv4(std::string_view input) {
    input = without_final_dot(input);
    std::uint64_t address = 0;
    for (int bits_left = 32; bits_left > 0; bits_left -= 8) {
        const auto [part, rest] = split_once(input, '.');
        const bool is_last = part.size() == input.size();
        const std::optional<std::uint64_t> number = parse_ipv4_number(part);
        if (!number || (*number >> (is_last ? bits_left : 8)) != 0) {
            return std::nullopt;
        }
        if (is_last) {
            return static_cast<std::uint32_t>(address | *number);
        }
        address |= *number << (bits_left - 8);
        input = rest;
    }
    return std::nullopt;
}

void append_number(std::string& out, unsigned number, int radix) {
    std::array<char, 8> digits{};
    out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number, radix).ptr);
}

using Ipv6Pieces = std::array<std::uint16_t, 8>;

struct Run {
    std::size_t start = 0;
    std::size_t size = 0;
};

/// Of equally long runs, the first.
Run longest_zero_run(const Ipv6Pieces& pieces) {
    Run longest;
    Run current;
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        current = pieces[at] == 0 ? Run{current.start, current.size + 1} : Run{at + 1, 0};
        if (current.size > longest.size) {
            longest = current;
        }
    }
    return longest;
}

}  // namespace

bool ends_in_a_number(std::string_view domain) {
    domain = without_final_dot(domain);
    const std::string_view last = domain.substr(domain.rfind('.') + 1);
    if (last.empty() || !is_digit(last.front())) {
        return false;
    }
    return std::ranges::all_of(last, is_digit) || parse_ipv4_number(last).has_value();
}

bool append_ipv4(std::string& out, std::string_view input) {
    const std::optional<std::uint32_t> address = parse_ipv4(input);
    if (!address) {
        return false;
    }
    for (int shift = 24; shift > 0; shift -= 8) {
        append_number(out, (*address >> shift) & 0xff, 10);
        out += '.';
    }
    append_number(out, *address & 0xff, 10);
    return true;
}

bool append_ipv6(std::string& out, std::string_view input) {
    // inet_pton accepts what the standard does, but inet_ntop writes some addresses differently.
    Ipv6Pieces pieces{};
    if (input.contains('\0') ||
        inet_pton(AF_INET6, std::string(input).c_str(), pieces.data()) != 1) {
        return false;
    }
    const Run zeros = longest_zero_run(pieces);
    out += '[';
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        if (at == zeros.start && zeros.size > 1) {
            out += at == 0 ? "::" : ":";
            at += zeros.size - 1;
        } else {
            append_number(out, ntohs(pieces[at]), 16);
            out += at + 1 < pieces.size() ? ":" : "";
        }
    }
    out += ']';
    return true;
}

}  // namespace amble
