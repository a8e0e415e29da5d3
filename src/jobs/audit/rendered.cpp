#include "jobs/audit/rendered.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace amble::audit {
namespace {

using render::ResourceType;

std::optional<ReferenceKind> kind_of(const render::RequestRecord& request) {
    if (request.fate == render::Fate::tracking || request.fate == render::Fate::excessive) {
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

}  // namespace

Rendered as_rendered(render::Rendering rendering) {
    Rendered rendered{.html = std::move(rendering.html), .location = rendering.location};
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

}  // namespace amble::audit
