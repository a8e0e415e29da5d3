#include "engine/store/workspace_files.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "engine/store/workspace.hpp"

namespace amble::workspace_file {

bool is_ambles(std::string_view name) {
    constexpr std::array names{archives,     log,         socket, remembered_lists,
                               search_index, screenshots, report, changes_page,
                               changes_feed, output,      title,  demo_marker,
                               practice_port};
    const std::string_view whole = name.ends_with(".new") ? name.substr(0, name.rfind('.')) : name;
    // A log that grows large goes on in "amble.1.log", "amble.2.log" and so on.
    const bool is_older_log = name.size() == log.size() + 2 && name.starts_with("amble.") &&
                              is_digit(name[6]) && name.ends_with(".log");
    return std::ranges::count(names, whole) > 0 || is_older_log ||
           name.starts_with(Workspace::database_name) || name.starts_with(backup_prefix);
}

}  // namespace amble::workspace_file
