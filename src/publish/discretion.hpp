#pragma once

#include <unordered_set>

#include "corpus/sieve.hpp"
#include "exclusions/exclusion_list.hpp"
#include "replay/captures.hpp"
#include "store/page_rows.hpp"

namespace amble::publish {

/// Decides what a publication leaves out. In doubt it leaves out more: a page that ever said
/// `noarchive`, and all of a domain that ever got credentials, since its hosts share cookies.
class Discretion {
public:
    /// Reads every archive. The list must outlive it.
    Discretion(Workspace& workspace, const std::vector<replay::FileStart>& archives,
               const ExclusionList& exclusions);

    /// Valid for as long as this object.
    Sieve sieve() const;

    bool is_excluded(std::string_view host) const;
    bool is_private(std::string_view host) const;

private:
    void note_wishes(const replay::Capture& capture, const StringSet& tokens);

    const ExclusionList& exclusions_;
    StringSet private_domains_;
    std::unordered_set<UrlKey> withheld_;
    /// The digests of bodies that say `noarchive` themselves, and so do wherever they repeat.
    StringSet withheld_bodies_;
};

}  // namespace amble::publish
