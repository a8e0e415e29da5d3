#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/html/page.hpp"

// A page's links as one value: a zstd frame that holds the number of targets, each target, and
// then each link's target, kind, text and rel. Numbers are LEB128, and text follows its length.
namespace amble {

struct UnpackedLinks {
    std::vector<std::string> targets;
    std::vector<html::Link> links;
};

/// May run on any thread.
std::string pack_links(std::span<const Url> targets, std::span<const html::Link> links);

/// Empty for empty input. Throws `Failure` if the value is damaged.
UnpackedLinks unpack_links(std::string_view packed);

}  // namespace amble
