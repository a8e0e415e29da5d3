#include "engine/loop/run_control.hpp"

#include <fmt/core.h>

#include "engine/control/saved_status.hpp"
#include "engine/gate/host_map.hpp"
#include "engine/store/restrictions.hpp"

namespace amble {
namespace {

constexpr Duration exclusions_checked_every = 100ms;
constexpr Duration disk_measured_every = 1s;

}  // namespace

RunControl::RunControl(const Settings& settings, Workspace& workspace, Gate& gate, Sites& sites,
                       Log& log, control::ControlChannel* channel, Time now)
    : settings_(settings),
      workspace_(workspace),
      gate_(gate),
      sites_(sites),
      log_(log),
      channel_(channel),
      reported_at_(now) {
    orders_.exclusions = channel_ ? channel_->shared_exclusions() : nullptr;
    combine_exclusions(now);
    gate_.set_exclusions(exclusions_);
    record_windows(now);
    share_pace();
    if (!channel_) {
        keep_earlier_orders(now);
        return;
    }
    if (const Result<> opened = channel_->open(workspace); !opened) {
        log_.warn(fmt::format("this job cannot be steered: {}", opened.error().message()));
    }
    channel_->repeat_orders();
    meter_ = Meter(channel_->status());
    for (const auto& [host, gap] : channel_->own_slowdowns()) {
        log_.warn(
            fmt::format("{0} is still slowed to a gap of {1}; `amble slow {0} none` lifts that",
                        host, format_duration(gap)));
    }
}

/// Slow-downs hold for whatever runs in the workspace. Pauses and skips ended with their job.
void RunControl::keep_earlier_orders(Time now) {
    sql::Database& database = workspace_.database();
    for (const Restriction& slow : restrictions_in_force(database, Restriction::Kind::slow)) {
        orders_.slowed[slow.host] = slow.gap;
    }
    record_restrictions(database, Restriction::Kind::pause, {}, now);
    record_restrictions(database, Restriction::Kind::skip, {}, now);
}

void RunControl::share_pace() {
    try {
        board_ = std::make_unique<control::PaceFile>(control::PaceFile::usual_path());
        gate_.set_shared_pace(shared_pace_.emplace(*board_));
    } catch (const Failure& failure) {
        log_.warn(fmt::format("this job cannot share a site's pace with your others: {}",
                              failure.error().cause));
    }
}

void RunControl::record_windows(Time now) {
    const auto text_of = [](const SiteSettings& site) {
        return site.window ? site.window->to_string() : "";
    };
    const std::string general = text_of(settings_.sites.general);
    std::vector<Restriction> windows{{.text = general}};
    bool has_any = !general.empty();
    for (const auto& [host, site] : settings_.sites.by_host) {
        windows.push_back({.host = host, .text = text_of(site)});
        has_any = has_any || site.window;
    }
    windows.resize(has_any ? windows.size() : 0);
    record_restrictions(workspace_.database(), Restriction::Kind::window, windows, now);
}

/// It records them too.
void RunControl::combine_exclusions(Time now) {
    exclusions_ = orders_.exclusions ? *orders_.exclusions : ExclusionList();
    for (Exclusion& entry : own_exclusions_.list().entries()) {
        exclusions_.add_unless_weaker(std::move(entry));
    }
    std::vector<Restriction> whole;
    std::vector<Restriction> home_only;
    for (const Exclusion& entry : exclusions().entries()) {
        (entry.home_only ? home_only : whole).push_back({.host = entry.host, .text = entry.note});
    }
    record_restrictions(workspace_.database(), Restriction::Kind::exclusion, whole, now);
    record_restrictions(workspace_.database(), Restriction::Kind::home_only, home_only, now);
}

bool RunControl::take_news(Time now) {
    bool has_news = now >= check_exclusions_at_ && check_exclusions(now);
    if (auto orders = channel_ ? channel_->take_orders(workspace_, now) : std::nullopt) {
        obey(std::move(*orders), now);
        has_news = true;
    }
    gate_.set_paused(doubts_exclusions_ || !orders_.pause.empty(), now);
    return has_news;
}

bool RunControl::follow_clock(const Clock& clock, RunId run) {
    const Duration correction = clock.correction(clock_correction_);
    const Duration step = correction - std::exchange(clock_correction_, correction);
    if (step == 0s) {
        return false;
    }
    const Time now = clock.now();
    gate_.set_clock_correction(correction);
    sites_.set_clock_correction(correction);
    add_restriction(workspace_.database(), {Restriction::Kind::clock, "", std::to_string(run.value),
                                            correction, now, now});
    announced_opening_ = {};
    const std::string news = fmt::format(
        "the system's clock was set {} by {}: a --window follows it, and the times that this run "
        "records do not",
        step > 0s ? "ahead" : "back", format_duration(std::chrono::abs(step)));
    std::chrono::abs(step) < 2s ? log_.info(news) : log_.warn(news);
    return true;
}

bool RunControl::check_exclusions(Time now) {
    check_exclusions_at_ = now + exclusions_checked_every;
    const Result<ExclusionWatch::News> news = own_exclusions_.check(now);
    doubts_exclusions_ = !news || news == ExclusionWatch::News::in_doubt;
    if (!news) {
        failure_ = cannot_do(news.error().cause, news.error().remedy).error();
    }
    if (news != ExclusionWatch::News::changed) {
        return false;
    }
    log_.info("the exclusion list has changed");
    combine_exclusions(now);
    leave_excluded_sites();
    return true;
}

/// The gate would find these too, but only at each one's next turn, which may be hours away.
void RunControl::leave_excluded_sites() {
    for (SiteId site; site.value < sites_.size(); ++site.value) {
        if (exclusions().covering_wholly(sites_.row(site).name) && gate_.has_work(site)) {
            gate_.leave(site, LeaveReason::excluded);
        }
    }
}

void RunControl::obey(control::StandingOrders orders, Time now) {
    if (orders.pause != orders_.pause) {
        const std::string remedy =
            orders.resumed_by.empty() ? "" : fmt::format("; `{}` goes on", orders.resumed_by);
        orders.pause.empty() ? log_.info("resumed") : log_.warn("paused: " + orders.pause + remedy);
    }
    const bool are_exclusions_new = orders.exclusions != orders_.exclusions;
    const bool are_sites_affected =
        orders.skipped != orders_.skipped || orders.slowed != orders_.slowed;
    orders_ = std::move(orders);
    if (are_exclusions_new) {
        combine_exclusions(now);
        leave_excluded_sites();
    }
    const std::string& host = orders_.latest_host;
    bool is_unknown_host = !host.empty();
    for (SiteId site; (are_sites_affected || is_unknown_host) && site.value < sites_.size();
         ++site.value) {
        apply_orders(site);
        is_unknown_host = is_unknown_host && !is_within(sites_.row(site).name, host);
    }
    owed_answer_ = {is_unknown_host};
}

void RunControl::apply_orders(SiteId site) {
    const std::string& name = sites_.row(site).name;
    Duration gap{};
    each_covering(orders_.slowed, name, [&](Duration asked) { gap = std::max(gap, asked); });
    if (gap != gate_.pace(site).slowed_to()) {
        gate_.slow(site, gap);
        sites_.edit(site);
        log_.info(fmt::format("`amble slow`: the gap for {} is now {}", name,
                              format_duration(gate_.pace(site).least_gap())));
    }
    each_covering(orders_.skipped, name, [&](bool) { gate_.leave(site, LeaveReason::skipped); });
}

void RunControl::note(std::string_view host, const Reply& reply, bool reads_robots) {
    if (channel_) {
        meter_.note(host, reply, reads_robots);
    }
}

void RunControl::report(Progress& progress, std::optional<SiteId> soonest,
                        const std::string& obstacle, Time now) {
    const bool is_paused = !orders_.pause.empty();
    time_held_ += is_paused || is_outside_window_ || !obstacle.empty() ? now - reported_at_ : 0s;
    reported_at_ = now;
    meter_.read(progress, sites_, gate_, now);
    if (soonest) {
        note_wait(progress, gate_.pace(*soonest), now);
    } else {
        is_outside_window_ = false;
    }
    if (!obstacle.empty()) {
        meter_.status().set_inactive(control::State::waiting, obstacle);
    }
    if (is_paused) {
        progress.waiting_for = orders_.resumed_by.empty() ? "the cluster's orders"
                                                          : fmt::format("`{}`", orders_.resumed_by);
    }
    if (!channel_) {
        return;
    }
    if (now >= measure_disk_at_) {
        measure_disk_at_ = now + disk_measured_every;
        control::measure_disk(workspace_, meter_.status());
    }
    channel_->publish(meter_.status());
    // Only now, so that the status that answers an order counts every request sent before it.
    if (const auto answer = std::exchange(owed_answer_, std::nullopt)) {
        channel_->acknowledge(answer->is_unknown_host);
    }
}

void RunControl::note_wait(Progress& progress, const Pace& pace, Time now) {
    const Time turn = pace.turn_at(now);
    const WaitReason why = pace.wait_reason(now);
    const Window* window = pace.policy().window;
    const Time of_day = now + clock_correction_;
    const bool is_outside = window && !window->is_open(of_day);
    is_outside_window_ = is_outside;
    if (is_outside && of_day >= announced_opening_) {
        announced_opening_ = window->next_open(of_day);
        log_.warn(fmt::format("waiting for the window {}, until {}", window->to_string(),
                              Zone::local().format(announced_opening_)));
    }
    const bool is_held =
        why == WaitReason::window || why == WaitReason::retry_after || why == WaitReason::byte_cap;
    control::Status& status = meter_.status();
    if (turn > now && (is_held || is_outside)) {
        status.set_inactive(control::State::waiting, "");
        status.waiting_until = turn + clock_correction_;
    }
    if (status.waiting_until || turn - now >= 2s) {
        status.reason = "the next request waits for " + progress.waiting_for;
    }
}

void RunControl::save_status() {
    if (!channel_) {
        return;
    }
    control::Status status = channel_->status();
    if (ending_) {
        status.set_inactive(ending_->first, ending_->second);
    }
    control::save_status(workspace_, status);
}

bool RunControl::has_left_every_site() const {
    for (SiteId site; site.value < sites_.size(); ++site.value) {
        if (!gate_.has_left(site) && sites_.row(site).reason.empty()) {
            return false;
        }
    }
    return sites_.size() > 0;
}

void RunControl::end(Ending ending) {
    using control::State;
    if (failure_) {
        ending_ = {State::stopped, failure_->cause};
    } else if (ending == Ending::interrupted) {
        const bool was_told = channel_ && channel_->was_told_to_stop();
        ending_ = {State::stopped, was_told ? "the operator asked for it" : "it was interrupted"};
    } else if (ending == Ending::out_of_time) {
        ending_ = {State::stopped, "it reached --max-time"};
    } else if (ending == Ending::cut_off) {
        ending_ = {State::stopped, "its lease ran out"};
    } else if (ending == Ending::at_max_disk) {
        ending_ = {State::stopped, "it reached --max-disk, or the disk is nearly full"};
    } else if (has_left_every_site()) {
        ending_ = {State::stopped, "it left every site; `amble export sites` says why"};
    } else {
        ending_ = {State::done, ""};
    }
    if (channel_) {
        channel_->note_ending(ending_->first, ending_->second);
    }
}

}  // namespace amble
