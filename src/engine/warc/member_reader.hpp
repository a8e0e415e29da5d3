#pragma once

#include <optional>

#include "engine/warc/reader.hpp"

namespace amble::warc {

/// As `read_response`, for a gzip member that is in memory. Nothing if it is damaged.
std::optional<StoredResponse> response_in(std::string_view member, Bytes most = megabytes(100));

}  // namespace amble::warc
