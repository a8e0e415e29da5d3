#include "results/verify/rules_in_force.hpp"

#include <fmt/core.h>

#include "results/verify/site_record.hpp"

namespace amble::verify {
namespace {

/// A reading's time and a request's are each taken a moment apart from the gate's.
constexpr Duration freshness_grace = 1s;

}  // namespace

void RulesInForce::take(const LoggedReading& reading, std::shared_ptr<const RobotsFile> rules) {
    read_at_ = reading.read_at;
    rules_ = std::move(rules);
    has_failed_ = false;
    is_lost_ = !rules_;
    // Only a purge takes a request's place in the archives from its row.
    is_purged_ = reading.has_request && !reading.is_archived;
    is_used_ = false;
}

void RulesInForce::fail(const LoggedReading& reading) {
    read_at_ = reading.read_at;
    has_failed_ = true;
    is_used_ = false;
}

void RulesInForce::check(const LoggedRequest& request, const Policy& policy, Findings& findings) {
    const auto add = [&](Pledge pledge, auto describe) {
        findings.add(pledge, request.id, std::nullopt, describe);
    };
    if (!read_at_) {
        add(Pledge::robots_first, [] { return "this run had not read the site's robots.txt"; });
        return;
    }
    if (has_failed_ && !policy.go_on_without_robots) {
        add(Pledge::robots_unreachable, [&] {
            return fmt::format("robots.txt could not be read at {}", format_time(*read_at_));
        });
        return;
    }
    // A gap may be longer than the rules' lifetime, so each reading is good for one request.
    const Duration age = request.started_at - *read_at_;
    if (std::exchange(is_used_, true) && age > policy.robots_lifetime + freshness_grace) {
        add(Pledge::robots_fresh, [&] {
            return fmt::format("robots.txt was read {} before; the promise was {}", exactly(age),
                               exactly(policy.robots_lifetime));
        });
    }
    if (is_lost_) {
        ++(is_purged_ ? findings.purged : findings.without_robots);
    } else if (const auto* rule = rules_ ? rules_->rule_for(request.target()) : nullptr;
               rule && !rule->allows) {
        add(Pledge::disallowed, [&] {
            return fmt::format("robots.txt, as read at {}, says on line {}: {}",
                               format_time(*read_at_), rule->line, rule->text);
        });
    }
}

}  // namespace amble::verify
