#include "jobs/watch/outbox.hpp"

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"

namespace amble::watch {
namespace {

using MessageRow = Id<struct MessageRowTag, std::int64_t>;

/// A channel that hangs gets no more of one visit's time. The rest of its messages wait.
constexpr Duration most_spent_failing = 60s;

/// What the user's own limits held back is no news, and nor are a baseline's odd pages.
bool is_worth_a_message(const WatchProblem& problem, const VisitRow& visit) {
    using enum ProblemKind;
    if (problem.kind == sitemap_broken) {
        return !problem.examples.empty();
    }
    return problem.kind == site_down || problem.kind == no_sitemap ||
           (problem.kind != not_reached && !visit.digest.baseline);
}

bool has_untold_news(sql::Database& database, const VisitRow& visit) {
    Digest news = visit.digest;
    std::erase_if(news.problems,
                  [&](const WatchProblem& problem) { return !is_worth_a_message(problem, visit); });
    return last_change(database) > visit.told_change ||
           has_news(news, load_latest_problems(database));
}

/// Visits never start at quite the same moment of the day, so "7d" must not slip to the eighth.
bool is_heartbeat_due(std::optional<Duration> heartbeat, Duration silence) {
    return heartbeat && (silence >= *heartbeat - (*heartbeat / 20) || silence < 0s);
}

struct Backlog {
    std::uint64_t messages = 0;
    Duration spent{};
    std::string cause = "they are for a channel that is no longer set";
};

}  // namespace

const sql::Table<Message> outbox_table("outbox", [](sql::Columns& column, Message& message) {
    column("message_id", message.id);
    column("channel", message.channel);
    column("subject", message.subject, sql::Text::raw);
    column("body", message.body, sql::Text::raw);
    column("html", message.html, sql::Text::raw);
});

void post_digest(Workspace& workspace, const WatchSettings& settings, VisitRow& visit) {
    sql::Database& database = workspace.database();
    const Time now = visit.run_started_at;
    const Time last_posted = workspace.fact<std::optional<Time>>(last_posted_fact).value_or(now);
    const bool posts =
        !settings.channels.empty() && (has_untold_news(database, visit) ||
                                       is_heartbeat_due(settings.heartbeat, now - last_posted));
    workspace.set_fact(last_posted_fact, posts ? now : last_posted);
    if (posts) {
        Digest digest = visit.digest;
        load_changes(database, digest, visit.told_change);
        for (const Channel& channel : settings.channels) {
            outbox_table.add(database, compose_message(channel, digest));
        }
    }
    visit.told_change = std::max(visit.told_change, last_change(database));
}

void deliver_outbox(Workspace& workspace, const std::vector<Channel>& channels,
                    const DeliveryOptions& options, Log& log) {
    const Clock clock;
    std::map<const Channel*, Backlog> backlogs;
    sql::Database& database = workspace.database();
    for (const MessageRow id : database.list<MessageRow>("SELECT id FROM outbox ORDER BY id")) {
        const Message message =
            outbox_table.find(database, "SELECT {columns} FROM outbox WHERE id = $1", id).value();
        const Channel* channel = find_channel(channels, message.channel);
        Backlog& backlog = backlogs[channel];
        if (!channel || backlog.spent >= most_spent_failing || options.interrupted()) {
            ++backlog.messages;
            continue;
        }
        const Time began = clock.now();
        if (const Result<> sent = deliver(message, *channel, options); !sent) {
            backlog = {backlog.messages + 1, backlog.spent + (clock.now() - began),
                       sent.error().message()};
            continue;
        }
        database.run("DELETE FROM outbox WHERE id = ?", id);
        workspace.commit();
        log.info(fmt::format("told {}: {}", describe(*channel), message.subject));
    }
    for (const auto& [channel, backlog] : backlogs) {
        if (backlog.messages > 0 && !options.interrupted()) {
            log.warn(fmt::format("the outbox keeps {} for the next visit: {}",
                                 counted(backlog.messages, "message"), backlog.cause));
        }
    }
}

}  // namespace amble::watch
