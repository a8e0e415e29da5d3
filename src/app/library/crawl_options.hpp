#pragma once

#include <amble/crawl.hpp>

#include "engine/settings/config.hpp"

namespace amble::library {

/// The options as the flags that they stand for. Throws `Failure` for a setting that is none.
Config config_for(const CrawlOptions& options);

}  // namespace amble::library
