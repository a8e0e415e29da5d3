#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/schedule/window.hpp"
#include "engine/store/restrictions.hpp"
#include "results/verify/findings.hpp"
#include "results/verify/request_log_reader.hpp"

namespace amble::verify {

/// Checks requests against the exclusions, windows, pauses, skips and slow-downs of their time.
class RestrictionChecker {
public:
    explicit RestrictionChecker(const std::vector<Restriction>& restrictions);

    /// `site` is the name of the request's site, and `last_end` the end of its previous request.
    void check(const LoggedRequest& request, std::string_view site, std::optional<Time> last_end,
               Findings& findings);
    /// `table` is the host whose `[site]` table holds for the request, if it has one.
    void check_hours(const LoggedRequest& request, std::string_view table, Findings& findings);

private:
    struct Hours {
        Restriction restriction;
        /// Nothing for always.
        std::optional<Window> window;
        /// A cache of the last open interval found, since the next request is likely to be in it.
        Time open_from = Time::max();
        Time open_until;

        bool is_open(Time time);
    };

    std::vector<const Restriction*> in_force(std::string_view host, Time time) const;
    Time time_of_day(const LoggedRequest& request) const;
    Hours* hours_of(std::string_view table, Time time);
    void check_exclusions(const LoggedRequest& request, Findings& findings) const;
    void check_steering(const LoggedRequest& request, std::string_view site,
                        std::optional<Time> last_end, Findings& findings) const;

    StringMap<std::vector<Restriction>> by_host_;
    std::vector<Restriction> pauses_;
    /// By the host of their `[site]` table; the job's own are under "".
    StringMap<std::vector<Hours>> hours_;
    /// Of the system's clock: by run, and then by when each began to hold.
    StringMap<std::map<Time, Duration>> corrections_;
};

std::string_view without_final_dot(std::string_view host);
/// Whether `host` is `domain` or lies under it. A final dot makes no difference.
bool lies_within(std::string_view host, std::string_view domain);
/// Whether `host` is a request's `address`, which has no brackets.
bool is_address(std::string_view address, std::string_view host);

}  // namespace amble::verify
