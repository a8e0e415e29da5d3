#include "jobs/watch/timetable.hpp"

#include <algorithm>

namespace amble::watch {

VisitPlan VisitPlan::for_all(const std::vector<Source>& sources) {
    VisitPlan plan;
    std::ranges::transform(sources, std::back_inserter(plan.sites), &Source::name);
    return plan;
}

std::vector<Source> VisitPlan::sources_among(const std::vector<Source>& all) const {
    const StringSet names(sites.begin(), sites.end());
    std::vector<Source> sources;
    std::ranges::copy_if(all, std::back_inserter(sources),
                         [&](const Source& source) { return names.contains(source.name); });
    return sources;
}

Timetable::Timetable(sql::Database& database, const std::vector<Source>& sources,
                     const ScheduleOf& schedule_of) {
    entries_.reserve(sources.size());
    for (const Source& source : sources) {
        entries_.push_back({source.name, schedule_of(source)});
    }
    std::optional<Time> latest;
    each_visit(database, [&](const VisitRow& visit) {
        take(database, visit, !latest);
        latest = latest.value_or(visit.run_started_at);
        return *latest - visit.run_started_at < 24h ||
               std::ranges::any_of(
                   entries_, [](const Entry& entry) { return !entry.last_regular; });
    });
}

void Timetable::take(sql::Database& database, const VisitRow& visit, bool is_latest) {
    const StringSet visited(visit.digest.sites.begin(), visit.digest.sites.end());
    const StringSet extra(visit.extra_sites.begin(), visit.extra_sites.end());
    StringSet silent;
    for (const WatchProblem& problem : load_problems(database, visit.digest.visit)) {
        if (problem.is_silence) {
            silent.insert(problem.site);
        }
    }
    for (Entry& entry : entries_) {
        if (!visited.contains(entry.site)) {
            continue;
        }
        if (!entry.last_regular && !entry.last_extra) {
            entry.is_unfinished = is_latest && visit.was_cut_short();
            if (silent.contains(entry.site) && !extra.contains(entry.site)) {
                entry.silent_at = visit.digest.ended_at;
            }
        }
        std::optional<Time>& last =
            extra.contains(entry.site) ? entry.last_extra : entry.last_regular;
        last = last.value_or(visit.run_started_at);
    }
}

Time Timetable::Entry::regular_turn(Time now) const {
    return next_due(schedule, last_regular, now);
}

Time Timetable::Entry::next_turn(Time now) const {
    if (is_unfinished) {
        return now;
    }
    if (!silent_at) {
        return regular_turn(now);
    }
    // Yesterday's extra visit may hold today's up a little, but not for long.
    const Time extra = std::max(*silent_at + extra_visit_after, last_extra.value_or(Time()) + 24h);
    const bool is_timely = extra < *silent_at + (2 * extra_visit_after);
    return is_timely ? std::min(std::max(extra, now), regular_turn(now)) : regular_turn(now);
}

Time Timetable::next_visit_at(Time now) const {
    Time next = Time::max();
    for (const Entry& entry : entries_) {
        next = std::min(next, entry.next_turn(now));
    }
    return next;
}

VisitPlan Timetable::plan(Time now) const {
    const Time at = next_visit_at(now);
    // An unfinished visit takes no other site along: it would pass over the pages that it has
    // tried.
    const bool resumes = std::ranges::any_of(entries_, &Entry::is_unfinished);
    VisitPlan plan;
    for (const Entry& entry : entries_) {
        if (resumes ? entry.is_unfinished : entry.next_turn(now) <= at) {
            plan.sites.push_back(entry.site);
            if (resumes ? entry.last_extra > entry.last_regular : entry.regular_turn(now) > at) {
                plan.extra_sites.push_back(entry.site);
            }
        }
    }
    return plan;
}

Time Timetable::goes_back_to() const {
    Time earliest = Time::max();
    for (const Entry& entry : entries_) {
        earliest = std::min(earliest, entry.last_regular.value_or(earliest));
    }
    return earliest;
}

}  // namespace amble::watch
