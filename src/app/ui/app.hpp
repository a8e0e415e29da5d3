#pragma once

#include <memory>

#include "app/ui/workspace_directory.hpp"
#include "base/serve/local_server.hpp"

namespace amble::ui {

struct Context;

/// The web app, served from its making to its end. The jobs that it starts go on after that.
class App {
public:
    /// Shows the jobs in the directory, and makes new ones there. With no port, it takes the usual
    /// one if that is free. Set the directory's `closing` before its end. Throws `Failure`.
    App(WorkspaceDirectory directory, std::optional<int> port);
    ~App();

    /// With the token.
    std::string url() const;

private:
    std::unique_ptr<Context> context_;
    std::unique_ptr<serve::LocalServer> server_;
};

}  // namespace amble::ui
