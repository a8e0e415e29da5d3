#include "tools/about/letter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/url/domain.hpp"

namespace amble::notice {

std::string as_mail(const Envelope& envelope, const about::Document& body) {
    const std::string text = body.to_text();
    const bool is_ascii = std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
    return fmt::format("From: {}\nTo: {}\nSubject: {}\n{}\n{}", printable(envelope.from),
                       printable(envelope.to), printable(envelope.subject),
                       is_ascii ? ""
                                : "MIME-Version: 1.0\nContent-Type: text/plain; charset=utf-8\n"
                                  "Content-Transfer-Encoding: 8bit\n",
                       text);
}

std::string webmaster_of(std::string_view host) {
    return is_ip_address(host) ? "" : "webmaster@" + registrable_domain(host);
}

}  // namespace amble::notice
