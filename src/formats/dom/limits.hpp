#pragma once

#include <cstddef>
#include <string>

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace amble::dom {

constexpr Bytes largest_document = mebibytes(64);
/// Chromium stops nesting at 512, but a template that forgets one end tag an item goes deeper.
constexpr std::size_t deepest_nesting = 5000;
constexpr std::size_t most_attributes = 1000;

/// The error for a page that gets no tree. `reason` completes "the page's HTML ...".
std::unexpected<Error> refusal(std::string_view reason);
std::unexpected<Error> nested_too_deeply();

}  // namespace amble::dom
