#include "results/verify/restriction_checker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "results/verify/site_pace_checker.hpp"

namespace amble::verify {
namespace {

using Kind = Restriction::Kind;

/// A request is timestamped just after the gate lets it go, which may be after the window closed.
constexpr Duration closing_grace = 1s;

}  // namespace

std::string_view without_final_dot(std::string_view host) {
    return host.substr(0, host.find_last_not_of('.') + 1);
}

bool lies_within(std::string_view host, std::string_view domain) {
    host = without_final_dot(host);
    domain = without_final_dot(domain);
    return host == domain ||
           (host.ends_with(domain) && host[host.size() - domain.size() - 1] == '.');
}

bool is_address(std::string_view address, std::string_view host) {
    return address == (host.starts_with('[') ? host.substr(1, host.size() - 2) : host);
}

RestrictionChecker::RestrictionChecker(const std::vector<Restriction>& restrictions) {
    for (const Restriction& restriction : restrictions) {
        if (restriction.kind == Kind::pause) {
            pauses_.push_back(restriction);
        } else if (restriction.kind == Kind::clock) {
            corrections_[restriction.text][restriction.since] = restriction.gap;
        } else if (restriction.kind != Kind::window) {
            by_host_[restriction.host].push_back(restriction);
        } else {
            Hours& hours = hours_[restriction.host].emplace_back(restriction);
            if (!restriction.text.empty()) {
                hours.window = or_throw(Window::parse(restriction.text));
            }
        }
    }
    // A cluster's pause overlaps each worker's record of it. Drop pauses that lie within another.
    std::ranges::stable_sort(pauses_, {}, &Restriction::since);
    const auto covers = [](const Restriction& outer, const Restriction& inner) {
        return inner.until.value_or(Time::max()) <= outer.until.value_or(Time::max());
    };
    std::vector<Restriction> outermost;
    for (Restriction& pause : pauses_) {
        if (outermost.empty() || !covers(outermost.back(), pause)) {
            outermost.push_back(std::move(pause));
        }
    }
    pauses_ = std::move(outermost);
}

void RestrictionChecker::check(const LoggedRequest& request, std::string_view site,
                               std::optional<Time> last_end, Findings& findings) {
    check_exclusions(request, findings);
    check_steering(request, site, last_end, findings);
}

std::vector<const Restriction*> RestrictionChecker::in_force(std::string_view host,
                                                             Time time) const {
    std::vector<const Restriction*> found;
    for (host = without_final_dot(host); !by_host_.empty() && !host.empty();
         host = split_once(host, '.').second) {
        const auto known = by_host_.find(host);
        if (known == by_host_.end()) {
            continue;
        }
        for (const Restriction& restriction : known->second) {
            if (restriction.holds_at(time)) {
                found.push_back(&restriction);
            }
        }
    }
    return found;
}

void RestrictionChecker::check_exclusions(const LoggedRequest& request, Findings& findings) const {
    const bool is_home =
        request.reads_robots() || request.target() == "/" || request.target() == "/robots.txt";
    for (const Restriction* order : in_force(request.host(), request.started_at)) {
        if (order->kind == Kind::exclusion || (order->kind == Kind::home_only && !is_home)) {
            findings.add(BreachKind::exclusion, request.id, std::nullopt, [&] {
                return fmt::format("{} was excluded{} from {}", order->host,
                                   order->kind == Kind::home_only ? ", but for its home page," : "",
                                   format_time(order->since));
            });
            return;
        }
    }
}

void RestrictionChecker::check_steering(const LoggedRequest& request, std::string_view site,
                                        std::optional<Time> last_end, Findings& findings) const {
    const Time now = request.started_at;
    const auto add = [&](const Restriction& order, std::string_view what) {
        findings.add(BreachKind::steering, request.id, std::nullopt,
                     [&] { return fmt::format("{} from {}", what, format_time(order.since)); });
    };
    // No pause lies within another, so only the latest to begin needs checking.
    const auto later = std::ranges::upper_bound(pauses_, now, {}, &Restriction::since);
    if (later != pauses_.begin() && std::prev(later)->holds_at(now)) {
        add(*std::prev(later), "the job was paused");
    }
    for (const Restriction* order : in_force(site, now)) {
        if (order->kind == Kind::skip) {
            add(*order, order->host + " was to be skipped");
            return;
        }
        if (order->kind == Kind::slow && last_end && now - *last_end < order->gap) {
            add(*order, fmt::format("a gap of {}; it was to be {}", exactly(now - *last_end),
                                    exactly(order->gap)));
            return;
        }
    }
}

RestrictionChecker::Hours* RestrictionChecker::hours_of(std::string_view table, Time time) {
    const auto known = hours_.find(table);
    if (known == hours_.end()) {
        return nullptr;
    }
    const auto found = std::ranges::find_if(
        known->second, [time](const Hours& hours) { return hours.restriction.holds_at(time); });
    return found == known->second.end() ? nullptr : &*found;
}

Time RestrictionChecker::time_of_day(const LoggedRequest& request) const {
    // A cluster's log goes by its database's clock, whatever a worker's says.
    const auto run = corrections_.empty() || request.lease_end
                         ? corrections_.end()
                         : corrections_.find(std::to_string(request.run.value));
    if (run == corrections_.end()) {
        return request.started_at;
    }
    const auto later = run->second.upper_bound(request.started_at);
    return request.started_at + (later == run->second.begin() ? 0s : std::prev(later)->second);
}

void RestrictionChecker::check_hours(const LoggedRequest& request, std::string_view table,
                                     Findings& findings) {
    if (hours_.empty()) {
        return;
    }
    const Time now = request.started_at;
    const std::string host(table);
    Hours* hours = hours_of(host, now);
    hours =
        hours ? hours : hours_of(host.starts_with("www.") ? host.substr(4) : "www." + host, now);
    hours = hours ? hours : hours_of("", now);
    if (const Time of_day = time_of_day(request); hours && !hours->is_open(of_day)) {
        findings.add(BreachKind::window, request.id, std::nullopt, [&] {
            return fmt::format("it was {}; the window was {}",
                               hours->window->spans().front().zone.format(of_day),
                               hours->restriction.text);
        });
    }
}

bool RestrictionChecker::Hours::is_open(Time time) {
    using std::chrono::days;
    if (!window || (open_from <= time && time < open_until)) {
        return true;
    }
    for (const Window::Span& span : window->spans()) {
        const auto today = std::chrono::floor<days>(span.zone.to_local(time));
        for (const std::chrono::local_days day : {today, today - days(1)}) {
            const Time opens = span.zone.to_time(day + span.opens);
            const Time closes = span.zone.to_time(day + span.closes) + closing_grace;
            if (span.days[std::chrono::weekday(day).iso_encoding() - 1] && opens <= time &&
                time < closes) {
                open_from = opens;
                open_until = closes;
                return true;
            }
        }
    }
    return false;
}

}  // namespace amble::verify
