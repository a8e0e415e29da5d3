#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/ui/fields.hpp"
#include "app/ui/saved_settings.hpp"

namespace amble::ui {

/// A job as the app's form describes it. Methods throw `Failure`.
struct Form {
    /// A file that this run is given, and that the workspace remembers from then on.
    struct List {
        std::string flag;
        std::string file_name;
        std::string contents;
    };

    /// The job's name.
    std::string kind;
    /// The workspace.
    std::string name;
    std::vector<std::string> sites;
    /// By flag. A switch's value is "true". A field that was emptied has no value.
    std::map<std::string, std::vector<std::string>> flags;
    /// The flags that the workspace is to forget.
    std::vector<std::string> forgotten{};
    std::vector<List> lists{};
    SavedSettings saved{};

    const JobType& job() const { return job_of_kind(kind); }

    /// Makes the form of a job that goes on in `workspace` change just what was edited.
    void compare_with_remembered(const Path& workspace);

    /// Writes its lists and saved settings.
    void write_files(const Path& settings_folder) const;
    /// What follows `amble`, once they are written. It holds no secret.
    std::vector<std::string> words(const Path& settings_folder) const;
};

struct LastRun {
    /// Without the values of secrets and files.
    Form form;
    /// The flags of the secrets and files that the next run has too.
    std::vector<std::string> kept;
    /// Those of the secrets that it had, and that the app does not.
    std::vector<std::string> lacking;
    /// Its flags that are neither remembered nor offered by the form, as they would be typed.
    std::vector<std::string> left_out;
};

LastRun last_run_in(Workspace& workspace);

}  // namespace amble::ui
