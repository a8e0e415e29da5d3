#include "jobs/audit/reading.hpp"

#include <algorithm>

#include "engine/store/packed_links.hpp"
#include "engine/warc/gzip_member.hpp"

namespace amble::audit {
namespace {

std::optional<html::LinkKind> link_kind_of(ReferenceKind kind) {
    switch (kind) {
        case ReferenceKind::link:
            return html::LinkKind::anchor;
        case ReferenceKind::frame:
            return html::LinkKind::frame;
        case ReferenceKind::refresh:
        case ReferenceKind::script_redirect:
            return html::LinkKind::refresh;
        default:
            return std::nullopt;
    }
}

std::string packed_links_of(const Examined& examined) {
    std::vector<html::Link> links;
    for (const FoundReference& reference : examined.references) {
        if (const auto kind = link_kind_of(reference.kind)) {
            links.push_back({reference.target, *kind, reference.text, reference.rel});
        }
    }
    return links.empty() ? "" : pack_links(examined.targets, links);
}

}  // namespace

void Reading::examine(const SiteScope& scope, const Settings& checks) {
    const Fetched& fetched = download.fetched;
    examined = audit::examine(fetched, scope, checks);
    packed_links = packed_links_of(examined);
    if (fetched.rendered && !fetched.rendered->html.empty()) {
        warc::append_gzip_member(gzipped_rendering, {fetched.rendered->html});
    }
}

Bytes Reading::size() const {
    const Fetched& fetched = download.fetched;
    return size_of(fetched.body) + (fetched.rendered ? size_of(fetched.rendered->html) : Bytes{});
}

const Url* Reading::redirect() const {
    const auto found =
        std::ranges::find(examined.references, ReferenceKind::redirect, &FoundReference::kind);
    return found == examined.references.end() ? nullptr : &examined.targets[found->target];
}

}  // namespace amble::audit
