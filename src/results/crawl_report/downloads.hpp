#pragma once

#include "results/crawl_report/destination.hpp"
#include "results/crawl_report/statistics.hpp"
#include "results/dead_links/dead_links.hpp"
#include "results/export/captures.hpp"

namespace amble::publish {

/// All that may be published of a workspace.
struct Material {
    Workspace& workspace;
    std::string title;
    UrlFilter url_filter;
    crawl_report::Statistics statistics;
    std::vector<DeadLink> dead_links;
    /// Nothing if the pages' content is to stay out.
    std::optional<std::vector<replay::FileStart>> archives;
};

struct Download {
    std::string name;
    std::string_view description;
    Bytes size;
    std::string sha256;
};

/// Drafts the files, and SHA256SUMS for them.
std::vector<Download> write_downloads(const Material& material, Destination& destination);

}  // namespace amble::publish
