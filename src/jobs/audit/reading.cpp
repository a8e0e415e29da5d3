#include "jobs/audit/reading.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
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

using render::ResourceType;

std::optional<ReferenceKind> kind_of(const render::RequestRecord& request) {
    if (request.fate == render::RequestOutcome::tracking ||
        request.fate == render::RequestOutcome::action ||
        request.fate == render::RequestOutcome::excessive) {
        return std::nullopt;
    }
    switch (request.type) {
        case ResourceType::frame:
            return ReferenceKind::frame;
        case ResourceType::stylesheet:
            return ReferenceKind::stylesheet;
        case ResourceType::script:
            return ReferenceKind::script;
        case ResourceType::image:
            return ReferenceKind::image;
        case ResourceType::font:
            return ReferenceKind::font;
        case ResourceType::media:
            return ReferenceKind::media;
        case ResourceType::data:
        case ResourceType::other:
            return ReferenceKind::data;
        default:
            return std::nullopt;
    }
}

std::string describe(const render::ScriptError& error) {
    if (error.source.empty()) {
        return error.message;
    }
    return error.line > 0 ? fmt::format("{} ({}:{})", error.message, error.source, error.line)
                          : fmt::format("{} ({})", error.message, error.source);
}

/// What the checks take from a rendering.
Rendered as_rendered(render::Rendering rendering) {
    Rendered rendered{.html = std::move(rendering.marked_html), .location = rendering.location};
    if (rendering.navigation && rendering.navigation->cause == render::Navigation::Cause::script) {
        rendered.navigated_to = rendering.navigation->target;
    }
    std::ranges::transform(rendering.errors, std::back_inserter(rendered.errors), describe);
    for (render::RequestRecord& request : rendering.requests) {
        if (const auto kind = kind_of(request)) {
            rendered.loads.push_back({std::move(request.url), *kind});
        }
    }
    if (rendering.overflow) {
        rendered.phone_width = rendering.overflow->viewport_width;
        rendered.content_width = rendering.overflow->content_width;
        rendered.widest_element = rendering.overflow->element;
    }
    return rendered;
}

std::string link_details_of(const Examined& examined) {
    std::string lines;
    for (const FoundReference& reference : examined.references) {
        if (link_kind_of(reference.kind)) {
            lines.append(name_of(reference.traits.place))
                .append(" ")
                .append(printable(reference.fragment))
                .append("\n");
        }
    }
    return lines;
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

void Reading::take(render::Rendering rendering) {
    screenshot = std::exchange(rendering.screenshot, {});
    rendered_html = std::exchange(rendering.html, {});
    fetched.rendered = as_rendered(std::move(rendering));
}

void Reading::examine(std::string_view body, const SiteScope& scope, const Settings& checks) {
    fetched.body = body;
    examined = audit::examine(fetched, scope, checks);
    fetched.body = {};
    packed_links = packed_links_of(examined);
    link_details = link_details_of(examined);
    if (!rendered_html.empty()) {
        warc::append_gzip_member(gzipped_rendering, {rendered_html});
    }
}

const Url* Reading::redirect() const {
    const auto found =
        std::ranges::find(examined.references, ReferenceKind::redirect, &FoundReference::kind);
    return found == examined.references.end() ? nullptr : &examined.targets[found->target];
}

}  // namespace amble::audit
