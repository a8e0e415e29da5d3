#pragma once

#include "base/id.hpp"

namespace amble::watch {

using SourceId = Id<struct SourceTag>;
/// From 1.
using SitemapId = Id<struct SitemapTag>;
using WatchedId = Id<struct WatchedTag, std::int64_t>;
using ChangeId = Id<struct ChangeTag, std::int64_t>;

}  // namespace amble::watch
