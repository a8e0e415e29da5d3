#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/page/page_pipeline.hpp"
#include "jobs/audit/checks/measurement.hpp"
#include "jobs/audit/lab/sample.hpp"

namespace amble::audit {

/// How many pages are measured unless the user says otherwise.
constexpr std::size_t usual_sample = 20;

/// Completes "The lab figure is for".
constexpr std::string_view lab_conditions = "a mid-range phone on a 1.6 Mbit/s network";

/// Measures the speed and accessibility of a sample of pages. It loads them again from the stored
/// copies, one at a time, and asks the site for nothing.
class Lab {
public:
    using Done = std::function<void(const Url&, Measurement)>;

    /// Without `most` it measures every page. `pages` is not used before `start`.
    Lab(PagePipeline& pages, std::optional<std::size_t> most) : pages_(pages), most_(most) {}

    /// Whether this build holds axe-core.
    static bool has_axe();

    /// Takes each page that was rendered.
    void offer(Url url, ArchivedPage page, bool is_indexable, int depth);
    /// Call it once the pages and their files are stored. The engine runs until `done` has been
    /// called for each page of the sample, also for those that cannot be measured.
    void start(Done done);
    std::size_t pending() const { return sample_.size(); }
    /// Call it after `PagePipeline::finish`. What is left of the sample is not measured.
    void finish();

private:
    void measure_next();
    void conclude(Measurement measurement);

    PagePipeline& pages_;
    std::optional<std::size_t> most_;
    std::vector<LabPage> offered_;
    /// The first is in the browser.
    std::deque<LabPage> sample_;
    Done done_;
};

}  // namespace amble::audit
