#include "jobs/watch/outbox.hpp"

#include <algorithm>
#include <map>
#include <thread>

#include "base/text.hpp"
#include "jobs/watch/interest.hpp"
#include "jobs/watch/recipients.hpp"

namespace amble::watch {
namespace {

using MessageRow = Id<struct MessageRowTag, std::int64_t>;

/// A channel that hangs gets no more of one visit's time. The rest of its messages wait.
constexpr Duration most_spent_failing = 60s;
/// A Retry-After of up to this is waited out, and a longer one is left to a later visit.
constexpr Duration longest_wait = 30s;
/// Of a Retry-After, so that a receiver's slip cannot end the messages for good.
constexpr Duration longest_retry_after = 24h;

/// What the user's own limits held back is no news, and nor are a baseline's odd pages.
bool is_worth_a_message(const WatchProblem& problem, const VisitRow& visit) {
    using enum ProblemKind;
    if (problem.kind == sitemap_broken) {
        return !problem.examples.empty();
    }
    return problem.kind == site_down || problem.kind == no_sitemap ||
           (problem.kind != not_reached && !visit.digest.baseline);
}

/// Visits never start at quite the same moment of the day, so "7d" must not slip to the eighth.
bool is_heartbeat_due(std::optional<Duration> heartbeat, Duration silence) {
    return heartbeat && (silence >= *heartbeat - (*heartbeat / 20) || silence < 0s);
}

Digest digest_for(const Recipient& recipient, const std::vector<Recipient>& all, Digest digest) {
    StringSet deaf_to;
    for (const std::string& site : digest.sites) {
        if (!hears_of(recipient, all, site)) {
            deaf_to.insert(site);
        }
    }
    std::erase_if(digest.sites, [&](const std::string& site) { return deaf_to.contains(site); });
    std::erase_if(digest.changes,
                  [&](const PageChange& one) { return deaf_to.contains(one.site); });
    std::erase_if(digest.problems,
                  [&](const WatchProblem& one) { return deaf_to.contains(one.site); });
    return digest;
}

bool is_news(const Digest& digest, const VisitRow& visit, const std::vector<WatchProblem>& known) {
    Digest problems{.problems = digest.problems};
    std::erase_if(problems.problems,
                  [&](const WatchProblem& problem) { return !is_worth_a_message(problem, visit); });
    return digest.change_count() > 0 || has_news(problems, known);
}

std::vector<std::string> known_channels(sql::Database& database) {
    std::vector<std::string> channels;
    each_visit(database, [&](const VisitRow& visit) {
        channels = visit.channels;
        return !visit.has_digest;
    });
    return channels;
}

class Sender {
public:
    Sender(Workspace& workspace, const WatchSettings& settings, const DeliveryOptions& options,
           Log& log)
        : workspace_(workspace),
          database_(workspace.database()),
          settings_(settings),
          options_(options),
          log_(log) {}

    void run() {
        for (const MessageRow id :
             database_.list<MessageRow>("SELECT id FROM outbox ORDER BY rejections, id")) {
            take(id, outbox_table.find(database_, "SELECT {columns} FROM outbox WHERE id = $1", id)
                         .value());
        }
        for (const auto& [key, backlog] : backlogs_) {
            if (backlog.messages > 0 && !options_.interrupted()) {
                log_.warn(fmt::format("the outbox keeps {} for the next visit: {}",
                                      counted(backlog.messages, "message"), backlog.cause));
            }
        }
    }

private:
    struct Backlog {
        std::uint64_t messages = 0;
        Duration spent{};
        bool is_closed = false;
        std::string cause;
    };

    void take(MessageRow id, Message message) {
        const Recipient recipient{message.channel, {}};
        const Channel* channel = channel_for(recipient, settings_);
        Backlog& backlog =
            backlogs_[fmt::format("{} {}", recipient.host(),
                                  channel ? channel_key(*channel) : std::string(recipient.kind()))];
        const bool is_settled = channel ? !backlog.is_closed && send(message, *channel, backlog)
                                        : settings_.dropped_channels.contains(recipient.kind());
        if (is_settled) {
            database_.run("DELETE FROM outbox WHERE id = ?", id);
        } else if (!channel) {
            ++backlog.messages;
            backlog.cause =
                fmt::format("this run lacks its --{0}; give it again, or drop it with --forget={0}",
                            recipient.kind() == "mail" ? "smtp" : recipient.kind());
        } else {
            ++backlog.messages;
            outbox_table.write(
                database_, "UPDATE outbox SET ({columns}) = ({values}) WHERE id = $1", message, id);
            not_before_holds_for_all(message);
        }
        workspace_.commit();
    }

    /// Whichever of the channel's messages a later visit tries first must know of it.
    void not_before_holds_for_all(const Message& message) {
        if (message.not_before) {
            database_.run(
                "UPDATE outbox SET not_before = $2 WHERE channel = $1 AND coalesce(not_before, 0) "
                "< $2",
                message.channel, message.not_before);
        }
    }

    /// False if that is too long.
    bool wait_until(std::optional<Time> time) const {
        while (!options_.interrupted() && time > wall_time() &&
               time <= wall_time() + longest_wait) {
            std::this_thread::sleep_for(50ms);
        }
        return !options_.interrupted() && !(time > wall_time());
    }

    /// True once everybody has it who can.
    bool send(Message& message, const Channel& channel, Backlog& backlog) {
        constexpr int most_tries_when_asked_to_wait = 2;
        for (int tries = 1; wait_until(message.not_before); ++tries) {
            DeliveryReport report;
            const Time began = clock_.now();
            const Result<> sent = deliver(message, channel, options_, &report);
            if (sent) {
                return note_delivery(message, channel, std::move(report), backlog);
            }
            backlog.spent += clock_.now() - began;
            backlog.cause = sent.error().message();
            message.rejections += report.objects_to_message ? 1 : 0;
            if (report.retry_after) {
                message.not_before =
                    wall_time() + std::min(*report.retry_after, longest_retry_after);
            }
            if (!report.retry_after || tries == most_tries_when_asked_to_wait) {
                backlog.is_closed = std::holds_alternative<WebhookChannel>(channel) ||
                                    backlog.spent >= most_spent_failing;
                return false;
            }
        }
        backlog.is_closed = true;
        backlog.cause =
            fmt::format("{} asked for no more before {}", describe(channel),
                        format_time(message.not_before.value_or(Time()), "%Y-%m-%d %H:%M UTC"));
        return false;
    }

    bool note_delivery(Message& message, const Channel& channel, DeliveryReport report,
                       Backlog& backlog) {
        log_.info(fmt::format("told {}: {}", describe(channel), message.subject));
        for (const std::string& refusal : report.refusals) {
            log_.warn(fmt::format("{} took the message, but {}", describe(channel), refusal));
        }
        message.only_to = std::move(report.deferred);
        if (!message.only_to.empty()) {
            backlog.cause = "some recipients cannot take mail for now";
        }
        return message.only_to.empty();
    }

    Workspace& workspace_;
    sql::Database& database_;
    const WatchSettings& settings_;
    const DeliveryOptions& options_;
    Log& log_;
    Clock clock_;
    std::map<std::string, Backlog> backlogs_;
};

}  // namespace

const sql::Table<Message> outbox_table("outbox", [](sql::Columns& column, Message& message) {
    column("message_id", message.id);
    column("channel", message.channel);
    column("subject", message.subject, sql::Text::raw);
    column("body", message.body, sql::Text::raw);
    column("html", message.html, sql::Text::raw);
    column.lines("only_to", message.only_to);
    column("not_before", message.not_before);
    column("rejections", message.rejections);
});

void post_digest(sql::Database& database, const WatchSettings& settings, VisitRow& visit,
                 const StringMap<VisitCounts>& counts) {
    const Time now = visit.run_started_at;
    std::vector<Recipient> recipients = recipients_of(settings, known_channels(database), now);
    Digest whole = visit.digest;
    std::vector<WatchProblem> known_problems;
    if (!recipients.empty()) {
        load_changes(database, whole, folding_for(settings), visit.told_change);
        keep_alerts(whole, settings);
        known_problems = load_latest_problems(database, whole.sites);
    }
    for (Recipient& recipient : recipients) {
        Digest digest = digest_for(recipient, recipients, whole);
        digest.counts = {};
        for (const std::string& site : digest.sites) {
            digest.counts += counts.contains(site) ? counts.at(site) : VisitCounts();
        }
        if (!digest.sites.empty() &&
            (is_news(digest, visit, known_problems) ||
             is_heartbeat_due(settings.heartbeat, now - recipient.last_posted))) {
            Message message = compose_message_for(recipient.channel(), digest);
            message.channel = recipient.key;
            outbox_table.add(database, message);
            recipient.last_posted = now;
        }
    }
    visit.channels = as_known(recipients);
    visit.told_change = std::max(visit.told_change, last_change(database));
}

DeliveryOptions delivery_options(const Settings& settings, const std::atomic<bool>& interrupt) {
    const SiteSettings& general = settings.sites.general;
    return {.user_agent = general.identity.user_agent,
            .proxy = general.proxy,
            .ca_file = general.ca_file,
            .fixed_answers = settings.fixed_answers,
            .dns_servers = settings.dns_servers,
            .interrupted = [&interrupt] { return interrupt.load(); }};
}

void deliver_outbox(Workspace& workspace, const WatchSettings& settings,
                    const DeliveryOptions& options, Log& log) {
    Sender(workspace, settings, options, log).run();
}

}  // namespace amble::watch
