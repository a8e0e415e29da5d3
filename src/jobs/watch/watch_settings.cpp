#include "jobs/watch/watch_settings.hpp"

#include "engine/gate/profiles.hpp"
#include "engine/settings/parsers.hpp"
#include "jobs/watch/options.hpp"

namespace amble::watch {
namespace {

SiteRules read_site(const Values& values) {
    SiteRules site{.filter = PageFilter::read(values)};
    values.read_limit(option::recheck, site.recheck, parse_duration);
    return site;
}

void add_checked(std::vector<Channel>& channels, Channel channel, const Value& origin) {
    if (const Result<> checked = check_channel(channel); !checked) {
        throw Failure(checked.error().at(origin.place));
    }
    channels.push_back(std::move(channel));
}

std::string text_of(const Values& values, const Option& option) {
    const Value* value = values.find(option);
    return value ? value->text : "";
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
                     .from = text_of(values, option::mail_from),
                     .to = values.list(option::mail_to, parse_line),
                     .user = text_of(values, option::smtp_user),
                     .password = text_of(values, option::smtp_password),
                     .allow_plain = values.is_on(option::smtp_allow_plain)};
    add_checked(channels, std::move(mail), {.place = "mail"});
}

std::vector<Channel> read_channels(const Values& values) {
    std::vector<Channel> channels;
    WebhookChannel webhook{.signing_key = text_of(values, option::webhook_secret)};
    values.read(option::webhook_format, webhook.format, parse_webhook_format);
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

Result<bool FailOn::*> parse_condition(std::string_view name) {
    return parse_choice<bool FailOn::*>(
        name, {{"change", &FailOn::change}, {"unreachable", &FailOn::unreachable}});
}

FailOn read_fail_on(const Values& values) {
    FailOn fail_on;
    for (const Value& list : values.all(option::fail_on)) {
        for (const std::string_view name : split(list.text, ", ")) {
            fail_on.*Value{std::string(name), list.place}.parse(parse_condition) = true;
        }
    }
    return fail_on;
}

/// A config file may hold a schedule that a single visit passes over. A flag would be a slip.
std::optional<Schedule> read_schedule(const Values& values) {
    const bool is_daily = values.outranks(option::at, option::every);
    const Value* given = values.find(is_daily ? option::at : option::every);
    if (!given) {
        return std::nullopt;
    }
    Schedule schedule = given->parse([is_daily](std::string_view text) {
        return is_daily ? parse_at(text) : parse_every(text);
    });
    if (!is_daily && !values.outranks(option::every, option::at)) {
        given->refuse("--at is given too", "choose one of the two");
    }
    if (given->place.starts_with("--") && !values.is_on(option::daemon)) {
        given->refuse("a schedule needs a daemon", "add --daemon");
    }
    return schedule;
}

}  // namespace

OptionGroups options() {
    using namespace option;
    OptionGroups groups{
        {"What to watch", {&sitemap, &urls, &recheck}},
        {"What counts as a change", {&ignore, &only, &ignore_text, &main_text}},
        {"Telling people",
         {&webhook, &webhook_format, &webhook_secret, &mail_to, &mail_from, &smtp, &smtp_user,
          &smtp_password, &smtp_allow_plain, &exec, &heartbeat, &fail_on}},
        {"Every day", {&option::daemon, &at, &every, &keep}},
    };
    std::ranges::move(common(), std::back_inserter(groups));
    return groups;
}

std::vector<Profile> profiles() {
    using amble::profiles::own;
    using amble::profiles::watch;
    return {{"watch", watch, watch}, {"own", own(watch), watch}};
}

WatchSettings read_watch_settings(const Config& config) {
    const Values values = config.general();
    WatchSettings settings{.sites = config.per_site(read_site),
                           .channels = read_channels(values),
                           .fail_on = read_fail_on(values),
                           .is_daemon = values.is_on(option::daemon),
                           .schedule = read_schedule(values)};
    values.read_limit(option::heartbeat, settings.heartbeat, parse_duration);
    values.read_limit(option::keep, settings.keep, parse_duration);
    return settings;
}

}  // namespace amble::watch
