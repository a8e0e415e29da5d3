#pragma once

#include <string>
#include <vector>

#include "settings/settings.hpp"

namespace amble::crawl {

struct CrawlSettings {
    bool with_assets = false;
    bool retry_failed = false;
    /// Changes whenever the choice of URLs does.
    std::string selection;
};

OptionGroups options();
std::vector<Profile> profiles();
CrawlSettings read_crawl_settings(const Config& config);

}  // namespace amble::crawl
