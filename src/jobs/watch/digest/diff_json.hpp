#pragma once

#include <string>
#include <string_view>

namespace amble {

/// A unified diff as web/shared/diff_table.js shows it: side by side, with the changed words
/// marked, and cut short if it is long.
std::string diff_as_json(std::string_view unified);

}  // namespace amble
