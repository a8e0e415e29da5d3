#include "formats/url/host.hpp"

#include <unicode/uidna.h>

#include <algorithm>
#include <optional>

#include "base/handle.hpp"
#include "base/text.hpp"
#include "formats/url/ip_address.hpp"
#include "formats/url/percent.hpp"

namespace amble {
namespace {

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

}  // namespace amble
