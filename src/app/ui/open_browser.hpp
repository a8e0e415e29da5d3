#pragma once

#include <string_view>

#include "base/temp_folder.hpp"

namespace amble::ui {

/// Whether there is a desktop to open a browser on.
bool has_desktop();

/// Asks the desktop to open `url`, by way of a page in `folder` that leads there: any user of the
/// machine could read a token on a command line. Throws `Failure`.
void open_browser(std::string_view url, const TempFolder& folder);

}  // namespace amble::ui
