#include "jobs/watch/digest/outline.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "formats/diff/unified.hpp"
#include "jobs/watch/digest/evidence.hpp"

namespace amble {
namespace {

constexpr Bytes most_read = megabytes(16);

/// The same for two diffs that remove and add the same lines under the same headings.
std::uint64_t fingerprint(std::string_view unified) {
    std::string edits;
    for (bool in_hunks = false; !unified.empty();) {
        const auto [line, rest] = split_once(unified, '\n');
        in_hunks = in_hunks || line.starts_with("@@");
        if (line.starts_with("@@")) {
            edits.append(line.substr(std::min(line.find("@@", 2), line.size()))).push_back('\n');
        } else if (in_hunks && (line.starts_with('+') || line.starts_with('-'))) {
            edits.append(line).push_back('\n');
        }
        unified = rest;
    }
    return hash64(edits);
}

class Outliner {
public:
    void add(const PageChange& change, std::string_view unified) {
        outline_.entries.push_back({.change = &change});
        if (change.kind == ChangeKind::changed) {
            read_for_sharing(outline_.entries.size() - 1, unified);
        } else {
            // A new page's text may be like another's, but that is not a shared edit.
            others_.emplace_back(outline_.entries.size() - 1, unified);
        }
    }

    Outline finish() && {
        sort_edits();
        for (const auto& [entry, unified] : others_) {
            outline_.entries[entry].own = read(unified);
        }
        return std::move(outline_);
    }

private:
    diff::Diff read(std::string_view unified) {
        if (unified.empty() || size_of(unified) > room_) {
            return {};
        }
        room_ -= size_of(unified);
        return diff::parse_unified(unified).value_or(diff::Diff{});
    }

    /// A new footer gives every page of a site the same diff. Two copies prove that it is shared,
    /// so further copies are not parsed, and reuse the result of the second.
    void read_for_sharing(std::size_t entry, std::string_view unified) {
        Copies& copies = copies_[fingerprint(unified)];
        if (copies.parsed == 2) {
            entries_of_[copies.last].push_back(entry);
        } else if (diff::Diff parsed = read(unified); !parsed.empty()) {
            copies = {.parsed = copies.parsed + 1, .last = diffs_.size()};
            diffs_.push_back(std::move(parsed));
            entries_of_.push_back({entry});
        }
    }

    void sort_edits() {
        diff::SortedEdits sorted = diff::find_shared_edits(diffs_);
        for (std::size_t i = 0; i < diffs_.size(); ++i) {
            for (const std::size_t entry : entries_of_[i]) {
                outline_.entries[entry].own = sorted.own[i];
            }
        }
        for (diff::SharedEdit& edit : sorted.shared) {
            diff::SharedEdit shared{.example = std::move(edit.example)};
            for (const std::size_t i : edit.pages) {
                shared.pages.insert(shared.pages.end(), entries_of_[i].begin(),
                                    entries_of_[i].end());
            }
            std::ranges::sort(shared.pages);
            outline_.shared.push_back(std::move(shared));
        }
        std::ranges::stable_sort(outline_.shared, std::greater{},
                                 [](const diff::SharedEdit& edit) { return edit.pages.size(); });
        for (std::size_t i = 0; i < outline_.shared.size(); ++i) {
            for (const std::size_t entry : outline_.shared[i].pages) {
                outline_.entries[entry].shares.push_back(i);
            }
        }
    }

    struct Copies {
        int parsed = 0;
        std::size_t last = 0;  ///< An index into `diffs_`.
    };

    Outline outline_;
    Bytes room_ = most_read;
    /// Read last, so that edits get the room first.
    std::vector<std::pair<std::size_t, std::string>> others_;
    std::unordered_map<std::uint64_t, Copies> copies_;
    std::vector<diff::Diff> diffs_;
    /// The entries that each of `diffs_` stands for.
    std::vector<std::vector<std::size_t>> entries_of_;
};

/// The kinds in their order, then the pages that have only shared edits.
constexpr std::size_t group_count = change_kinds.size() + 1;

std::size_t group_of(const Outline::Entry& entry) {
    const auto* kind = std::ranges::find(change_kinds, entry.change->kind);
    return entry.is_covered() ? change_kinds.size()
                              : static_cast<std::size_t>(kind - change_kinds.begin());
}

}  // namespace

Outline outline_of(const Digest& digest) {
    Outliner outliner;
    for (const PageChange& change : digest.changes) {
        if (!change.is_folded) {
            outliner.add(change, part_of_diff(change, change.weight));
        }
    }
    return std::move(outliner).finish();
}

Outline outline_of_minor_edits(const Digest& digest) {
    Outliner outliner;
    for (const PageChange& change : digest.changes) {
        if (change.kind != ChangeKind::changed) {
            continue;
        }
        if (const std::string part = part_of_diff(change, Weight::minor);
            change.is_folded || (change.weight == Weight::major && !part.empty())) {
            outliner.add(change, part);
        }
    }
    return std::move(outliner).finish();
}

std::vector<std::size_t> fair_sample(const Outline& outline, std::size_t most) {
    most = std::min(most, outline.entries.size());
    std::array<std::vector<std::size_t>, group_count> groups;
    for (std::size_t i = 0; i < outline.entries.size(); ++i) {
        groups.at(group_of(outline.entries[i])).push_back(i);
    }

    std::set<std::size_t> chosen;
    const auto choose = [&](const std::vector<std::size_t>& places, std::size_t turn) {
        if (turn < places.size() && chosen.size() < most) {
            chosen.insert(places[turn]);
        }
    };
    for (std::size_t turn = 0; chosen.size() < most; ++turn) {
        if (turn < outline.shared.size()) {
            choose(outline.shared[turn].pages, 0);
        }
        for (const auto& group : groups) {
            choose(group, turn);
        }
    }

    std::vector<std::size_t> sample;
    for (const auto& group : groups) {
        std::ranges::copy_if(group, std::back_inserter(sample),
                             [&](std::size_t place) { return chosen.contains(place); });
    }
    return sample;
}

}  // namespace amble
