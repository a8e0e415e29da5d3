#pragma once

#include <string>

#include "jobs/audit/backlog.hpp"
#include "jobs/audit/download.hpp"

namespace amble::audit {

/// One response, on its way through the browser and a worker thread to the model.
struct Reading {
    AuditItem item;
    Download download;
    /// A PNG file, or empty.
    std::string screenshot;

    // Set by `examine`.
    Examined examined;
    /// Empty if there are none.
    std::string packed_links;
    std::string gzipped_rendering;

    /// It touches nothing else, so any thread may call it.
    void examine(const SiteScope& scope, const Settings& checks);
    /// The memory that it holds.
    Bytes size() const;
    /// Where a 3xx points, or null.
    const Url* redirect() const;
};

}  // namespace amble::audit
