#pragma once

#include "cluster/schema/ids.hpp"
#include "engine/loop/sites.hpp"

namespace amble::cluster {

inline SiteKey site_key(const Sites& sites, SiteId site) {
    return site_key(sites.row(site).name);
}

}  // namespace amble::cluster
