#pragma once

#include "results/export/captures.hpp"
#include "results/export/url_filter.hpp"

namespace amble::publish {

/// Writes one WARC file of the responses that pass the filter, without their cookies. It has no
/// request records, since those hold cookies, the operator's address and the pages that led there.
replay::FileStart write_public_archive(const std::vector<replay::FileStart>& archives,
                                       const UrlFilter& url_filter, const Path& path);

}  // namespace amble::publish
