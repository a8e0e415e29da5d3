#pragma once

#include <string>

#include "base/bytes.hpp"
#include "jobs/watch/digest/digest.hpp"

namespace amble {

/// The digest without its headline, in about `most` bytes, for mail and feed readers. They drop
/// style sheets, and some drop all styles, so it must read well unstyled.
std::string digest_as_html_fragment(const Digest& digest, Bytes most);

}  // namespace amble
