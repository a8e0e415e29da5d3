#pragma once

#include <memory>
#include <optional>

#include "engine/control/control_channel.hpp"
#include "engine/control/pace_file.hpp"
#include "engine/gate/exclusion_file.hpp"
#include "engine/loop/log.hpp"
#include "engine/loop/meter.hpp"
#include "engine/loop/run_totals.hpp"

namespace amble {

/// Passes on to the gate what comes from outside the job: the user's exclusions, the pace of the
/// user's other jobs, and the operator's orders. It records them, and tells the operator how things
/// stand.
class RunControl {
public:
    /// Without a channel the job cannot be steered, and the rest holds all the same.
    /// Throws `Failure` if the exclusion list is damaged.
    RunControl(const Settings& settings, Workspace& workspace, Gate& gate, Sites& sites, Log& log,
               control::ControlChannel* channel, Time now);

    /// Call it before each round of the gate's decisions. True if there is news, which must
    /// then be reported and committed.
    bool take_news(Time now);
    /// Call it just as often. True if the system's clock has been set since the last call.
    bool follow_clock(const Clock& clock, RunId run);
    void fail(Error why) { failure_ = std::move(why); }
    /// Why the run must end, if it must.
    const std::optional<Error>& failure() const { return failure_; }
    /// Call it before a site's request goes to the gate.
    void apply_orders(SiteId site);

    /// The user's, and a cluster's.
    const ExclusionList& exclusions() const { return exclusions_; }
    /// How long the run has stood still: paused, outside its window, or offline.
    Duration time_held() const { return time_held_; }

    void note(std::string_view host, const Reply& reply, bool reads_robots);
    /// `soonest` is the site whose turn is next, if no request is open.
    /// `obstacle` says why the whole run stands still, or is empty.
    void report(Progress& progress, std::optional<SiteId> soonest, const std::string& obstacle,
                Time now);
    /// Writes the status into the open transaction.
    void save_status();
    void end(Ending ending);

private:
    struct OwedAnswer {
        bool is_unknown_host = false;
    };

    void keep_earlier_orders(Time now);
    void share_pace();
    void record_windows(Time now);
    void combine_exclusions(Time now);
    void leave_excluded_sites();
    bool check_exclusions(Time now);
    void obey(control::StandingOrders orders, Time now);
    void note_wait(Progress& progress, const Pace& pace, Time now);
    bool has_left_every_site() const;

    const Settings& settings_;
    Workspace& workspace_;
    Gate& gate_;
    Sites& sites_;
    Log& log_;
    control::ControlChannel* channel_;

    ExclusionWatch own_exclusions_;
    ExclusionList exclusions_;
    Time check_exclusions_at_;
    bool doubts_exclusions_ = false;
    std::optional<Error> failure_;
    std::unique_ptr<control::PaceFile> board_;
    std::optional<SharedPace> shared_pace_;
    control::StandingOrders orders_;
    std::optional<OwedAnswer> owed_answer_;

    Meter meter_{{}};
    Time reported_at_;
    Time measure_disk_at_;
    Duration clock_correction_{};
    Duration time_held_{};
    bool is_outside_window_ = false;
    Time announced_opening_;
    std::optional<std::pair<control::State, std::string>> ending_;
};

}  // namespace amble
