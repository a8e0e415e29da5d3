#pragma once

#include <array>
#include <optional>

#include "base/file.hpp"

namespace amble::demo {

constexpr std::array<std::string_view, 3> job_names{"crawl", "watch", "audit"};

/// Such as "demo.crawl.amble".
std::string workspace_name(std::string_view job);

/// Makes `folder`, and clears away the workspaces of an earlier demo there, so that each demo is
/// the same. It deletes nothing else: if that stands in the way, it throws `Failure`.
void prepare_folder(const Path& folder, int port);

/// Notes in a workspace that its job reads the demo's site, so that the site can be served again.
void note_practice_port(const Path& workspace, int port);
std::optional<int> practice_port(const Path& workspace);

}  // namespace amble::demo
