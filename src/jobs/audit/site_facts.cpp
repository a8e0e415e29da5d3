#include "jobs/audit/site_facts.hpp"

#include "base/text.hpp"

namespace amble::audit {
namespace {

std::string body_of(Archives& archives, const RobotsReading& reading) {
    auto stored = reading.place ? archives.read(*reading.place) : warc::StoredResponse();
    return stored ? std::move(stored->content) : "";
}

/// The finding names the file itself, so only the cause is wanted: "URL could not be read (cause)".
std::string_view cause_in(const Refusal& failure) {
    std::string_view cause = failure.detail;
    if (failure.kind == Refusal::Kind::robots_unreachable && cause.ends_with(')')) {
        cause = split_once(cause.substr(0, cause.size() - 1), ' ').second;
        return split_once(cause, '(').second;
    }
    return cause;
}

bool was_asked(const RobotsReading& reading) {
    return !reading.failure || (reading.failure->kind != Refusal::Kind::private_address &&
                                reading.failure->kind != Refusal::Kind::site_left);
}

RobotsFile file_of(Archives& archives, Url url, const RobotsReading& reading) {
    if (!reading.failure) {
        return {std::move(url), reading.status.value_or(0), "", body_of(archives, reading)};
    }
    // One that broke off has a status, but gave no rules.
    return {std::move(url), is_trouble(reading.status) ? reading.status.value_or(0) : 0,
            std::string(cause_in(*reading.failure))};
}

}  // namespace

void add_robots_files(RunContext& run, const Scheduler& scheduler, const StringSet& origins,
                      const std::optional<std::string>& replacement, Model& model) {
    for (const std::string& origin : origins) {
        Url url = Url::parse(origin + "/robots.txt").value();
        const RobotsReading* reading = scheduler.robots_reading(url);
        if (replacement && url.host() == run.settings().starts.front().url.host()) {
            model.add_robots({.url = std::move(url), .status = 200, .body = *replacement});
        } else if (reading && was_asked(*reading)) {
            model.add_robots(file_of(run.workspace().archives(), std::move(url), *reading));
        }
    }
}

void mark_disallowed_urls(const Scheduler& scheduler, Model& model) {
    for (const UrlId id : model.ids()) {
        if (model[id].fate != UrlState::met) {
            continue;
        }
        const Url url = model.url(id);
        if (const robots::Rules* rules = scheduler.rules_for(url)) {
            if (const robots::Verdict verdict = rules->check(url); !verdict.allowed) {
                model.mark_disallowed(url, verdict.rule);
            }
        }
    }
}

void add_handshakes(const ReplyCache& cache, Model& model) {
    for (const auto& [host, tls] : cache.handshakes()) {
        model.set_tls(host, tls);
    }
}

bool robots_has_usage_signal(Archives& archives, const Scheduler& scheduler, const Url& home) {
    const RobotsReading* reading = scheduler.robots_reading(home);
    const std::string body = reading ? lowercase(body_of(archives, *reading)) : "";
    return body.contains("content-usage") || body.contains("content-signal");
}

void read_tdmrep(ReplyCache& cache, const Url& home, Model& model) {
    cache.get({.request = {.url = home.resolve("/.well-known/tdmrep.json").value(),
                           .purpose = "probe",
                           .accept = "application/json",
                           .max_body = megabytes(1)},
               .done = [&model](const DownloadResult& result) {
                   if (result && result->reply.status() == 200) {
                       model.audit_context().tdmrep = result->reply.content();
                   }
               }});
}

}  // namespace amble::audit
