#include "engine/settings/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"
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
    values.read(option::delay, policy.gap, parse_duration);
    values.read_limit(option::mean_delay, policy.mean_gap, parse_duration);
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

/// The error does not repeat the text, which may hold a password.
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

/// Each span is consulted for every request, and by `plan` for every minute of a week.
constexpr std::size_t most_window_spans = 100;

Result<Window> more_of(const Window& earlier, std::string_view text) {
    Result<Window> more = Window::parse(text);
    if (more && earlier.spans().size() + more->spans().size() > most_window_spans) {
        return bad_input(fmt::format("the window has more than {} parts", most_window_spans),
                         "join days with the same hours, like: Mon-Fri 22:00-06:00");
    }
    return more;
}

std::shared_ptr<const Window> read_window(const Values& values) {
    Window all;
    for (const Value& value : values.all(option::window)) {
        if (equals_ignoring_case(trim(value.text), "none")) {
            all = {};
        } else {
            all.add(value.parse([&all](std::string_view text) { return more_of(all, text); }));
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
        .filter = {values.list(option::include_url, Pattern::parse),
                   values.list(option::exclude_url, Pattern::parse)},
        .max_depth = profile.max_depth,
    };
    check_mean_gap(values, site.named_policy);
    site.window = read_window(values);
    site.named_policy.window = site.others_policy.window = site.window.get();
    values.read_limit(option::max_depth, site.max_depth, parse_small_count);
    values.read(option::proxy, site.proxy, parse_proxy);
    values.read(option::ca_file, site.ca_file, parse_ca_file);
    return site;
}

/// "5MB", "5MB/s", or in bits, as lines are sold: "40Mbit", "40Mbps".
Result<Bytes> parse_bandwidth(std::string_view text) {
    std::string size = lowercase(trim(text));
    size.resize(size.size() - (size.ends_with("/s") ? 2 : 0));
    if (!size.ends_with("bit") && !size.ends_with("bps")) {
        return parse_positive_bytes(trim(text).substr(0, size.size()));
    }
    size.resize(size.size() - 2);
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

void read_budgets(const Values& values, Settings& settings) {
    values.read_limit(option::max_bandwidth, settings.max_bandwidth, parse_bandwidth);
    values.read_limit(option::max_disk, settings.max_disk, parse_positive_bytes);
    values.read_limit(option::max_pages_per_site, settings.site_max_pages.general, parse_count);
    for (const Value& file : values.all(option::blocklist)) {
        const std::string bytes = file.parse([](std::string_view path) { return read_file(path); });
        or_throw(settings.blocklist.add_file(bytes, file.text));
    }
}

AddressGuard read_guard(const Config& config, const std::vector<Start>& starts) {
    AddressGuard guard{config.general().list(option::allow_net, Network::parse)};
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

Policy read_policy(const Values& values, Policy policy) {
    read_gaps(values, policy);
    values.read(option::per_host, policy.at_once, parse_positive_count);
    values.read(option::per_address, policy.most_lanes, parse_positive_count);
    values.read_limit(option::site_bytes, policy.bytes_an_hour, parse_positive_bytes);
    values.read_limit(option::max_wait, policy.max_wait, parse_duration);

    std::optional timeout = policy.timeout;
    values.read_limit(option::timeout, timeout, parse_positive_duration);
    policy.timeout = timeout.value_or(24h * 365);
    std::optional max_body = policy.max_body;
    values.read_limit(option::max_body, max_body, parse_positive_bytes);
    policy.max_body = max_body.value_or(Bytes::unlimited());
    return policy;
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
    std::vector<Start> starts = values.list(option::start, Start::parse);
    for (Start& start : starts) {
        start.is_named = true;
    }
    for (const Value& file : values.all(option::seeds)) {
        const std::string bytes = file.parse([](std::string_view path) { return read_file(path); });
        Seeds seeds = or_throw(parse_seeds(bytes, file.text == "-" ? "stdin" : file.text));
        std::ranges::move(seeds.starts, std::back_inserter(starts));
        std::ranges::move(seeds.warnings, std::back_inserter(warnings));
    }
    return starts;
}

Settings read_settings(const Config& config, const std::vector<Profile>& profiles,
                       std::vector<Start> starts) {
    const Values values = config.general();
    Settings settings{
        .sites = config.per_site([&](const Values& site) { return read_site(site, profiles); }),
        .secrets = read_secrets(config, starts),
        .guard = read_guard(config, starts),
        .fixed_answers = values.list(option::resolve, FixedAnswer::parse),
        .description = config.describe(),
    };
    settings.starts = std::move(starts);
    values.read_limit(option::attended, settings.attended, parse_positive_duration);
    values.read_limit(option::metrics, settings.metrics, ListenAddress::parse);
    settings.dns_servers =
        fmt::format("{}", fmt::join(values.list(option::dns_server, parse_dns_server), ","));
    read_budgets(values, settings);
    const Profile& profile = read_profile(values, profiles);
    settings.scope = profile.scope;
    settings.max_time = profile.max_time;
    values.read(option::scope, settings.scope, parse_scope);
    values.read_limit(option::max_time, settings.max_time, parse_duration);
    values.read_limit(option::max_pages, settings.max_pages, parse_count);
    for (const std::string& host : config.hosts()) {
        auto& limit = settings.site_max_pages.by_host[host] = settings.site_max_pages.general;
        config.only_site(host).read_limit(option::max_pages, limit, parse_count);
    }
    std::optional warc_size = settings.warc_size;
    values.read_limit(option::warc_size, warc_size, parse_positive_bytes);
    settings.warc_size = warc_size.value_or(Bytes::unlimited());
    return settings;
}

}  // namespace amble
