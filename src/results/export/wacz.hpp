#pragma once

#include "results/export/captures.hpp"

namespace amble::replay {

struct WaczOptions {
    std::string title;
    /// Adds each page's text, which lets a replay tool search it.
    bool with_text = false;
};

/// Streams a WACZ 1.1.1 package of the archives, with an index of them and a list of the
/// workspace's pages that they hold. Throws `Failure`.
void write_wacz(Workspace& workspace, const std::vector<FileStart>& archives,
                const WaczOptions& options, const std::function<void(std::string_view)>& sink);

}  // namespace amble::replay
