#pragma once

#include <unordered_set>

#include "engine/gate/exclusion_list.hpp"
#include "engine/store/page_rows.hpp"
#include "results/export/captures.hpp"
#include "results/export/url_filter.hpp"

namespace amble::publish {

/// Decides what a publication leaves out. In doubt it leaves out more: a page that ever said
/// `noarchive`, and all of a domain that ever got credentials, since its hosts share cookies.
class PublishFilter {
public:
    /// Reads every archive. The list must outlive it.
    PublishFilter(Workspace& workspace, const std::vector<replay::FileStart>& archives,
                  const ExclusionList& exclusions);

    /// Valid for as long as this object.
    UrlFilter url_filter() const;

    bool is_excluded(std::string_view host) const;
    bool is_private(std::string_view host) const;

private:
    void note_preferences(const replay::Capture& capture, const StringSet& tokens);

    const ExclusionList& exclusions_;
    StringSet private_domains_;
    std::unordered_set<UrlKey> withheld_;
    /// The digests of bodies that say `noarchive` themselves, and so do wherever they repeat.
    StringSet withheld_bodies_;
};

}  // namespace amble::publish
