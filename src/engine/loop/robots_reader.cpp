#include "engine/loop/robots_reader.hpp"

#include <fmt/core.h>

#include "engine/gate/outcome.hpp"
#include "engine/loop/engine.hpp"

namespace amble {
namespace {

constexpr std::size_t most_robots_redirects = 5;
/// A little more than is read, so that the parser can tell whether the last line is whole.
constexpr Bytes most_fetched = robots::most_read + kibibytes(4);

Request robots_request(Url url, SiteId owner) {
    return {.url = std::move(url),
            .purpose = "robots",
            .accept = "text/plain,*/*;q=0.1",
            .max_body = most_fetched,
            .max_decoded = most_fetched,
            .owner = owner,
            .follows_redirects = true,
            .redirect_limit = most_robots_redirects};
}

}  // namespace

/// One reading of a robots.txt, wherever it redirects.
class RobotsReader::Fetch final : public Task {
public:
    Fetch(RobotsReader& reader, Url first)
        : Task(robots_request(first, reader.engine_.sites().id_of(first.host()))),
          reader_(reader),
          engine_(reader.engine_),
          first_(std::move(first)),
          name_match_(reader.name_match_of(first_)) {}

    void examine(const Reply& reply) override {
        const SiteSettings& site = engine_.settings().sites.of(first_.host());
        rules_ = robots::Rules::parse(reply.is_success() ? reply.content() : "", site.identity.name,
                                      name_match_);
    }

    void answered(Reply& reply) override {
        was_answered_ = was_answered_ || reply.status();
        if (!was_answered_ && reader_.origins_.at(first_.origin()).is_guess) {
            reply.will_retry = false;
        }
        if (reply.will_retry) {
            last_try_ = reply.outcome_text();
        } else if (is_trouble(reply.status()) || (reply.is_success() && !reply.error().empty())) {
            fail({Refusal::Kind::robots_unreachable, reply.outcome_text()}, reply.status(),
                 reply.request);
        } else if (!reply.will_follow) {
            // Any other 4xx, or too many redirects, means that there is no file (2.3.1.2 and 3).
            succeed(reply);
        }
    }

    void refused(const Refusal& refusal) override {
        if (refusal.kind == Refusal::Kind::handed_over) {
            reader_.withdraw(first_, refusal);
            return;
        }
        if (request().redirects == 0 && last_try_.empty()) {
            reader_.conclude(first_, {.failure = refusal}, {}, std::nullopt);
            return;
        }
        const std::string cause =
            last_try_.empty() ? "it redirects, and " : last_try_ + ", and then ";
        fail({Refusal::Kind::robots_unreachable, cause + refusal.detail}, std::nullopt,
             std::nullopt);
    }

private:
    void redirected(Request& /*hop*/) override { last_try_.clear(); }

    void succeed(const Reply& reply) {
        const RobotsReading reading{.was_answered = true,
                                    .status = reply.status(),
                                    .place = reply.is_success() ? reply.place : std::nullopt,
                                    .name_match = name_match_};
        // http://a/robots.txt often leads to https://a/robots.txt, which need not be asked twice.
        if (const Url& last = request().url; stands_for_its_own_origin(last)) {
            reader_.conclude(last, reading, rules_, reply.request);
        }
        reader_.conclude(first_, reading, std::move(rules_), reply.request);
    }

    bool stands_for_its_own_origin(const Url& url) const {
        const auto& sites = engine_.settings().sites;
        return url.target() == "/robots.txt" && request().redirects < most_robots_redirects &&
               !reader_.origins_.contains(url.origin()) &&
               sites.of(url.host()).identity.name == sites.of(first_.host()).identity.name &&
               reader_.name_match_of(url) == name_match_;
    }

    void fail(Refusal why, std::optional<int> status, std::optional<RequestId> last) {
        why.detail = fmt::format("{} could not be read ({})", first_.href(), why.detail);
        reader_.conclude(first_, {std::move(why), was_answered_, status}, {}, last);
    }

    RobotsReader& reader_;
    Engine& engine_;
    Url first_;
    robots::NameMatch name_match_;
    robots::Rules rules_;
    std::string last_try_;
    bool was_answered_ = false;
};

robots::NameMatch RobotsReader::name_match_of(const Url& url) {
    return engine_.pace(engine_.sites().id_of(url.host())).policy().name_match;
}

void RobotsReader::refresh(const std::string& origin) {
    if (!std::exchange(origins_[origin].is_being_read, true)) {
        const Url url = Url::parse(origin + "/robots.txt").value();
        engine_.launch(std::make_unique<Fetch>(*this, url), true);
    }
}

void RobotsReader::read(const std::string& origin, bool is_guess, Callback callback) {
    Origin& known = origins_[origin];
    if (known.latest) {
        callback(*known.latest);
        return;
    }
    known.is_guess = is_guess && (known.is_guess || !known.is_being_read);
    known.waiting.push_back(std::move(callback));
    refresh(origin);
}

bool RobotsReader::is_guess(const std::string& origin) const {
    const auto found = origins_.find(origin);
    return found != origins_.end() && found->second.is_guess;
}

const RobotsReading* RobotsReader::latest(const std::string& origin) const {
    const auto found = origins_.find(origin);
    return found != origins_.end() && found->second.latest ? &*found->second.latest : nullptr;
}

void RobotsReader::replace(std::string host, std::string text) {
    const auto replaced = replacements_.insert_or_assign(std::move(host), std::move(text)).first;
    for (const auto& [origin, known] : origins_) {
        const Url url = Url::parse(origin).value();
        if (url.host() == replaced->first && known.latest && !known.is_being_read) {
            take_replacement(url);
        }
    }
}

void RobotsReader::withdraw(const Url& url, const Refusal& refusal) {
    Origin& known = origins_[url.origin()];
    known.is_being_read = false;
    known.is_guess = false;
    engine_.gate_.robots_withdrawn(engine_.sites().id_of(url.host()), url.origin());
    for (const Callback& callback : std::exchange(known.waiting, {})) {
        callback({.failure = refusal});
    }
}

void RobotsReader::take_replacement(const Url& url) {
    const std::string& token = engine_.settings().sites.of(url.host()).identity.name;
    const std::string& text = replacements_.find(url.host())->second;
    engine_.requests_.add_robots({.origin = url.origin(),
                                  .read_at = engine_.loop().now(),
                                  .name_match = name_match_of(url),
                                  .replacement = text});
    engine_.take_rules(engine_.sites().id_of(url.host()), url.origin(),
                       robots::Rules::parse(text, token, name_match_of(url)));
}

void RobotsReader::conclude(const Url& url, const RobotsReading& reading, robots::Rules rules,
                            std::optional<RequestId> request) {
    const std::string origin = url.origin();
    const SiteId site = engine_.sites().id_of(url.host());
    const Time now = engine_.loop().now();
    Origin& known = origins_[origin];
    known.latest = reading;
    known.is_being_read = false;
    const bool was_a_wrong_guess = std::exchange(known.is_guess, false) && !reading.was_answered;
    engine_.requests_.add_robots(
        {origin, now, request, reading.failure ? reading.failure->detail : "", reading.name_match});
    if (replacements_.contains(url.host())) {
        take_replacement(url);
    } else if (!reading.failure) {
        engine_.take_rules(site, origin, std::move(rules));
    } else {
        engine_.gate_.robots_unreachable(site, origin, now);
        report(*reading.failure, engine_.pace(site).policy(), was_a_wrong_guess);
    }
    for (const Callback& callback : std::exchange(known.waiting, {})) {
        callback(reading);
    }
}

void RobotsReader::report(const Refusal& failure, const Policy& policy, bool was_a_wrong_guess) {
    if (was_a_wrong_guess || failure.kind == Refusal::Kind::site_left) {
        engine_.log().info(failure.detail);
    } else if (failure.kind != Refusal::Kind::robots_unreachable) {
        engine_.log().warn(failure.detail);
    } else {
        engine_.log().warn(failure.detail +
                           (policy.go_on_without_robots
                                ? "; going on without it"
                                : ", so nothing else is requested there in this run"));
    }
}

}  // namespace amble
