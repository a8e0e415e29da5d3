#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "base/time.hpp"
#include "formats/url/url.hpp"

namespace amble {

/// A host, with its subdomains, that the user's jobs stay off.
struct Exclusion {
    /// From `parse_named_host`.
    std::string host;
    /// Each covered host's "/" and robots.txt may still be fetched.
    bool home_only = false;
    std::string note;
    std::optional<Time> since;

    bool operator==(const Exclusion&) const = default;

    /// "example.com is excluded (the owner asked)"
    std::string explain() const;
};

/// A look-up costs one hash for each label of the host.
class ExclusionList {
public:
    /// Replaces any entry for the same host.
    void add(Exclusion exclusion);
    /// The same, unless the existing entry is stricter.
    void add_unless_weaker(Exclusion exclusion);
    /// False if there is no entry for exactly this host.
    bool remove(std::string_view host);

    bool empty() const { return by_host_.empty(); }
    /// Sorted by host.
    std::vector<Exclusion> entries() const;
    /// Null if there is no entry for exactly this host.
    const Exclusion* entry_for(std::string_view host) const;

    /// The strictest entry for this host or a domain above it, or null.
    const Exclusion* covering(std::string_view host) const;
    /// The same, but null if the host's home page may be fetched.
    const Exclusion* covering_wholly(std::string_view host) const;
    /// The entry that forbids this URL, or null.
    const Exclusion* forbidding(const Url& url) const;

private:
    StringMap<Exclusion> by_host_;
};

}  // namespace amble
