#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace amble::robots {

/// Something in a robots.txt that crawlers ignore, or do not all read alike.
struct Problem {
    /// Counted from 1, or 0 for the file as a whole.
    int line = 0;
    /// Safe to print.
    std::string description;
};

constexpr std::size_t most_problems = 100;

/// The first `most_problems`, whichever crawler they concern.
std::vector<Problem> find_problems(std::string_view file);

}  // namespace amble::robots
