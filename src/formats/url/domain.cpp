// Domains and IP addresses as hosts of URLs: the URL Standard, sections 3.5 and 3.6.

#include "formats/url/domain.hpp"

#include <arpa/inet.h>
#include <libpsl.h>
#include <unicode/uidna.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/handle.hpp"
#include "base/text.hpp"
#include "formats/url/percent.hpp"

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

/// Whether a lower-case `domain` must be read as an IPv4 address, valid or not.
bool ends_in_a_number(std::string_view domain) {
    domain = without_final_dot(domain);
    const std::string_view last = domain.substr(domain.rfind('.') + 1);
    if (last.empty() || !is_digit(last.front())) {
        return false;
    }
    return std::ranges::all_of(last, is_digit) || parse_ipv4_number(last).has_value();
}

/// Appends the dotted decimal form of `input`, which may have one to four parts, each decimal,
/// octal or lower-case hexadecimal: "0x7f.1" is 127.0.0.1. False if it is no address.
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

/// Appends the shortest form of `input`, adding the brackets. False if it is no address.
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

constexpr ByteSet not_ascii = ByteSet().with_range(0x80, 0xff);
constexpr ByteSet forbidden_in_domain = encode_set::c0_control.with(" #%/:<>?@[\\]^|");
constexpr ByteSet rewritten_in_domain = forbidden_in_domain.with_range('A', 'Z');

/// Punycode takes quadratic time. A DNS name has at most 253 bytes, so no real name is refused.
constexpr std::size_t longest_unicode_domain = 2048;

/// The checks that the URL Standard turns off, CheckHyphens and VerifyDnsLength.
constexpr std::uint32_t tolerated_errors =
    UIDNA_ERROR_LEADING_HYPHEN | UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4 |
    UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG | UIDNA_ERROR_DOMAIN_NAME_TOO_LONG;

/// Opened lazily, for the first non-ASCII name. Thread-safe.
const UIDNA* uts46() {
    static const Handle<UIDNA, uidna_close> idna = [] {
        UErrorCode status = U_ZERO_ERROR;
        return Handle<UIDNA, uidna_close>(uidna_openUTS46(
            UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII, &status));
    }();
    return idna.get();
}

std::optional<std::string> domain_to_ascii(std::string_view domain) {
    if (!not_ascii.occurs_in(domain)) {
        return lowercase(domain);
    }
    if (domain.size() > longest_unicode_domain || uts46() == nullptr) {
        return std::nullopt;
    }
    std::string ascii(longest_unicode_domain, '\0');
    UIDNAInfo info = UIDNA_INFO_INITIALIZER;
    UErrorCode status = U_ZERO_ERROR;
    const std::int32_t size = uidna_nameToASCII_UTF8(
        uts46(), domain.data(), static_cast<std::int32_t>(domain.size()), ascii.data(),
        static_cast<std::int32_t>(ascii.size()), &info, &status);
    if (U_FAILURE(status) != 0 || (info.errors & ~tolerated_errors) != 0) {
        return std::nullopt;
    }
    ascii.resize(static_cast<std::size_t>(size));
    return ascii;
}

/// `domain` is in lower case, and has no forbidden character.
bool append_domain_or_ipv4(std::string& out, std::string_view domain) {
    if (ends_in_a_number(domain)) {
        return append_ipv4(out, domain);
    }
    out += domain;
    return !domain.empty();
}

}  // namespace

bool append_host(std::string& out, std::string_view input) {
    if (!rewritten_in_domain.occurs_in(input)) {
        return append_domain_or_ipv4(out, input);
    }
    if (input.starts_with('[')) {
        return input.ends_with(']') && append_ipv6(out, input.substr(1, input.size() - 2));
    }
    const std::optional<std::string> domain = domain_to_ascii(percent_decode(input));
    return domain && !forbidden_in_domain.occurs_in(*domain) && append_domain_or_ipv4(out, *domain);
}

std::string registrable_domain(std::string_view host) {
    if (is_ip_address(host)) {
        return std::string(host);
    }
    // Otherwise stray dots would turn one domain into many, each paced separately.
    while (host.size() > 1 && host.ends_with('.')) {
        host.remove_suffix(1);
    }
    while (host.size() > 1 && host.starts_with('.')) {
        host.remove_prefix(1);
    }
    std::string name(host);
    if (const char* domain = psl_registrable_domain(psl_builtin(), name.c_str())) {
        name.erase(0, static_cast<std::size_t>(domain - name.c_str()));
    }
    return name;
}

bool is_ip_address(std::string_view host) {
    return host.starts_with('[') || ends_in_a_number(host);
}

bool are_www_twins(std::string_view a, std::string_view b) {
    if (a.size() < b.size()) {
        std::swap(a, b);
    }
    return a == b || (a.starts_with("www.") && a.substr(4) == b);
}

std::optional<std::string> parse_host(std::string_view text) {
    text = trim(text);
    const bool is_bare_ipv6 = text.contains(':') && !text.starts_with('[');
    std::string host;
    if (is_bare_ipv6 ? append_ipv6(host, text) : append_host(host, text)) {
        return host;
    }
    return std::nullopt;
}

}  // namespace amble
