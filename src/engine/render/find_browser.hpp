#pragma once

#include <string_view>

#include "base/error.hpp"
#include "base/file.hpp"

namespace amble::render {

/// The program that `--browser` names, by its path or on PATH. If `given` is empty, the first of
/// chromium, chromium-browser, google-chrome and chromium-headless-shell on PATH.
Result<Path> find_browser(std::string_view given = {});
/// The same with `search_path` for PATH.
Result<Path> find_browser(std::string_view given, std::string_view search_path);

}  // namespace amble::render
