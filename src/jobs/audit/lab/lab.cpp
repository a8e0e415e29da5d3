#include "jobs/audit/lab/lab.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "embedded/axe_min_js.hpp"
#include "embedded/observe_js.hpp"
#include "embedded/run_axe_js.hpp"
#include "jobs/audit/lab/simulation.hpp"

namespace amble::audit {
namespace {

const render::Experiment& lab_experiment() {
    static const render::Experiment experiment = [] {
        render::Experiment made{.observer = std::string(embedded::observe_js),
                                .questions = {"ambleReport()"},
                                .latency = lab_phone::round_trip};
        if (Lab::has_axe()) {
            made.questions.push_back(
                fmt::format("{};\n({})()", embedded::axe_min_js, embedded::run_axe_js));
        }
        return made;
    }();
    return experiment;
}

/// Empty if the page came to rest with all that it needs.
std::string why_unfit(const render::Rendering& rendering) {
    if (rendering.ending == render::Ending::crashed) {
        return "its tab crashed";
    }
    if (rendering.ending != render::Ending::settled) {
        return "its scripts ran past --timeout";
    }
    if (rendering.lacking) {
        return fmt::format("on a phone it needs {}, which the audit did not store",
                           shortened(rendering.lacking->href(), 200));
    }
    return {};
}

/// An image that would be the largest paint, and is missing through no fault of the site's.
const render::RequestRecord* withheld_rival(const render::Rendering& rendering,
                                            const Observation& seen) {
    const auto found = std::ranges::find_if(rendering.requests, [&](const auto& request) {
        return is_blocked(request.fate) && std::ranges::count(seen.rivals, request.url.href()) > 0;
    });
    return found != rendering.requests.end() ? &*found : nullptr;
}

void add_speed(const LabPage& page, const render::Rendering& rendering, Measurement& measurement) {
    std::optional<Observation> seen =
        rendering.answers.empty() ? std::nullopt : read_observation(rendering.answers[0]);
    if (!seen || !rendering.timeline) {
        measurement.failure = "the browser gave no timings for it";
        return;
    }
    if (const render::RequestRecord* rival = withheld_rival(rendering, *seen)) {
        seen->largest_paint.reset();
        measurement.failure = fmt::format(
            "its largest image, {}, was not stored{}", shortened(rival->url.href(), 200),
            rival->fate == render::RequestOutcome::foreign
                ? fmt::format("; --asset-host {} fetches it", rival->url.host())
                : "");
    } else if (!seen->largest_paint) {
        measurement.failure = "it painted no text and no image";
    }
    measurement.speed =
        simulate({page.url, page.copy.wire_size, rendering.requests, *rendering.timeline, *seen});
}

Measurement measurement_of(const LabPage& page, const render::Rendering& rendering) {
    Measurement measurement{.failure = why_unfit(rendering)};
    if (!measurement.failure.empty()) {
        return measurement;
    }
    add_speed(page, rendering, measurement);
    if (rendering.answers.size() > 1) {
        measurement.violations = read_violations(rendering.answers[1]);
    }
    if (Lab::has_axe() && !measurement.violations && measurement.failure.empty()) {
        measurement.failure =
            rendering.answers.size() > 1 ? "axe-core failed on it" : "axe-core ran past --timeout";
    }
    return measurement;
}

}  // namespace

bool Lab::has_axe() {
    return !embedded::axe_min_js.empty();
}

void Lab::offer(Url url, ArchivedPage page, bool is_indexable, int depth) {
    if (most_ != 0) {
        offered_.push_back({std::move(url), page, is_indexable, depth});
    }
}

void Lab::start(Done done) {
    done_ = std::move(done);
    const std::size_t most = most_.value_or(offered_.size());
    std::ranges::move(sample_of(std::exchange(offered_, {}), most), std::back_inserter(sample_));
    measure_next();
}

void Lab::measure_next() {
    const auto take = [this](const Result<render::Rendering>& rendering) {
        conclude(rendering ? measurement_of(sample_.front(), *rendering)
                           : Measurement{.failure = rendering.error().cause});
        measure_next();
    };
    while (!sample_.empty()) {
        const LabPage& page = sample_.front();
        Browser* browser = pages_.browser();
        if (browser && browser->experiment(page.url, page.copy, lab_experiment(), take)) {
            return;
        }
        conclude({.failure = browser ? "its stored copy is lost" : "there is no browser"});
    }
}

void Lab::conclude(Measurement measurement) {
    const Url url = std::move(sample_.front().url);
    sample_.pop_front();
    done_(url, std::move(measurement));
}

void Lab::finish() {
    while (!sample_.empty()) {
        conclude({.failure = "the audit ended first"});
    }
}

}  // namespace amble::audit
