#pragma once

#include <optional>

#include "jobs/watch/digest/digest.hpp"
#include "jobs/watch/source.hpp"

namespace amble::watch {

/// `--max-pages` for a watch: how many pages one run may ask for. A page with its redirects and
/// retries is one.
class PageAllowance {
public:
    /// With `is_split`, each source has a share of its own, so that a cluster's workers need not
    /// ask each other. What does not divide evenly goes to other sources at each visit.
    PageAllowance(std::optional<std::uint64_t> most, const std::vector<Source>& sources,
                  VisitId visit, bool is_split);

    bool is_limited() const { return left_ || !shares_.empty(); }
    /// False if there is none left. `tried` is how many of the source's pages the visit has asked
    /// for.
    bool take(std::string_view source, std::uint64_t tried);

private:
    std::optional<std::uint64_t> left_;
    StringMap<std::uint64_t> shares_;
};

}  // namespace amble::watch
