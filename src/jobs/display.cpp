#include "jobs/display.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/terminal.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

/// A crawl of many sites meets trouble all the time; the log has every case.
constexpr int most_warnings = 30;
constexpr Duration rate_window = 30s;
constexpr std::size_t least_samples = 10;

std::string describe_rate(double rate) {
    if (rate >= 10) {
        return fmt::format("{} pages/s", format_count(static_cast<std::uint64_t>(rate)));
    }
    return rate >= 0.5 ? fmt::format("{:.1f} pages/s", rate)
                       : fmt::format("{:.1f} pages/min", rate * 60);
}

/// For what is queued now. Links that are yet to be found will add to it.
std::string describe_time_left(const Progress& progress, double rate) {
    if (rate <= 0 || progress.queued == 0) {
        return {};
    }
    const double for_the_queue = static_cast<double>(progress.queued) / rate;
    const double seconds = std::min(
        {for_the_queue + to_seconds(progress.least_left), to_seconds(progress.most_left), 1e9});
    const auto left =
        std::chrono::ceil<std::chrono::seconds>(std::chrono::duration<double>(seconds));
    return fmt::format(", about {} left", format_duration(left));
}

std::string describe_counts(const Progress& progress, double rate) {
    std::string text = fmt::format("{} done, {} queued", format_count(progress.done),
                                   format_count(progress.queued));
    if (progress.failed > 0) {
        text += fmt::format(", {} failed", format_count(progress.failed));
    }
    return fmt::format("{}, {}{}", text, describe_rate(rate), describe_time_left(progress, rate));
}

std::string describe_activity(const Progress& progress) {
    const std::string doing = progress.waiting_for.empty()
                                  ? counted(progress.open, "request") + " open"
                                  : "waiting for " + printable(progress.waiting_for);
    return fmt::format("{} in {}; {}", format_bytes(progress.received),
                       format_duration(std::chrono::floor<std::chrono::seconds>(progress.elapsed)),
                       doing);
}

}  // namespace

Display::Display(bool is_quiet) : is_quiet_(is_quiet), is_live_(is_terminal(STDERR_FILENO)) {}

Display::~Display() {
    clear();
}

double Display::measure_rate(const Progress& progress) {
    if (samples_.empty() || samples_.back().done != progress.done) {
        samples_.push_back({progress.elapsed, progress.done});
    }
    // At a slow pace the window stretches, so that it always holds a few pages.
    while (samples_.size() > least_samples &&
           progress.elapsed - samples_.front().elapsed > rate_window) {
        samples_.pop_front();
    }
    const Sample& oldest = samples_.front();
    const double seconds = to_seconds(progress.elapsed - oldest.elapsed);
    return seconds > 0 && progress.done > oldest.done
               ? static_cast<double>(progress.done - oldest.done) / seconds
               : 0;
}

void Display::progress(const Progress& progress) {
    if (is_quiet_) {
        return;
    }
    const double rate = measure_rate(progress);
    if (is_live_) {
        draw(describe_counts(progress, rate), describe_activity(progress));
    } else if (progress.elapsed >= next_line_at_) {
        // Often at first, when somebody is likely to be looking.
        next_line_at_ = progress.elapsed + std::clamp<Duration>(progress.elapsed / 4, 5s, 1min);
        tell(fmt::format("{}; {}\n", describe_counts(progress, rate), describe_activity(progress)));
    }
}

void Display::draw(const std::string& counts, const std::string& activity) {
    // Wrapping is off while the lines are written, so they stay two on any width. The cursor goes
    // back to their start, where the next drawing, or anything else, can overwrite them.
    tell(fmt::format("\r\x1b[?7l{}\x1b[K\n{}\x1b[K\x1b[?7h\r\x1b[A", counts, activity));
    is_drawn_ = true;
}

void Display::clear() {
    if (std::exchange(is_drawn_, false)) {
        tell("\r\x1b[J");
    }
}

void Display::warn(std::string_view message) {
    if (++warnings_ > most_warnings + 1) {
        warnings_ = most_warnings + 1;
        return;
    }
    clear();
    tell_warning(warnings_ <= most_warnings
                     ? message
                     : "any further warnings are in the workspace's amble.log");
}

}  // namespace amble
