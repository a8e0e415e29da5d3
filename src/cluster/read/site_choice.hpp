#pragma once

#include "engine/store/site_keys.hpp"

namespace amble::cluster {

using amble::SiteKeys;
using amble::sites_within;
using amble::with_all_neighbours;

}  // namespace amble::cluster
