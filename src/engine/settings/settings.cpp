#include "engine/settings/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/gate/profiles.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/secrets.hpp"
#include "engine/settings/seed_file.hpp"

namespace amble {
namespace {

const Profile& read_profile(const Values& values, const std::vector<Profile>& profiles) {
    const Value* chosen = values.find(option::profile);
    std::vector<std::string_view> names;
    for (const Profile& profile : profiles) {
        if (!chosen || equals_ignoring_case(trim(chosen->text), profile.name)) {
            return profile;
        }
        names.push_back(profile.name);
    }
    throw Failure(not_a_choice(chosen->text, names).error().at(chosen->place));
}

void read_gaps(const Values& values, Policy& policy) {
    if (const Value* delay = values.find(option::delay)) {
        // One that is slower than `own` must not speed up the hosts that get the `site` rules.
        const Duration least = delay->is_remembered ? policy.gap : Duration();
        policy.gap = std::max(values.get(option::delay), least);
    }
    values.read(option::mean_delay, policy.mean_gap);
    if (values.outranks(option::delay, option::mean_delay)) {
        policy.mean_gap = std::nullopt;
    }
}

void check_mean_gap(const Values& values, const Policy& policy) {
    const Value* mean = values.find(option::mean_delay);
    if (mean && policy.mean_gap.value_or(policy.gap) < policy.gap) {
        mean->refuse(
            fmt::format("the mean is below the least gap, {}", format_duration(policy.gap)),
            "raise it, or lower --delay");
    }
}

/// Each span is consulted for every request, and by `plan` for every minute of a week.
constexpr std::size_t most_window_spans = 100;

std::shared_ptr<const Window> read_window(const Values& values) {
    Window all;
    for (const Value& value : values.all(option::window)) {
        if (const std::optional<Window> more = value.parse(option::window.parse)) {
            if (all.spans().size() + more->spans().size() > most_window_spans) {
                value.refuse(fmt::format("the window has more than {} parts", most_window_spans),
                             "join days with the same hours, like: Mon-Fri 22:00-06:00");
            }
            all.add(*more);
        } else {
            all = {};
        }
    }
    return all.spans().empty() ? nullptr : std::make_shared<const Window>(std::move(all));
}

SiteSettings read_site(const Values& values, const std::vector<Profile>& profiles) {
    const Profile& profile = read_profile(values, profiles);
    SiteSettings site{
        .named_policy = read_policy(values, profile.named),
        .others_policy = read_policy(values, profile.others),
        .identity = read_identity(values),
        .filter = {values.list(option::include_url), values.list(option::exclude_url)},
        .max_depth = values.get(option::max_depth, profile.max_depth),
        .proxy = values.get(option::proxy),
        .ca_file = values.get(option::ca_file),
        .window = read_window(values),
    };
    check_mean_gap(values, site.named_policy);
    site.named_policy.window = site.others_policy.window = site.window.get();
    return site;
}

Blocklist read_blocklist(const Values& values) {
    Blocklist blocklist;
    for (const Value& file : values.all(option::blocklist)) {
        or_throw(blocklist.add_file(file.read_file(), file.file_name()));
    }
    return blocklist;
}

/// A site's own table caps it with `max-pages`.
PerSite<std::optional<std::uint64_t>> read_site_max_pages(const Config& config) {
    PerSite<std::optional<std::uint64_t>> caps{config.general().get(option::max_pages_per_site)};
    for (const std::string& host : config.hosts()) {
        caps.by_host[host] = config.only_site(host).get(option::max_pages, caps.general);
    }
    return caps;
}

AddressGuard read_guard(const Config& config, const std::vector<Start>& starts) {
    AddressGuard guard{config.general().list(option::allow_net)};
    for (const std::string& host : config.hosts()) {
        guard.named_hosts.insert(host);
    }
    for (const Start& start : starts) {
        if (start.is_named) {
            guard.named_hosts.emplace(start.url.host());
        }
    }
    return guard;
}

}  // namespace

Profile own_profile(const Policy& named, const Policy& others) {
    return {.name = "own",
            .named = profiles::own(named),
            .others = others,
            .label = "It is my own site, so go fast"};
}

Policy read_policy(const Values& values, Policy policy) {
    read_gaps(values, policy);
    values.read(option::per_host, policy.at_once);
    values.read(option::per_address, policy.most_lanes);
    values.read(option::site_bytes, policy.bytes_an_hour);
    values.read(option::max_wait, policy.max_wait);
    policy.timeout = values.get(option::timeout, policy.timeout).value_or(24h * 365);
    policy.max_body = values.get(option::max_body, policy.max_body).value_or(Bytes::unlimited());
    policy.max_download = values.has(option::max_body) ? policy.max_body : policy.max_download;
    return policy;
}

bool slows_the_profile(const Option& pace, const Values& values,
                       const std::vector<Profile>& profiles) {
    const Policy& usual = read_profile(values, profiles).named;
    const Policy set = read_policy(values, usual);
    const Duration mean = set.mean_gap.value_or(set.gap);
    const Duration usual_mean = usual.mean_gap.value_or(usual.gap);
    if (&pace == &option::delay) {
        return set.gap > usual.gap && mean >= usual_mean;
    }
    if (&pace == &option::mean_delay) {
        return set.mean_gap && (mean > usual_mean || (mean == usual_mean && set.gap > usual.gap));
    }
    if (&pace == &option::per_host) {
        return set.at_once < usual.at_once;
    }
    if (&pace == &option::per_address) {
        return set.most_lanes < usual.most_lanes;
    }
    if (&pace == &option::site_bytes) {
        return set.bytes_an_hour.value_or(Bytes::unlimited()) <
               usual.bytes_an_hour.value_or(Bytes::unlimited());
    }
    // No profile sets the others.
    const Value* value = values.find(pace);
    return value && !equals_ignoring_case(trim(value->text), "none");
}

const Secrets* Settings::secrets_for(const Url& url) const {
    const auto found = secrets.find(url.host());
    if (found == secrets.end()) {
        return nullptr;
    }
    const Secrets& own = found->second;
    const bool is_at_its_port = own.ports.empty() || std::ranges::count(own.ports, url.port()) > 0;
    // A site that was given as http may well move on to https.
    const bool may_go =
        url.is_https() ? is_at_its_port || !own.needs_https : is_at_its_port && !own.needs_https;
    return may_go ? &own : nullptr;
}

std::vector<Start> read_starts(const Values& values, std::vector<std::string>& warnings) {
    std::vector<Start> starts = values.list(option::start);
    for (Start& start : starts) {
        start.is_named = true;
    }
    for (const Value& file : values.all(option::seeds)) {
        Seeds seeds = or_throw(parse_seeds(file.read_file(), file.file_name()));
        std::ranges::move(seeds.starts, std::back_inserter(starts));
        std::ranges::move(seeds.warnings, std::back_inserter(warnings));
    }
    return starts;
}

Settings read_settings(const Config& config, const std::vector<Profile>& profiles,
                       std::vector<Start> starts) {
    config.check();
    const Values values = config.general();
    const Profile& profile = read_profile(values, profiles);
    Settings settings{
        .config = config,
        .sites = config.per_site([&](const Values& site) { return read_site(site, profiles); }),
        .secrets = read_secrets(config, starts),
        .scope = values.get(option::scope, profile.scope),
        .max_time = values.get(option::max_time, profile.max_time),
        .max_pages = values.get(option::max_pages),
        .site_max_pages = read_site_max_pages(config),
        .warc_size = values.get(option::warc_size, megabytes(1000)).value_or(Bytes::unlimited()),
        .guard = read_guard(config, starts),
        .blocklist = read_blocklist(values),
        .fixed_answers = values.list(option::resolve),
        .attended = values.get(option::attended),
        .metrics = values.get(option::metrics),
        .dns_servers = fmt::format("{}", fmt::join(values.list(option::dns_server), ",")),
        .description = config.describe(),
    };
    settings.starts = std::move(starts);
    add_logins(settings);
    return settings;
}

}  // namespace amble
