#include "engine/loop/engine.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/version.hpp"
#include "engine/loop/explain.hpp"
#include "engine/loop/flight.hpp"
#include "engine/loop/local_coordinator.hpp"
#include "engine/loop/run_fields.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/store/host_notes.hpp"
#include "engine/store/policy_snapshots.hpp"

namespace amble {
namespace {

/// Leaves a margin for the commit itself, so that one ends every second.
constexpr Duration commit_interval = 750ms;
/// Also bounds how long an interrupt can go unnoticed.
constexpr Duration report_interval = 200ms;
/// How long open requests may take to end by themselves when the run must stop.
constexpr Duration grace = 1s;
/// So that a long run of refusals does not hold up replies, commits and Ctrl-C.
constexpr int most_decisions_a_turn = 2000;
/// So that requests are not opened faster than the loop takes their replies.
constexpr std::size_t most_sends_a_turn = 32;
/// While more requests than this wait for DNS or a route, URLs stay on disk.
constexpr std::size_t longest_dns_backlog = 5000;

}  // namespace

Engine::Engine(const Settings& settings, Workspace& workspace, Observer& observer,
               control::ControlChannel* channel, const Surroundings& surroundings)
    : Engine(settings, std::make_unique<LocalCoordinator>(workspace), observer, channel,
             surroundings) {}

Engine::Engine(const Settings& settings, std::unique_ptr<Coordinator> coordinator,
               Observer& observer, control::ControlChannel* channel,
               const Surroundings& surroundings)
    : Engine(settings, *coordinator, observer, channel, surroundings) {
    own_coordinator_ = std::move(coordinator);
}

Engine::Engine(const Settings& settings, Coordinator& coordinator, Observer& observer,
               control::ControlChannel* channel, const Surroundings& surroundings)
    : settings_(settings),
      coordinator_(coordinator),
      workspace_(coordinator.workspace()),
      observer_(observer),
      started_at_(loop_.now()),
      log_(workspace_.folder(), observer),
      requests_(workspace_, settings.description, started_at_),
      gate_(surroundings.seed, requests_.quiet_since()),
      sites_(settings, gate_, workspace_.database(), &requests_, started_at_),
      run_control_(settings, workspace_, gate_, sites_, log_, channel, started_at_),
      robots_(*this),
      cookies_(settings, log_),
      bandwidth_(settings.get(option::max_bandwidth)),
      disk_(workspace_, settings.get(option::max_disk)),
      transport_(surroundings.transport(loop_, settings)),
      resolver_(loop_, *transport_),
      outages_(*this, *transport_, resolver_),
      intermediates_(*this, *transport_),
      thread_pool_(loop_) {
    save_policy_snapshots(workspace_.database(), requests_.run(), settings.sites);
    note_credentialed_hosts(workspace_.database(), settings.secrets);
    const Identity& identity = settings.sites.general.identity;
    std::vector<Header> warcinfo = warcinfo_fields(identity);
    // A command that only borrows the workspace, as `recheck` does, says nothing about its job.
    if (channel && channel->status().job == workspace_.job()) {
        describe_run(warcinfo, requests_.run(), settings);
    }
    workspace_.archives().describe(std::move(warcinfo), settings.warc_size);
    log_.info(fmt::format("amble {} starts to {} as \"{}\"", version(), workspace_.job(),
                          identity.user_agent));
    for (const std::string& warning : workspace_.warnings()) {
        log_.warn(warning);
    }
    cookies_.check_logins(started_at_);
    gate_.set_permits(coordinator);
    coordinator.begin(*this, gate_);
}

Engine::~Engine() = default;

RunTotals Engine::run(Job& job, const std::atomic<bool>& interrupt) try {
    job_ = &job;
    outages_.set_job(job);
    report_progress();
    // Before any request, so that a crash from here on is known to be one.
    commit();
    const Time deadline = settings_.max_time ? started_at_ + *settings_.max_time : Time::max();
    while (!interrupt && may_go_on(deadline)) {
        take_news();
        act_on_decisions();
        if (is_done() || run_control_.failure()) {
            break;
        }
        const Time gates_turn = std::max(gate_.wake_at(), room_at());
        turn(std::min({deadline, lease_end(), refusals_.empty() ? gates_turn : Time::min()}));
    }
    if (!is_done()) {
        totals_.ending = early_ending(interrupt);
        if (totals_.ending == Ending::offline) {
            run_control_.fail(why_offline());
        }
        wind_down();
    }
    end_run();
    const bool lacks_space = disk_.state() == DiskWatch::State::nearly_full;
    commit(true);
    if (totals_.ending == Ending::offline) {
        throw Offline(*run_control_.failure(), totals_);
    }
    if (run_control_.failure()) {
        throw Failure(*run_control_.failure());
    }
    if (lacks_space && totals_.ending != Ending::finished) {
        throw Failure(disk_.complaint());
    }
    return totals_;
} catch (...) {
    // The job is destroyed before the engine, and the pool may be reading one of its pages.
    thread_pool_.close();
    throw;
}

void Engine::end_run() {
    totals_.elapsed = loop_.now() - started_at_;
    report_progress();
    run_control_.end(totals_.ending);
    requests_.end_run(loop_.now());
    log_.info(fmt::format("the run ends after {} and {}", format_duration(totals_.elapsed),
                          counted(totals_.requests, "request")));
}

bool Engine::may_go_on(Time deadline) const {
    return loop_.now() < deadline && disk_.state() == DiskWatch::State::fine &&
           coordinator_.lease_left() > 0s && !outages_.has_waited_too_long();
}

void Engine::take_news() {
    if (run_control_.follow_clock(loop_.clock(), requests_.run())) {
        commit_at_ = Time::min();
    }
    if (run_control_.take_news(loop_.now())) {
        report_progress();
        commit_at_ = Time::min();
    }
    watch_outage();
    if (coordinator_.take_news(is_idle())) {
        commit_at_ = Time::min();
    }
}

Time Engine::lease_end() const {
    return loop_.now() + std::min<Duration>(coordinator_.lease_left(), 24h);
}

Ending Engine::early_ending(bool is_interrupted) const {
    if (is_interrupted) {
        return Ending::interrupted;
    }
    if (disk_.state() != DiskWatch::State::fine) {
        return Ending::at_max_disk;
    }
    if (coordinator_.lease_left() == 0s) {
        return Ending::cut_off;
    }
    const bool is_offline = outages_.stands_still() || outages_.has_waited_too_long();
    return is_offline && !run_control_.failure() ? Ending::offline : Ending::out_of_time;
}

/// When the machine can take another request, whichever site it is for.
Time Engine::room_at() const {
    return thread_pool_.has_room() && coordinator_.has_room() && !disk_.waits_for_reader()
               ? std::max({transport_->room_at(), bandwidth_.free_at(), window_.room_at(),
                           robots_window_.room_at(), outages_.room_at()})
               : Time::max();
}

bool Engine::is_done() const {
    return is_idle() && coordinator_.is_done();
}

bool Engine::is_idle() const {
    return flights_.empty() && gate_.wake_at() > loop_.now() && thread_pool_.is_idle() &&
           !job_->is_busy() && !is_rendering() && !gate_.is_paused();
}

void Engine::act_on_decisions() {
    const std::size_t most_open = open_ + most_sends_a_turn;
    for (int count = 0; count < most_decisions_a_turn && open_ < most_open; ++count) {
        gate_.hold_refills(transport_->lookups_waiting() + outages_.held() > longest_dns_backlog);
        if (!refusals_.empty()) {
            deliver_refusal();
        } else if (const auto decision = has_room() ? gate_.next(loop_.now()) : std::nullopt) {
            std::visit([this](const auto& kind) { act(kind); }, *decision);
        } else {
            return;
        }
    }
}

void Engine::turn(Time deadline) {
    coordinator_.before_waiting();
    thread_pool_.start_added();
    transport_->wait(std::min({deadline, commit_at_, report_at_}));
    thread_pool_.start_added();
    const Time now = loop_.now();
    if (now >= commit_at_) {
        commit();
    }
    if (now >= report_at_) {
        report_at_ = now + report_interval;
        report_progress();
    }
}

void Engine::wind_down() {
    const Time deadline = std::min(loop_.now() + grace, lease_end());
    while (open_ > 0 && loop_.now() < deadline) {
        turn(deadline);
    }
    transport_->stop_all();
    std::vector<Ticket> unjudged;
    for (const auto& [ticket, flight] : flights_) {
        if (flight->awaits_verdict) {
            unjudged.push_back(ticket);
        }
    }
    for (const Ticket ticket : unjudged) {
        take_verdict(ticket, true);
    }
    while (!thread_pool_.is_idle()) {
        turn(Time::max());
    }
}

void Engine::commit(bool is_last) {
    commit_at_ = loop_.now() + commit_interval;
    sites_.save();
    if (workspace_.database().rows_written() != rows_committed_) {
        run_control_.save_status();
        workspace_.commit();
    }
    coordinator_.committed(is_last);
    rows_committed_ = workspace_.database().rows_written();
    const bool waited_for_reader = disk_.waits_for_reader();
    disk_.measure(open_);
    if (disk_.waits_for_reader() && !waited_for_reader) {
        log_.warn(
            "waiting for a program that has been reading the workspace for long, since the "
            "journal can only grow until it ends");
    }
    log_.flush();
}

void Engine::act(const Gate::Refill& refill) {
    if (const auto busy = resolving_.find(refill.site); busy != resolving_.end()) {
        busy->second.owes_refill = true;
    } else if (subrequests_ && subrequests_->refill(refill.site)) {
        want(refill.site);
    } else {
        job_->refill(refill.site);
    }
}

void Engine::act(const Gate::ReadRobots& read) {
    robots_.refresh(read.origin);
}

void Engine::act(const Gate::Leave& leave) {
    SiteRow& site = sites_.edit(leave.site);
    const Exclusion* exclusion = run_control_.exclusions().covering_wholly(site.name);
    site.reason = exclusion ? exclusion->explain()
                            : explain_leaving(leave.why, pace(leave.site), last_words_[leave.site],
                                              loop_.now());
    last_words_.erase(leave.site);
    log_.warn(fmt::format("leaving {} for this run: {}", site.name, site.reason));
    if (subrequests_) {
        subrequests_->site_was_left(leave.site);
    }
    job_->site_was_left(leave.site);
}

void Engine::take_rules(SiteId site, const std::string& origin, robots::Rules rules) {
    const Duration gap_before = pace(site).least_gap();
    gate_.robots_read(site, origin, std::move(rules), loop_.now());
    sites_.edit(site);
    if (pace(site).least_gap() > gap_before) {
        log_.info(fmt::format("{} asks for a Crawl-delay: the gap is now {}", origin,
                              format_duration(pace(site).least_gap())));
        commit_at_ = Time::min();  // It must hold after a crash too.
    }
}

void Engine::locate(const Start& start, Located callback) {
    try_candidate(start.candidates(), std::move(callback));
}

/// The next candidate is tried only if this one gives no answer at all, not even an error.
void Engine::try_candidate(std::vector<Url> candidates, Located callback) {
    const Url url = candidates.front();
    candidates.erase(candidates.begin());
    const bool is_guess = !candidates.empty();
    sites_.treat_as_named(url.host());
    robots_.read(url.origin(), is_guess,
                 [this, url, rest = std::move(candidates),
                  callback = std::move(callback)](const RobotsReading& robots) {
                     if (robots.was_answered || rest.empty() || robots.was_withdrawn()) {
                         callback(url, robots);
                     } else {
                         try_candidate(rest, callback);
                     }
                 });
}

}  // namespace amble
