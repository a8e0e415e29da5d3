#pragma once

#include "app/ui/calls.hpp"
#include "app/ui/form.hpp"

namespace amble::ui {

/// A form as the browser sent it, checked, and settled on a workspace.
struct Submission {
    Form form;
    Path workspace;
    /// It makes a new job, though the user may add its sites to this one. Or empty.
    std::string may_join;

    /// Throws `Failure`.
    static Submission of(const Call& call);

    /// Runs `amble BEFORE... FORM AFTER` with files that last only that long. Throws `Failure` with
    /// what it said, unless it ends well. That, and its stderr, name fields in the place of flags.
    process::Output run(const WorkspaceDirectory& directory, std::vector<std::string> before,
                        std::string after) const;
};

}  // namespace amble::ui
