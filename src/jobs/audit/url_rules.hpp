#pragma once

#include <vector>

#include "engine/page/download.hpp"
#include "jobs/audit/audit_settings.hpp"
#include "jobs/audit/backlog.hpp"

// Which of the URLs that an audit meets it requests, and how.
namespace amble::audit {

/// Why a URL is left out, in words for the report. Empty if it is not.
std::string_view reason_to_skip(const Url& url, Purpose purpose, const Route& route,
                                const amble::Settings& common, const AuditSettings& settings);

constexpr std::string_view would_act = "a request would do something, such as log out";

/// The targets of the page's links whose words show that they act, whatever their addresses.
std::vector<const Url*> targets_that_act(const Examined& examined);

/// Without its callbacks and its referrer.
CacheRequest request_for(Url url, Purpose purpose, const Route& route);

}  // namespace amble::audit
