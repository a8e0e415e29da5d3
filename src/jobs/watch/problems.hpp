#pragma once

#include <map>
#include <string>
#include <vector>

#include "jobs/watch/digest/digest.hpp"

namespace amble::watch {

/// Gathers what could not be watched on one site into one problem of each kind.
class Problems {
public:
    static constexpr std::size_t most_examples = 5;

    /// The first detail stands for all of its kind. `url` may be empty.
    void add(ProblemKind kind, std::string_view url, std::string_view detail);
    /// Whether `add` would keep a URL, so that the caller can skip looking one up.
    bool wants_example(ProblemKind kind) const;
    bool has(ProblemKind kind) const { return by_kind_.contains(kind); }
    void append_to(std::vector<WatchProblem>& problems, const std::string& site,
                   bool is_silent) const;

private:
    std::map<ProblemKind, WatchProblem> by_kind_;
};

/// Whether `--fail-on unreachable` is met.
bool has_unreachable(const std::vector<WatchProblem>& problems);

}  // namespace amble::watch
