#pragma once

#include "base/schedule/schedule.hpp"
#include "jobs/watch/source.hpp"
#include "jobs/watch/visit_rows.hpp"

namespace amble::watch {

/// Which sites a visit is for.
struct VisitPlan {
    std::vector<std::string> sites;
    /// Those among them that it visits out of turn.
    std::vector<std::string> extra_sites;

    static VisitPlan for_all(const std::vector<Source>& sources);
    std::vector<Source> sources_among(const std::vector<Source>& all) const;
};

/// When a daemon visits each site. It follows from the stored visits, so a restart changes nothing.
class Timetable {
public:
    /// A site that gave no answer gets one more visit after this long, once a day at most.
    static constexpr Duration extra_visit_after = 1h;

    using ScheduleOf = std::function<Schedule(const Source&)>;

    Timetable(sql::Database& database, const std::vector<Source>& sources,
              const ScheduleOf& schedule_of);

    /// `now`, if a site is due or a visit is unfinished.
    Time next_visit_at(Time now) const;
    /// For the visit at that time.
    VisitPlan plan(Time now) const;
    /// The start of the earliest visit that it goes by, which must therefore not be pruned.
    Time goes_back_to() const;

private:
    struct Entry {
        std::string site;
        Schedule schedule;
        std::optional<Time> last_regular{};
        std::optional<Time> last_extra{};
        /// The end of its latest visit, if that was a regular one and got no answer.
        std::optional<Time> silent_at{};
        bool is_unfinished = false;

        Time regular_turn(Time now) const;
        Time next_turn(Time now) const;
    };

    void take(sql::Database& database, const VisitRow& visit, bool is_latest);

    std::vector<Entry> entries_;
};

}  // namespace amble::watch
