#include "engine/settings/secrets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"

namespace amble {
namespace {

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

std::vector<Header> headers_in(const Values& values) {
    std::vector<Header> headers = values.list(option::header, parse_users_header);
    if (const Value* credentials = values.find(option::basic_auth)) {
        headers.push_back(credentials->parse(parse_basic_auth));
    }
    return headers;
}

bool is_authorization(const Header& header) {
    return equals_ignoring_case(header.name, "Authorization");
}

}  // namespace

StringMap<Secrets> read_secrets(const Config& config, const std::vector<Start>& starts) {
    StringMap<Secrets> secrets;
    for (const Start& start : starts) {
        const std::string host(start.url.host());
        std::vector<Header> headers = headers_in(config.for_site(host));
        if (!start.credentials.empty() && std::ranges::none_of(headers, is_authorization)) {
            headers.push_back(basic_authorization(start.credentials));
        }
        if (!headers.empty()) {
            Secrets& own = secrets.try_emplace(host, std::move(headers), true).first->second;
            own.needs_https = own.needs_https && start.url.is_https();
            if (std::ranges::count(own.ports, start.url.port()) == 0) {
                own.ports.push_back(start.url.port());
            }
        }
    }
    const bool all_use_https =
        std::ranges::all_of(starts, [](const Start& start) { return start.url.is_https(); });
    for (const std::string& host : config.hosts()) {
        if (std::vector<Header> headers = headers_in(config.only_site(host)); !headers.empty()) {
            secrets.try_emplace(host, std::move(headers), all_use_https);
        }
    }
    return secrets;
}

}  // namespace amble
