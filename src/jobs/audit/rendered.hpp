#pragma once

#include "engine/render/rendering.hpp"
#include "jobs/audit/checks/examine.hpp"

namespace amble::audit {

/// What the checks take from a rendering.
Rendered as_rendered(render::Rendering rendering);

}  // namespace amble::audit
