#include "jobs/watch/watch_settings.hpp"

#include "engine/gate/profiles.hpp"

namespace amble::watch {
namespace {

SiteRules read_site(const Values& values) {
    SiteRules site{.filter = PageFilter::read(values)};
    values.read(option::recheck, site.recheck);
    return site;
}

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

std::vector<Channel> read_channels(const Values& values) {
    std::vector<Channel> channels;
    WebhookChannel webhook{.signing_key = values.get(option::webhook_secret)};
    values.read(option::webhook_format, webhook.format);
    for (const Value& url : values.all(option::webhook)) {
        webhook.url = url.text;
        add_checked(channels, webhook, url);
    }
    read_mail(values, channels);
    for (const Value& command : values.all(option::exec)) {
        add_checked(channels, ExecChannel{command.text}, command);
    }
    return channels;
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

}  // namespace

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
    return {.sites = config.per_site(read_site),
            .channels = read_channels(values),
            .heartbeat = values.get(option::heartbeat),
            .fail_on = read_fail_on(values),
            .is_daemon = values.get(option::daemon),
            .schedule = read_schedule(values),
            .keep = values.get(option::keep)};
}

}  // namespace amble::watch
