#pragma once

#include <string>

#include "base/bytes.hpp"
#include "jobs/watch/digest/digest.hpp"

namespace amble {

/// All that stands under the headline, in about `most` bytes, for mail and feed readers. They drop
/// style sheets, and some drop all styles, so it reads well without any.
std::string digest_as_html_fragment(const Digest& digest, Bytes most);

}  // namespace amble
