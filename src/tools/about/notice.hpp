#pragma once

#include <string>

#include "engine/store/workspace.hpp"
#include "tools/about/conduct.hpp"
#include "tools/plan/plan.hpp"

// Drafts of mail, with their headers. Nothing here can send one.
namespace amble::notice {

/// To a site's administrator: what a job is going to do there.
std::string plan_for_site(const about::Conduct& conduct, const std::string& host);
/// To one's own network provider: the traffic that they are going to see.
std::string plan_for_provider(const about::Conduct& conduct, const plan::Plan& plan);

/// What the job did at a site, and the dead links that it found in its pages. Nothing if the job
/// has sent it no request. Both throw `Failure`.
std::optional<std::string> report_for_site(Workspace& workspace, const std::string& host);
std::optional<std::string> report_for_provider(Workspace& workspace);

}  // namespace amble::notice
