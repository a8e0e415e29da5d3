#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace amble::verify {

/// A second implementation of RFC 9309, independent of src/formats/robots, so that a bug there
/// shows up as a breach here. It accepts the same misspellings.
class RobotsFile {
public:
    struct Rule {
        std::string_view text;
        /// In canonical spelling, in which each "*" and a final "$" is special.
        std::string_view pattern;
        /// A hash of the pattern's literal prefix.
        std::uint32_t key = 0;
        int line = 0;
        bool allows = false;
        bool has_query = false;
    };

    /// With `whole_name`, "User-agent: Amble/1.0" does not name Amble.
    RobotsFile(std::string_view file, std::string_view token, bool whole_name);
    RobotsFile(const RobotsFile&) = delete;
    RobotsFile& operator=(const RobotsFile&) = delete;

    /// The rule that decides for a path and query. Null if none matches, which allows it.
    const Rule* rule_for(std::string_view target) const;
    Duration crawl_delay() const { return crawl_delay_; }

private:
    /// What the rules point into. A broad crawl has a million files, so each is kept small.
    std::string strings_;
    /// Sorted by key. `keys_` repeats the keys compactly, since cache misses dominate the search.
    std::vector<Rule> rules_;
    std::vector<std::uint32_t> keys_;
    /// The distinct lengths of the literal prefixes, ascending.
    std::vector<std::size_t> key_lengths_;
    Duration crawl_delay_{};
};

}  // namespace amble::verify
