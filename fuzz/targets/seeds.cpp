// The input is a file that a user wrote: a list of seeds, a redirect map, a blocklist, or a
// cookies.txt.

#include "base/utf8.hpp"
#include "engine/settings/blocklist.hpp"
#include "engine/settings/login.hpp"
#include "engine/settings/redirect_map.hpp"
#include "engine/settings/seed_file.hpp"
#include "targets/target.hpp"

namespace amble::fuzz {
namespace {

std::vector<std::string> addresses_in(const Result<Seeds>& seeds) {
    std::vector<std::string> addresses;
    if (!is_accepted(seeds)) {
        return addresses;
    }
    expect(!seeds->starts.empty());
    for (const std::string& warning : seeds->warnings) {
        expect_printable(warning);
    }
    for (const Start& start : seeds->starts) {
        expect(Url(start.url).without_credentials() == start.url && !start.candidates().empty());
        const auto again = Start::parse(start.to_string());
        expect(again && again->url == start.url && again->is_bare == start.is_bare);
        addresses.push_back(start.to_string());
    }
    return addresses;
}

std::vector<std::string> addresses_in(const Result<RedirectMap>& map) {
    std::vector<std::string> addresses;
    if (!is_accepted(map)) {
        return addresses;
    }
    for (const std::string& warning : map->warnings) {
        expect_printable(warning);
    }
    for (const RedirectMap::Row& row : map->rows) {
        addresses.push_back(row.old_address.on(home()).href());
        addresses.push_back(row.new_address ? row.new_address->on(home()).href() : "");
    }
    return addresses;
}

/// As Notepad saves it: with a byte order mark, and CRLF.
std::string as_on_windows(std::string_view text) {
    std::string saved(utf8_bom);
    for (const char c : text) {
        saved.append(c == '\n' ? "\r" : "").push_back(c);
    }
    return saved;
}

}  // namespace

void fuzz_seeds(std::string_view input) {
    const auto addresses = addresses_in(parse_seeds(input, "seeds.txt"));
    const auto mapped = addresses_in(parse_redirect_map(input, "map.csv"));
    if (!addresses.empty() && is_valid_utf8(input) && !input.starts_with(utf8_bom) &&
        !input.contains('\r') && !input.contains('\0')) {
        expect(addresses_in(parse_seeds(as_on_windows(input), "seeds.txt")) == addresses);
        expect(addresses_in(parse_redirect_map(as_on_windows(input), "map.csv")) == mapped);
    }
    if (Blocklist blocklist; is_accepted(blocklist.add_file(input, "blocklist.txt"))) {
        blocklist.covers(home());
    }
    if (const auto cookies = parse_cookie_file(input); is_accepted(cookies)) {
        for (const Cookie& cookie : *cookies) {
            expect(Cookie::parse(cookie.line()) == cookie);
        }
    }
}

}  // namespace amble::fuzz
