#include "jobs/audit/staging.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/net/resolver.hpp"

namespace amble::audit {
namespace {

std::unexpected<Error> not_staging(std::string_view why) {
    return bad_input(fmt::format("--robots-file is only for a staging site, and {}", why),
                     "use it on a private address, or on a site that asks for the credentials "
                     "of --basic-auth or --header");
}

Lookup look_up(const amble::Settings& settings, std::string_view host) {
    if (settings.sites.of(host).proxy.starts_with("socks5h:") && !IpAddress::parse(host)) {
        return std::unexpected(LookupFailure{.cause = "only the proxy may look it up"});
    }
    EventLoop loop;
    Resolver resolver(loop, settings.fixed_answers);
    std::optional<Lookup> answer;
    resolver.resolve(host, [&](const Lookup& lookup) { answer = lookup; });
    while (!answer) {
        loop.run_once(loop.now() + 1s);
    }
    return *answer;
}

class AnonymousTry final : public Task {
public:
    AnonymousTry(Scheduler& scheduler, Url url, std::optional<Url> next,
                 std::function<void(Result<>)> done)
        : Task({.url = std::move(url), .purpose = "probe", .anonymous = true}),
          scheduler_(scheduler),
          next_(std::move(next)),
          done_(std::move(done)) {}

    void answered(Reply& reply) override {
        reply.will_retry = false;
        // A firewall's bot check is not there to keep a staging site private.
        if ((reply.status() == 401 || reply.status() == 403) && !reply.is_bot_check) {
            done_({});
        } else if (next_) {
            scheduler_.submit(
                std::make_unique<AnonymousTry>(scheduler_, *next_, std::nullopt, done_));
        } else {
            done_(not_staging(fmt::format("without credentials {} gives {}, not 401 or 403",
                                          request().url.href(), reply.outcome_text())));
        }
    }

    void refused(const Refusal& refusal) override {
        done_(not_staging(fmt::format("{} did not ask for credentials: {}", request().url.host(),
                                      refusal.explain(request().url.href()))));
    }

private:
    Scheduler& scheduler_;
    std::optional<Url> next_;
    std::function<void(Result<>)> done_;
};

}  // namespace

Staging look_up_staging(const amble::Settings& settings) {
    const std::string_view host = settings.starts.front().url.host();
    const Lookup lookup = look_up(settings, host);
    if (lookup && std::ranges::none_of(*lookup, is_public)) {
        return Staging::private_address;
    }
    if (settings.secrets.contains(host)) {
        return Staging::perhaps_closed;
    }
    throw Failure(not_staging(
        lookup ? fmt::format("{} is on a public address", host)
               : fmt::format("the address of {} is not known ({})", host, lookup.error().cause)));
}

void prove_closed(Scheduler& scheduler, const Url& start, std::function<void(Result<>)> done) {
    scheduler.submit(std::make_unique<AnonymousTry>(scheduler, start.resolve("/robots.txt").value(),
                                                    start, std::move(done)));
}

}  // namespace amble::audit
