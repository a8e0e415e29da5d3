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

Reading Reading::of(AuditItem item, const Url& url, const Download& download) {
    const Reply& reply = download.reply;
    return {.item = item,
            .fetched = {.url = url,
                        .purpose = item.purpose,
                        .head = reply.http.head,
                        .wire_size = download.wire_size,
                        .head_only = download.head_only,
                        .truncated = download.truncated,
                        .error = reply.http.error,
                        .bot_check = std::string(reply.is_bot_check ? bot_check_sign : ""),
                        .first_byte = reply.http.first_byte,
                        .fetched_at = reply.started_at,
                        .validator_ignored = download.validator_ignored},
            .place = reply.place,
            .was_not_modified = download.was_not_modified,
            .copy = download.copy};
}

void Reading::examine(std::string_view body, const SiteScope& scope, const Settings& checks) {
    fetched.body = body;
    examined = audit::examine(fetched, scope, checks);
    fetched.body = {};
    packed_links = packed_links_of(examined);
    if (fetched.rendered && !fetched.rendered->html.empty()) {
        warc::append_gzip_member(gzipped_rendering, {fetched.rendered->html});
    }
}

const Url* Reading::redirect() const {
    const auto found =
        std::ranges::find(examined.references, ReferenceKind::redirect, &FoundReference::kind);
    return found == examined.references.end() ? nullptr : &examined.targets[found->target];
}

}  // namespace amble::audit
