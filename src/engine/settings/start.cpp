#include "engine/settings/start.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "formats/url/domain.hpp"
#include "formats/url/percent.hpp"

namespace amble {
namespace {

constexpr std::string_view https = "https://";

/// Without a scheme, nearly any word would parse as a host, so it must also look like one.
bool looks_like_a_site(std::string_view written, const Url& url) {
    const std::string_view host = url.host();
    if (is_ip_address(host)) {
        return host.starts_with('[') || written.starts_with(host);  // "2026" parses as an address.
    }
    const auto fits = [](char c) { return is_alnum(c) || c == '-' || c == '_' || c == '.'; };
    const bool has_port = url.authority() != host;
    return url.username().empty() && std::ranges::all_of(host, fits) && !host.starts_with('.') &&
           (host.contains('.') || host == "localhost" || has_port);
}

}  // namespace

Result<Start> Start::parse(std::string_view text) {
    const std::string_view written = unwrapped(trim(text));
    const std::string_view before_path = written.substr(0, written.find_first_of("/?"));
    const bool is_bare = !before_path.ends_with(':') && !before_path.empty();
    const auto url =
        Url::parse(is_bare ? fmt::format("{}{}", https, written) : std::string(written));
    // IDNA would make a name of a host with a curly quote left on it.
    const bool has_quote = std::ranges::any_of(
        std::array{"\u201c", "\u201d", "\u201e", "\u2018", "\u2019", "\u00ab", "\u00bb"},
        [before_path](std::string_view quote) { return before_path.contains(quote); });
    if (!url || has_quote || (is_bare && !looks_like_a_site(written, *url)) ||
        std::ranges::any_of(written, is_control)) {
        // What stands before an "@" may be a password.
        const std::string_view shown = written.substr(written.rfind('@') + 1);
        return bad_input(fmt::format("{} is not a web address", in_quotes(shown)),
                         "write one like https://example.com/ or example.com");
    }
    Start start{Url(*url).without_credentials(), is_bare};
    if (!url->username().empty() || !url->password().empty()) {
        start.credentials = percent_decode(fmt::format("{}:{}", url->username(), url->password()));
    }
    return start;
}

std::string Start::to_string() const {
    return url.href().substr(is_bare ? https.size() : 0);
}

std::vector<Url> Start::candidates() const {
    std::vector<Url> urls{url};
    if (!is_bare) {
        return urls;
    }
    const std::string_view host = url.host();
    const bool may_have_www =
        !is_ip_address(host) && host.contains('.') && !host.starts_with("www.");
    if (const auto www = Url::parse("https://www." + to_string()); www && may_have_www) {
        urls.push_back(*www);
    }
    if (const auto plain = Url::parse("http://" + to_string())) {
        urls.push_back(*plain);
    }
    return urls;
}

}  // namespace amble
