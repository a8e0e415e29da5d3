#include "engine/render/find_browser.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <optional>

#include "base/text.hpp"

namespace amble::render {
namespace {

std::optional<Path> as_program(const Path& path) {
    std::error_code ignored;
    if (!is_regular_file(path, ignored) || ::access(path.c_str(), X_OK) != 0) {
        return std::nullopt;
    }
    return absolute(path, ignored);
}

std::optional<Path> find_program(std::string_view name, std::string_view search_path) {
    if (name.contains('/')) {
        return as_program(name);
    }
    for (const std::string_view folder : split(search_path, ":")) {
        if (auto program = as_program(Path(folder) / name)) {
            return program;
        }
    }
    return std::nullopt;
}

}  // namespace

Result<Path> find_browser(std::string_view given) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): amble never changes its environment.
    const char* search_path = std::getenv("PATH");
    return find_browser(given, search_path != nullptr ? search_path : "/usr/local/bin:/usr/bin");
}

Result<Path> find_browser(std::string_view given, std::string_view search_path) {
    if (!given.empty()) {
        if (auto program = find_program(given, search_path)) {
            return *program;
        }
        return bad_input(fmt::format("--browser: {} is not a program", in_quotes(given)),
                         "install Chromium (`sudo apt install chromium`) and give its path, or "
                         "do without: an audit takes --no-render");
    }
    for (const char* name :
         {"chromium", "chromium-browser", "google-chrome", "chromium-headless-shell"}) {
        if (auto program = find_program(name, search_path)) {
            return *program;
        }
    }
    return bad_input("rendering needs Chromium, and there is none on PATH",
                     "install it (`sudo apt install chromium`), name it with --browser, or do "
                     "without: an audit takes --no-render");
}

}  // namespace amble::render
