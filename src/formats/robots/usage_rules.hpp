#pragma once

#include <string>
#include <vector>

#include "formats/robots/lines.hpp"
#include "formats/robots/pattern.hpp"
#include "formats/robots/usage_preferences.hpp"

namespace amble::robots {

/// The Content-Signal and Content-Usage lines of a robots.txt, each for an optional path pattern.
class UsageRules {
public:
    static bool is_usage(const Line& line);

    void add(const Line& line);
    bool empty() const { return rules_.empty(); }

    /// For each of the two fields, the lines with the longest matching pattern apply.
    UsagePreferences preferences_for(const Target& target) const;

private:
    struct Rule {
        std::string pattern;
        UsagePreferences preferences;
        bool is_signal = false;
    };

    std::vector<Rule> rules_;
};

}  // namespace amble::robots
