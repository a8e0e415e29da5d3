#pragma once

#include <algorithm>
#include <span>

#include "formats/diff/diff.hpp"

namespace amble::diff {

/// A run of changed lines in a hunk. `L` is `Line` or `const Line`.
template <class L>
struct Change {
    std::span<L> removed;
    std::span<L> added;
};

/// Takes the lines of one kind off the front of `lines`.
template <class L>
std::span<L> take_run(std::span<L>& lines, LineKind kind) {
    const auto end = std::ranges::find_if(lines, [&](L& line) { return line.kind != kind; });
    const std::span<L> run(lines.begin(), end);
    lines = lines.subspan(run.size());
    return run;
}

template <class L>
Change<L> take_change(std::span<L>& lines) {
    const std::span<L> removed = take_run(lines, LineKind::removed);
    return {removed, take_run(lines, LineKind::added)};
}

}  // namespace amble::diff
