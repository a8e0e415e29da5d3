#pragma once

#include <vector>

#include "jobs/job_type.hpp"
#include "jobs/replay/salvage.hpp"
#include "tools/fsck/catalog.hpp"

// What the archives say of the job that wrote them.
namespace amble::fsck {

/// Throws `Failure` if the archives are of several jobs, or nothing names one.
const JobType& job_of(Catalog& catalog, Salvage& salvage);
/// The flags of the latest run that the archives keep.
Config flags_of(Catalog& catalog, const JobType& job);
/// Of every run for a job that keeps its frontier, and otherwise of the latest.
std::vector<Start> starts_of(Catalog& catalog, const JobType& job);

}  // namespace amble::fsck
