#include "engine/net/fixed_answer.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/url/domain.hpp"

namespace amble {

Result<FixedAnswer> FixedAnswer::parse(std::string_view text) {
    const auto [written_name, written_address] = split_once(text, '=');
    const std::string_view pattern = trim(written_name);
    const auto address = IpAddress::parse(trim(written_address));
    if (address && pattern == "*") {
        return FixedAnswer{"", true, *address};
    }
    const bool is_suffix = pattern.starts_with("*.");
    const auto host = parse_host(pattern.substr(is_suffix ? 2 : 0));
    if (!address || !host || host->contains('*')) {
        return bad_input(fmt::format("{} is not HOST=ADDRESS", in_quotes(text)),
                         "write one like example.test=127.0.0.1 or *.test=::1");
    }
    return FixedAnswer{is_suffix ? "." + *host : *host, is_suffix, *address};
}

}  // namespace amble
