#include "jobs/watch/watcher.hpp"

#include <map>
#include <random>
#include <thread>

#include "engine/store/back_offs.hpp"
#include "engine/store/start_rows.hpp"
#include "engine/store/workspace_files.hpp"
#include "jobs/watch/digest/wording.hpp"
#include "jobs/watch/interest.hpp"
#include "jobs/watch/notify/quiet_pipes.hpp"
#include "jobs/watch/outbox.hpp"
#include "jobs/watch/prune.hpp"

namespace amble::watch {
namespace {

/// Bounds how long an interrupt, a suspend or a change of the clock goes unnoticed.
constexpr Duration longest_nap = 250ms;

/// A number that the workspace keeps for life.
std::uint64_t seed_of(Workspace& workspace) {
    if (workspace.fact<std::uint64_t>("seed") == 0) {
        std::random_device entropy;
        workspace.set_fact("seed", std::uniform_int_distribution<std::uint64_t>(1)(entropy));
    }
    return workspace.fact<std::uint64_t>("seed");
}

}  // namespace

Watcher::Watcher(Workspace& workspace, const Settings& settings,
                 const WatchSettings& watch_settings, const std::vector<Source>& sources,
                 const std::atomic<bool>& interrupt, control::ControlChannel& channel)
    : settings_(settings),
      watch_settings_(watch_settings),
      sources_(sources),
      interrupt_(interrupt),
      channel_(channel),
      started_at_(clock_.now()),
      workspace_(workspace) {
    seed_of(workspace_);
    // A site that was dropped from the list must not come back with a run that names none.
    delete_starts(workspace_.database());
    for (const Start& start : settings.starts) {
        save_start(workspace_.database(), start);
    }
    workspace_.commit();
}

VisitResult Watcher::visit(Observer& observer,
                           const std::function<void(const VisitResult&)>& show) {
    Settings settings = settings_;
    settings.max_time = time_left();
    // The engine's limit is on the workspace's pages. Ours is a `PageAllowance`.
    settings.max_pages.reset();
    const bool is_on_schedule = watch_settings_.is_daemon && !std::exchange(is_ordered_, false);
    const VisitPlan plan =
        is_on_schedule ? timetable().plan(wall_time()) : VisitPlan::for_all(sources_);
    if (partners_) {
        VisitResult result = visit_with_partners(settings, plan, observer);
        show(result);
        return result;
    }
    if (const auto last = latest_visit(workspace_.database()); !last || !last->was_cut_short()) {
        end_back_offs(workspace_);
    }
    VisitResult result = run_visit(workspace_, settings, observer, channel_, watch_settings_,
                                   sources_, plan, interrupt_);
    // Each visit gets its own archive file, so that `prune` can delete whole files.
    workspace_.archives().close();
    if (result.ending == Ending::interrupted) {
        show(result);
        return result;
    }
    if (watch_settings_.keep) {
        const Time cutoff = wall_time() - *watch_settings_.keep;
        const bool has_one_schedule =
            plan.sites.size() == sources_.size() && plan.extra_sites.empty();
        prune(workspace_, has_one_schedule ? cutoff : std::min(cutoff, timetable().goes_back_to()));
    }
    write_reports(workspace_);
    // A closed pipe must not hold up the messages, or every later visit.
    std::exception_ptr failure;
    try {
        const notify::QuietPipes quiet;
        show(result);
    } catch (const Failure&) {
        failure = std::current_exception();
    }
    save_visit(workspace_.database(), result.visit);
    workspace_.commit();
    deliver(observer);
    if (failure) {
        std::rethrow_exception(failure);
    }
    return result;
}

VisitResult Watcher::visit_with_partners(const Settings& settings, const VisitPlan& plan,
                                         Observer& observer) {
    VisitResult result = partners_->visit(settings, plan, observer, [&] { deliver(observer); });
    workspace_.archives().close();
    if (result.ending != Ending::interrupted) {
        write_reports(workspace_);
    }
    return result;
}

Schedule Watcher::schedule_of(const SiteRules& site) {
    return site.schedule.value_or(default_schedule(seed_of(workspace_)));
}

Timetable Watcher::timetable() {
    return {workspace_.database(), sources_, [this](const Source& source) {
                return schedule_of(watch_settings_.sites.of(source.start.url.host()));
            }};
}

std::string Watcher::schedules_in_words() {
    std::map<std::string, std::vector<std::string>> sites;
    for (const Source& source : sources_) {
        sites[describe(schedule_of(watch_settings_.sites.of(source.start.url.host())))].push_back(
            source.name);
    }
    std::string words;
    for (const auto& [schedule, names] : sites) {
        words += words.empty() ? "" : "; ";
        words +=
            sites.size() > 1 ? fmt::format("{} {}", wording::sites(names), schedule) : schedule;
    }
    return words;
}

Digest Watcher::digest_of(const VisitResult& result, std::size_t most) {
    Digest digest = result.visit.digest;
    load_changes(workspace_.database(), digest, folding_for(watch_settings_), {}, most);
    return digest;
}

void Watcher::deliver(Observer& observer) {
    Log log(workspace_.folder(), observer);
    deliver_outbox(workspace_, watch_settings_, delivery_options(settings_, interrupt_), log);
}

std::optional<Duration> Watcher::time_left() const {
    if (!settings_.max_time) {
        return std::nullopt;
    }
    return std::max<Duration>(*settings_.max_time - (clock_.now() - started_at_), 0s);
}

Time Watcher::next_visit_at(Time now) {
    return timetable().next_visit_at(now);
}

bool Watcher::wait_for_next_visit() {
    const Timetable visits = timetable();
    channel_.take_order_to_visit();  // The visit that has just ended has met it.
    while (!interrupt_ && time_left() != 0s) {
        const Time now = wall_time();
        const Time next = visits.next_visit_at(now);
        is_ordered_ = channel_.take_order_to_visit() || is_ordered_;
        if ((next <= now || is_ordered_) && channel_.status().state != control::State::paused) {
            return true;
        }
        channel_.idle(workspace_, next);
        std::this_thread::sleep_for(next > now ? std::min(next - now, longest_nap) : longest_nap);
    }
    channel_.retire(workspace_);
    return false;
}

void write_reports(Workspace& workspace) {
    const VisitHistory history = load_history(workspace.database(), seed_of(workspace));
    replace_file(workspace.folder() / workspace_file::changes_page, render_changes_page(history));
    replace_file(workspace.folder() / workspace_file::changes_feed, render_changes_feed(history));
}

}  // namespace amble::watch
