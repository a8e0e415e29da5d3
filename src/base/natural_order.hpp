#pragma once

#include <string_view>

namespace amble {

/// As `a.compare(b)`, but a run of digits counts by its value: "/page/2" is before "/page/10".
int compare_naturally(std::string_view a, std::string_view b);

}  // namespace amble
