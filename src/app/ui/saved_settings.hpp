#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/file.hpp"

namespace amble::ui {

/// The settings of one job that no workspace remembers and no command line may show: its secrets,
/// and files such as a login's cookies. They lie in a config file that only the user can read.
struct SavedSettings {
    static constexpr std::string_view file_name = "settings.toml";

    struct Entry {
        std::vector<std::string> values;
        /// Its one value is a file's contents.
        bool is_file = false;
        /// A login holds only for the hosts that it was given for. Empty for the whole job.
        std::vector<std::string> hosts{};
    };

    /// By flag.
    std::map<std::string, Entry> entries;

    /// Empty if the folder has none. Both throw `Failure`.
    static SavedSettings load(const Path& folder);
    void save(const Path& folder) const;
};

/// Names the workspace by where it lies, so that one which someone else sends can claim no secret.
std::string id_of_job(const Path& workspace);
/// Under the user's config folder. It need not exist.
Path settings_folder_for(const Path& workspace);

/// What the app calls a file that it was given for this flag.
std::string upload_name(std::string_view flag);
/// For the owner alone, as is its folder. It replaces the file in one step.
void save_privately(const Path& file, std::string_view contents);

}  // namespace amble::ui
