#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "app/demo/site.hpp"

namespace amble::ui {

/// The demo's site, served for as long as the app is open. Any thread may call it.
class PracticeSites {
public:
    /// For a new job. Throws `Failure`.
    std::string url();
    /// If `address` is one of them, marks the workspace as a job on it.
    void note_job(const Path& workspace, std::string_view address);
    /// Serves the site of a marked workspace again, at the port that its job knows.
    void serve_for(const Path& workspace);

private:
    demo::Site& start(std::optional<int> port);

    std::mutex mutex_;
    /// By port.
    std::map<int, std::unique_ptr<demo::Site>> sites_;
};

}  // namespace amble::ui
