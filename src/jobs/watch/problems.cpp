#include "jobs/watch/problems.hpp"

#include <algorithm>

namespace amble::watch {

void Problems::add(ProblemKind kind, std::string_view url, std::string_view detail) {
    WatchProblem& problem =
        by_kind_.try_emplace(kind, WatchProblem{.kind = kind, .count = 0}).first->second;
    if (++problem.count == 1) {
        problem.detail = detail;
    }
    if (!url.empty() && problem.examples.size() < most_examples) {
        problem.examples.emplace_back(url);
    }
}

bool Problems::wants_example(ProblemKind kind) const {
    return !has(kind) || by_kind_.at(kind).examples.size() < most_examples;
}

void Problems::append_to(std::vector<WatchProblem>& problems, const std::string& site,
                         bool is_silent) const {
    for (const auto& [kind, problem] : by_kind_) {
        problems.push_back(problem);
        problems.back().site = site;
        problems.back().is_silence = is_silent && kind == ProblemKind::site_down;
    }
}

bool has_unreachable(const std::vector<WatchProblem>& problems) {
    using enum ProblemKind;
    return std::ranges::any_of(problems, [](const WatchProblem& problem) {
        const ProblemKind kind = problem.kind;
        return kind == site_down || kind == no_sitemap || kind == sitemap_broken ||
               kind == failing || kind == bot_check || kind == unmatched || kind == redirected ||
               kind == empty_shell || kind == stand_in || kind == nothing_listed;
    });
}

}  // namespace amble::watch
