#include "results/verify/robots_checker.hpp"

#include <fmt/core.h>

#include "results/verify/site_pace_checker.hpp"

namespace amble::verify {
namespace {

/// Readings and requests are timestamped slightly apart from the gate's own clock readings.
constexpr Duration freshness_grace = 1s;

}  // namespace

void RobotsChecker::take(const LoggedReading& reading, std::shared_ptr<const RobotsFile> rules) {
    read_at_ = reading.read_at;
    rules_ = std::move(rules);
    has_failed_ = false;
    is_lost_ = !rules_;
    // Only a purge removes the archive location from a logged request.
    is_purged_ = reading.has_request && !reading.is_archived;
    is_used_ = false;
}

void RobotsChecker::fail(const LoggedReading& reading) {
    read_at_ = reading.read_at;
    has_failed_ = true;
    is_used_ = false;
}

void RobotsChecker::check(const LoggedRequest& request, const Policy& policy, Findings& findings) {
    const auto add = [&](BreachKind kind, auto describe) {
        findings.add(kind, request.id, std::nullopt, describe);
    };
    if (!read_at_) {
        add(BreachKind::robots_first, [] { return "this run had not read the site's robots.txt"; });
        return;
    }
    if (has_failed_ && !policy.go_on_without_robots) {
        add(BreachKind::robots_unreachable, [&] {
            return fmt::format("robots.txt could not be read at {}", format_time(*read_at_));
        });
        return;
    }
    // A gap may be longer than the rules' lifetime, so each reading is good for one request.
    const Duration age = request.started_at - *read_at_;
    if (std::exchange(is_used_, true) && age > policy.robots_lifetime + freshness_grace) {
        add(BreachKind::robots_fresh, [&] {
            return fmt::format("robots.txt was read {} before; the promise was {}", exactly(age),
                               exactly(policy.robots_lifetime));
        });
    }
    if (is_lost_) {
        ++(is_purged_ ? findings.purged : findings.without_robots);
    } else if (const auto* rule = rules_ ? rules_->rule_for(request.target()) : nullptr;
               rule && !rule->allows) {
        add(BreachKind::disallowed, [&] {
            return fmt::format("robots.txt, as read at {}, says on line {}: {}",
                               format_time(*read_at_), rule->line, rule->text);
        });
    }
}

}  // namespace amble::verify
