#pragma once

#include <memory>

#include "jobs/replay/job_replay.hpp"

namespace amble::watch {

/// For `JobType::replay`.
std::unique_ptr<JobReplay> make_replay(const ReplayContext& context);

}  // namespace amble::watch
