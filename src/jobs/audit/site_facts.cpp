#include "jobs/audit/site_facts.hpp"

#include "base/text.hpp"

namespace amble::audit {
namespace {

std::string body_of(Engine& engine, const RobotsReading& reading) {
    auto stored =
        reading.place ? engine.workspace().archives().read(*reading.place) : warc::StoredResponse();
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

RobotsFile file_of(Engine& engine, Url url, const RobotsReading& reading) {
    if (!reading.failure) {
        return {std::move(url), reading.status.value_or(0), "", body_of(engine, reading)};
    }
    // One that broke off has a status, but gave no rules.
    return {std::move(url), is_trouble(reading.status) ? reading.status.value_or(0) : 0,
            std::string(cause_in(*reading.failure))};
}

}  // namespace

void add_robots_files(Engine& engine, const StringSet& origins,
                      const std::optional<std::string>& replacement, Model& model) {
    for (const std::string& origin : origins) {
        Url url = Url::parse(origin + "/robots.txt").value();
        const RobotsReading* reading = engine.robots_reading(url);
        if (replacement && url.host() == engine.settings().starts.front().url.host()) {
            model.add_robots({.url = std::move(url), .status = 200, .body = *replacement});
        } else if (reading && was_asked(*reading)) {
            model.add_robots(file_of(engine, std::move(url), *reading));
        }
    }
}

void mark_disallowed_urls(const Engine& engine, Model& model) {
    for (const UrlId id : model.ids()) {
        if (model[id].fate != Fate::met) {
            continue;
        }
        const Url url = model.url(id);
        if (const robots::Rules* rules = engine.rules_for(url)) {
            if (const robots::Verdict verdict = rules->check(url); !verdict.allowed) {
                model.mark_disallowed(url, verdict.rule);
            }
        }
    }
}

void add_handshakes(const Downloads& downloads, Model& model) {
    for (const auto& [host, tls] : downloads.handshakes()) {
        model.set_tls(host, {tls.protocol, tls.expires, tls.key_type, tls.key_bits, tls.signature});
    }
}

bool robots_has_usage_signal(Engine& engine, const Url& home) {
    const RobotsReading* reading = engine.robots_reading(home);
    const std::string body = reading ? lowercase(body_of(engine, *reading)) : "";
    return body.contains("content-usage") || body.contains("content-signal");
}

void read_tdmrep(Downloads& downloads, const Url& home, Model& model) {
    downloads.get({.request = {.url = home.resolve("/.well-known/tdmrep.json").value(),
                               .purpose = "probe",
                               .accept = "application/json",
                               .max_body = megabytes(1)},
                   .done = [&model](const Delivery& delivery) {
                       if (delivery && delivery->fetched.head.status() == 200) {
                           model.circumstances().tdmrep = delivery->fetched.body;
                       }
                   }});
}

}  // namespace amble::audit
