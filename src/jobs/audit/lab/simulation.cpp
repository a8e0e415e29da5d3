#include "jobs/audit/lab/simulation.hpp"

#include <algorithm>
#include <map>

#include "base/hash.hpp"

namespace amble::audit {
namespace {

using lab_phone::round_trip;
using render::ResourceType;
using render::Timeline;

/// A task blocks input for as long as it runs past this.
constexpr Duration long_task = 50ms;

/// DNS, TCP, and perhaps TLS.
Duration handshake_with(const Url& url) {
    return round_trip * (url.is_https() ? 3 : 2);
}

/// The files that a page was given, and which of them led to which.
class FileTree {
public:
    explicit FileTree(const LabLoad& load) : load_(load) {
        for (const render::RequestRecord& request : load.requests) {
            if (request.fate == render::RequestOutcome::answered && request.url != load.url) {
                files_.emplace(request.url.href(), &request);
            }
        }
        for (const auto& [url, file] : files_) {
            if (const auto* parent = parent_of(url); parent && parent->status / 100 == 3) {
                targets_.emplace(parent->url.href(), url);
            }
        }
    }

    const render::RequestRecord* find(std::string_view url) const {
        const auto found = files_.find(url);
        return found != files_.end() ? found->second : nullptr;
    }

    /// Where its redirects end. Null if it was not answered.
    const render::RequestRecord* end_of(std::string_view url) const {
        for (std::size_t hops = 0; hops < longest_chain && targets_.contains(url); ++hops) {
            url = targets_.find(url)->second;
        }
        return find(url);
    }

    /// Adds a file, and all that led to it, to `needed`. Returns the round trips from the
    /// document's arrival to its own.
    Duration need(std::string_view url, StringSet& needed) const {
        Duration wait{};
        StringSet connected{load_.url.origin()};
        const render::RequestRecord* file = end_of(url);
        for (std::size_t links = 0; file && links < longest_chain; ++links) {
            needed.insert(file->url.href());
            const bool is_new = connected.insert(file->url.origin()).second;
            wait += round_trip + (is_new ? handshake_with(file->url) : 0s);
            file = parent_of(file->url.href());
        }
        return wait;
    }

private:
    static constexpr std::size_t longest_chain = 20;

    const render::RequestRecord* parent_of(std::string_view url) const {
        const auto found = load_.timeline.initiators.find(url);
        return found != load_.timeline.initiators.end() && found->second != url
                   ? find(found->second)
                   : nullptr;
    }

    const LabLoad& load_;
    StringMap<const render::RequestRecord*> files_;
    StringMap<std::string> targets_;
};

/// The trace names no script for a module or a promise's callback, but a long frame's record does.
std::string_view script_of(const Timeline::Task& task, const Observation& seen) {
    if (!task.script.empty()) {
        return task.script;
    }
    const auto overlap = [&](const Observation::Run& run) {
        return std::min(run.end, task.end) - std::max(run.start, task.start);
    };
    const auto most = std::ranges::max_element(seen.runs, {}, overlap);
    return most != seen.runs.end() && overlap(*most) > 1ms ? most->url : std::string_view();
}

/// The round trips and timers that pass before the element can be drawn, but for its own image.
Duration wait_for_element(const LabLoad& load, const FileTree& tree, StringSet& needed) {
    const Observation::Paint& paint = *load.seen.largest_paint;
    Duration wait{};
    for (const Observation::File& file : load.seen.files) {
        const render::RequestRecord* request = tree.find(file.url);
        const bool may_have_built_it =
            request && paint.inserted && file.arrived <= *paint.inserted &&
            (request->type == ResourceType::script || request->type == ResourceType::data ||
             request->type == ResourceType::stylesheet);
        if (file.blocks_rendering || may_have_built_it) {
            wait = std::max(wait, tree.need(file.url, needed));
        }
    }
    for (const std::string& script : paint.earlier_scripts) {
        wait = std::max(wait, tree.need(script, needed));
    }
    for (const Timeline::Timer& timer : load.timeline.timers) {
        if (paint.inserted && timer.fired <= *paint.inserted) {
            wait = std::max(wait, timer.delay);
        }
    }
    return wait;
}

Duration time_to_largest_paint(const LabLoad& load, const FileTree& tree) {
    const Observation::Paint& paint = *load.seen.largest_paint;
    StringSet needed;
    Duration wait = wait_for_element(load, tree, needed);
    // The browser asks early only for an image that it finds in the HTML, and is not told to put
    // off.
    const Duration for_image = tree.need(paint.image, needed);
    const bool is_asked_late = for_image > 0s && (paint.is_lazy || paint.inserted);
    wait = std::max(for_image, is_asked_late ? wait + round_trip : wait);

    Bytes size = load.wire_size;
    for (const std::string& url : needed) {
        size += tree.find(url)->wire_size;
    }
    const Duration transfer(
        static_cast<std::int64_t>(size.count * 1'000'000 / lab_phone::a_second.count));

    Duration cpu{};
    for (const Timeline::Task& task : load.timeline.tasks) {
        if (task.end <= paint.at) {
            // On a slow network, a script that the element does not need comes after it.
            const std::string_view script = script_of(task, load.seen);
            cpu += !tree.find(script) || needed.contains(script) ? task.cpu : 0s;
        }
    }
    return handshake_with(load.url) + round_trip + wait + transfer +
           (cpu * lab_phone::cpu_slowdown);
}

void add_blocking_time(const LabLoad& load, LabSpeed& speed) {
    std::map<std::string_view, Duration> by_script;
    for (const Timeline::Task& task : load.timeline.tasks) {
        const Duration blocking = (task.cpu * lab_phone::cpu_slowdown) - long_task;
        if (blocking > 0s && task.end > load.seen.first_paint.value_or(Duration::max())) {
            speed.blocking_time += blocking;
            by_script[script_of(task, load.seen)] += blocking;
        }
    }
    const auto worst =
        std::ranges::max_element(by_script, {}, [](const auto& script) { return script.second; });
    speed.blocking_script = worst != by_script.end() ? worst->first : "";
}

}  // namespace

LabSpeed simulate(const LabLoad& load) {
    const Observation& seen = load.seen;
    const FileTree tree(load);
    LabSpeed speed{.cls = seen.cls, .shifted = seen.shifted, .images = seen.images};
    if (seen.largest_paint) {
        speed.lcp = time_to_largest_paint(load, tree);
        speed.lcp_element = seen.largest_paint->element;
        speed.lcp_is_lazy = seen.largest_paint->is_lazy;
    }
    add_blocking_time(load, speed);
    for (const Observation::File& file : seen.files) {
        if (const auto* end = file.blocks_rendering ? tree.end_of(file.url) : nullptr) {
            speed.render_blockers.push_back({file.url, end->wire_size});
        }
    }
    return speed;
}

}  // namespace amble::audit
