#pragma once

#include <string>
#include <vector>

#include "engine/gate/exclusion_list.hpp"
#include "engine/store/workspace.hpp"

namespace amble::publish {

struct Options {
    Path folder;
    /// If empty, the site's name or the number of sites.
    std::string title;
    /// The pages themselves and their text, as opposed to facts about them.
    bool with_content = true;
};

struct Published {
    std::uint64_t pages = 0;
    std::uint64_t dead_links = 0;
    Bytes downloads;
    // The pages that were left out, each under its first reason.
    std::uint64_t excluded = 0;
    std::uint64_t credentialed = 0;
    std::uint64_t withheld = 0;
    std::vector<std::string> warnings;
};

/// Writes a static site of statistics, dead links and downloads. Throws `Failure`.
Published publish(Workspace& workspace, const ExclusionList& exclusions, const Options& options);

}  // namespace amble::publish
