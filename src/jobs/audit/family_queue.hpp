#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "jobs/audit/checks/model.hpp"

namespace amble::audit {

/// A hash of `family_of`.
using FamilyKey = Id<struct FamilyTag, std::uint64_t>;

/// One host's linked pages that no sitemap lists. A family of URLs goes first once its pages have
/// proved indexable, and last once they have not, so that a cap is not spent on a wiki's edit
/// forms.
class FamilyQueue {
public:
    /// Which pages wait while promising ones are under way, since those may lead to better ones.
    enum class Patience : std::uint8_t {
        none,
        /// Those of families that have proved poor.
        some,
        /// Also those of families whose first pages are not yet read.
        much,
    };

    void add(UrlId id, FamilyKey key);
    /// Adds it again, ahead of its family, and its family ahead of those of the same standing.
    void promote(UrlId id, FamilyKey key);
    std::optional<UrlId> take(Patience patience);
    bool is_empty() const;

    /// Call these for every page of the host, also one from another queue. The first tells whether
    /// the page is promising, which the second is told again.
    bool note_begun(FamilyKey key);
    void note_ended(FamilyKey key, bool was_promising, bool is_indexable);

private:
    enum Standing : std::uint8_t { proven, untried, on_trial, poor };

    struct Family {
        /// Each with its number in the order of adding, or 0 if it was promoted.
        std::list<std::pair<std::uint64_t, UrlId>> waiting;
        std::uint32_t under_way = 0;
        std::uint32_t read = 0;
        std::uint32_t indexable = 0;

        Standing standing() const;
        /// Among the families of its standing. It must have a waiting page.
        std::uint64_t rank() const;
    };

    /// Changes a family, and keeps `ranked_` in step.
    template <class Change>
    void update(FamilyKey key, Change change);

    std::unordered_map<FamilyKey, Family> families_;
    /// By standing, the families that have waiting pages.
    std::array<std::set<std::pair<std::uint64_t, FamilyKey>>, 4> ranked_;
    std::uint64_t added_ = 0;
    std::uint64_t taken_ = 0;
    std::uint64_t promising_under_way_ = 0;
};

}  // namespace amble::audit
