#include "engine/settings/value_types.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/schedule/when.hpp"
#include "engine/net/ip_address.hpp"
#include "engine/settings/parsers.hpp"
#include "formats/url/url.hpp"

namespace amble {

Result<std::string> parse_token(std::string_view text) {
    const auto fits = [](char c) { return is_alnum(c) || c == '_' || c == '-'; };
    if (text.empty() || !is_alpha(text.front()) || !std::ranges::all_of(text, fits)) {
        return bad_input(fmt::format("{} cannot be named in a robots.txt", in_quotes(text)),
                         "use one word of letters, - and _, like NoteBot");
    }
    return std::string(text);
}

Result<std::string> parse_contact(std::string_view text) {
    auto line = parse_line(text);
    const auto [local_part, domain] = split_once(trim(text), '@');
    if (line && (local_part.empty() || domain.empty())) {
        return bad_input(fmt::format("{} is not an email address", in_quotes(text)),
                         "write one like you@example.org; a web page goes in --info-url");
    }
    return line;
}

Result<std::string> parse_info_url(std::string_view text) {
    const auto url = Url::parse(text);
    if (!url || !parse_line(text)) {
        return bad_input(fmt::format("{} is not a web address", in_quotes(text)),
                         "write one like https://example.org/bot");
    }
    // As written if that is plain, since parsing drops a fragment.
    const bool is_plain = std::ranges::all_of(text, [](char c) { return c > ' ' && c < 0x7f; });
    return is_plain ? std::string(text) : url->href();
}

Result<SigningKey> parse_key_file(std::string_view path) {
    // The value is recorded with the run, and an error would repeat it.
    if (path.contains("PRIVATE KEY")) {
        return bad_input("this is the key itself", "give the name of its file");
    }
    const auto file = read_file(path, kibibytes(64));
    return file ? SigningKey::parse(*file) : std::unexpected(file.error());
}

Result<SignatureForm> parse_signature_form(std::string_view text) {
    return parse_choice<SignatureForm>(
        text, {{"dictionary", SignatureForm::dictionary}, {"string", SignatureForm::string}});
}

Result<Header> parse_users_header(std::string_view line) {
    auto header = parse_header(line);
    const std::string name = header ? lowercase(header->name) : "";
    if (name == "user-agent") {
        return bad_input("a header cannot set User-Agent",
                         "use --name, --info-url or --user-agent");
    }
    if (name == "from") {
        return bad_input("a header cannot set From", "use --contact");
    }
    if (name == "host") {
        return bad_input("a header cannot set Host", "put that host in the URL, and use --resolve");
    }
    if (name == "content-length" || name == "transfer-encoding") {
        return bad_input(fmt::format("{} would break the request", header->name), "leave it out");
    }
    return header;
}

Result<Header> parse_basic_auth(std::string_view credentials) {
    if (!credentials.contains(':') || !parse_line(credentials)) {
        return bad_input("this is not USER:PASSWORD", "put a colon between the two, on one line");
    }
    return basic_authorization(credentials);
}

// The error does not repeat the text, which may hold a password.
Result<std::string> parse_proxy(std::string_view text) {
    const std::size_t mark = text.find("://");
    const bool has_scheme = mark != std::string_view::npos;
    const std::string scheme = has_scheme ? lowercase(text.substr(0, mark)) : "http";
    const std::string_view rest = text.substr(has_scheme ? mark + 3 : 0);
    const bool is_known =
        scheme == "http" || scheme == "https" || scheme == "socks5" || scheme == "socks5h";
    const auto url = Url::parse(fmt::format("http://{}", rest));
    if (!is_known || !parse_line(text) || !url || url->target() != "/") {
        return bad_input("this is not a proxy's address",
                         "write one like http://proxy.example:3128 or socks5h://127.0.0.1:1080");
    }
    // Parsing has escaped what libcurl would refuse in a password, such as a space or an "@".
    const std::string login =
        url->username().empty() ? "" : fmt::format("{}:{}@", url->username(), url->password());
    return fmt::format("{}://{}{}", scheme, login, trim(rest.substr(rest.rfind('@') + 1)));
}

Result<std::string> parse_ca_file(std::string_view path) {
    const auto contents = read_file(path, megabytes(16));
    if (!contents) {
        return contents;
    }
    if (!contents->contains("CERTIFICATE-----")) {
        return bad_input(fmt::format("{} holds no certificate", path), "give a file in PEM format");
    }
    return std::string(path);
}

Result<Scope> parse_scope(std::string_view text) {
    return parse_choice<Scope>(
        text, {{"host", Scope::host}, {"domain", Scope::domain}, {"any", Scope::any}});
}

Result<Bytes> parse_bandwidth(std::string_view text) {
    std::string size = lowercase(trim(text));
    size.erase(size.size() - (size.ends_with("/s") ? 2 : 0));
    if (!size.ends_with("bit") && !size.ends_with("bps")) {
        return parse_positive_bytes(trim(text).substr(0, size.size()));
    }
    size.erase(size.size() - 2);
    const Result<Bytes> bits = parse_positive_bytes(size);
    return bits ? Bytes{(bits->count + 7) / 8} : bits;
}

Result<std::string> parse_dns_server(std::string_view text) {
    if (const auto address = IpAddress::parse(trim(text))) {
        return address->to_host() + ":53";
    }
    const auto url = Url::parse(fmt::format("http://{}", trim(text)));
    if (!url || !IpAddress::parse(url->host()) || !text.contains(':') || url->target() != "/") {
        return bad_input(fmt::format("{} is not a resolver's address", in_quotes(text)),
                         "write one like 127.0.0.1 or [::1]:5353");
    }
    return fmt::format("{}:{}", url->host(), url->port());
}

Result<Time> parse_past_time(std::string_view text) {
    return parse_when(text, wall_time());
}

Result<Window> parse_window(std::string_view text) {
    return Window::parse(text);
}

}  // namespace amble
