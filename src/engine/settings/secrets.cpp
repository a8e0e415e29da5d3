#include "engine/settings/secrets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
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

void allow_at(Secrets& own, const Url& start) {
    own.needs_https = own.needs_https && start.is_https();
    if (std::ranges::count(own.ports, start.port()) == 0) {
        own.ports.push_back(start.port());
    }
}

bool all_use_https(const std::vector<Start>& starts) {
    return std::ranges::all_of(starts, [](const Start& start) { return start.url.is_https(); });
}

Cookies read_cookies(const Value& file) {
    return file.parse([](std::string_view path) -> Result<Cookies> {
        // The error for a missing file would repeat it.
        if (std::error_code error; path.contains('=') && !std::filesystem::exists(path, error)) {
            return bad_input("this is a cookie, not a file",
                             "name a cookies.txt, or use --header \"Cookie: NAME=VALUE\"");
        }
        const auto contents = read_file(path, megabytes(16));
        return contents ? parse_cookie_file(*contents) : std::unexpected(contents.error());
    });
}

/// Hands out the cookies of the files, each of which is read once.
class LoginReader {
public:
    explicit LoginReader(Settings& settings) : settings_(settings) {}

    /// `start` is null for a host that has only a table.
    void add(const Values& values, const std::string& host, const Url* start) {
        const Value* value = values.find(option::cookies);
        if (!value) {
            return;
        }
        if (!files_.contains(value->text)) {
            files_[value->text].cookies = read_cookies(*value);
        }
        File& file = files_.at(value->text);
        const std::string twin = host.starts_with("www.") ? host.substr(4) : "www." + host;
        Cookies own;
        std::ranges::copy_if(file.cookies, std::back_inserter(own), [&](const Cookie& cookie) {
            return cookie.is_for(host) || cookie.is_for(twin);
        });
        if (own.empty()) {
            return;
        }
        file.is_used = true;
        const auto login = std::make_shared<Login>(own);
        give(host, login, start);
        if (std::ranges::any_of(own, [&](const Cookie& cookie) { return cookie.is_for(twin); })) {
            give(twin, login, start);
        }
    }

    void warn_of_unused() const {
        for (const auto& [path, file] : files_) {
            if (!file.is_used && !settings_.starts.empty()) {
                settings_.login_warnings.push_back(fmt::format(
                    "--cookies holds no cookie for {}, so amble is not logged in; export the "
                    "cookies again while you are logged in there",
                    settings_.starts.size() == 1 ? settings_.starts[0].url.host()
                                                 : "any start host"));
            }
        }
    }

private:
    struct File {
        Cookies cookies;
        bool is_used = false;
    };

    void give(const std::string& host, const std::shared_ptr<Login>& login, const Url* start) {
        const auto [entry, is_new] =
            settings_.secrets.try_emplace(host, Secrets{.needs_https = true});
        Secrets& own = entry->second;
        own.login = own.login ? own.login : login;
        if (start && own.headers.empty()) {
            allow_at(own, *start);
        } else if (is_new) {
            own.needs_https = all_use_https(settings_.starts);
        }
    }

    Settings& settings_;
    StringMap<File> files_;
};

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
            allow_at(secrets.try_emplace(host, std::move(headers), true).first->second, start.url);
        }
    }
    const bool needs_https = all_use_https(starts);
    for (const std::string& host : config.hosts()) {
        if (std::vector<Header> headers = headers_in(config.only_site(host)); !headers.empty()) {
            secrets.try_emplace(host, std::move(headers), needs_https);
        }
    }
    return secrets;
}

void add_logins(Settings& settings) {
    LoginReader reader(settings);
    for (const Start& start : settings.starts) {
        const std::string host(start.url.host());
        reader.add(settings.config.for_site(host), host, &start.url);
    }
    for (const std::string& host : settings.config.hosts()) {
        reader.add(settings.config.only_site(host), host, nullptr);
    }
    reader.warn_of_unused();
}

}  // namespace amble
