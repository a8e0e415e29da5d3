#pragma once

#include <string>

#include "jobs/audit/checks/check.hpp"

namespace amble::audit {

/// A line a check, under the name of its family.
std::string checks_as_list();

/// All there is to say of one check, for a terminal.
std::string check_as_text(const Check& check);

/// The text of docs/checks.md.
std::string checks_as_markdown();

}  // namespace amble::audit
