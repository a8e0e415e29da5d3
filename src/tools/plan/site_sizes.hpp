#pragma once

#include <optional>

#include "engine/gate/exclusion_list.hpp"
#include "engine/settings/settings.hpp"
#include "tools/plan/trial.hpp"

namespace amble::plan {

/// What is known of how many sites and pages there are.
struct Knowledge {
    std::optional<Trial> trial;
    /// The trial is the job's own workspace, and what it fetched will not be fetched again.
    bool resumes = false;
    /// From `--sites` and `--site-pages`.
    std::optional<std::uint64_t> sites;
    std::optional<std::uint64_t> site_pages;
    /// The pages of `--urls`, by `without_www` of their host.
    StringMap<std::uint64_t> listed;
    ExclusionList exclusions;
    /// From `amble slow`, by host. They hold for later runs too.
    StringMap<Duration> slowed;
};

/// Fills in the sites and their `basis`. `limits` must be set. Throws `Failure` if all the start
/// sites are barred.
void size_up_sites(const Settings& settings, const Knowledge& knowledge, Outline& outline);

}  // namespace amble::plan
