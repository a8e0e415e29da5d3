#include "engine/render/tracer.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace amble::render {
namespace {

constexpr std::size_t most_trace_entries = 500'000;
constexpr std::size_t most_initiators = 2000;
constexpr std::string_view origin_mark = "amble ";

std::optional<Duration> microseconds_at(const Json& event, const char* name) {
    const Json& number = member(event, name);
    return number.is_number() ? std::optional(Duration(number.get<std::int64_t>())) : std::nullopt;
}

std::string_view url_of_initiator(const Json& initiator) {
    for (const Json& frame : member(member(initiator, "stack"), "callFrames")) {
        if (!text_at(frame, "url").empty()) {
            return text_at(frame, "url");
        }
    }
    return text_at(initiator, "url");
}

}  // namespace

Tracer::Tracer(const Session& session, std::function<void()> started) : session_(session) {
    const Json config = {
        {"includedCategories", {"devtools.timeline", "disabled-by-default-devtools.timeline"}},
        {"excludedCategories", Json::array({"*"})},
    };
    session_.call("Tracing.start", {{"traceConfig", config}},
                  [started = std::move(started)](const DevTools::Answer&) { started(); });
}

void Tracer::finish(std::function<void(std::optional<Timeline>)> done) {
    done_ = std::move(done);
    session_.call("Tracing.end", {}, [this](const DevTools::Answer& answer) {
        if (!answer.error.empty()) {
            std::exchange(done_, {})(std::nullopt);
        }
    });
}

void Tracer::handle(const DevTools::Event& event) {
    if (event.method == "Network.requestWillBeSent") {
        note_initiator(event.params);
    } else if (event.method == "Tracing.dataCollected") {
        for (const Json& one : member(event.params, "value")) {
            take(one);
        }
    } else if (event.method == "Tracing.tracingComplete" && done_) {
        const bool is_whole = main_thread_ && !flag_at(event.params, "dataLossOccurred") &&
                              entries_.size() < most_trace_entries;
        std::exchange(done_, {})(is_whole ? std::optional(timeline()) : std::nullopt);
    }
}

void Tracer::note_initiator(const Json& params) {
    const std::string_view url = text_at(member(params, "request"), "url");
    const std::string_view redirect = text_at(member(params, "redirectResponse"), "url");
    if (url.starts_with("http") && initiators_.size() < most_initiators) {
        initiators_.emplace(
            url, redirect.empty() ? url_of_initiator(member(params, "initiator")) : redirect);
    }
}

void Tracer::take(const Json& event) {
    const std::string_view name = text_at(event, "name");
    const Json& data = member(member(event, "args"), "data");
    Entry entry{.thread = {number_at(event, "pid"), number_at(event, "tid")},
                .start = microseconds_at(event, "ts").value_or(0s),
                .length = microseconds_at(event, "dur").value_or(0s),
                .timer = number_at(data, "timerId")};
    if (name == "TimeStamp" && !main_thread_ && text_at(data, "message").starts_with(origin_mark)) {
        const auto elapsed = parse_decimal(text_at(data, "message").substr(origin_mark.size()));
        main_thread_ = entry.thread;
        origin_ = entry.start -
                  Duration(static_cast<std::int64_t>(std::min(elapsed.value_or(0), 1e9) * 1000));
        return;
    }
    if (name == "RunTask") {
        entry.cpu = microseconds_at(event, "tdur").value_or(entry.length);
    } else if ((name == "EvaluateScript" || name == "FunctionCall") &&
               text_at(data, "url").starts_with("http")) {
        entry.kind = Entry::Kind::script;
        entry.url = shortened(text_at(data, "url"), 4096);
    } else if (name == "TimerInstall") {
        entry.kind = Entry::Kind::timer_set;
        entry.length = std::chrono::milliseconds(number_at(data, "timeout"));
    } else if (name == "TimerFire") {
        entry.kind = Entry::Kind::timer_fired;
    } else {
        return;
    }
    if (entries_.size() < most_trace_entries) {
        entries_.push_back(std::move(entry));
    }
}

Timeline Tracer::timeline() {
    std::erase_if(entries_, [this](const Entry& entry) { return entry.thread != main_thread_; });
    std::ranges::sort(entries_, {},
                      [](const Entry& one) { return std::pair(one.start, one.kind); });
    Timeline timeline{.initiators = std::move(initiators_)};
    std::map<int, Duration> delays;
    Duration longest_script{};
    for (Entry& entry : entries_) {
        const Duration start = entry.start - origin_;
        const bool is_in_task = !timeline.tasks.empty() && start < timeline.tasks.back().end;
        if (entry.kind == Entry::Kind::task && !is_in_task && start >= 0s) {
            timeline.tasks.push_back({start, start + entry.length, entry.cpu});
            longest_script = {};
        } else if (entry.kind == Entry::Kind::script && is_in_task &&
                   entry.length > longest_script) {
            longest_script = entry.length;
            timeline.tasks.back().script = std::move(entry.url);
        } else if (entry.kind == Entry::Kind::timer_set) {
            delays[entry.timer] = entry.length;
        } else if (entry.kind == Entry::Kind::timer_fired) {
            timeline.timers.push_back({start, delays[entry.timer]});
        }
    }
    return timeline;
}

}  // namespace amble::render
