#include "jobs/watch/watch_settings.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "engine/gate/profiles.hpp"
#include "formats/url/domain.hpp"

namespace amble::watch {
namespace {

void add_checked(std::vector<Channel>& channels, Channel channel, const Value& origin) {
    if (const Result<> checked = check_channel(channel); !checked) {
        throw Failure(checked.error().at(origin.place));
    }
    channels.push_back(std::move(channel));
}

void read_mail(const Values& values, std::vector<Channel>& channels) {
    const Value* recipient = values.find(option::mail_to);
    const Value* server = values.find(option::smtp);
    if (!recipient) {
        return;
    }
    if (!server) {
        recipient->refuse("no mail server is named", "add --smtp smtps://HOST");
    }
    MailChannel mail{.server = server->text,
                     .from = values.get(option::mail_from),
                     .to = values.list(option::mail_to),
                     .user = values.get(option::smtp_user),
                     .password = values.get(option::smtp_password),
                     .allow_plain = values.get(option::smtp_allow_plain)};
    add_checked(channels, std::move(mail), {.place = "mail"});
}

/// With `general`, only the kinds that `values` has of its own.
std::vector<Channel> read_channels(const Values& values, const Values* general = nullptr) {
    const auto is_own = [&](const Option& option) {
        return !general || &values.all(option) != &general->all(option);
    };
    std::vector<Channel> channels;
    if (is_own(option::webhook) || is_own(option::webhook_secret) ||
        is_own(option::webhook_format)) {
        WebhookChannel webhook{.signing_key = values.get(option::webhook_secret)};
        values.read(option::webhook_format, webhook.format);
        for (const Value& url : values.all(option::webhook)) {
            webhook.url = url.text;
            add_checked(channels, webhook, url);
        }
    }
    if (is_own(option::mail_to)) {
        read_mail(values, channels);
    }
    if (is_own(option::exec)) {
        for (const Value& command : values.all(option::exec)) {
            add_checked(channels, ExecChannel{command.text}, command);
        }
    }
    return channels;
}

/// By `--forget`, or by an empty list in a config file.
std::set<std::string, std::less<>> read_dropped_channels(const Values& values) {
    const auto is_dropped = [&](const Option& option) {
        const auto forgets_it = [&](const Value& which) {
            return parse_switch(which.text).value_or(false) ||
                   std::ranges::any_of(split(which.text, ", "), [&](std::string_view name) {
                       return name.substr(name.starts_with("--") ? 2 : 0) == option.name;
                   });
        };
        return (values.has(option) && values.all(option).empty()) ||
               std::ranges::any_of(values.all(option::forget), forgets_it);
    };
    const std::initializer_list<std::pair<const Option*, const char*>> kinds{
        {&option::webhook, "webhook"},
        {&option::exec, "exec"},
        {&option::smtp, "mail"},
        {&option::mail_to, "mail"}};
    std::set<std::string, std::less<>> dropped;
    for (const auto& [option, kind] : kinds) {
        if (is_dropped(*option)) {
            dropped.emplace(kind);
        }
    }
    return dropped;
}

FailOn read_fail_on(const Values& values) {
    FailOn any;
    for (const FailOn& one : values.list(option::fail_on)) {
        any = {any.change || one.change, any.unreachable || one.unreachable};
    }
    return any;
}

/// A single visit ignores a schedule that is remembered or in a config file. As a flag, it is a
/// mistake.
std::optional<Schedule> read_schedule(const Values& values) {
    const bool is_daily = values.outranks(option::at, option::every);
    const TypedOption<Schedule>& chosen = is_daily ? option::at : option::every;
    const Value* given = values.find(chosen);
    if (!given) {
        return std::nullopt;
    }
    Schedule schedule = given->parse(chosen.parse);
    if (!is_daily && !values.outranks(option::every, option::at)) {
        given->refuse("--at is given too", "choose one of the two");
    }
    if (given->place.starts_with("--") && !values.get(option::daemon)) {
        given->refuse("a schedule needs a daemon", "add --daemon");
    }
    return schedule;
}

Interest read_interest(const Values& values, std::string prefix = {}) {
    return {std::move(prefix), values.get(option::notify_on), values.list(option::alert_on)};
}

/// `host` is empty for the sites that have no table.
SiteRules read_site(const Config& config, const std::string& host) {
    const Values values = config.for_site(host);
    SiteRules site{.filter = PageFilter::read(values),
                   .has_own_patterns = &values.all(option::include_url) !=
                                       &config.general().all(option::include_url),
                   .schedule = read_schedule(values),
                   .interests = {read_interest(values)}};
    values.read(option::recheck, site.recheck);
    std::set<std::string> paths;
    for (const std::string& prefix : config.page_prefixes()) {
        const std::size_t slash = prefix.find('/');
        if (slash == 0 || are_www_twins(prefix.substr(0, slash), host)) {
            paths.insert(prefix.substr(slash));
        }
    }
    for (const std::string& path : paths) {
        const Values own = config.for_pages(host, path);
        site.filter.add_section(path, own);
        site.interests.insert(site.interests.begin(), read_interest(own, path));
    }
    return site;
}

PerSite<SiteRules> read_sites(const Config& config) {
    PerSite<SiteRules> sites{read_site(config, "")};
    for (const std::string& host : config.hosts()) {
        sites.by_host.emplace(host, read_site(config, host));
    }
    for (const std::string& prefix : config.page_prefixes()) {
        const std::string host(split_once(prefix, '/').first);
        if (!host.empty() && &sites.of(host) == &sites.general) {
            sites.by_host.emplace(host, read_site(config, host));
        }
    }
    return sites;
}

}  // namespace

const Interest& SiteRules::interest_in(const Url& page) const {
    const std::string target = normal_href(page.target());
    return *std::ranges::find_if(
        interests, [&](const Interest& interest) { return target.starts_with(interest.prefix); });
}

Result<NotifyOn> parse_notify_on(std::string_view name) {
    return parse_choice<NotifyOn>(name, {{"major", NotifyOn::major}, {"any", NotifyOn::any}});
}

Result<FailOn> parse_fail_on(std::string_view names) {
    FailOn fail_on;
    for (const std::string_view name : split(names, ", ")) {
        const auto condition = parse_choice<bool FailOn::*>(
            name, {{"change", &FailOn::change}, {"unreachable", &FailOn::unreachable}});
        if (!condition) {
            return std::unexpected(condition.error());
        }
        fail_on.** condition = true;
    }
    return fail_on;
}

Result<Schedule> parse_daily(std::string_view text) {
    return parse_at(text);
}

std::vector<Profile> profiles() {
    using amble::profiles::watch;
    return {
        {.name = "watch", .named = watch, .others = watch, .label = "Polite: one page a second"},
        own_profile(watch, watch)};
}

WatchSettings read_watch_settings(const Config& config) {
    const Values values = config.general();
    WatchSettings settings{.sites = read_sites(config),
                           .channels = {{"", read_channels(values)}},
                           .dropped_channels = read_dropped_channels(values),
                           .heartbeat = values.get(option::heartbeat),
                           .fail_on = read_fail_on(values),
                           .is_daemon = values.get(option::daemon),
                           .keep = values.get(option::keep),
                           .max_pages = values.get(option::max_pages)};
    for (const std::string& host : config.hosts()) {
        settings.channels[host] = read_channels(config.for_site(host), &values);
    }
    return settings;
}

}  // namespace amble::watch
