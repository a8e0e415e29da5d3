#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "base/time.hpp"

namespace amble::verify {

/// A second reading of RFC 9309, apart from src/robots, so that a slip there shows as a breach
/// here. It forgives the same misspellings.
class RobotsFile {
public:
    struct Rule {
        bool allows = false;
        int line = 0;
        std::string text;
        /// What stands between its stars.
        std::vector<std::string> pieces;
        bool is_anchored = false;
        bool has_query = false;
        std::size_t length = 0;
    };

    RobotsFile() = default;
    /// With `whole_name`, "User-agent: Amble/1.0" does not name Amble.
    RobotsFile(std::string_view file, std::string_view token, bool whole_name);

    /// The rule that decides for a path and query. Null if none matches, which allows it.
    const Rule* rule_for(std::string_view target) const;
    Duration crawl_delay() const { return crawl_delay_; }

private:
    void add(Rule rule);

    /// By the text that a path must start with, and the lengths of those keys.
    StringMap<std::vector<Rule>> rules_;
    std::set<std::size_t> key_lengths_;
    Duration crawl_delay_{};
};

}  // namespace amble::verify
