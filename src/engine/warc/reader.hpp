#pragma once

#include <string>

#include "base/file.hpp"
#include "engine/net/response_head.hpp"

namespace amble::warc {

/// A response as it was archived.
struct StoredResponse {
    ResponseHead head;
    /// With its Content-Encoding undone.
    std::string content;
};

/// Reads the response record in the gzip member at `offset`. The content is cut at `most`.
Result<StoredResponse> read_response(const Path& archive, Bytes offset, Bytes size,
                                     Bytes most = megabytes(100));

}  // namespace amble::warc
