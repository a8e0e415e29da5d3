#pragma once

#include <functional>
#include <optional>

#include "base/file.hpp"
#include "engine/gate/exclusion_list.hpp"

// The user's exclusions on disk. Parsing is strict, so damage is never read as a shorter list.
namespace amble {

/// $XDG_CONFIG_HOME/amble/exclusions.toml
Path exclusions_path();

/// Empty if there is no such file. One that is unreadable or damaged is an error.
Result<ExclusionList> load_exclusions(const Path& path = exclusions_path());

/// Loads the list, lets `change` work on it, and saves it, one process at a time. Running jobs obey
/// it within a second. Throws `Failure`, and then the file is as it was.
void edit_exclusions(const std::function<void(ExclusionList&)>& change,
                     const Path& path = exclusions_path());

/// Reloads the exclusion list when its file changes, for long-running jobs.
class ExclusionWatch {
public:
    enum class News {
        none,
        changed,
        /// The file is gone or unreadable, as it may be while an editor saves it. Send nothing.
        in_doubt,
    };

    /// Throws `Failure` if the file is damaged.
    explicit ExclusionWatch(Path path = exclusions_path());

    const ExclusionList& list() const { return list_; }
    /// Costs one stat(2) if nothing changed. An error once the file has been damaged for a second.
    Result<News> check(Time now);

private:
    Path path_;
    /// Changes whenever the file does. Empty if there is no file.
    std::string stamp_;
    ExclusionList list_;
    std::optional<Time> in_doubt_since_;
};

}  // namespace amble
