#include "engine/settings/secrets.hpp"

#include <algorithm>

#include "engine/settings/common_options.hpp"

namespace amble {
namespace {

std::vector<Header> headers_in(const Values& values) {
    std::vector<Header> headers = values.list(option::header);
    if (values.find(option::basic_auth)) {
        headers.push_back(values.get(option::basic_auth));
    }
    return headers;
}

bool is_authorization(const Header& header) {
    return equals_ignoring_case(header.name, "Authorization");
}

/// By host: the user and password in a URL such as that of `--sitemap`.
StringMap<std::string> logins_in_urls(const Config& config) {
    StringMap<std::string> logins;
    for (const Config::Entry& entry : config.in_force()) {
        if (!entry.option.is(Option::login_url) || &entry.option == &option::start) {
            continue;
        }
        for (const Value& value : entry.values) {
            if (Start url = value.parse(Start::parse); !url.credentials.empty()) {
                logins.emplace(url.url.host(), std::move(url.credentials));
            }
        }
    }
    return logins;
}

}  // namespace

StringMap<Secrets> read_secrets(const Config& config, const std::vector<Start>& starts) {
    StringMap<Secrets> secrets;
    const StringMap<std::string> logins = logins_in_urls(config);
    for (const Start& start : starts) {
        const std::string host(start.url.host());
        std::vector<Header> headers = headers_in(config.for_site(host));
        const std::string& login = start.credentials.empty() && logins.contains(host)
                                       ? logins.at(host)
                                       : start.credentials;
        if (!login.empty() && std::ranges::none_of(headers, is_authorization)) {
            headers.push_back(basic_authorization(login));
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
