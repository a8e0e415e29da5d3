// The input is a URL, then a line break and a reference to resolve against it.

#include <algorithm>

#include "base/text.hpp"
#include "engine/net/ip_address.hpp"
#include "formats/url/domain.hpp"
#include "formats/url/percent.hpp"
#include "formats/url/suffix.hpp"
#include "targets/target.hpp"

namespace amble::fuzz {
namespace {

void check_url_parts(const Url& url) {
    // Anything else could end a request line or a header.
    expect(std::ranges::all_of(url.href(), [](char c) { return c > ' ' && c < 0x7f && c != '#'; }));
    expect(!url.host().empty() && url.authority().starts_with(url.host()));
    expect(url.path().starts_with('/') && !url.path().contains('?'));
    expect(!url.path().contains("/../") && !url.path().contains("/./"));
    expect(url.href().ends_with(std::string(url.authority()) + std::string(url.target())));
    expect(url.host().ends_with(registrable_domain(url.host())) || url.host().ends_with('.'));
    // The address guard must see an address wherever the URL has one.
    expect(is_ip_address(url.host()) == IpAddress::parse(url.host()).has_value());
    expect(parse_host(url.host()) == url.host());
    has_non_page_suffix(url);
}

void check_url(const Url& url) {
    check_url_parts(url);
    const auto again = Url::parse(url.href());
    expect(again == url && again->host() == url.host() && again->port() == url.port());
    expect(again->path() == url.path() && again->query() == url.query());
    expect(again->username() == url.username() && again->password() == url.password());
    expect(url.resolve("") == url && home().resolve(url.href()) == url);

    const Url normal = url.normalized();
    check_url_parts(normal);
    expect(normal.normalized() == normal && Url::parse(normal.href()) == normal);
    expect(normal.origin() == url.origin() && normal.username().empty());
    expect(percent_decode(normal.target()) == percent_decode(url.target()));
}

}  // namespace

void fuzz_urls(std::string_view input) {
    const auto [text, reference] = split_once(input, '\n');
    const auto url = Url::parse(text);
    if (url) {
        check_url(*url);
    }
    if (const auto resolved = url.value_or(home()).resolve(reference)) {
        check_url(*resolved);
    }
    if (const auto host = parse_host(text)) {
        expect(parse_host(*host) == host);
    }
    if (const auto address = IpAddress::parse(text)) {
        expect(IpAddress::parse(address->to_host()) == address);
        expect(Network::parse(address->to_string())->contains(*address));
    }
    is_accepted(Network::parse(text));
}

}  // namespace amble::fuzz
