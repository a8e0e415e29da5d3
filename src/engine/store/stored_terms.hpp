#pragma once

#include "engine/gate/policy.hpp"
#include "engine/store/restrictions.hpp"

// Columns that a cluster's database has just as a workspace does.
namespace amble {

/// Reads `promises.named_policy` or `promises.others_policy`.
Policy policy_from(std::string_view text);
/// Reads `restraints.kind`.
Restriction::Kind restriction_kind_named(std::string_view name);

}  // namespace amble
