#pragma once

#include <string>
#include <string_view>
#include <vector>

// The settings that all workers of a job must agree on: all whose options are not `per_worker`.
namespace amble::cluster {

/// From `Config::describe`, in its form. "1s" and "1000ms" come out alike, and so do two copies of
/// a list, wherever they lie.
std::string terms_in(std::string_view settings);

struct Disagreement {
    /// "--delay is 1 s there, and 5 s here"
    std::string words;
    /// It is about how far the job goes, and so may change while no worker runs.
    bool is_limit = false;
};

std::vector<Disagreement> disagreements(std::string_view stored, std::string_view own);

}  // namespace amble::cluster
