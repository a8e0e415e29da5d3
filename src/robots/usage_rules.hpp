#pragma once

#include <string>
#include <vector>

#include "robots/lines.hpp"
#include "robots/pattern.hpp"
#include "robots/wishes.hpp"

namespace amble::robots {

/// The Content-Signal and Content-Usage lines of a robots.txt, each for an optional path pattern.
class UsageRules {
public:
    static bool is_usage(const Line& line);

    void add(const Line& line);
    bool empty() const { return rules_.empty(); }

    /// Of each of the two fields, the lines with the longest matching pattern hold.
    Wishes wishes_for(const Target& target) const;

private:
    struct Rule {
        std::string pattern;
        Wishes wishes;
        bool is_signal = false;
    };

    std::vector<Rule> rules_;
};

}  // namespace amble::robots
