#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/schedule/window.hpp"
#include "engine/gate/policy.hpp"
#include "engine/net/address_guard.hpp"
#include "engine/net/fixed_answer.hpp"
#include "engine/net/http.hpp"
#include "engine/settings/blocklist.hpp"
#include "engine/settings/config.hpp"
#include "engine/settings/identity.hpp"
#include "engine/settings/listen_address.hpp"
#include "engine/settings/login.hpp"
#include "engine/settings/pattern.hpp"
#include "engine/settings/start.hpp"
#include "engine/settings/value_types.hpp"

namespace amble {

/// A choice of `--profile`.
struct Profile {
    std::string_view name;
    /// For the hosts that the user named, and those that a start URL redirects to.
    Policy named;
    /// For any other host.
    Policy others;
    Scope scope = Scope::host;
    std::optional<Duration> max_time;
    std::optional<int> max_depth;
    /// For the web app's menu.
    std::string_view label{};
};

/// `--profile own`, for a job whose default profile has these policies.
Profile own_profile(const Policy& named, const Policy& others);

struct SiteSettings {
    Policy named_policy;
    Policy others_policy;
    Identity identity;
    UrlPatterns filter;
    std::optional<int> max_depth;
    std::string proxy;
    std::string ca_file;
    /// What both policies point to. Null for always.
    std::shared_ptr<const Window> window;
};

/// `--header`, `--basic-auth` and `--cookies`, for one host.
struct Secrets {
    std::vector<Header> headers;
    /// The user gave no http URL for the host, so a link must not get them sent in the clear.
    bool needs_https = false;
    /// Of the host's start URLs, since another port is another service. Empty for any.
    std::vector<std::uint16_t> ports{};
    /// Null without cookies. A host shares it with its www twin, and a daemon's visit with the
    /// next.
    std::shared_ptr<Login> login{};
};

/// What a job runs with, all checked. Read an option with `get`: only one that depends on the
/// profile or on others, or is needed for each request, has a field.
struct Settings {
    Config config;
    std::vector<Start> starts;
    PerSite<SiteSettings> sites;
    StringMap<Secrets> secrets;
    Scope scope = Scope::host;
    std::optional<Duration> max_time;
    std::optional<std::uint64_t> max_pages;
    /// From `--max-pages-per-site`, and the sites' own tables.
    PerSite<std::optional<std::uint64_t>> site_max_pages;
    Bytes warc_size = megabytes(1000);
    AddressGuard guard;
    Blocklist blocklist;
    std::vector<FixedAnswer> fixed_answers;
    std::optional<Duration> attended;
    std::optional<ListenAddress> metrics;
    /// As `Resolver` takes them.
    std::string dns_servers;
    /// For the run's record.
    std::string description;
    /// About `--cookies`, for the run to pass on.
    std::vector<std::string> login_warnings;

    /// Parses at each call.
    template <class T>
    T get(const TypedOption<T>& option, std::type_identity_t<T> fallback = {}) const {
        return config.general().get(option, std::move(fallback));
    }

    /// Null if a request for this URL must carry none.
    const Secrets* secrets_for(const Url& url) const;
};

/// The start URLs that were named, then those of the seed file. Skipped lines go to `warnings`.
std::vector<Start> read_starts(const Values& values, std::vector<std::string>& warnings);

/// `policy`, with what `values` say of pace and caps.
Policy read_policy(const Values& values, Policy policy);

/// Whether `values` set `pace` so that the job is slower than its profile alone would make it.
bool slows_the_profile(const Option& pace, const Values& values,
                       const std::vector<Profile>& profiles);

/// The first of `profiles` is the default. Throws `Failure` for a bad value.
Settings read_settings(const Config& config, const std::vector<Profile>& profiles,
                       std::vector<Start> starts);

}  // namespace amble
