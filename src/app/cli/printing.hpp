#pragma once

#include "base/file.hpp"

namespace amble::cli {

/// For a command that prints while it reads the workspace in `folder`, which it returns. A job's
/// journal grows for as long as that takes, so the command then does not wait for a stalled pipe.
Path to_print_from(Path folder);

}  // namespace amble::cli
