#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/audit/checks/measurement.hpp"

namespace amble::audit {

/// What observe.js saw. Times count from the start of the navigation, by the clock, so they tell
/// only what came before what.
struct Observation {
    struct Paint {
        Duration at{};
        ElementNote element;
        /// Empty for text.
        std::string image;
        bool is_lazy = false;
        /// When a script put it into the page, unless the parser did.
        std::optional<Duration> inserted;
        /// The scripts at which the parser stopped before it came to the element.
        std::vector<std::string> earlier_scripts;
    };

    struct File {
        std::string url;
        Duration arrived{};
        bool blocks_rendering = false;
    };

    /// A script that ran during a long frame.
    struct Run {
        std::string url;
        Duration start{};
        Duration end{};
    };

    std::optional<Duration> first_paint;
    std::optional<Paint> largest_paint;
    /// Images in view that would be larger than that, had they been loaded.
    std::vector<std::string> rivals;
    double cls = 0;
    std::vector<ElementNote> shifted;
    std::vector<File> files;
    std::vector<Run> runs;
    std::vector<LabSpeed::Image> images;
};

/// These take a script's answer, and give nothing if the script failed.
std::optional<Observation> read_observation(std::string_view json);
std::optional<std::vector<Violation>> read_violations(std::string_view json);

}  // namespace amble::audit
