#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

// The lines and groups of a robots.txt, for `RobotsFile`.
namespace amble::verify {

enum class RobotsKey { user_agent, allow, disallow, crawl_delay };

struct RobotsRecord {
    RobotsKey key{};
    std::string_view value;
    int line = 0;
    std::string_view text;
};

/// The whole lines of the first 500 KiB, without a byte order mark.
std::string readable_part(std::string_view file);

/// The rules and delays of the groups that name `token`, or else of those for "*".
std::vector<RobotsRecord> records_for(std::string_view text, std::string_view token,
                                      bool whole_name);

/// Parses a Crawl-delay. 0 if it is invalid.
Duration delay_in(std::string_view value);

}  // namespace amble::verify
