#pragma once

#include "engine/settings/settings.hpp"
#include "tools/fsck/catalog.hpp"
#include "tools/fsck/salvage.hpp"

// What the archives say of the job that wrote them.
namespace amble::fsck {

/// "crawl", "watch" or "audit". Throws `Failure` if the archives are of several jobs.
std::string job_of(Catalog& catalog, Salvage& salvage);

/// The flags of the latest run that the archives keep.
Config flags_of(Catalog& catalog, std::string_view job);
Settings settings_of(const Config& flags, std::string_view job, std::vector<Start> starts);

/// Of every run for a crawl, and otherwise of the latest.
std::vector<Start> starts_of(Catalog& catalog, std::string_view job);

}  // namespace amble::fsck
